//! The title, the pause menu and the options, by every device and with every other piece of the shell.

use std::path::Path;
use std::time::Duration;

use tickwright::file::GameFile;
use tickwright::{Control, Event, Mode, Playback};
use tickwright_window::Headless;
use tickwright_window::prelude::*;

const FRAME: Duration = Duration::from_millis(20);
const SIZE: [f32; 2] = [320.0, 180.0];
const CREDITS: Screen = Screen::Own("CREDITS");

actions! { enum Button { Jump, Duck } }

/// Counts the presses of Jump, and emits in every step.
#[derive(Clone)]
struct Hop;

impl Game for Hop {
    type World = u32;
    type Input = Pad;
    type Effect = ();

    fn update(&self, jumps: &mut u32, step: &mut Step<Self>) {
        *jumps += u32::from(step.pressed(0, Button::Jump));
        step.emit(());
    }
}

/// It has a row and a screen of its own.
#[derive(Default)]
struct Listener {
    effects: u64,
}

impl View<Hop> for Listener {
    fn update(&mut self, frame: Frame<Hop>, _: &mut Host) {
        self.effects += frame.effects().len() as u64;
    }

    fn menu(&mut self, screen: Screen, menu: &mut Menu, shell: &mut Shell<Hop>, _: &mut Host) {
        if screen == Screen::Title && menu.button("CREDITS") {
            shell.open(CREDITS);
        }
        if screen == CREDITS {
            for line in 0..12 {
                menu.text(format_args!("LINE {line}"));
            }
        }
    }

    fn draw(&self, _: Frame<Hop>, _: &mut Canvas) {}
}

struct Player(Headless<Play<Hop, Listener>>);

impl Player {
    fn open(folder: &Path) -> Self {
        Self::with(folder, |menus| menus)
    }

    fn with(folder: &Path, change: impl Fn(Menus) -> Menus) -> Self {
        let storage = Storage::folder(folder);
        let play = Play::new(Runner::new(Sim::new(Hop, 0)), Listener::default())
            .menus(change(Menus::new(&storage).title("HOP").rebind(Button::ALL)))
            .autosave(storage.clone())
            .quick_save(&storage, Key::F5, Key::F9)
            .viewer(Key::V);
        let bindings = Bindings::new()
            .bind(Button::Jump, Key::Space)
            .bind(Button::Jump, GamepadButton::South)
            .bind(Button::Duck, Key::S);
        let mut player = Self(Window::new("Hop", SIZE).bindings(bindings).headless(play));
        player.wait(1);
        player
    }

    fn wait(&mut self, frames: u32) {
        for _ in 0..frames {
            self.0.update(FRAME);
        }
    }

    fn keys(&mut self, keys: &[Key]) {
        for &key in keys {
            self.0.tap(key);
            self.wait(1);
        }
    }

    fn buttons(&mut self, buttons: &[GamepadButton]) {
        for &button in buttons {
            self.0.handle(Event::Gamepad(0, button, true));
            self.0.handle(Event::Gamepad(0, button, false));
            self.wait(1);
        }
    }

    fn click_at(&mut self, point: [f32; 2], is_touch: bool) {
        self.0.click(point, is_touch);
        self.wait(2);
    }

    fn place_of(&self, label: &str) -> [f32; 2] {
        let index = self.labels().iter().position(|row| *row == label).expect(label);
        self.menu().position_of(index).expect(label)
    }

    fn click(&mut self, labels: &[&str], is_touch: bool) {
        for label in labels {
            self.click_at(self.place_of(label), is_touch);
        }
    }

    fn screen(&self) -> Option<Screen> {
        self.0.app().shell().screen().map(|(screen, _)| screen)
    }

    fn menu(&self) -> &Menu {
        self.0.app().shell().screen().unwrap().1
    }

    fn labels(&self) -> Vec<&str> {
        self.menu().rows().map(|(label, _)| label).collect()
    }

    fn jumps(&self) -> u32 {
        *self.0.app().runner().sim().world()
    }

    fn controls(&self, action: Button) -> Vec<Control> {
        self.0.host().controls().bindings().controls(0, action).collect()
    }
}

