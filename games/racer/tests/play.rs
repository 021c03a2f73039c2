//! The racer, played with a gamepad and a keyboard in a window that is not there.

use std::path::Path;
use std::time::Duration;

use racer::Racer;
use racer::race::{Act, Race, TRACK, World};
use tickwright::{Control, Event, GamepadButton, Key, Pad, Playback, Sim, Stick, check_determinism};
use tickwright_window::{Headless, Play, Storage};

type App = Headless<Play<Race, Racer>>;

const FRAME: Duration = Duration::from_nanos(16_666_667);

fn open(folder: &Path) -> App {
    let (window, racer) = racer::open(Storage::folder(folder)).unwrap();
    window.headless(racer)
}

fn car(window: &App) -> &World {
    window.app().runner().sim().world()
}

fn steering(car: &World) -> f32 {
    3.0 * car.forwards().perp().dot((TRACK[(car.passed + 5) % TRACK.len()] - car.position).normalize())
}

fn drive(window: &mut App, throttle: f32, frames: u32) {
    for _ in 0..frames {
        if !car(window).has_finished() {
            window.handle(Event::Trigger(0, GamepadButton::RightTrigger, throttle));
            window.handle(Event::Stick(0, Stick::Left, [steering(car(window)), 0.0]));
            window.update(FRAME);
        }
    }
}

fn keys(window: &mut App, keys: &[Key]) {
    for &key in keys {
        window.tap(key);
        window.update(FRAME);
    }
}

fn verified_ghost(racer: &Racer) -> Playback<Race> {
    let ghost = racer.ghost.as_ref().unwrap();
    let mut ghost = Playback::new(ghost.sim().game().clone(), ghost.file().clone()).unwrap();
    ghost.verify().unwrap();
    ghost
}

#[test]
fn the_rules_are_deterministic() {
    let bot =
        |_, car: &World| Pad::default().with(Act::Throttle).with_amount(Act::Right, steering(car) + 0.5);
    check_determinism(Sim::new(Race::LATEST, World::default()), 900, bot).unwrap();
}

#[test]
fn the_throttle_is_analog() {
    let [half, full] = [0.5, 1.0].map(|throttle| {
        let folder = tempfile::tempdir().unwrap();
        let mut window = open(folder.path());
        drive(&mut window, throttle, 200);
        car(&window).velocity.length()
    });
    assert!((half / full - 0.49).abs() < 0.02, "{half} {full}");
}

#[test]
fn a_best_lap_is_named_with_accents_and_is_the_next_launchs_ghost_even_through_a_rewind() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = open(folder.path());
    drive(&mut window, 0.8, 3000);
    window.update(FRAME);
    "Zoe\u{8}ë Ångström".chars().for_each(|letter| window.handle(Event::Text(letter)));
    keys(&mut window, &[Key::R, Key::Enter]);
    let lap = car(&window).lap_seconds;

    let mut window = open(folder.path());
    assert_eq!(window.app().view().records.times, [(lap, "Zoë Ångström".to_owned())]);
    drive(&mut window, 0.8, 500);
    window.handle(Event::Key(Key::R, true));
    drive(&mut window, 0.8, 30);
    window.handle(Event::Key(Key::R, false));
    drive(&mut window, 0.8, 100);
    let ghost =
        window.app().view().ghost.as_ref().unwrap().latest_frame().blend(|ghost| ghost.position.to_array());
    let own = window.app().runner().latest_frame().blend(|car| car.position.to_array());
    assert!(
        car(&window).passed > 30 && (ghost[0] - own[0]).hypot(ghost[1] - own[1]) < 1.0,
        "{ghost:?} {own:?}"
    );

    drive(&mut window, 1.0, 3000);
    assert!(
        car(&window).has_finished() && window.app().view().records.times.len() == 1,
        "a rewound lap does not count"
    );
}

