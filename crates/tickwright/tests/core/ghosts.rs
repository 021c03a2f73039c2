//! Replays beside the live game, and replays that go on another day.

use tickwright::file::{GameFile, MemoryFile, join_replays};
use tickwright::{Game, Playback, Runner, Sim, Step, Timestep};

use crate::ms;

/// The world is its own time in seconds. The player asks for hit stops and slow motion.
struct Lap;

impl Game for Lap {
    type World = f64;
    type Input = u8;
    type Effect = ();

    fn update(&self, seconds: &mut f64, step: &mut Step<Self>) {
        *seconds += step.duration().as_secs_f64();
        step.emit(());
        match step.input(0) {
            1 => step.hit_stop(0.1),
            2 => step.slow_motion(0.3, 0.2),
            _ => {}
        }
    }
}

fn record(timestep: Timestep, from: f64, steps: u64) -> Vec<u8> {
    let (mut sim, file) = (Sim::new(Lap, from).with_timestep(timestep), MemoryFile::new());
    sim.record(file.clone()).unwrap();
    (0..steps).for_each(|step| _ = sim.step_for(ms(5 + step % 20), &[(step % 50) as u8]));
    sim.stop_recording().unwrap();
    file.bytes()
}

fn playback(bytes: &[u8]) -> Playback<Lap> {
    Playback::new(Lap, GameFile::from_bytes(bytes).unwrap()).unwrap()
}

#[test]
fn a_ghost_keeps_in_step_through_pause_hit_stop_slow_motion_and_rewind() {
    for timestep in [Timestep::default(), Timestep::CAPPED] {
        let mut ghost = playback(&record(timestep, 0.0, 900));
        let mut runner = Runner::new(Sim::new(Lap, 0.0).with_timestep(timestep));
        runner.keep_history(1 << 20).unwrap();
        for frame in 0..1500 {
            runner.clock_mut().set_paused(frame % 200 > 170);
            let step = runner.sim().steps();
            match frame {
                800..820 => runner.rewind(0.05).unwrap(),
                _ => _ = runner.frame(ms(7), &mut |_, _: &f64| (step % 37) as u8),
            }
            let live = runner.latest_frame().blend(|seconds| *seconds);
            assert!((ghost.frame_at(live).blend(|seconds| *seconds) - live).abs() < 1e-6, "frame {frame}");
        }
    }
}

#[test]
fn a_ghost_gives_each_effect_once_and_stops_at_its_end() {
    let mut ghost = playback(&record(Timestep::default(), 0.0, 60));
    let effects: usize = (0..200).map(|frame| ghost.frame_at(ms(7 * frame)).effects().len()).sum();
    assert_eq!((effects, ghost.latest_frame().alpha(), ghost.is_finished()), (60, 1.0, true));
    assert_eq!(*playback(&record(Timestep::default(), 5.0, 0)).frame_at(1.0).current(), 5.0);
}

#[test]
fn joined_replays_play_one_after_the_other_and_verify() {
    let [first, second] = [0.0, 50.0].map(|from| record(Timestep::default(), from, 120));
    let mut joined = playback(&join_replays(&first, &second).unwrap());
    joined.verify().unwrap();
    assert_eq!((joined.file().end(), joined.sim().world().round()), (240, 52.0));
    joined.seek(60);
    assert_eq!(joined.sim().world().round(), 1.0);

    let save = Sim::new(Lap, 0.0).save().unwrap();
    for other in [&save[..], &first[..first.len() - 3], b""] {
        assert!(join_replays(other, &second).is_err());
    }
}
