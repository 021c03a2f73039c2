//! The smallest Bevy game that can be saved: `cargo run --example smallest --features example`.

use bevy::input::common_conditions::input_just_pressed;
use bevy::prelude::*;
use bevy_tickwright::prelude::*;
use bevy_tickwright::tickwright::file::GameFile;
use serde::{Deserialize, Serialize};

/// All that a step learns of a player.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Intent {
    jump: bool,
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[require(Blended, Sprite::from_color(Color::WHITE, Vec2::splat(32.0)))]
struct Hero {
    speed: f32,
}

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, TimelinePlugin::new("bounce", read_keys)))
        .save_entities_with::<Hero>()
        .save_component::<Transform>()
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, bounce)
        .add_systems(Update, save.run_if(input_just_pressed(KeyCode::F5)))
        .add_systems(Update, load.run_if(input_just_pressed(KeyCode::F9)))
        .run()
}

fn spawn(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn(Hero::default());
}

fn read_keys(In(_): In<Seat>, keys: Res<ButtonInput<KeyCode>>) -> Intent {
    Intent { jump: keys.pressed(KeyCode::Space) }
}

fn bounce(inputs: Res<Inputs<Intent>>, time: Res<Time>, mut heroes: Query<(&mut Hero, &mut Transform)>) {
    let has_pressed = inputs.get(0).jump && !inputs.previous(0).jump;
    for (mut hero, mut transform) in &mut heroes {
        hero.speed = if has_pressed { 500.0 } else { hero.speed - 900.0 * time.delta_secs() };
        transform.translation.y = (transform.translation.y + hero.speed * time.delta_secs()).max(0.0);
    }
}

fn save(mut commands: Commands) {
    commands.timeline(|timeline: &mut Timeline<Intent>| timeline.runner().sim().save_to("game.save"));
}

fn load(mut commands: Commands) {
    commands
        .timeline(|timeline: &mut Timeline<Intent>| timeline.runner().load(&GameFile::open("game.save")?));
}
