//! The ready-made app: its view, its save and its replay.

use std::{fs, panic, path::Path, time::Duration};

use tickwright::file::GameFile;
use tickwright::{Bindings, Event, Frame, Game, Key, Pad, Playback, Runner, Sim, Step, actions};
use tickwright_canvas::Canvas;
use tickwright_window::shell::LastReplay;
use tickwright_window::{Headless, Host, Play, Sound, Storage, View, Window};

/// Counts its steps, emits in each, quits at 10 and panics at 100.
#[derive(Clone)]
struct Count;

impl Game for Count {
    type World = u32;
    type Input = Pad;
    type Effect = ();

    fn update(&self, count: &mut u32, step: &mut Step<Self>) {
        *count += 1;
        step.emit(());
        assert_ne!(*count, 100);
        if *count == 10 {
            step.quit();
        }
    }
}

/// Clicks for each effect and draws nothing, so whatever is on the canvas is a notice.
struct Clicks;

impl View<Count> for Clicks {
    fn update(&mut self, frame: Frame<Count>, host: &mut Host) {
        for () in frame.effects().iter() {
            host.play(&Sound::from_samples(8000, &[0.5]).unwrap());
        }
    }

    fn draw(&self, _: Frame<Count>, _: &mut Canvas) {}
}

type Counter = Headless<Play<Count, Clicks>>;

const THREE_STEPS: Duration = Duration::from_millis(50);

fn open(folder: &Path, count: u32) -> Counter {
    let play = Play::new(Runner::new(Sim::new(Count, count)), Clicks).autosave(Storage::folder(folder));
    Window::new("Count", [320.0, 180.0]).headless(play)
}

fn count(window: &Counter) -> u32 {
    *window.app().runner().sim().world()
}

fn shows_notice(window: &mut Counter) -> bool {
    window.draw().batches().next().is_some()
}

fn last_replay(folder: &Path) -> Playback<Count> {
    Playback::new(Count, GameFile::open(folder.join("last.replay")).unwrap()).unwrap()
}

#[test]
fn the_view_gets_each_effect_once_and_a_step_can_close_the_window() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = open(folder.path(), 0);
    let frames = [50, 0, 100, 100].map(|millis| {
        window.update(Duration::from_millis(millis));
        (window.sounds().count(), window.has_quit())
    });
    assert_eq!(frames, [(3, false), (0, false), (6, false), (1, true)]);
    assert!(!shows_notice(&mut window));
}

#[test]
fn a_game_goes_on_from_where_its_window_closed_and_its_replay_starts_there() {
    let folder = tempfile::tempdir().unwrap();
    for expected in [3, 6] {
        let mut window = open(folder.path(), 0);
        window.update(THREE_STEPS);
        window.close();

        let mut replay = last_replay(folder.path());
        replay.verify().unwrap();
        assert_eq!((replay.file().end(), *replay.sim().world()), (3, expected));
    }
}

#[test]
fn each_loss_of_focus_leaves_a_save_and_a_whole_replay() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = open(folder.path(), 0);
    for steps in [3, 6] {
        window.handle(Event::FocusLost);
        window.update(THREE_STEPS);

        assert_eq!(count(&open(folder.path(), 0)), steps);
        let mut replay = last_replay(folder.path());
        replay.verify().unwrap();
        assert_eq!(replay.file().end(), u64::from(steps));
    }
}

#[test]
fn a_window_that_loses_focus_as_it_opens_keeps_the_last_replay() {
    let folder = tempfile::tempdir().unwrap();
    for elapsed in [THREE_STEPS, Duration::ZERO] {
        let mut window = open(folder.path(), 0);
        window.handle(Event::FocusLost);
        window.update(elapsed);
        assert_eq!(last_replay(folder.path()).file().end(), 3);
    }
}

#[test]
fn a_save_that_does_not_load_is_kept_and_the_player_told_for_ten_seconds() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("auto.save"), "not a save").unwrap();
    let mut window = open(folder.path(), 20);
    assert_eq!(count(&window), 20);
    window.update(Duration::from_secs(9));
    assert!(shows_notice(&mut window));
    window.update(Duration::from_secs(1));
    assert!(!shows_notice(&mut window));

    window.close();
    assert_eq!(fs::read(folder.path().join("auto.save")).unwrap(), b"not a save");
    assert_eq!(count(&open(folder.path(), 0)), 50);
}

#[test]
fn a_failed_write_is_shown_and_the_game_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = open(&folder.path().join("game"), 0);
    fs::write(folder.path().join("game"), "").unwrap();
    window.handle(Event::FocusLost);
    window.update(THREE_STEPS);
    window.update(THREE_STEPS);
    assert!(shows_notice(&mut window));
    assert_eq!(count(&window), 6);
}

#[test]
fn a_panic_leaves_a_replay_that_ends_with_its_step_and_no_save() {
    let folder = tempfile::tempdir().unwrap();
    panic::catch_unwind(|| open(folder.path(), 98).update(THREE_STEPS)).unwrap_err();
    assert_eq!(last_replay(folder.path()).file().end(), 2);
    assert!(!folder.path().join("auto.save").exists());
}

