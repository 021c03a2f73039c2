use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::{Deserialize, Serialize};
use tickwright::file::{GameFile, MemoryFile, whole_copy};
use tickwright::{Checksum, ErrorKind, Game, Pad, Playback, Runner, Sim, Step, Timestep};

use crate::arena::{self, Arena, World, no_input, play, playback, record, rules, script};
use crate::{fixed, ms};

fn checksums_of(playback: &mut Playback<Arena>) -> Vec<Checksum> {
    let positions = 1..=playback.file().end();
    let at = |position| {
        playback.seek(position);
        Checksum::of(playback.sim().world()).unwrap()
    };
    positions.map(at).collect()
}

#[test]
fn a_replay_from_any_moment_plays_every_step_exactly() {
    for (timestep, players) in
        [fixed(60), fixed(35), Timestep::CAPPED].into_iter().flat_map(|t| (1..=4).map(move |p| (t, p)))
    {
        let (mut sim, mut live) = (arena::sim(timestep, players), Vec::new());
        play(&mut sim, 37 * players as u64);
        let mut playback = playback(&record(&mut sim, |sim| live = play(sim, 500)));
        assert_eq!(checksums_of(&mut playback), live);
        playback.verify().unwrap();
        assert_eq!((playback.sim().steps(), playback.file().checksum()), (sim.steps(), live.last().copied()));
    }
}

#[test]
fn any_input_type_can_be_recorded() {
    #[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
    enum Command {
        #[default]
        Wait,
        Select(Vec<u32>),
        Turn(f32),
    }
    let game = || {
        rules(|log: &mut Vec<u32>, step| match step.input(0) {
            Command::Wait => {}
            Command::Select(units) => log.extend(units),
            Command::Turn(angle) => log.push(angle.to_bits()),
        })
    };
    let commands = [Command::Select(vec![4, 5]), Command::Wait, Command::Turn(0.0), Command::Turn(-0.0)];
    let bytes =
        record(&mut Sim::new(game(), vec![]), |sim| commands.chunks(1).for_each(|input| _ = sim.step(input)));
    let mut playback = Playback::new(game(), GameFile::from_bytes(&bytes).unwrap()).unwrap();
    playback.verify().unwrap();
    assert_eq!(playback.sim().world(), &[4, 5, 0, 0x8000_0000]);
}

#[test]
fn ten_minutes_of_a_busy_player_take_under_half_a_byte_a_step() {
    let bytes = arena::replay(fixed(60), 1, 36_000).len();
    assert!(bytes < 18_000, "{bytes}");
}

#[test]
fn playback_has_the_same_pictures_effects_and_hit_stops_as_live_play() {
    let (mut runner, file) = (Runner::new(arena::sim(fixed(60), 1)), MemoryFile::new());
    runner.record(file.clone()).unwrap();
    let mut number = 0;
    let mut bot = |player: usize, _: &World| {
        number += 1;
        script(player, number)
    };
    let seen =
        |frame: tickwright::Frame<Arena>| (frame.blend(|world| world.ships[0]), frame.effects().to_vec());
    let live: Vec<_> = (0..3000).map(|_| seen(runner.frame(ms(7), &mut bot))).collect();
    drop(runner);

    let mut playback = playback(&file.bytes());
    assert_eq!((0..3000).map(|_| seen(playback.frame(ms(7)))).take(2990).collect::<Vec<_>>(), live[..2990]);
    assert!(
        live.iter().filter(|(_, effects)| !effects.is_empty()).count() > 10
            && playback.file().fault().is_none()
    );
}

