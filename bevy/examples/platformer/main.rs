//! The platformer in a window: `cargo run --example platformer --features example`.
//!
//! The arrows and Space are for one hero, and A, D and W for the other. R rewinds, F5 saves, F9 continues from the save,
//! and F2 opens the debugger. Play is recorded in `platformer.replay`.

mod game;
mod timeline;

use std::fs::File;

use bevy::input::common_conditions::{input_just_pressed, input_pressed};
use bevy::prelude::*;
use bevy_tickwright::prelude::*;
use bevy_tickwright::tickwright::file::GameFile;

type Platformer = Timeline<game::Intent>;

const SAVE: &str = "platformer.save";

fn main() -> AppExit {
    let window = Window { title: "Platformer".into(), resolution: (900, 600).into(), ..default() };
    let keys = (
        rewind.run_if(input_pressed(KeyCode::KeyR)),
        save.run_if(input_just_pressed(KeyCode::F5)),
        load.run_if(input_just_pressed(KeyCode::F9)),
    );
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins((game::plugin, timeline::plugin))
        .add_systems(PostStartup, begin)
        .add_systems(Update, keys)
        .run()
}

fn begin(mut commands: Commands) {
    commands.timeline(|timeline: &mut Platformer| {
        timeline.runner().keep_history(32 << 20)?;
        timeline.runner().record(File::create("platformer.replay")?)
    });
}

fn rewind(mut commands: Commands, time: Res<Time<Real>>) {
    let span = time.delta();
    commands.timeline(move |timeline: &mut Platformer| timeline.rewind(span));
}

fn save(mut commands: Commands) {
    commands.timeline(|timeline: &mut Platformer| timeline.runner().sim().save_to(SAVE));
}

fn load(mut commands: Commands) {
    commands.timeline(|timeline: &mut Platformer| timeline.runner().load(&GameFile::open(SAVE)?));
}
