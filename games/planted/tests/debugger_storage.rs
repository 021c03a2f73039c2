//! The run that the debugger keeps: with a second window about, and of a world that a load changes.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempfile::tempdir;
use tickwright::file::GameFile;
use tickwright::{Checksum, Event, Frame, Game, Key, Pad, Playback, Runner, Sim, Step};
use tickwright_canvas::Canvas;
use tickwright_window::{Debugger, Headless, Play, Storage, View, Window};

const STEP: Duration = Duration::from_nanos(16_666_667);

struct Tally;

#[derive(Clone, Serialize, Deserialize)]
struct World {
    sum: u64,
    /// It stands for a free list, which a load rebuilds.
    #[serde(skip)]
    hidden: u64,
}

impl Game for Tally {
    type World = World;
    type Input = Pad;
    type Effect = ();

    fn update(&self, world: &mut World, _: &mut Step<Self>) {
        world.hidden += 1;
        world.sum += world.hidden;
    }
}

impl View<Tally> for Tally {
    fn draw(&self, _: Frame<'_, Tally>, _: &mut Canvas) {}
}

struct Tab(Headless<Debugger<Play<Tally, Tally>>>);

impl Tab {
    fn open(folder: &Path) -> Self {
        let play = Play::new(Runner::new(Sim::new(Tally, World { sum: 0, hidden: 7 })), Tally).rewind(Key::R);
        let mut tab =
            Self(Window::new("Tally", [100.0, 70.0]).headless(Debugger::new(play, Storage::folder(folder))));
        tab.settle();
        tab
    }

    fn settle(&mut self) {
        self.0.update(Duration::ZERO);
        while self.0.app().step().is_none() && !self.0.app().message().is_empty() {
            self.0.update(Duration::ZERO);
        }
    }

    fn press(&mut self, key: Key) {
        self.0.tap(key);
        self.settle();
    }

    fn debug_after(&mut self, steps: u32) {
        for _ in 0..steps {
            self.0.update(STEP);
        }
        self.press(Key::F2);
    }

    /// Leaves the window until its run is in storage.
    fn leave(&mut self, replay: &Path) {
        let is_stored = (0..10_000).any(|_| {
            self.0.handle(Event::FocusLost);
            self.0.update(STEP);
            replay.exists()
        });
        assert!(is_stored);
    }
}

#[test]
fn a_second_window_that_leaves_the_debugger_does_not_erase_the_first_ones_run() {
    let folder = tempdir().unwrap();
    let mut first = Tab::open(folder.path());
    first.debug_after(100);
    first.leave(&folder.path().join("game-debugger.replay"));
    let mut second = Tab::open(folder.path());
    assert_eq!(second.0.app().step(), Some(100));
    second.press(Key::Escape);

    first.0.close();
    assert_eq!(Tab::open(folder.path()).0.app().step(), Some(100));
}

#[test]
fn each_of_two_windows_comes_back_to_its_own_run() {
    let folder = tempdir().unwrap();
    let [mut first, mut second, mut third] = [(); 3].map(|()| Tab::open(folder.path()));
    for (tab, steps) in [(&mut first, 100), (&mut second, 40), (&mut third, 7)] {
        tab.debug_after(steps);
    }
    first.0.close();
    third.press(Key::Escape);
    second.0.close();

    let steps = [(); 3].map(|()| {
        let mut tab = Tab::open(folder.path());
        let step = tab.0.app().step();
        tab.press(Key::Escape);
        step
    });
    assert_eq!(steps, [Some(40), Some(100), None]);
}

#[test]
fn the_kept_run_ends_on_the_live_world_after_rewinds() {
    let folder = tempdir().unwrap();
    let mut tab = Tab::open(folder.path());
    for frames in [10, 1000, 20] {
        for _ in 0..100 {
            tab.0.update(STEP);
        }
        tab.0.handle(Event::Key(Key::R, true));
        for _ in 0..frames {
            tab.0.update(STEP);
        }
        tab.0.handle(Event::Key(Key::R, false));
    }
    tab.debug_after(30);
    let live = Checksum::of(tab.0.app().app().runner().sim().world()).unwrap();
    tab.0.close();

    let mut kept =
        Playback::new(Tally, GameFile::open(folder.path().join("game-debugger.replay")).unwrap()).unwrap();
    kept.verify().unwrap();
    assert_eq!(Checksum::of(kept.sim().world()).unwrap(), live);
}

#[test]
fn after_a_reload_edits_can_be_undone_and_the_watch_still_stops_play() {
    let folder = tempdir().unwrap();
    let mut tab = Tab::open(folder.path());
    tab.debug_after(4);
    tab.press(Key::Down);
    tab.press(Key::W);
    for (place, digit) in [(Key::Home, '5'), (Key::End, '9')] {
        tab.press(place);
        tab.press(Key::E);
        tab.0.handle(Event::Text(digit));
        tab.press(Key::Enter);
    }
    tab.0.close();

    for (undos, sum) in [(0, 9), (1, 15), (2, 10)] {
        let copy = tempdir().unwrap();
        for entry in std::fs::read_dir(folder.path()).unwrap().map(Result::unwrap) {
            std::fs::copy(entry.path(), copy.path().join(entry.file_name())).unwrap();
        }
        let mut tab = Tab::open(copy.path());
        for _ in 0..undos {
            tab.press(Key::U);
        }
        tab.press(Key::F2);
        assert_eq!(tab.0.app().app().runner().sim().world().sum, sum, "{undos} undos");
        tab.0.update(STEP);
        tab.settle();
        assert_eq!(tab.0.app().message(), "Stopped: sum has changed in step 5.");
    }
}