#[test]
fn variable_steps_play_back_in_their_own_time_at_any_speed() {
    let game = || rules::<_, ()>(|time: &mut f32, step| *time += step.dt());
    let mut sim = Sim::new(game(), 0.0).with_timestep(Timestep::CAPPED);
    let bytes =
        record(&mut sim, |sim| (0..200).for_each(|step| _ = sim.step_for(ms(5 + step % 2 * 20), &[])));
    let mut playback = Playback::new(game(), GameFile::from_bytes(&bytes).unwrap()).unwrap();
    let file = playback.file();
    assert_eq!(
        (file.time_at(101), file.time_at(999), file.position_at(ms(1504)), file.position_at(ms(1505))),
        (ms(1505), ms(3000), 100, 101)
    );

    playback.clock_mut().set_speed(3.0).unwrap();
    playback.frame(ms(100));
    assert_eq!(playback.position(), 20);
    (0..9).for_each(|_| _ = playback.frame(ms(100)));
    assert!(playback.is_finished() && playback.frame(ms(100)).alpha() == 1.0);
}

#[test]
fn a_killed_process_loses_at_most_a_second_even_in_slow_motion_or_paused() {
    for (speed, pauses) in [(1.0, false), (0.05, false), (1.0, true)] {
        let (mut runner, file) = (Runner::new(Sim::new(rules(|_: &mut (), _| {}), ())), MemoryFile::new());
        runner.record(file.clone()).unwrap();
        runner.clock_mut().set_speed(speed).unwrap();
        let mut steps_by_frame = Vec::new();
        for frame in 0..200_usize {
            runner.clock_mut().set_paused(pauses && frame > 70);
            runner.frame(ms(20), &mut no_input);
            steps_by_frame.push(runner.sim().steps());
            let on_disk = GameFile::from_bytes(&file.bytes()).unwrap();
            assert!(
                on_disk.end() >= frame.checked_sub(50).map_or(0, |second_ago| steps_by_frame[second_ago])
            );
            assert_eq!(on_disk.fault().unwrap().kind(), ErrorKind::CutShort);
        }
    }
}

#[test]
fn a_panic_in_update_keeps_the_step_that_caused_it() {
    let game = || rules(|_: &mut (), step| assert!(*step.input(0) != 75_u32, "boom"));
    let file = MemoryFile::new();
    let crash = catch_unwind(AssertUnwindSafe(|| {
        let mut sim = Sim::new(game(), ());
        sim.record(file.clone()).unwrap();
        (1..100).for_each(|input| _ = sim.step(&[input]));
    }));
    let mut playback = Playback::new(game(), GameFile::from_bytes(&file.bytes()).unwrap()).unwrap();
    assert!(crash.is_err() && playback.file().fault().unwrap().to_string().contains("panicked"));
    playback.seek(74);
    assert_eq!((playback.file().end(), playback.file().checksum()), (75, None));
    assert!(catch_unwind(AssertUnwindSafe(|| playback.seek(75))).is_err());
}