#[test]
fn the_title_continues_a_game_and_asks_before_it_replaces_one() {
    let folder = tempfile::tempdir().unwrap();
    let mut player = Player::open(folder.path());
    assert_eq!(player.labels(), ["NEW GAME", "CREDITS", "OPTIONS", "QUIT"]);
    player.keys(&[Key::Escape, Key::Space, Key::Space, Key::Space]);
    player.wait(2);
    drop(player.0.close());

    // A launch that never leaves the title changes nothing.
    let replay = std::fs::read(folder.path().join("last.replay")).unwrap();
    let mut player = Player::open(folder.path());
    player.wait(2000);
    drop(player.0.close());
    assert_eq!(std::fs::read(folder.path().join("last.replay")).unwrap(), replay);

    let mut player = Player::open(folder.path());
    player.click(&["NEW GAME", "NO, KEEP IT", "CONTINUE"], false);
    assert_eq!((player.screen(), player.jumps()), (None, 2));
    player.keys(&[Key::Escape]);
    player.click(&["QUIT TO TITLE", "NEW GAME", "YES, START A NEW GAME"], false);
    player.keys(&[Key::Space]);
    drop(player.0.close());

    assert_eq!(Player::open(folder.path()).jumps(), 1);
    let mut replay = Playback::new(Hop, GameFile::open(folder.path().join("last.replay")).unwrap()).unwrap();
    replay.verify().unwrap();
    assert_eq!((replay.file().step_at(0), *replay.sim().world()), (0, 1));
}

#[test]
fn a_pause_stops_the_game_repeats_no_effect_and_keeps_its_presses() {
    let folder = tempfile::tempdir().unwrap();
    let mut player = Player::open(folder.path());
    player.buttons(&[GamepadButton::South]);
    player.wait(10);
    player.0.handle(Event::FocusLost);
    player.wait(1);
    let steps = player.0.app().runner().steps();
    player.wait(50);
    assert_eq!((player.screen(), player.0.app().runner().steps()), (Some(Screen::Pause), steps));
    player.buttons(&[GamepadButton::South, GamepadButton::Start, GamepadButton::East]);
    player.wait(10);
    assert_eq!((player.screen(), player.jumps()), (None, 0));
    assert_eq!(player.0.app().view().effects, player.0.app().runner().steps());
}

#[test]
fn the_pause_menu_saves_loads_and_comes_back_after_the_replay() {
    let folder = tempfile::tempdir().unwrap();
    let mut player = Player::open(folder.path());
    player.keys(&[Key::NumpadEnter, Key::Space, Key::Escape]);
    player.click(&["QUICK SAVE", "RESUME"], false);
    player.keys(&[Key::Space, Key::Escape]);
    player.click(&["QUICK LOAD", "WATCH REPLAY"], false);
    assert_eq!((player.0.app().runner().mode(), player.screen(), player.jumps()), (Mode::Replay, None, 1));
    let steps = player.0.app().runner().sim().steps();
    player.keys(&[Key::Escape]);
    player.wait(5);
    assert_eq!((player.screen(), player.0.app().runner().steps()), (Some(Screen::Pause), steps));
}

#[test]
fn options_outlast_the_launch_and_two_windows_keep_each_others() {
    let folder = tempfile::tempdir().unwrap();
    let [mut one, mut other] = [(); 2].map(|()| Player::open(folder.path()));
    one.click(&["OPTIONS"], false);
    one.keys(&[Key::Left, Key::Left, Key::Left, Key::Right]);
    other.click(&["OPTIONS", "FULLSCREEN", "LOW LATENCY"], false);

    let mut player = Player::open(folder.path());
    assert_eq!((player.0.host().volume(), player.0.host().is_fullscreen()), (0.8, true));
    player.click(&["OPTIONS"], false);
    assert!(player.menu().rows().any(|row| row == ("LOW LATENCY", "ON")));
}

#[test]
fn the_first_format_of_settings_opens() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("settings.cbor"), include_bytes!("fixtures/v1-settings.cbor")).unwrap();
    let player = Player::open(folder.path());
    let host = player.0.host();
    assert_eq!((host.volume(), host.is_fullscreen(), host.low_latency()), (0.8, true, true));
}

#[test]
fn damaged_settings_are_kept_and_the_player_is_told() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("settings.cbor"), "volume = 3").unwrap();
    let player = Player::open(folder.path());
    assert!(player.0.app().shell().notices().texts().any(|text| text.ends_with("settings.cbor.damaged")));
    assert_eq!(std::fs::read(folder.path().join("settings.cbor.damaged")).unwrap(), b"volume = 3");
}

