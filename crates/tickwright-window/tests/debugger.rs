//! The debugger that a `Play` has from the feature alone, on its live game, a replay and a match.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Duration;

use tickwright::file::GameFile;
use tickwright::{Event, Mode, Playback};
use tickwright_net::{Conditions, LinkEnd, SimulatedLink, Status};
use tickwright_window::prelude::*;
use tickwright_window::{Debugger, Headless};

const FRAME: Duration = Duration::from_millis(17);
const SIZE: [f32; 2] = [320.0, 180.0];

actions! { enum Button { Pull } }

/// The step's number, and the steps in which each player has pulled.
type World = [u64; 3];

#[derive(Clone, Default)]
struct Tug {
    /// From this step on, it counts pulls twice.
    cheats_from: Option<u64>,
    panics_at: Option<u64>,
}

/// It is not `Debug`.
#[derive(Clone, PartialEq)]
struct Creak;

impl Game for Tug {
    type World = World;
    type Input = Pad;
    type Effect = Creak;

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        assert_ne!(Some(step.number()), self.panics_at, "the rope snaps");
        world[0] = step.number();
        let weight = 1 + u64::from(self.cheats_from.is_some_and(|from| step.number() >= from));
        for player in 0..2 {
            world[1 + player] += weight * u64::from(step.held(player, Button::Pull));
        }
        step.emit(Creak);
    }
}

/// The world that it was last shown.
#[derive(Default)]
struct Eye(World);

impl View<Tug> for Eye {
    fn update(&mut self, frame: Frame<Tug>, _: &mut Host) {
        self.0 = *frame.current();
    }

    fn draw(&self, _: Frame<Tug>, _: &mut Canvas) {}
}

type Tugger = Headless<Play<Tug, Eye>>;

fn play(rules: Tug) -> Play<Tug, Eye> {
    Play::new(Runner::new(Sim::new(rules, World::default())), Eye::default())
}

fn open(play: Play<Tug, Eye>) -> Tugger {
    let bindings = Bindings::new().bind(Button::Pull, Key::Space);
    let mut window = Window::new("Tug", SIZE).bindings(bindings).headless(play);
    window.handle(Event::Key(Key::Space, true));
    window
}

fn is_open(window: &Tugger) -> bool {
    window.host().size() != SIZE
}

fn run(link: &SimulatedLink, windows: &mut [Tugger], frames: u32) {
    for _ in 0..frames {
        link.advance(FRAME);
        for window in &mut *windows {
            window.update(FRAME);
        }
    }
}

fn wait(window: &mut Tugger, frames: u32) {
    for _ in 0..frames {
        window.update(FRAME);
    }
}

fn press(window: &mut Tugger, key: Key) {
    window.tap(key);
    // The debugger works in slices of real time, so a busy machine needs more frames.
    for _ in 0..200 {
        window.update(Duration::ZERO);
    }
}

fn verified(path: &Path) -> Playback<Tug> {
    let mut playback = Playback::new(Tug::default(), GameFile::open(path).unwrap()).unwrap();
    playback.verify().unwrap();
    playback
}

#[test]
fn a_game_with_an_autosave_and_menus_is_taken_back_by_f2_and_its_replay_verifies() {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::folder(folder.path());
    let mut window = open(play(Tug::default()).menus(Menus::new(&storage)).autosave(storage));
    wait(&mut window, 50);
    press(&mut window, Key::F2);
    press(&mut window, Key::Comma);
    assert!(is_open(&window) && window.draw().batches().count() > 0);
    assert_eq!(window.app().view().0, [50, 50, 0]);

    press(&mut window, Key::F2);
    wait(&mut window, 10);
    assert_eq!((is_open(&window), window.app().view().0), (false, [60, 50, 0]));
    press(&mut window, Key::F2);
    press(&mut window, Key::Escape);
    assert!(!is_open(&window) && window.app().shell().screen().is_none());
    drop(window.close());
    assert_eq!(*verified(&folder.path().join("last.replay")).sim().world(), [60, 50, 0]);
}

#[test]
fn it_opens_on_the_replay_that_is_watched_and_leaves_that_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = open(play(Tug::default()).viewer(Key::V).autosave(Storage::folder(folder.path())));
    wait(&mut window, 100);
    window.tap(Key::V);
    wait(&mut window, 20);
    press(&mut window, Key::F2);
    assert_eq!(window.app().view().0[0], 20);
    press(&mut window, Key::End);
    assert_eq!(window.app().view().0[0], 102);
    press(&mut window, Key::F2);
    let runner = window.app().runner();
    assert_eq!((runner.mode(), runner.steps(), runner.sim().steps()), (Mode::Replay, 20, 102));
}

