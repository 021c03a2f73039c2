use std::fs;

use tanks::internals::Settings;
use tempfile::tempdir;
use tickwright::{Event, GamepadButton, Key, Stick};

use crate::rig::Rig;

#[test]
fn nothing_moves_in_a_pause_and_no_tap_made_in_it_fires_later() {
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path()).started();
    game.keys(&[Key::P]);
    let world = game.world().clone();
    game.keys(&[Key::S, Key::Space, Key::W, Key::R]);
    game.frames(600);
    assert_eq!(*game.world(), world);

    game.hold(Key::Space, 5);
    assert!(!game.is_paused() && *game.world() != world);
    assert_eq!((game.shots(), game.tank(0)), (0, Rig::open(folder.path()).started().tank(0)));
}

#[test]
fn losing_focus_pauses_a_run_and_saves_it_but_leaves_the_title_alone() {
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path());
    game.send(&[Event::FocusLost]);
    assert!(!game.is_paused());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);

    let mut game = game.started();
    game.send(&[Event::FocusLost]);
    assert!(game.is_paused());
    assert!(
        folder.path().join("reboot-auto.save").exists() && !folder.path().join("reboot-quick.save").exists()
    );
}

#[test]
fn a_gamepad_works_the_menu_with_its_buttons_or_its_stick() {
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path()).started();
    let tap = |button| [true, false].map(|is_down| Event::Gamepad(0, button, is_down));
    game.send(&tap(GamepadButton::Start));
    game.send(&[1.0, 0.0].map(|y| Event::Stick(0, Stick::Left, [0.0, y])));
    game.send(&tap(GamepadButton::South));
    assert_eq!(game.notices(), ["SAVED"]);
    game.send(&tap(GamepadButton::East));
    assert!(!game.is_paused());

    for button in [GamepadButton::Start, GamepadButton::Up, GamepadButton::South] {
        game.send(&tap(button));
    }
    assert!(game.has_quit());
}

#[test]
fn touch_works_the_menu_by_the_pad_or_by_tapping_rows() {
    let (down, fire, menu) = (1, 4, 5);
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path()).started();
    for zone in [menu, down, fire] {
        game.touch(zone);
    }
    assert_eq!(game.notices(), ["SAVED"]);
    for row in ["OPTIONS", "FULLSCREEN", "BACK", "QUICK LOAD"] {
        game.click(game.place_of(row));
    }
    assert!(game.host().is_fullscreen());
    assert_eq!((game.notices(), game.is_paused()), (vec!["LOADED"], false));

    game.touch(menu);
    assert!(game.is_paused());
    game.touch(menu);
    assert!(!game.is_paused());
}

#[test]
fn a_key_that_is_held_for_the_tank_does_not_run_through_the_menu() {
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path()).started();
    game.send(&[Event::Key(Key::S, true)]);
    game.keys(&[Key::P]);
    game.frames(40);
    assert_eq!(game.app().shell().screen().unwrap().1.selected(), 0);
    game.keys(&[Key::P]);
    assert!(!game.is_paused());
}

#[test]
fn escape_pauses_only_if_the_settings_say_so() {
    let folder = tempdir().unwrap();
    let settings = Settings::from_toml("my.toml", b"keys.pause = 'Tab'\nplayer1.fire = 'Escape'").unwrap().0;
    let mut game = Rig::with(folder.path(), |options| options.settings = settings).started();
    game.keys(&[Key::Escape]);
    assert_eq!((game.is_paused(), game.shots()), (false, 1));
    game.keys(&[Key::Tab]);
    assert!(game.is_paused());
    game.keys(&[Key::Escape]);
    assert!(!game.is_paused());
}

#[test]
fn the_volume_turns_by_keys_and_taps_within_its_range_and_is_remembered() {
    let folder = tempdir().unwrap();
    let mut game = Rig::open(folder.path()).started();
    game.keys(&[Key::Escape]);
    game.choose("OPTIONS");
    game.keys(&[Key::Right, Key::D]);
    assert_eq!((game.host().volume(), game.sounds().count()), (1.0, 1));
    game.keys(&[Key::Enter, Key::Left]);
    assert_eq!((game.host().volume(), game.sounds().count()), (0.0, 0));
    for x in [270.0, 270.0, 270.0, 220.0] {
        game.click([x, game.place_of("SOUND")[1]]);
    }
    game.close();
    assert_eq!(Rig::open(folder.path()).host().volume(), 0.2);
}
