//! The ready-made app with every piece of the shell, offline and in a match.

use std::path::Path;
use std::time::Duration;

use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Bindings, Event, Frame, Game, Key, Mode, Pad, Playback, Rate, Runner, Sim, Step, actions};
use tickwright_canvas::Canvas;
use tickwright_net::{Conditions, LinkEnd, Options, Session, SimulatedLink};
use tickwright_window::{Headless, Menus, Play, Screen, Storage, View, Window};

const FRAME: Duration = Duration::from_millis(17);

actions! { enum Button { Pull } }

/// Counts the steps in which each player pulls.
#[derive(Clone)]
struct Tug;

impl Game for Tug {
    type World = [u32; 2];
    type Input = Pad;
    type Effect = ();

    fn update(&self, pulls: &mut [u32; 2], step: &mut Step<Self>) {
        for (player, pulls) in pulls.iter_mut().enumerate() {
            *pulls += u32::from(step.held(player, Button::Pull));
        }
    }
}

impl View<Tug> for Tug {
    fn draw(&self, _: Frame<Tug>, _: &mut Canvas) {}
}

type App = Headless<Play<Tug, Tug>>;

/// It records into `file` from the start, as a game does for its bug reports.
fn play(folder: &Path, file: &MemoryFile) -> Play<Tug, Tug> {
    let (storage, mut runner) = (Storage::folder(folder), Runner::new(Sim::new(Tug, [0, 0])));
    runner.record(file.clone()).unwrap();
    Play::new(runner, Tug)
        .viewer(Key::V)
        .autosave(storage.clone())
        .quick_save(&storage, Key::F5, Key::F9)
        .rewind(Key::R)
}

fn open(play: Play<Tug, Tug>) -> App {
    let mut window = Window::new("Tug", [320.0, 180.0])
        .bindings(Bindings::new().bind(Button::Pull, Key::Space))
        .headless(play);
    window.handle(Event::Key(Key::Space, true));
    window
}

fn on_show(window: &App) -> [u32; 2] {
    *window.app().runner().latest_frame().current()
}

fn verified(replay: &[u8]) -> Playback<Tug> {
    let mut playback = Playback::new(Tug, GameFile::from_bytes(replay).unwrap()).unwrap();
    playback.verify().unwrap();
    playback
}

fn run(link: &SimulatedLink, windows: &mut [App], frames: u32) {
    for _ in 0..frames {
        link.advance(FRAME);
        for window in windows.iter_mut() {
            window.update(FRAME);
        }
    }
}

#[test]
fn the_games_own_recording_outlasts_the_autosave_and_the_viewer() {
    let (folder, file) = (tempfile::tempdir().unwrap(), MemoryFile::new());
    let mut window = open(play(folder.path(), &file));
    for _ in 0..100 {
        window.update(FRAME);
    }
    window.tap(Key::V);
    for _ in 0..30 {
        window.update(FRAME);
    }
    assert_eq!((window.app().runner().mode(), on_show(&window)), (Mode::Replay, [30, 0]));
    window.tap(Key::Escape);
    for _ in 0..50 {
        window.update(FRAME);
    }
    let world = on_show(&window);
    drop(window.close());

    let last = std::fs::read(folder.path().join("last.replay")).unwrap();
    for replay in [verified(&file.bytes()), verified(&last)] {
        assert_eq!((replay.file().end(), *replay.sim().world()), (153, world));
    }
}

#[test]
fn a_match_is_played_with_every_piece_in_place_and_then_the_offline_game_goes_on() {
    let link = SimulatedLink::new(1, Conditions::perfect().with_delay(0.05));
    let (here, there) = (link.add_end(), link.add_end());
    let sessions: [Session<Tug, LinkEnd>; 2] = {
        let guest = Session::join([Tug], Rate::HZ_60, there, here.address());
        [
            Session::host(Sim::new(Tug, [1000, 1000]).with_players(2).unwrap(), Options::rollback(), here)
                .unwrap(),
            guest,
        ]
    };
    let (folders, files) =
        ([(); 2].map(|()| tempfile::tempdir().unwrap()), [(); 2].map(|()| MemoryFile::new()));
    let peers = sessions.into_iter().zip(folders.iter().zip(&files));
    let mut windows: Vec<App> = peers
        .map(|(session, (folder, file))| open(play(folder.path(), file).online(session, "THE HOST")))
        .collect();
    run(&link, &mut windows, 100);

    // None of these may act on a match.
    for key in [Key::F5, Key::F9, Key::R, Key::V, Key::F3, Key::F6] {
        let before = on_show(&windows[1]);
        windows[1].tap(key);
        run(&link, &mut windows, 10);
        assert!(on_show(&windows[1])[1] >= before[1] + 8, "{key:?}");
    }
    assert!(!folders[1].path().join("quick.save").exists());

    for _ in 0..2 {
        windows[1].tap(Key::Escape);
        run(&link, &mut windows, 1);
    }
    run(&link, &mut windows, 100);
    windows[0].tap(Key::Escape);
    run(&link, &mut windows, 100);
    for ((mut window, file), folder) in windows.into_iter().zip(files).zip(folders) {
        let world = on_show(&window);
        assert!(window.app().runner().mode() == Mode::Live && (90..250).contains(&world[0]) && world[1] == 0);
        assert_eq!(window.draw().batches().count(), 0);
        drop(window.close());

        let mut replay = verified(&file.bytes());
        assert_eq!(*replay.sim().world(), world);
        replay.seek(100);
        assert!(replay.sim().world().iter().all(|pulls| *pulls > 1090));
        let save = GameFile::open(folder.path().join("auto.save")).unwrap();
        assert_eq!(save.world().read::<[u32; 2]>().unwrap(), world);
    }
}

#[test]
fn behind_the_menu_a_match_goes_on_with_idle_input_and_leaving_it_leads_to_the_title() {
    let link = SimulatedLink::new(1, Conditions::perfect().with_delay(0.05));
    let (here, there) = (link.add_end(), link.add_end());
    let guest = Session::join([Tug], Rate::HZ_60, there, here.address());
    let host =
        Session::host(Sim::new(Tug, [0, 0]).with_players(2).unwrap(), Options::rollback(), here).unwrap();
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut windows = Vec::new();
    for (session, folder) in [host, guest].into_iter().zip(&folders) {
        let menus = Menus::new(&Storage::folder(folder.path())).title("TUG");
        windows.push(open(play(folder.path(), &MemoryFile::new()).menus(menus).online(session, "THE HOST")));
    }
    let screen = |window: &App| window.app().shell().screen().map(|(screen, _)| screen);
    run(&link, &mut windows, 100);
    windows[1].tap(Key::Escape);
    run(&link, &mut windows, 20);
    let before = on_show(&windows[0]);
    run(&link, &mut windows, 60);
    let after = on_show(&windows[0]);
    assert!(after[0] >= before[0] + 58 && after[1] == before[1] && before[1] > 50, "{before:?} {after:?}");

    let rows: Vec<_> = windows[1].app().shell().screen().unwrap().1.rows().map(|(label, _)| label).collect();
    assert_eq!(rows, ["RESUME", "OPTIONS", "LEAVE THE MATCH"]);
    for key in [Key::Up, Key::Enter] {
        windows[1].tap(key);
        run(&link, &mut windows, 100);
    }
    windows[0].tap(Key::Escape);
    run(&link, &mut windows, 5);
    for window in &windows {
        assert_eq!((screen(window), on_show(window)), (Some(Screen::Title), [0, 0]));
        assert_eq!(window.app().shell().notices().texts().count(), 0);
    }
}
