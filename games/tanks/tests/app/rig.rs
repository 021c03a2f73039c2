//! An app in a headless window, with a data folder of its own.

use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::time::Duration;

use serde_json::Value;
use tanks::internals::{Arcade, Edition, Options, Replay, Screen, Tanks, World, decide};
use tickwright::file::GameFile;
use tickwright::{Event, Key, MouseButton, Playback, Sim};
use tickwright_window::{Headless, Play, Storage, View};

pub(crate) const FRAME: Duration = Duration::from_nanos(16_666_667);

pub(crate) struct Rig<V>(pub(crate) Headless<Play<Tanks, V>>);

impl<V: View<Tanks>> Rig<V> {
    pub(crate) fn frames(&mut self, count: u32) {
        for _ in 0..count {
            self.update(FRAME);
        }
    }

    /// Taps a key in a frame that is too short for a step.
    pub(crate) fn instantly(&mut self, key: Key) {
        self.tap(key);
        self.update(Duration::ZERO);
    }

    /// Goes to a row of the open menu and chooses it, before any step runs.
    pub(crate) fn choose(&mut self, label: &str) {
        let row = self.row(label);
        while self.app().shell().screen().unwrap().1.selected() != row {
            self.instantly(Key::Down);
        }
        self.instantly(Key::Enter);
    }

    pub(crate) fn place_of(&self, label: &str) -> [f32; 2] {
        self.app().shell().screen().unwrap().1.position_of(self.row(label)).unwrap()
    }

    fn row(&self, label: &str) -> usize {
        self.app()
            .shell()
            .screen()
            .expect("no menu is open")
            .1
            .rows()
            .position(|row| row.0 == label)
            .expect(label)
    }

    pub(crate) fn notices(&self) -> Vec<&str> {
        self.app().shell().notices().texts().collect()
    }

    /// The replay on show.
    pub(crate) fn playback(&self) -> &Playback<Tanks> {
        self.app().runner().playback().unwrap()
    }

    /// Taps each key in a frame of its own.
    pub(crate) fn keys(&mut self, keys: &[Key]) {
        for &key in keys {
            self.tap(key);
            self.frames(1);
        }
    }

    pub(crate) fn hold(&mut self, key: Key, frames: u32) {
        self.handle(Event::Key(key, true));
        self.frames(frames);
        self.handle(Event::Key(key, false));
    }

    /// Lets one frame see these events.
    pub(crate) fn send(&mut self, events: &[Event]) {
        for &event in events {
            self.handle(event);
        }
        self.frames(1);
    }

    pub(crate) fn click(&mut self, at: [f32; 2]) {
        let button = |is_down| Event::Mouse(MouseButton::Left, is_down);
        self.send(&[Event::Pointer(at), button(true), button(false)]);
    }

    pub(crate) fn touch(&mut self, zone: u8) {
        self.send(&[1 << zone, 0].map(|zones| Event::Touch { finger: 1, zones }));
    }
}

impl Rig<Arcade> {
    pub(crate) fn open(folder: &Path) -> Self {
        Self::with(folder, |_| {})
    }

    pub(crate) fn with(folder: &Path, change: impl FnOnce(&mut Options)) -> Self {
        let mut options = Options::new(Edition::Reboot, 1, Storage::folder(folder));
        change(&mut options);
        let (window, play) = Arcade::open(options);
        let mut rig = Self(window.headless(play));
        rig.frames(1);
        rig
    }

    /// Goes from the title into the fight of a new run.
    pub(crate) fn started(mut self) -> Self {
        self.keys(&[Key::Space]);
        if self.is_paused() {
            self.choose("NEW GAME");
        }
        self.wait_for(Screen::Play);
        self
    }

    pub(crate) fn wait_for(&mut self, screen: Screen) {
        let has_come = (0..20 * 3600).any(|_| {
            self.frames(1);
            self.world().screen() == screen
        });
        assert!(has_come, "no {screen:?} in twenty minutes");
    }

    pub(crate) fn world(&self) -> &World {
        self.app().runner().latest_frame().current()
    }

    pub(crate) fn edition(&self) -> Edition {
        self.app().runner().game().edition()
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.app().shell().has_open_screen()
    }

    /// Closes the window, and returns the replay that the game would hand the player.
    pub(crate) fn closed_replay(self) -> Replay {
        let mut play = self.0.close();
        let (shell, arcade) = play.parts_mut();
        arcade.replay(shell).unwrap()
    }

    /// The rounded place of a player's tank.
    pub(crate) fn tank(&self, player: usize) -> [i32; 2] {
        let position = &self.json()["players"][player]["position"];
        ["x", "y"].map(|axis| position[axis].as_f64().unwrap().round() as i32)
    }

    pub(crate) fn shots(&self) -> usize {
        self.json()["shots"].as_array().unwrap().len()
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.json()["seconds"].as_f64().unwrap()
    }

    pub(crate) fn close(self) {
        self.0.close();
    }

    fn json(&self) -> Value {
        serde_json::to_value(self.world()).unwrap()
    }
}

impl<V> Deref for Rig<V> {
    type Target = Headless<Play<Tanks, V>>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<V> DerefMut for Rig<V> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

pub(crate) fn playback(bytes: &[u8]) -> Playback<Tanks> {
    let file = GameFile::from_bytes(bytes).unwrap();
    Playback::new(Tanks::new(Edition::named(file.game()).unwrap()), file).unwrap()
}

/// Leaves a quick save of Reboot in which the bot has scored, and returns the score.
pub(crate) fn save_a_scoring_run(folder: &Path, seed: u64) -> u32 {
    let game = Tanks::new(Edition::Reboot);
    let mut sim = Sim::new(game.clone(), game.world_at_stage(1, seed, 1));
    while sim.world().score() < 300 {
        sim.step(&[decide(0, sim.world())]);
    }
    sim.save_to(folder.join("reboot-quick.save")).unwrap();
    sim.world().score()
}