#[test]
fn a_full_disk_ends_the_recording_but_not_the_game() {
    struct Disk(MemoryFile);
    impl Write for Disk {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            match 400 - self.0.bytes().len() {
                0 => Err(io::Error::other("no space left")),
                room => self.0.write(&bytes[..bytes.len().min(room)]),
            }
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let (mut sim, file) = (arena::sim(fixed(60), 1), MemoryFile::new());
    sim.record(Disk(file.clone())).unwrap();
    play(&mut sim, 2000);
    assert_eq!(sim.recording_error().unwrap().to_string(), "the recording stopped: no space left");
    assert_eq!(sim.stop_recording().unwrap_err().kind(), ErrorKind::Io);
    assert!(playback(&file.bytes()).file().end() >= 120);
}

#[test]
fn an_oversized_input_ends_the_recording_and_keeps_the_steps_before() {
    let (mut sim, file) = (Sim::new(rules::<(), String>(|_, _| {}), ()), MemoryFile::new());
    sim.record(file.clone()).unwrap();
    [1, 2, 70_000, 3].into_iter().for_each(|letters| _ = sim.step(&["x".repeat(letters)]));
    assert_eq!(sim.stop_recording().unwrap_err().kind(), ErrorKind::TooLarge);
    assert_eq!(GameFile::from_bytes(&file.bytes()).unwrap().end(), 2);
}

#[test]
fn a_world_that_is_set_from_outside_keeps_the_step_and_the_inputs_and_is_recorded() {
    let (mut sim, mut other, file) = (arena::sim(fixed(60), 1), arena::sim(fixed(60), 1), MemoryFile::new());
    play(&mut other, 500);
    sim.record(file.clone()).unwrap();
    play(&mut sim, 100);
    let (inputs, mut runner) = (sim.snapshot().inputs().to_vec(), Runner::new(sim));
    runner.set_world(other.world().clone());
    assert_eq!((runner.sim().steps(), runner.sim().snapshot().inputs()), (100, &inputs[..]));
    assert_eq!(Checksum::of(runner.sim().world()).unwrap(), Checksum::of(other.world()).unwrap());
    assert!(!runner.frame(ms(50), &mut |_, _: &_| inputs[0]).jumped());
    runner.stop_recording().unwrap();
    let mut playback = playback(&file.bytes());
    playback.verify().unwrap();
    assert_eq!(Checksum::of(playback.sim().world()).unwrap(), Checksum::of(runner.sim().world()).unwrap());
}

#[test]
fn a_recording_goes_on_across_loads_rewinds_and_changes_of_players() {
    let (mut sim, mut other, mut live) =
        (arena::sim(Timestep::CAPPED, 1), arena::sim(fixed(60), 3), Vec::new());
    play(&mut other, 1000);
    sim.keep_history(1 << 20).unwrap();
    let mut playback = playback(&record(&mut sim, |sim| {
        live.extend(play(sim, 100));
        sim.seek(50).unwrap();
        sim.seek(33).unwrap();
        live.extend(play(sim, 28));
        sim.restore(other.snapshot());
        live.extend(play(sim, 70));
        sim.seek(1001).unwrap();
    }));
    playback.verify().unwrap();
    assert_eq!(
        [0, 100, 101, 128, 129, 198].map(|position| playback.file().step_at(position)),
        [0, 100, 34, 61, 1001, 1070]
    );
    for position in (1..=198).rev() {
        playback.seek(position);
        assert_eq!(Checksum::of(playback.sim().world()).unwrap(), live[position as usize - 1], "{position}");
    }
    playback.frame(ms(0));
    assert_eq!((0..1000).filter(|_| playback.frame(ms(10)).jumped()).count(), 2);
}

#[test]
fn a_recording_follows_a_change_of_time_step() {
    let (mut runner, file) = (Runner::new(arena::sim(fixed(50), 1)), MemoryFile::new());
    runner.record(file.clone()).unwrap();
    for timestep in [fixed(50), Timestep::CAPPED, fixed(100)] {
        runner.clock_mut().set_timestep(timestep);
        (0..40).for_each(|_| _ = runner.frame(ms(20), &mut |_, _: &World| Pad::default()));
    }
    runner.stop_recording().unwrap();
    let mut playback = playback(&file.bytes());
    playback.verify().unwrap();
    assert_eq!(
        (playback.sim().world(), playback.file().time_at(u64::MAX)),
        (runner.sim().world(), runner.clock().game_time())
    );
}

/// Counts steps, and counts step `.1` twice. `.0` is its rules version.
struct Counter(u32, u64);

impl Game for Counter {
    type World = [u64; 2];
    type Input = ();
    type Effect = ();

    fn update(&self, world: &mut [u64; 2], step: &mut Step<Self>) {
        world[1] += 1 + u64::from(step.number() == self.1);
    }

    fn rules_version(&self) -> u32 {
        self.0
    }
}

fn counting(game: Counter) -> tickwright::Result<Playback<Counter>> {
    let bytes = record(&mut Sim::new(Counter(1, 0), [0; 2]), |sim| (0..600).for_each(|_| _ = sim.step(&[])));
    Playback::new(game, GameFile::from_bytes(&bytes)?)
}

#[test]
fn a_replay_of_other_rules_is_refused_with_both_versions() {
    let error = counting(Counter(2, 0)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::WrongVersion);
    assert!(error.to_string().starts_with("the replay has rules version 1 and this game has 2"));
}

#[test]
fn verifying_names_the_first_interval_that_differs_and_comparing_the_step_and_field() {
    let mut changed = counting(Counter(1, 200)).unwrap();
    let error = changed.verify().unwrap_err();
    assert_eq!((error.kind(), error.step()), (ErrorKind::Diverged, Some(240)));
    assert!(error.to_string().starts_with("the world differs from the recording in steps 181 to 240"));
    assert_eq!(changed.position(), 240);

    let mut original = counting(Counter(1, 0)).unwrap();
    assert_eq!(original.compare(&mut changed).unwrap_err().to_string(), "step 200: [1]: 200 != 201");
    original.compare(&mut counting(Counter(1, 601)).unwrap()).unwrap();
}

#[test]
fn a_seek_past_a_load_or_a_rewind_finds_a_difference_before_it() {
    for loads in [true, false] {
        let mut sim = Sim::new(Counter(1, 0), [0; 2]);
        sim.keep_history(1 << 20).unwrap();
        let start = sim.snapshot().clone();
        let bytes = record(&mut sim, |sim| {
            (0..300).for_each(|_| _ = sim.step(&[]));
            if loads {
                sim.restore(&start)
            } else {
                sim.seek(10).unwrap()
            }
            (0..100).for_each(|_| _ = sim.step(&[]));
        });
        let mut changed = Playback::new(Counter(1, 200), GameFile::from_bytes(&bytes).unwrap()).unwrap();
        changed.seek(u64::MAX);
        assert_eq!((changed.is_finished(), changed.divergence().unwrap().step()), (true, Some(240)));
    }
}

#[test]
fn two_files_are_compared_without_the_game() {
    let file = |first: u32, odd_step: u32, steps: u32| {
        let mut sim = Sim::new(rules(|sum: &mut [u32; 1], step| sum[0] += step.input(1)), [first])
            .with_players(2)
            .unwrap();
        let bytes = record(&mut sim, |sim| {
            (1..=steps).for_each(|step| _ = sim.step(&[0, u32::from(step == odd_step)]))
        });
        GameFile::from_bytes(&bytes).unwrap()
    };
    let lines = |other: GameFile| -> Vec<String> {
        let differences = file(0, 0, 200).differences(&other, 10).unwrap();
        // Cut off the checksums.
        differences.iter().map(|line| line.to_string().chars().take(35).collect::<String>()).collect()
    };
    assert_eq!(lines(file(0, 0, 200)), [""; 0]);
    assert_eq!(lines(file(0, 0, 90)), ["steps played: 200 != 90"]);
    assert_eq!(lines(file(5, 0, 200))[0], "step 0: [0]: 0 != 5");
    let altered = lines(file(0, 130, 200));
    assert!(
        altered[0] == "step 130, input of player 2: 0 != 1"
            && altered[1].starts_with("checksum after steps 121 to 180: ")
    );
}

#[test]
fn a_whole_copy_is_the_file_that_stopping_would_leave() {
    let (mut sim, file) = (arena::sim(fixed(60), 2), MemoryFile::new());
    sim.record(file.clone()).unwrap();
    arena::play(&mut sim, 70);
    sim.flush_recording().unwrap();
    let (unfinished, copy) = (file.bytes(), whole_copy(&file.bytes()).unwrap());
    sim.stop_recording().unwrap();
    assert_eq!((&copy, &whole_copy(&copy).unwrap()), (&file.bytes(), &copy));

    let refusals =
        [&unfinished[..unfinished.len() - 1], b"text"].map(|bytes| whole_copy(bytes).unwrap_err().kind());
    assert_eq!(refusals, [ErrorKind::CutShort, ErrorKind::WrongFormat]);
}
