//! tickwright inside a Bevy app: the runner holds the game's world, and Bevy's entities only show it.

use std::collections::HashMap;

use bevy::color::palettes::css::{GOLD, SKY_BLUE};
use bevy::input::keyboard::{KeyboardFocusLost, KeyboardInput};
use bevy::prelude::*;
use coins::{COIN_SIZE, Coins, Effect, FIELD, PLAYER_SIZE};
use tickwright::{Controls, Event, Key, Runner, Sim};

#[derive(Resource, Deref, DerefMut)]
struct Game(Runner<Coins>);

#[derive(Resource, Deref, DerefMut)]
struct Keys(Controls);

#[derive(Component)]
struct Player;

/// Shows the coin with this id.
#[derive(Component)]
struct Coin(u32);

fn main() -> AppExit {
    let mut runner = Runner::new(Sim::new(Coins, coins::World::new(7)));
    runner.clock_mut().set_smoothing(true);
    let resolution = FIELD.map(|side| side as u32).into();
    let window = Window { title: "Coins".into(), resolution, ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .insert_resource(ClearColor(Color::srgb_u8(0x1b, 0x28, 0x38)))
        .insert_resource(Game(runner))
        .insert_resource(Keys(Controls::new(coins::bindings())))
        .add_systems(Startup, set_stage)
        .add_systems(Update, (read_keys, run_steps, (show_player, show_coins, show_effects)).chain())
        .run()
}

fn set_stage(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((Player, Sprite::from_color(SKY_BLUE, Vec2::splat(PLAYER_SIZE))));
}

/// Messages keep every tap, in order, which `ButtonInput` does not.
fn read_keys(
    mut keys: ResMut<Keys>,
    mut inputs: MessageReader<KeyboardInput>,
    mut focus_lost: MessageReader<KeyboardFocusLost>,
) {
    keys.end_frame();
    for input in inputs.read() {
        let key = match input.key_code {
            KeyCode::ArrowUp => Key::Up,
            KeyCode::ArrowDown => Key::Down,
            KeyCode::ArrowLeft => Key::Left,
            KeyCode::ArrowRight => Key::Right,
            KeyCode::Space => Key::Space,
            _ => continue,
        };
        keys.handle(Event::Key(key, input.state.is_pressed()));
    }
    for _ in focus_lost.read() {
        keys.handle(Event::FocusLost);
    }
}

/// The runner has its own clamp, pause and fixed step, so it runs in `Update`, on real time.
fn run_steps(mut game: ResMut<Game>, mut keys: ResMut<Keys>, time: Res<Time<Real>>) {
    game.frame(time.delta(), &mut keys.0);
}

fn show_player(game: Res<Game>, mut player: Single<&mut Transform, With<Player>>) {
    **player = place(game.latest_frame().blend(|world| world.player.position), 1.0);
}

fn show_coins(game: Res<Game>, mut sprites: Query<(Entity, &Coin, &mut Transform)>, mut commands: Commands) {
    let mut places: HashMap<u32, Transform> =
        (game.latest_frame().pairs(|world| &world.coins, |coin| coin.id))
            .map(|coin| (coin.current().id, place(coin.blend(|coin| coin.position), 0.0)))
            .collect();
    for (entity, Coin(id), mut transform) in &mut sprites {
        match places.remove(id) {
            Some(place) => *transform = place,
            None => commands.entity(entity).despawn(),
        }
    }
    for (id, place) in places {
        commands.spawn((Coin(id), Sprite::from_color(GOLD, Vec2::splat(COIN_SIZE)), place));
    }
}

fn show_effects(game: Res<Game>, mut window: Single<&mut Window>) {
    for Effect::Scored(score) in game.latest_frame().effects() {
        window.title = format!("Coins: {score}");
    }
}

/// Bevy's origin is the middle of the window, and its y runs up.
fn place([x, y]: [f32; 2], layer: f32) -> Transform {
    Transform::from_xyz(x - FIELD[0] / 2.0, FIELD[1] / 2.0 - y, layer)
}
