//! The plugin as a game uses it, in headless apps on a fake clock.

mod blending;
mod breakout;
mod check;
mod exact_physics;
mod files;
mod menus;
mod netplay;
mod order;
mod physics;
#[cfg(feature = "avian3d")]
mod physics_in_3d;
mod platformer;
mod presses;
mod restoring;
mod states;
mod steps;
mod tools;
mod transitions;
mod view;

use std::time::Duration;

use bevy::ecs::query::QueryFilter;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::{ButtonState, InputPlugin};
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_tickwright::prelude::*;
use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Checksum, Rate};

/// Bevy's own rate is 64 Hz.
const STEP: Duration = Duration::from_micros(15_625);

fn bare_app() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, InputPlugin, StatesPlugin));
    app
}

/// An app whose input is whether Space is down.
fn timeline_app() -> App {
    let mut app = bare_app();
    app.add_plugins(space_timeline());
    app
}

fn space_timeline() -> TimelinePlugin<bool> {
    TimelinePlugin::new("test", |_: In<Seat>, keys: Res<ButtonInput<KeyCode>>| keys.pressed(KeyCode::Space))
}

/// The same app with and without a timeline, each after its first frame.
fn both_apps(set_up: impl Fn(&mut App)) -> [App; 2] {
    [bare_app(), timeline_app()].map(|mut app| {
        set_up(app.add_plugins(TickwrightPlugin));
        app.frame(Duration::ZERO);
        app
    })
}

fn frame_at(fps: u32) -> Duration {
    Rate::hz(fps).unwrap().time_of(1)
}

trait Drive {
    fn frame(&mut self, elapsed: Duration);
    fn steps(&mut self, count: u32);
    fn step_number(&self) -> u64;
    fn key(&mut self, key: KeyCode, down: bool);
    fn messages<M: Message>(&mut self) -> Vec<M>;
    fn all<C: Component + Clone>(&mut self) -> Vec<(Entity, C)>;
    fn with<T>(&mut self, work: impl FnOnce(&mut Timeline<bool>) -> tickwright::Result<T>) -> T;
    fn save(&mut self) -> GameFile;
    fn checksum(&mut self) -> Checksum;
    fn load(&mut self, save: &GameFile);
    /// Also keeps the history.
    fn record(&mut self) -> MemoryFile;
    /// Ends the recording, and has another app verify it.
    fn assert_verifies(&mut self, file: &MemoryFile, other: App);
    fn count<F: QueryFilter>(&mut self) -> usize;
    fn tap(&mut self, key: KeyCode);
}

impl Drive for App {
    fn load(&mut self, save: &GameFile) {
        self.with(|timeline| timeline.runner().load(save));
    }

    fn record(&mut self) -> MemoryFile {
        let file = MemoryFile::new();
        self.with(|timeline| {
            timeline.runner().keep_history(1 << 24).and(timeline.runner().record(file.clone()))
        });
        file
    }

    fn assert_verifies(&mut self, file: &MemoryFile, mut other: App) {
        self.with(|timeline| timeline.runner().stop_recording());
        let end = other.with(|timeline| {
            timeline.watch(GameFile::from_bytes(&file.bytes())?)?.verify()?;
            Checksum::of(timeline.runner().latest_frame().current())
        });
        assert_eq!(end, self.checksum());
    }

    fn count<F: QueryFilter>(&mut self) -> usize {
        self.world_mut().query_filtered::<(), F>().iter(self.world()).count()
    }

    fn tap(&mut self, key: KeyCode) {
        [true, false].into_iter().for_each(|down| self.key(key, down));
    }

    fn frame(&mut self, elapsed: Duration) {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(elapsed)).update();
    }

    fn steps(&mut self, count: u32) {
        (0..count).for_each(|_| self.frame(STEP));
    }

    fn step_number(&self) -> u64 {
        self.world().resource::<GameLoop>().step()
    }

    fn key(&mut self, key_code: KeyCode, down: bool) {
        self.world_mut().write_message(KeyboardInput {
            key_code,
            logical_key: Key::Character(format!("{key_code:?}").into()),
            state: if down { ButtonState::Pressed } else { ButtonState::Released },
            text: None,
            repeat: false,
            window: Entity::PLACEHOLDER,
        });
    }

    fn messages<M: Message>(&mut self) -> Vec<M> {
        self.world_mut().resource_mut::<Messages<M>>().drain().collect()
    }

    /// In the order of their ids.
    fn all<C: Component + Clone>(&mut self) -> Vec<(Entity, C)> {
        let mut query = self.world_mut().query::<(Entity, &C, &Saved)>();
        query.iter(self.world()).sort::<&Saved>().map(|(entity, value, _)| (entity, value.clone())).collect()
    }

    fn with<T>(&mut self, work: impl FnOnce(&mut Timeline<bool>) -> tickwright::Result<T>) -> T {
        self.world_mut().timeline(work).unwrap()
    }

    fn save(&mut self) -> GameFile {
        self.with(|timeline| GameFile::from_bytes(&timeline.runner().sim().save()?))
    }

    fn checksum(&mut self) -> Checksum {
        self.with(|timeline| Checksum::of(timeline.runner().sim().world()))
    }
}