#[test]
fn a_rebinding_is_stored_shows_a_clash_and_can_be_reset() {
    let folder = tempfile::tempdir().unwrap();
    let mut player = Player::open(folder.path());
    player.click(&["OPTIONS", "CONTROLS", "DUCK"], false);
    player.keys(&[Key::Space]);
    assert_eq!(player.menu().rows().nth(player.menu().selected()), Some(("DUCK", "Space IS ALSO JUMP")));
    player.click(&["JUMP"], false);
    player.click_at([1.0, 1.0], false);

    let mut player = Player::open(folder.path());
    assert_eq!(player.controls(Button::Jump), [GamepadButton::South.into(), MouseButton::Left.into()]);
    player.click(&["OPTIONS", "CONTROLS", "RESET ALL"], false);
    for player in [player, Player::open(folder.path())] {
        assert_eq!(player.controls(Button::Duck), [Key::S.into()]);
    }
}

#[test]
fn every_device_can_give_up_a_rebinding() {
    let ways: [fn(&mut Player); 5] = [
        |player| player.keys(&[Key::Escape]),
        |player| player.buttons(&[GamepadButton::Start]),
        |player| player.click(&["CANCEL"], false),
        |player| player.click_at([1.0, 1.0], true),
        |player| player.wait(250),
    ];
    for give_up in ways {
        let folder = tempfile::tempdir().unwrap();
        let mut player = Player::open(folder.path());
        player.click(&["OPTIONS", "CONTROLS", "DUCK"], false);
        give_up(&mut player);
        assert_eq!(
            (player.menu().heading(), player.controls(Button::Duck)),
            ("CONTROLS", vec![Key::S.into()])
        );
        assert!(!player.0.host().controls().is_choosing());
    }
}

#[test]
fn a_finger_alone_pauses_and_a_tap_beside_a_row_chooses_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut player = Player::open(folder.path());
    player.click(&["NEW GAME"], true);
    player.click_at([310.0, 10.0], true);
    let [_, y] = player.place_of("RESUME");
    for point in [[2.0, y], [318.0, y], [160.0, 1.0]] {
        player.click_at(point, true);
    }
    player.click(&["OPTIONS", "SOUND"], true);
    assert_eq!(player.0.host().volume(), 1.0);
    player.click_at([220.0, player.place_of("SOUND")[1]], true);
    assert_eq!(player.0.host().volume(), 0.9);
}

#[test]
fn a_games_own_screen_has_pages_if_it_is_long() {
    let folder = tempfile::tempdir().unwrap();
    let mut player = Player::open(folder.path());
    player.click(&["CREDITS"], false);
    assert!(player.menu().position_of(0).is_some() && player.menu().position_of(12).is_none());
    player.click_at([275.0, 18.0], false);
    player.click(&["BACK", "CREDITS"], false);
    player.keys(&[Key::Down, Key::Down, Key::Enter]);
    assert_eq!(player.screen(), Some(Screen::Title));
}

#[test]
fn a_replaced_screen_has_only_the_games_rows() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(Player::with(folder.path(), |menus| menus.replace(Screen::Title)).labels(), ["CREDITS"]);
}

#[test]
fn a_locked_cursor_is_free_while_a_menu_is_open() {
    struct Aim;
    impl View<Hop> for Aim {
        fn update(&mut self, _: Frame<Hop>, host: &mut Host) {
            host.set_cursor(Cursor::Locked);
        }
        fn draw(&self, _: Frame<Hop>, _: &mut Canvas) {}
    }
    let folder = tempfile::tempdir().unwrap();
    let play =
        Play::new(Runner::new(Sim::new(Hop, 0)), Aim).menus(Menus::new(&Storage::folder(folder.path())));
    let mut window = Window::new("Aim", SIZE).headless(play);
    let cursors = [Key::A, Key::Escape, Key::Escape].map(|key| {
        window.tap(key);
        window.update(FRAME);
        window.update(FRAME);
        window.host().cursor()
    });
    assert_eq!(cursors, [Cursor::Locked, Cursor::Shown, Cursor::Locked]);
}