#[test]
fn a_rebound_key_and_the_volumes_outlast_the_launch() {
    use Key::*;
    let folder = tempfile::tempdir().unwrap();
    let mut window = open(folder.path());
    keys(&mut window, &[Escape, Down, Down, Down, Enter, Left, Down, Left, Left]);
    keys(&mut window, &[Down, Down, Down, Enter, Enter, Escape, Enter, W, Escape, Escape, Escape]);
    assert!(window.app().shell().notices().texts().any(|hint| hint.starts_with("W, DOWN, LEFT AND RIGHT")));

    let mut window = open(folder.path());
    window.update(FRAME);
    let throttle: Vec<Control> = window.host().controls().bindings().controls(0, Act::Throttle).collect();
    assert_eq!(
        throttle,
        [GamepadButton::RightTrigger.into(), W.into(), Control::Touch(4), Control::Touch(0)]
    );
    window.handle(Event::Key(W, true));
    for _ in 0..150 {
        window.update(FRAME);
    }
    let volumes =
        [window.host().music_volume(), window.host().volume()].map(|volume| (volume * 100.0).round());
    assert!(car(&window).velocity.length() > 100.0 && volumes == [80.0, 90.0]);
}

#[test]
fn the_first_format_of_records_gives_its_time_ghost_keys_and_volumes() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::copy("tests/fixtures/stored-v1/records.cbor", folder.path().join("records.cbor")).unwrap();
    let mut window = open(folder.path());
    window.update(FRAME);
    assert!(window.host().controls().bindings().controls(0, Act::Throttle).any(|key| key == Key::W.into()));
    let volumes = [window.host().music_volume(), window.host().volume()];
    assert_eq!(volumes.map(|volume| (volume * 100.0).round()), [80.0, 90.0]);

    assert!(
        window.host().controls().bindings().controls(0, Act::Brake).any(|zone| zone == Control::Touch(5))
    );

    let racer = window.app().view();
    let ghost = verified_ghost(racer);
    assert!(ghost.sim().world().has_finished());
    assert_eq!(racer.records.times, [(ghost.sim().world().lap_seconds, "Zoë".to_owned())]);
}

#[test]
fn two_windows_keep_each_others_laps_and_the_better_ghost() {
    let folder = tempfile::tempdir().unwrap();
    let mut laps = Vec::new();
    for (mut window, throttle) in [1.0, 0.8].map(|throttle| (open(folder.path()), throttle)) {
        drive(&mut window, throttle, 3000);
        keys(&mut window, &[Key::A, Key::Enter]);
        laps.push(car(&window).lap_seconds);
    }
    laps.sort_by(f64::total_cmp);
    let window = open(folder.path());
    let racer = window.app().view();
    assert_eq!(Vec::from_iter(racer.records.times.iter().map(|(seconds, _)| *seconds)), laps);
    assert_eq!(verified_ghost(racer).sim().world().lap_seconds, laps[0]);
}

#[test]
fn a_lap_after_a_rewind_a_restart_and_a_look_at_the_replay_counts_and_is_a_ghost_from_its_own_start() {
    use Key::*;
    let folder = tempfile::tempdir().unwrap();
    let mut window = open(folder.path());
    drive(&mut window, 1.0, 300);
    window.handle(Event::Key(R, true));
    drive(&mut window, 1.0, 10);
    window.handle(Event::Key(R, false));
    keys(&mut window, &[Escape, Down, Down, Enter]);
    drive(&mut window, 0.8, 300);
    keys(&mut window, &[V, End, Escape]);
    drive(&mut window, 0.8, 3000);
    // Neither of these is a shortcut while a name is typed.
    keys(&mut window, &[V, Escape]);
    assert!(window.app().shell().screen().is_none() && window.app().runner().shows_live_game());
    let lap = car(&window).lap_seconds;

    keys(&mut window, &[Enter]);
    let ghost = verified_ghost(window.app().view());
    assert_eq!((ghost.file().step_at(0), ghost.sim().world().lap_seconds), (0, lap));
    assert_eq!((ghost.file().end(), window.app().view().records.times.len()), (ghost.sim().steps(), 1));
}

#[test]
fn a_lap_that_was_moved_along_the_track_does_not_count() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = open(folder.path());
    drive(&mut window, 0.8, 400);
    let mut cheat = car(&window).clone();
    cheat.lap_seconds = 0.0;
    window.app_mut().parts_mut().0.runner_mut().set_world(cheat);
    drive(&mut window, 0.8, 3000);
    assert!(car(&window).has_finished() && window.app().view().records.times.is_empty());
}