#[test]
fn the_replay_of_a_panic_outlasts_later_launches_and_kills_and_that_of_a_kill_is_kept_too() {
    let folder = tempfile::tempdir().unwrap();
    let crash = |name| GameFile::open(folder.path().join(name)).unwrap();
    panic::catch_unwind(|| open(folder.path(), 98).update(THREE_STEPS)).unwrap_err();
    for seconds in 2..7 {
        let mut killed = open(folder.path(), 200);
        for _ in 0..20 * seconds {
            killed.update(THREE_STEPS);
        }
        std::mem::forget(killed);
    }
    for _ in 0..2 {
        let mut window = open(folder.path(), 200);
        window.update(THREE_STEPS);
        window.close();
    }
    assert_eq!(LastReplay::CRASH_NAMES.map(|name| crash(name).end()), [360, 300, 2]);
    assert!(crash("crash-3.replay").fault().unwrap().to_string().contains("panicked"));
    last_replay(folder.path()).verify().unwrap();
}

/// Counts its steps, and quits in every step once it is over. Space ends it, and so does its hundredth step.
struct Errand;

actions! { enum Button { Leave } }

impl Game for Errand {
    type World = (u32, bool);
    type Input = Pad;
    type Effect = ();

    fn update(&self, (count, is_over): &mut (u32, bool), step: &mut Step<Self>) {
        *count += 1;
        *is_over |= step.pressed(0, Button::Leave) || *count == 100;
        if *is_over {
            step.quit();
        }
    }
}

impl View<Errand> for Clicks {
    fn draw(&self, _: Frame<Errand>, _: &mut Canvas) {}
}

fn open_errand(folder: &Path, count: u32) -> Headless<Play<Errand, Clicks>> {
    let play =
        Play::new(Runner::new(Sim::new(Errand, (count, false))), Clicks).autosave(Storage::folder(folder));
    Window::new("Errand", [320.0, 180.0])
        .bindings(Bindings::new().bind(Button::Leave, Key::Space))
        .headless(play)
}

#[test]
fn a_game_that_the_player_quit_goes_on_and_one_that_is_over_starts_anew() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = open_errand(folder.path(), 90);
    window.update(THREE_STEPS);
    window.tap(Key::Space);
    window.update(THREE_STEPS);
    assert!(window.has_quit());
    window.close();

    let mut window = open_errand(folder.path(), 0);
    assert_eq!(*window.app().runner().sim().world(), (93, false));
    let has_quit = [(); 3].map(|()| (window.update(THREE_STEPS), window.has_quit()).1);
    assert_eq!(has_quit, [false, false, true]);
    window.close();

    assert_eq!(*open_errand(folder.path(), 0).app().runner().sim().world(), (0, false));
    let finished = GameFile::open(folder.path().join("finished.save")).unwrap();
    assert_eq!(finished.world().read::<(u32, bool)>().unwrap(), (100, true));
}

#[test]
fn a_save_that_would_quit_at_once_is_set_aside() {
    let folder = tempfile::tempdir().unwrap();
    Sim::new(Errand, (50, true)).save_to(folder.path().join("auto.save")).unwrap();
    let mut window = open_errand(folder.path(), 0);
    window.update(THREE_STEPS);
    assert!(!window.has_quit() && folder.path().join("finished.save").exists());
}

#[test]
fn a_killed_process_loses_less_than_half_a_minute() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = open(folder.path(), 1000);
    for _ in 0..20 {
        for _ in 0..100 {
            window.update(THREE_STEPS);
        }
        let saved = GameFile::open(folder.path().join("auto.save")).and_then(|save| save.world().read());
        assert!(count(&window) - saved.unwrap_or(1000) < 30 * 60);
    }
    let mut replay = last_replay(folder.path());
    assert_eq!(replay.verify().unwrap_err().kind(), tickwright::ErrorKind::CutShort);
    assert_eq!(*replay.sim().world(), count(&window));
}

#[test]
fn a_line_each_gives_quick_saves_rewind_and_a_viewer_in_either_order_with_the_autosave() {
    for autosaves_first in [true, false] {
        let folder = tempfile::tempdir().unwrap();
        let (storage, play) =
            (Storage::folder(folder.path()), Play::new(Runner::new(Sim::new(Count, 200)), Clicks));
        let play = if autosaves_first { play.autosave(storage.clone()) } else { play };
        let play = play.quick_save(&storage, Key::F5, Key::F9).rewind(Key::R).viewer(Key::V);
        let play = if autosaves_first { play } else { play.autosave(storage) };
        let mut window = Window::new("Count", [320.0, 180.0]).headless(play);
        let mut after = |event| {
            window.handle(event);
            window.update(THREE_STEPS);
            (count(&window), window.sounds().count())
        };
        let down = |key| Event::Key(key, true);
        let counts = [Key::X, Key::F5, Key::Y, Key::F9, Key::Z, Key::R].map(|key| after(down(key)).0);
        assert_eq!(counts, [203, 206, 209, 206, 209, 205]);
        assert_eq!(after(Event::Key(Key::R, false)), (208, 3));
        // The view hears the replay while the game stands still.
        assert_eq!(
            [Key::V, Key::Space, Key::Escape].map(|key| after(down(key))),
            [(208, 3), (208, 0), (211, 3)]
        );
        window.close();
        last_replay(folder.path()).verify().unwrap();
    }
}

#[test]
fn low_latency_turns_run_ahead_on_and_without_it_the_games_own_choice_stands() {
    for (low_latency, own_choice) in [(true, false), (false, true), (false, false)] {
        let mut runner = Runner::new(Sim::new(Count, 0));
        runner.set_run_ahead(own_choice);
        let mut window =
            Window::new("Count", [320.0, 180.0]).low_latency(low_latency).headless(Play::new(runner, Clicks));
        window.update(THREE_STEPS);
        assert_eq!(
            (window.app().runner().runs_ahead(), window.sounds().count()),
            (low_latency || own_choice, 3)
        );
    }
}
