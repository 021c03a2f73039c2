//! The last seconds of a game, played again while it goes on.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Clip, Game, Runner, Sim, Step, Timestep};

use crate::{fixed, ms};

/// Counts its updates, and emits each world.
#[derive(Clone, Default)]
struct Mixer(Rc<Cell<u32>>);

/// Its copy plays on differently, as a slot map's does.
#[derive(Clone, Default, Serialize, Deserialize)]
struct World {
    mix: u64,
    #[serde(skip)]
    since_load: u64,
}

impl Game for Mixer {
    type World = World;
    type Input = u8;
    type Effect = u64;

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        self.0.set(self.0.get() + 1);
        world.since_load += 1;
        let seen = world.since_load + u64::from(*step.input(0)) + step.duration().as_micros() as u64;
        world.mix = world.mix.wrapping_mul(31).wrapping_add(seen);
        step.emit(world.mix);
    }
}

fn runner(timestep: Timestep) -> Runner<Mixer> {
    let mut runner = Runner::new(Sim::new(Mixer::default(), World::default()).with_timestep(timestep));
    runner.keep_history(1 << 20).unwrap();
    runner
}

/// Returns the effects of these frames.
fn play(runner: &mut Runner<Mixer>, frames: u32, elapsed: Duration) -> Vec<u64> {
    let mut bot = |_, world: &World| (world.since_load / 25) as u8;
    (0..frames).flat_map(|_| runner.frame(elapsed, &mut bot).effects().to_vec()).collect()
}

/// Returns its effects, and in how many frames it jumped.
fn watch(mut clip: Clip<Mixer>) -> (Vec<u64>, u32) {
    let (mut effects, mut jumps) = (Vec::new(), 0);
    while !clip.is_finished() {
        let frame = clip.frame(ms(7));
        effects.extend(frame.effects());
        jumps += u32::from(frame.jumped());
    }
    (effects, jumps)
}

#[test]
fn a_clip_has_the_very_steps_that_were_played_and_leaves_the_game_as_it_was() {
    for timestep in [fixed(50), Timestep::CAPPED] {
        let [mut clipped, mut undisturbed] = [(); 2].map(|()| runner(timestep));
        let mut played = Vec::new();
        for runner in [&mut clipped, &mut undisturbed] {
            played = play(runner, 420, ms(20));
            // From here the game goes on from a copy of its world.
            runner.record(MemoryFile::new()).unwrap();
            played.extend(play(runner, 80, ms(20)));
        }
        assert_eq!(watch(clipped.clip(3.0).unwrap()), (played[350..].to_vec(), 1));
        assert_eq!(watch(clipped.clip(60.0).unwrap()).0, played);
        assert_eq!(clipped.latest_frame().effects(), &played[499..]);
        assert_eq!(play(&mut clipped, 50, ms(20)), play(&mut undisturbed, 50, ms(20)));
    }
}

#[test]
fn a_clip_takes_the_same_few_updates_after_a_minute_and_after_an_hour() {
    let mut runner = runner(fixed(50));
    for seconds in [60, 3540] {
        play(&mut runner, 5 * seconds, ms(200));
        let updates = runner.sim().game().0.clone();
        updates.set(0);
        let clip = runner.clip(3.0).unwrap();
        assert!(updates.get() <= 150, "{} updates", updates.get());
        assert_eq!(clip.steps(), runner.steps() - 150);
    }
}

#[test]
fn after_a_rewind_a_clip_leads_up_to_where_the_game_stands() {
    let mut runner = runner(fixed(50));
    let played = play(&mut runner, 200, ms(20));
    runner.seek(120).unwrap();
    assert_eq!(watch(runner.clip(1.0).unwrap()).0, played[70..120]);
    runner.seek(200).unwrap();
    assert_eq!(runner.sim().world().mix, played[199]);
}

#[test]
fn a_clip_of_a_replay_has_its_loads_and_rewinds_and_leaves_it_where_it_was() {
    let (mut runner, file) = (runner(fixed(50)), MemoryFile::new());
    runner.record(file.clone()).unwrap();
    let mut played = play(&mut runner, 100, ms(20));
    let save = runner.sim().snapshot().clone();
    runner.add_recording(MemoryFile::new()).unwrap();
    played.extend(play(&mut runner, 30, ms(20)));
    runner.seek(110).unwrap();
    played.extend(play(&mut runner, 30, ms(20)));
    runner.restore(&save);
    played.extend(play(&mut runner, 60, ms(20)));
    runner.stop_recording().unwrap();

    for (position, jumps) in [(0, 0), (100, 1), (130, 1), (160, 2), (200, 3)] {
        runner.watch(GameFile::from_bytes(&file.bytes()).unwrap()).unwrap().seek(position as u64);
        let expected = played[position - position.min(100)..position].to_vec();
        // At 200 the clip starts on the cut at 100, which is no jump.
        assert_eq!(watch(runner.clip(2.0).unwrap()), (expected, jumps), "{position}");
        assert_eq!(play(&mut runner, 300, ms(20)), played[position..]);
        assert!(runner.poll().is_none());
    }
}

#[test]
fn without_a_history_a_clip_says_what_it_needs() {
    let mut runner = Runner::new(Sim::new(Mixer::default(), World::default()));
    let error = runner.clip(3.0).unwrap_err().to_string();
    assert_eq!(error, "there is nothing to make a clip of: call `keep_history` first");
}
