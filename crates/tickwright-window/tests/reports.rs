//! Bug reports as a player meets them: after a crash, on a key, and after a match.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Duration;

use tickwright::file::{GameFile, ReportCause};
use tickwright::{Event, Mode, Playback};
use tickwright_net::{Conditions, SimulatedLink};
use tickwright_window::prelude::*;
use tickwright_window::{Debugger, Headless};

const STEP: Duration = Duration::from_nanos(16_666_667);

actions! { enum Button { Pull, Break } }

/// Counts the steps in which each player pulls. A copy with a `slip` counts one too many in that step.
#[derive(Clone, Default)]
struct Tug {
    slip: u64,
}

impl Game for Tug {
    type World = [u32; 2];
    type Input = Pad;
    type Effect = ();

    fn update(&self, pulls: &mut [u32; 2], step: &mut Step<Self>) {
        for (player, pulls) in pulls.iter_mut().enumerate() {
            *pulls += u32::from(step.held(player, Button::Pull)) + u32::from(step.number() == self.slip);
            assert!(!step.pressed(player, Button::Break), "the rope breaks at 10.0.0.7:7777");
        }
    }
}

impl View<Tug> for Tug {
    fn draw(&self, frame: Frame<Tug>, _: &mut Canvas) {
        assert_ne!(frame.current()[0], 5000, "no room for the number");
    }
}

type App = Headless<Play<Tug, Tug>>;

fn play(folder: &Path) -> Play<Tug, Tug> {
    Play::new(Runner::new(Sim::new(Tug::default(), [0; 2])), Tug::default()).autosave(Storage::folder(folder))
}

fn window() -> Window {
    Window::new("Tug", [320.0, 180.0])
        .bindings(Bindings::new().bind(Button::Pull, Key::Space).bind(Button::Break, Key::B))
}

fn open(play: Play<Tug, Tug>) -> App {
    let mut app = window().headless(play);
    app.handle(Event::Key(Key::Space, true));
    app
}

fn run(app: &mut App, steps: u32) {
    for _ in 0..steps {
        app.update(STEP);
        app.draw();
    }
}

/// The app is dropped as the panic unwinds, as it is in a window.
fn crash(mut app: App, action: impl FnOnce(&mut App)) {
    catch_unwind(AssertUnwindSafe(move || action(&mut app))).unwrap_err();
}

fn offer(app: &App) -> Option<&str> {
    app.app().shell().report_menu().map(Menu::heading)
}

fn report(folder: &Path) -> GameFile {
    GameFile::open(folder.join("report.replay")).unwrap()
}

#[test]
fn the_launch_after_a_panic_offers_its_report_once_and_that_opens_in_the_debugger() {
    let folder = tempfile::tempdir().unwrap();
    crash(open(play(folder.path())), |app| {
        run(app, 3000);
        app.tap(Key::B);
        run(app, 1);
    });
    let mut app = open(play(folder.path()).menus(Menus::new(&Storage::folder(folder.path())).title("TUG")));
    let resumed_at = app.app().runner().steps();
    run(&mut app, 10);
    assert_eq!((offer(&app), app.app().runner().steps()), (Some("THE GAME CRASHED"), resumed_at));
    let file = report(folder.path());
    let said = file.report().unwrap();
    assert_eq!(
        (said.cause, said.reproduces, file.step_at(file.end())),
        (ReportCause::UpdatePanic, Some(true), 3001)
    );
    assert!(said.message.starts_with("the rope breaks at <address> (at reports.rs:"), "{}", said.message);
    assert!(said.platform.ends_with(std::env::consts::ARCH));

    app.tap(Key::Enter);
    app.update(STEP);
    assert_eq!(app.copied(), folder.path().join("report.replay").to_str());
    app.tap(Key::Escape);
    run(&mut app, 2);
    assert_eq!(
        (offer(&app), app.app().shell().screen().map(|(screen, _)| screen)),
        (None, Some(Screen::Title))
    );
    drop(app.close());
    let mut app = open(play(folder.path()));
    run(&mut app, 2);
    assert_eq!(offer(&app), None);

    let elsewhere = tempfile::tempdir().unwrap();
    let mut author = window()
        .headless(Debugger::new(play(elsewhere.path()).viewer(Key::V), Storage::folder(elsewhere.path())));
    author.update(STEP);
    author.open_file("report.replay", fs::read(folder.path().join("report.replay")).unwrap());
    author.update(STEP);
    while author.app().step().is_none() {
        author.update(STEP);
    }
    assert_eq!(author.app().step(), Some(3000));
    assert!(author.app().message().starts_with("A report of a panic on "));
}

#[test]
fn a_panic_in_draw_is_reported_too() {
    let folder = tempfile::tempdir().unwrap();
    crash(open(play(folder.path())), |app| run(app, 5000));
    run(&mut open(play(folder.path())), 1);
    let file = report(folder.path());
    let said = file.report().unwrap();
    assert_eq!(
        (said.cause, said.reproduces, file.step_at(file.end())),
        (ReportCause::OtherPanic, Some(true), 5000)
    );
}

