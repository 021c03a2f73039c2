//! One runner, live and on a replay: what it shows, what it records and what it reports.

use std::io::{self, Write};

use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Bindings, Checksum, Controls, Event, Key, Mode, Problem, Runner, Sim};

use crate::arena::{self, Arena, Button, World};
use crate::{fixed, ms};

fn runner() -> Runner<Arena> {
    Runner::new(arena::sim(fixed(50), 2))
}

fn play(runner: &mut Runner<Arena>, frames: u64) {
    for _ in 0..frames {
        let step = runner.steps();
        runner.frame(ms(20), &mut |player, _: &World| arena::script(player, step));
    }
}

fn replay(steps: u64) -> GameFile {
    GameFile::from_bytes(&arena::replay(fixed(50), 1, steps)).unwrap()
}

fn problems(runner: &mut Runner<Arena>) -> Vec<String> {
    std::iter::from_fn(|| runner.poll()).map(|problem| problem.to_string()).collect()
}

fn last_world(file: &MemoryFile) -> World {
    let mut playback = arena::playback(&file.bytes());
    playback.verify().unwrap();
    playback.sim().world().clone()
}

/// Takes so many writes, and is then full.
struct SmallDisk(u32);

impl Write for SmallDisk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.checked_sub(1).ok_or_else(|| io::Error::other("no space left"))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_runner_can_go_to_another_thread() {
    let mut runner = runner();
    runner.watch(replay(10)).unwrap();
    let shared = std::sync::Arc::new(runner);
    assert_eq!(std::thread::spawn(move || shared.mode()).join().unwrap(), Mode::Replay);
}

#[test]
fn the_live_game_and_its_recording_wait_under_a_replay() {
    let (mut runner, mut undisturbed, file) = (runner(), runner(), MemoryFile::new());
    runner.record(file.clone()).unwrap();
    play(&mut runner, 70);
    let left_at = runner.steps();

    runner.watch(replay(30)).unwrap();
    assert!(runner.frame(ms(40), &mut Controls::default()).jumped());
    assert_eq!((runner.mode(), runner.steps(), runner.sim().steps()), (Mode::Replay, 2, left_at));
    runner.clock_mut().set_speed(4.0).unwrap();
    play(&mut runner, 20);
    assert!(runner.is_finished() && !runner.has_quit() && !runner.latest_frame().jumped());
    assert_eq!(Checksum::of(runner.latest_frame().current()).ok(), replay(30).checksum());

    runner.resume();
    play(&mut runner, 1);
    assert!(runner.latest_frame().jumped() && runner.clock().speed() == 1.0);
    play(&mut runner, 69);
    play(&mut undisturbed, 140);
    runner.stop_recording().unwrap();
    assert_eq!(last_world(&file), *undisturbed.sim().world());
}

#[test]
fn a_tap_during_a_replay_never_reaches_the_live_game() {
    let mut runner = runner();
    let mut controls = Controls::new(Bindings::new().bind(Button::Fire, Key::Space));
    runner.watch(replay(30)).unwrap();
    runner.frame(ms(20), &mut controls);
    controls.end_frame();
    controls.handle(Event::Key(Key::Space, true));
    controls.handle(Event::Key(Key::Space, false));
    runner.frame(ms(20), &mut controls);
    controls.end_frame();
    runner.resume();
    assert_eq!(runner.frame(ms(100), &mut controls).current().shots_fired, 0);
}

#[test]
fn a_refused_replay_changes_nothing() {
    let mut runner = runner();
    runner.watch(replay(30)).unwrap().seek(7);
    let save = GameFile::from_bytes(&runner.sim().save().unwrap()).unwrap();
    assert_eq!(runner.watch(save).unwrap_err().to_string(), "the file is a save, not a replay");
    assert_eq!(runner.steps(), 7);
}

#[test]
fn a_replay_rewinds_by_spans_shorter_than_a_step_and_refuses_a_load_or_a_seek() {
    let mut runner = runner();
    let save = GameFile::from_bytes(&runner.sim().save().unwrap()).unwrap();
    runner.watch(replay(30)).unwrap().seek(30);
    for _ in 0..25 {
        runner.rewind(ms(8)).unwrap();
    }
    assert_eq!(runner.steps(), 20);
    runner.rewind(100.0).unwrap();
    assert_eq!(runner.steps(), 0);
    assert_eq!(runner.load(&save).unwrap_err().to_string(), "cannot load a save while a replay is on show");
    assert_eq!(runner.seek(0).unwrap_err().to_string(), "cannot seek a step while a replay is on show");
}

#[test]
fn added_recordings_come_and_go_beside_the_games_own_and_all_verify() {
    let mut runner = runner();
    let [own, first, second] = [(); 3].map(|()| MemoryFile::new());
    runner.keep_history(1 << 20).unwrap();
    runner.record(own.clone()).unwrap();
    let first_id = runner.add_recording(first.clone()).unwrap();
    let start = runner.sim().snapshot().clone();
    play(&mut runner, 80);
    runner.add_recording(second.clone()).unwrap();
    play(&mut runner, 10);
    runner.seek(40).unwrap();
    play(&mut runner, 30);
    runner.stop_added_recording(first_id).unwrap();
    assert_eq!(last_world(&first), *runner.sim().world());

    runner.restore(&start);
    play(&mut runner, 30);
    let world = runner.sim().world().clone();
    drop(runner);
    assert_eq!([last_world(&own), last_world(&second)], [world.clone(), world]);
}

#[test]
fn a_recording_that_fails_is_reported_once_and_the_others_go_on() {
    let (mut runner, file) = (runner(), MemoryFile::new());
    runner.record(SmallDisk(1)).unwrap();
    let added = runner.add_recording(file.clone()).unwrap();
    play(&mut runner, 200);
    assert!(matches!(runner.poll(), Some(Problem::Recording(_))) && runner.poll().is_none());
    runner.flush_added_recording(added).unwrap();
    assert_eq!(runner.stop_recording().unwrap_err().to_string(), "the recording stopped: no space left");
    runner.stop_added_recording(added).unwrap();
    assert_eq!(last_world(&file), *runner.sim().world());
}

#[test]
fn a_replays_fault_is_reported_once_even_if_it_was_left_before_anyone_asked() {
    let mut runner = runner();
    let bytes = arena::replay(fixed(50), 1, 120);
    runner.watch(GameFile::from_bytes(&bytes[..bytes.len() - 9]).unwrap()).unwrap();
    runner.resume();
    assert_eq!(
        problems(&mut runner),
        ["the file is cut short after step 100; the steps up to there play normally"]
    );
    assert_eq!(problems(&mut runner), [""; 0]);
}

#[test]
fn a_lost_history_is_reported_once() {
    let game = arena::rules::<Vec<u8>, ()>(|bytes, _| bytes.extend([7; 100]));
    let mut runner = Runner::new(Sim::new(game, Vec::new()));
    runner.keep_history(20_000).unwrap();
    let mut problems = Vec::new();
    for _ in 0..300 {
        runner.frame(ms(50), &mut |_, _: &Vec<u8>| ());
        problems.extend(runner.poll());
    }
    assert!(matches!(&problems[..], [Problem::History(_)]), "{problems:?}");
}
