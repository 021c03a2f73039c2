use std::sync::LazyLock;

use tanks::internals::{Edition, Settings, Tanks, Watch, World, decide};
use tempfile::tempdir;
use tickwright::file::MemoryFile;
use tickwright::{Event, Game, GamepadButton, Key, MouseButton, Pad, Sim, Step};
use tickwright_window::Storage;

use crate::rig::{Rig, playback};

/// Twenty seconds of the bot in Zero Day.
static REPLAY: LazyLock<Vec<u8>> = LazyLock::new(|| record(Tanks::new(Edition::ZeroDay), 1200));

fn record(game: impl tickwright::Storable<World = World, Input = Pad>, steps: u32) -> Vec<u8> {
    let (mut sim, file) =
        (Sim::new(game, Tanks::new(Edition::ZeroDay).world_at_stage(1, 1, 1)), MemoryFile::new());
    sim.record(file.clone()).unwrap();
    for _ in 0..steps {
        sim.step(&[decide(0, sim.world())]);
    }
    sim.stop_recording().unwrap();
    file.bytes()
}

fn watch(bytes: &[u8]) -> Rig<Watch> {
    let (window, play) =
        Watch::open(playback(bytes), Settings::default(), Storage::folder(tempdir().unwrap().path()));
    Rig(window.headless(play))
}

impl Rig<Watch> {
    fn position(&self) -> u64 {
        self.playback().position()
    }

    /// Where it stands after each key.
    fn positions<const N: usize>(&mut self, keys: [Key; N]) -> [u64; N] {
        keys.map(|key| {
            self.keys(&[key]);
            self.position()
        })
    }
}

#[test]
fn it_plays_with_sounds_and_hit_stops_to_the_end_and_again_on_a_press() {
    let mut screen = watch(&REPLAY);
    let (mut frames, mut sounds, mut held) = (0, 0, 0);
    while !screen.playback().is_finished() {
        screen.frames(1);
        frames += 1;
        sounds += screen.sounds().count();
        held += u32::from(screen.playback().clock().is_hit_stopped());
    }
    assert!(sounds > 10 && held > 0 && frames > 1200, "{sounds} sounds, {held} held of {frames} frames");
    assert_eq!(screen.positions([Key::Space]), [0]);
    screen.frames(10);
    assert!(screen.position() >= 9);
}

#[test]
fn keys_step_skip_and_jump_within_the_replay() {
    use Key::*;
    let mut screen = watch(&REPLAY);
    let positions =
        screen.positions([Space, Comma, Period, Period, Comma, Right, End, Period, Right, Left, Home, Left]);
    assert_eq!(positions, [0, 0, 1, 2, 1, 301, 1200, 1200, 1200, 900, 0, 0]);
    screen.hold(Period, 60);
    assert_eq!(screen.position(), 9);
    screen.keys(&[Escape]);
    assert!(screen.has_quit());
}

#[test]
fn speeds_run_from_an_eighth_to_sixteen() {
    for (key, presses, frames, steps) in [(Key::Down, 1, 16, 8), (Key::Down, 9, 16, 2), (Key::Up, 9, 4, 64)] {
        let mut screen = watch(&REPLAY);
        screen.keys(&[Key::Space]);
        screen.keys(&vec![key; presses]);
        screen.tap(Key::Space);
        screen.frames(frames);
        assert_eq!(screen.position(), steps);
    }
}

#[test]
fn backwards_runs_at_the_set_speed_and_stops_at_the_start() {
    let mut screen = watch(&REPLAY);
    screen.keys(&[Key::Space, Key::Right, Key::Down]);
    screen.tap(Key::B);
    screen.frames(121);
    assert_eq!((screen.position(), screen.sounds().count()), (239, 0));
    screen.frames(500);
    assert_eq!((screen.position(), screen.playback().clock().is_paused()), (0, true));

    screen.keys(&[Key::Up, Key::Right]);
    screen.hold(Key::R, 60);
    screen.frames(10);
    assert_eq!(screen.position(), 239);
}

#[test]
fn the_track_follows_a_drag_wherever_it_strays_and_play_goes_on_after_it() {
    let mut screen = watch(&REPLAY);
    screen.send(&[Event::Pointer([20.0, 228.0])]);
    screen.send(&[Event::Mouse(MouseButton::Left, true), Event::Pointer([160.0, 100.0])]);
    screen.frames(30);
    assert_eq!(screen.position(), 600);
    for (x, position) in [(999.0, 1200), (-50.0, 0), (f32::NAN, 0), (84.0, 300)] {
        screen.send(&[Event::Pointer([x, 20.0])]);
        assert_eq!(screen.position(), position);
    }
    screen.send(&[Event::Mouse(MouseButton::Left, false)]);
    screen.send(&[Event::Pointer([300.0, 228.0])]);
    screen.frames(5);
    assert!((303..=306).contains(&screen.position()), "{}", screen.position());
}

#[test]
fn the_buttons_and_a_gamepad_do_what_the_keys_do() {
    let mut screen = watch(&REPLAY);
    for x in [106.0, 131.0, 131.0, 131.0, 56.0, 206.0] {
        screen.click([x, 245.0]);
    }
    screen.send(&[Event::Gamepad(0, GamepadButton::RightBumper, true)]);
    assert_eq!((screen.position(), screen.playback().clock().speed()), (3, 2.0));
    screen.click([20.0, 245.0]);
    assert!(screen.has_quit());
}

#[test]
fn a_far_seek_in_a_long_replay_is_spread_over_frames() {
    let mut screen = watch(&record(Tanks::new(Edition::ZeroDay), 9000));
    assert_eq!(
        screen.positions([Key::End, Key::X, Key::X, Key::Home, Key::End]),
        [4000, 8000, 9000, 0, 9000]
    );
}

#[test]
fn a_cut_replay_says_so_and_plays_what_there_is() {
    let mut screen = watch(&REPLAY[..REPLAY.len() - 10]);
    screen.positions([Key::Home]);
    let notice = screen.notices().into_iter().next().unwrap().to_owned();
    assert_eq!(notice, "the file is cut short after step 1140; the steps up to there play normally");
    assert_eq!(screen.positions([Key::End]), [1140]);
}

#[test]
fn a_replay_of_other_rules_says_where_it_diverges_once_it_gets_there() {
    struct StandStill;
    impl Game for StandStill {
        type World = World;
        type Input = Pad;
        type Effect = ();
        fn update(&self, _: &mut World, _: &mut Step<Self>) {}
        fn name(&self) -> &str {
            "zero-day"
        }
    }
    let mut screen = watch(&record(StandStill, 200));
    let warnings = |screen: &Rig<Watch>| {
        let texts = screen.notices().into_iter();
        texts.filter(|text| text.starts_with("the world differs from the recording in steps 1 to 60")).count()
    };
    screen.frames(50);
    assert_eq!(warnings(&screen), 0);
    screen.frames(100);
    assert_eq!(warnings(&screen), 1);
}

#[test]
fn a_replay_of_no_steps_takes_every_key_and_draws() {
    use Key::*;
    let mut screen = watch(&record(Tanks::new(Edition::ZeroDay), 0));
    assert_eq!(screen.positions([Space, B, Comma, Period, Left, Right, End, R]), [0; 8]);
    screen.click([160.0, 228.0]);
    assert_eq!(screen.draw().render(1.0).unwrap().size(), [320, 260]);
}