#[test]
fn the_key_keeps_the_last_three_and_leaves_the_replay_whole_and_a_bound_key_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = open(play(folder.path()));
    for _ in 0..5 {
        run(&mut app, 100);
        app.tap(Key::F4);
        run(&mut app, 2);
        assert_eq!(offer(&app), Some("BUG REPORT"));
        app.tap(Key::Escape);
    }
    let mut playback = Playback::new(Tug::default(), report(folder.path())).unwrap();
    playback.verify().unwrap();
    assert_eq!(playback.sim().world(), app.app().runner().sim().world());
    drop(app.close());
    let names = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(names.filter(|name| name.to_string_lossy().contains("report")).count(), 3);
    Sim::new(Tug::default(), [0; 2])
        .judge(&fs::read(folder.path().join("last.replay")).unwrap(), 1000)
        .unwrap();

    let bindings = Bindings::new().bind(Button::Pull, Key::F4);
    let mut app = window().bindings(bindings).headless(play(folder.path()));
    app.tap(Key::F4);
    run(&mut app, 3);
    assert_eq!(offer(&app), None);
}

/// A host and a guest with a rollback's worth of delay, and their folders.
fn meet(guest: Tug) -> (SimulatedLink, [App; 2], [tempfile::TempDir; 2]) {
    let link = SimulatedLink::new(1, Conditions::perfect().with_delay(0.08));
    let (here, there) = (link.add_end(), link.add_end());
    let guest = Session::join([guest], Rate::HZ_60, there, here.address());
    let sim = Sim::new(Tug::default(), [0; 2]).with_players(2).unwrap();
    let host = Session::host(sim, Options::rollback(), here).unwrap();
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let apps = [(host, &folders[0]), (guest, &folders[1])]
        .map(|(session, folder)| open(play(folder.path()).online(session, "HERE")));
    (link, apps, folders)
}

fn run_match(link: &SimulatedLink, apps: &mut [App], frames: u32) {
    for frame in 0..frames {
        link.advance(STEP);
        for app in apps.iter_mut() {
            app.handle(Event::Key(Key::Space, frame % 14 < 7));
            app.update(STEP);
        }
    }
}

#[test]
fn after_a_desync_each_side_has_a_report_that_ends_on_that_step() {
    let (link, mut apps, folders) = meet(Tug { slip: 1700 });
    run_match(&link, &mut apps, 2000);
    let files = folders.each_ref().map(|folder| report(folder.path()));
    for (file, app) in files.iter().zip(&mut apps) {
        let said = file.report().unwrap();
        assert_eq!(
            (said.cause, said.reproduces, file.step_at(file.end())),
            (ReportCause::Desync, Some(true), 1700)
        );
        assert!(said.message.starts_with("desync at step 1700") && file.end() >= 300 && offer(app).is_none());
        app.tap(Key::Escape);
        run(app, 3);
        assert_eq!((app.app().runner().mode(), offer(app)), (Mode::Live, Some("THE MATCH WENT WRONG")));
    }
    assert_ne!(files[0].checksum(), files[1].checksum());
}

#[test]
fn a_panic_in_a_match_is_reported_with_the_other_players_input() {
    let (link, mut apps, folders) = meet(Tug::default());
    run_match(&link, &mut apps, 1800);
    let [mut host, guest] = apps;
    crash(guest, |guest| {
        host.tap(Key::B);
        // The host's input is delayed, so it has been sent before the host itself meets it.
        for _ in 0..60 {
            link.advance(STEP);
            catch_unwind(AssertUnwindSafe(|| host.update(STEP))).ok();
            guest.update(STEP);
        }
    });
    run(&mut open(play(folders[1].path())), 1);
    let file = report(folders[1].path());
    assert_eq!((file.players(), file.report().unwrap().reproduces), (2, Some(true)));
}

#[test]
fn a_dropped_replay_opens_in_the_debugger_and_any_other_file_gets_a_word() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = open(play(folder.path()));
    run(&mut app, 90);
    drop(app.close());
    let mut app = window().headless(Debugger::new(play(folder.path()), Storage::folder(folder.path())));
    app.open_file("last.replay", fs::read(folder.path().join("last.replay")).unwrap());
    let has_opened = (0..1000).any(|_| {
        app.update(Duration::ZERO);
        app.app().step() == Some(90)
    });
    assert!(has_opened);

    let mut plain = open(Play::new(Runner::new(Sim::new(Tug::default(), [0; 2])), Tug::default()));
    plain.open_file("last.replay", Vec::new());
    run(&mut plain, 1);
    assert_eq!(Vec::from_iter(plain.app().shell().notices().texts()), ["THIS GAME OPENS NO FILES"]);
}
