//! A player's progress through patches, second windows and long sittings.

use std::fs;
use std::marker::PhantomData;
use std::path::Path;
use std::rc::Rc;
use std::sync::Mutex;
use std::thread::{self, ThreadId};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tempfile::tempdir;
use tickwright::file::GameFile;
use tickwright::{
    Bindings, Error, ErrorKind, Event, Frame, Game, Key, Pad, Playback, Runner, Sim, Step, Stored,
};
use tickwright_canvas::Canvas;
use tickwright_window::{Headless, Play, Storage, View, Window};

/// Builds of a game that earns a coin in each step.
#[derive(Clone, Copy, PartialEq)]
enum Build {
    First,
    /// Its migration fails.
    Broken,
    /// Its migration loses the coins.
    Lossy,
    Fixed,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct World {
    coins: u32,
    aim: [f32; 2],
}

impl Game for Build {
    type World = World;
    type Input = Pad;
    type Effect = ();

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        world.coins += 1;
        world.aim = step.input(0).pointer();
    }

    fn schema_version(&self) -> u32 {
        if *self == Self::First { 1 } else { 2 }
    }

    fn migrate(&self, _: u32, world: &Stored) -> tickwright::Result<World> {
        match self {
            Self::Broken => Err(Error::new(ErrorKind::Invalid, "oops")),
            Self::Lossy => Ok(World::default()),
            _ => world.read(),
        }
    }
}

struct Blank;

impl View<Build> for Blank {
    fn draw(&self, _: Frame<Build>, _: &mut Canvas) {}
}

struct Sitting(Headless<Play<Build, Blank>>);

impl Sitting {
    fn open(build: Build, folder: &Path) -> Self {
        let storage = Storage::folder(folder);
        let play = Play::new(Runner::new(Sim::new(build, World::default())), Blank);
        let play = play.quick_save(&storage, Key::F5, Key::F9).autosave(storage);
        Self(Window::new("Coins", [320.0, 180.0]).bindings(Bindings::new().bind_pointer(0)).headless(play))
    }

    fn coins(&self) -> u32 {
        self.0.app().runner().sim().world().coins
    }

    /// Lets the game run on by itself for a multiple of three steps.
    fn idle(&mut self, steps: u32) -> &mut Self {
        for _ in 0..steps / 3 {
            self.0.update(Duration::from_millis(50));
        }
        self
    }

    fn send(&mut self, event: Event) -> &mut Self {
        self.0.handle(event);
        self.0.update(Duration::ZERO);
        self
    }

    fn press(&mut self, key: Key) -> &mut Self {
        self.send(Event::Key(key, true)).send(Event::Key(key, false))
    }

    fn play(&mut self, steps: u32) -> &mut Self {
        self.press(Key::Space).idle(steps)
    }

    fn close(self) {
        self.0.close();
    }
}

/// Plays a launch, and returns the coins that it began with.
fn launch(build: Build, folder: &Path, steps: u32) -> u32 {
    let mut sitting = Sitting::open(build, folder);
    let coins = sitting.coins();
    sitting.play(steps);
    sitting.close();
    coins
}

fn launches(builds: &[(Build, u32)]) -> Vec<u32> {
    let folder = tempdir().unwrap();
    builds.iter().map(|(build, steps)| launch(*build, folder.path(), *steps)).collect()
}

fn coins_in(folder: &Path, name: &str) -> u32 {
    GameFile::open(folder.join(name)).unwrap().world().read::<World>().unwrap().coins
}

#[test]
fn progress_outlasts_a_patch_whose_migration_fails_whether_that_is_withdrawn_or_fixed() {
    use Build::*;
    let withdrawn = [(First, 300), (Broken, 30), (Broken, 600), (First, 3), (Fixed, 3), (Fixed, 0)];
    assert_eq!(launches(&withdrawn), [0, 0, 30, 300, 303, 306]);
    assert_eq!(launches(&[(First, 300), (Broken, 30), (Fixed, 0)]), [0, 0, 300]);
}

#[test]
fn progress_outlasts_a_patch_whose_migration_loses_it_and_that_is_withdrawn() {
    use Build::*;
    let builds = [(First, 300), (Lossy, 30), (Lossy, 30), (First, 3), (First, 0)];
    assert_eq!(launches(&builds), [0, 0, 30, 300, 303]);
}

#[test]
fn an_older_build_leaves_a_newer_builds_save_and_keeps_a_game_of_its_own() {
    use Build::*;
    let builds = [(Fixed, 300), (First, 600), (Fixed, 3), (First, 0), (Fixed, 0)];
    assert_eq!(launches(&builds), [0, 0, 300, 600, 303]);
}

#[test]
fn so_it_does_with_a_quick_save() {
    let folder = tempdir().unwrap();
    for (build, steps) in [(Build::Fixed, 300), (Build::First, 30)] {
        Sitting::open(build, folder.path()).play(steps).press(Key::F5);
    }
    let loaded =
        [Build::Fixed, Build::First].map(|build| Sitting::open(build, folder.path()).press(Key::F9).coins());
    assert_eq!(loaded, [300, 30]);
}

#[test]
fn a_save_that_the_first_release_set_aside_is_taken_up_and_the_game_since_is_kept() {
    let folder = tempdir().unwrap();
    launch(Build::Fixed, folder.path(), 300);
    fs::rename(folder.path().join("auto.save"), folder.path().join("refused.save")).unwrap();
    let builds = [(Build::First, 30), (Build::Fixed, 3), (Build::First, 0), (Build::Fixed, 0)];
    assert_eq!(builds.map(|(build, steps)| launch(build, folder.path(), steps)), [0, 300, 30, 303]);
}