fn start_match(link: &SimulatedLink, guests_rules: Tug, folder: &Path) -> [Tugger; 2] {
    let (here, there) = (link.add_end(), link.add_end());
    let guest = Session::join([guests_rules], Rate::HZ_60, there, here.address());
    let sim = Sim::new(Tug::default(), World::default()).with_players(2).unwrap();
    let host = Session::host(sim, Options::rollback(), here).unwrap();
    [(host, "host"), (guest, "guest")].map(|(session, name)| {
        open(play(Tug::default()).autosave(Storage::folder(folder.join(name))).online(session, "THE HOST"))
    })
}

fn session(window: &Tugger) -> &Session<Tug, LinkEnd> {
    window.app().runner().session().unwrap()
}

#[test]
fn in_a_match_it_opens_the_confirmed_past_and_the_match_goes_on() {
    let (link, folder) =
        (SimulatedLink::new(1, Conditions::perfect().with_delay(0.1)), tempfile::tempdir().unwrap());
    let mut windows = start_match(&link, Tug::default(), folder.path());
    press(&mut windows[1], Key::F2);
    assert!(!is_open(&windows[1]), "the match has not begun");
    run(&link, &mut windows, 200);

    let confirmed = *session(&windows[1]).confirmed().unwrap().world();
    assert!(confirmed[0] > 100 && confirmed[0] < session(&windows[1]).steps());
    press(&mut windows[1], Key::F2);
    assert_eq!((is_open(&windows[1]), windows[1].app().view().0), (true, confirmed));
    run(&link, &mut windows, 1200);
    assert_eq!(windows[1].app().view().0, confirmed);
    assert!(session(&windows[0]).status() == Status::Playing && session(&windows[0]).steps() > 1300);

    press(&mut windows[1], Key::S);
    let mut files = std::fs::read_dir(folder.path().join("guest")).unwrap().map(|file| file.unwrap().path());
    let is_export = |name: &str| name.starts_with("game-") && !name.contains("debugger");
    let saved =
        verified(&files.find(|path| is_export(&path.file_name().unwrap().to_string_lossy())).unwrap());
    assert_eq!((*saved.sim().world(), saved.file().end()), (confirmed, confirmed[0]));

    // Playing on from an earlier step would split the match.
    press(&mut windows[1], Key::Home);
    press(&mut windows[1], Key::F2);
    run(&link, &mut windows, 100);
    assert!(
        windows
            .iter()
            .all(|window| session(window).status() == Status::Playing && window.app().view().0[0] > 1400)
    );
    assert_eq!(windows[1].app().runner().sim().steps(), 0);
}

#[test]
fn after_a_desync_it_has_the_steps_that_led_there() {
    let (link, folder) =
        (SimulatedLink::new(1, Conditions::perfect().with_delay(0.05)), tempfile::tempdir().unwrap());
    let mut windows = start_match(&link, Tug { cheats_from: Some(100), ..Tug::default() }, folder.path());
    run(&link, &mut windows, 400);
    for window in &mut windows {
        assert_eq!(session(window).desync().unwrap().step(), 100);
        press(window, Key::F2);
        assert!(window.app().view().0[0] >= 100);
        press(window, Key::Home);
        assert_eq!(window.app().view().0, [0; 3]);
    }
}

#[test]
fn a_panic_still_fails_a_headless_test() {
    let mut window = open(play(Tug { panics_at: Some(5), ..Tug::default() }).rewind(Key::R));
    assert!(catch_unwind(AssertUnwindSafe(|| wait(&mut window, 10))).is_err());
}

#[test]
fn a_play_that_has_nothing_to_show_that_it_can_be_saved_says_what_to_add() {
    let mut window = open(play(Tug::default()));
    press(&mut window, Key::F2);
    assert!(!is_open(&window));
    assert!(window.app().shell().notices().texts().next().unwrap().contains("`Play::debugger`"));
}

#[test]
fn a_play_that_is_wrapped_in_a_debugger_has_only_that_one() {
    struct Snap;
    impl Game for Snap {
        type World = ();
        type Input = Pad;
        type Effect = ();

        fn update(&self, (): &mut (), step: &mut Step<Self>) {
            assert_ne!(step.number(), 5, "the rope snaps");
        }
    }
    impl View<Snap> for Snap {
        fn draw(&self, _: Frame<Snap>, _: &mut Canvas) {}
    }
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::folder(folder.path());
    let play = Play::new(Runner::new(Sim::new(Snap, ())), Snap).debugger(storage.clone());
    let mut window = Window::new("Snap", SIZE).headless(Debugger::new(play, storage));
    for _ in 0..200 {
        window.update(FRAME);
    }
    assert_eq!(window.app().step(), Some(4));
}