#[test]
fn when_every_name_holds_a_refused_save_none_is_written_over() {
    let folder = tempdir().unwrap();
    let names = (2..=9).map(|number| format!("auto.save.{number}")).chain(["auto.save".into()]);
    let paths: Vec<_> = names.map(|name| folder.path().join(name)).collect();
    for path in paths.iter() {
        fs::write(path, "junk").unwrap();
    }
    launch(Build::First, folder.path(), 30);
    assert!(paths.iter().all(|path| fs::read(path).unwrap() == b"junk"));
}

#[test]
fn an_old_window_that_is_closed_leaves_a_newer_ones_save_and_replay() {
    for is_told_of_focus in [true, false] {
        let folder = tempdir().unwrap();
        let mut old = Sitting::open(Build::First, folder.path());
        old.play(30);
        if is_told_of_focus {
            old.send(Event::FocusLost);
        }
        let start = launch(Build::First, folder.path(), 600);
        old.idle(3000);
        old.close();
        assert_eq!(launch(Build::First, folder.path(), 0), start + 600);
        assert_eq!(coins_in(folder.path(), "displaced.save"), 1200);
    }
}

#[test]
fn an_old_window_that_the_player_comes_back_to_goes_on_from_the_newer_save() {
    let folder = tempdir().unwrap();
    let mut old = Sitting::open(Build::First, folder.path());
    old.play(30).send(Event::FocusLost);
    launch(Build::First, folder.path(), 600);
    assert_eq!(old.idle(3).play(60).coins(), 690);
    old.close();
    assert_eq!(coins_in(folder.path(), "auto.save"), 690);
    let mut replay =
        Playback::new(Build::First, GameFile::open(folder.path().join("last.replay")).unwrap()).unwrap();
    replay.verify().unwrap();
    assert_eq!((replay.file().end(), replay.sim().world().coins), (60, 690));
}

#[test]
fn a_window_that_runs_on_by_itself_never_beats_the_one_that_is_played() {
    for is_played_first in [true, false] {
        let folder = tempdir().unwrap();
        launch(Build::First, folder.path(), 30);
        let [mut idle, mut played] = [(); 2].map(|()| Sitting::open(Build::First, folder.path()));
        if !is_played_first {
            idle.play(0).send(Event::FocusLost);
        }
        for _ in 0..10 {
            played.play(300);
            idle.idle(900);
        }
        played.close();
        idle.close();
        assert_eq!(launch(Build::First, folder.path(), 0), 3030);
    }
}

#[test]
fn a_long_sittings_replay_keeps_to_its_limit_and_holds_the_latest_play() {
    let folder = tempdir().unwrap();
    let (mut sitting, mut sizes) = (Sitting::open(Build::First, folder.path()), Vec::new());
    // Every step has another pointer, and so takes about 17 bytes.
    for step in 0..330_000 {
        sitting.0.handle(Event::Pointer([step as f32, -step as f32]));
        sitting.0.update(Duration::from_nanos(16_666_667));
        if step % 600 == 599 {
            sizes.push(fs::metadata(folder.path().join("last.replay")).unwrap().len());
        }
    }
    sitting.close();
    assert!(sizes.iter().all(|size| *size <= 4 << 20) && sizes[sizes.len() - 1] > 2 << 20, "{sizes:?}");

    let mut replay =
        Playback::new(Build::First, GameFile::open(folder.path().join("last.replay")).unwrap()).unwrap();
    replay.verify().unwrap();
    assert!(replay.file().step_at(0) > 0 && replay.sim().world().coins == 330_000);
}

/// It notes on which threads it is read back.
#[derive(Clone, Serialize)]
struct Witness(u32);

static READERS: Mutex<Vec<(u32, ThreadId)>> = Mutex::new(Vec::new());

impl<'de> Deserialize<'de> for Witness {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Witness(u32);
        let Witness(steps) = Witness::deserialize(deserializer)?;
        READERS.lock().unwrap().push((steps, thread::current().id()));
        Ok(Self(steps))
    }
}

struct Watched;

impl Game for Watched {
    /// The `Rc` keeps it from being `Send`.
    type World = (Witness, PhantomData<Rc<()>>);
    type Input = Pad;
    type Effect = ();

    fn update(&self, (Witness(steps), _): &mut Self::World, _: &mut Step<Self>) {
        *steps += 1;
    }
}

impl View<Watched> for Blank {
    fn draw(&self, _: Frame<Watched>, _: &mut Canvas) {}
}

#[test]
fn the_regular_save_is_read_back_by_another_thread_though_the_world_is_not_send() {
    let folder = tempdir().unwrap();
    let runner = Runner::new(Sim::new(Watched, (Witness(0), PhantomData)));
    let mut window = Window::new("Watched", [320.0, 180.0])
        .headless(Play::new(runner, Blank).autosave(Storage::folder(folder.path())));
    for _ in 0..900 {
        window.update(Duration::from_millis(50));
    }
    let mut readers = READERS.lock().unwrap().clone();
    readers.retain(|(steps, _)| *steps > 0);
    assert!(
        readers.len() == 2 && readers.iter().all(|(_, reader)| *reader != thread::current().id()),
        "{readers:?}"
    );
    let saved = Sim::load(Watched, &GameFile::open(folder.path().join("auto.save")).unwrap()).unwrap();
    assert_eq!(saved.steps(), u64::from(readers[1].0));
}
