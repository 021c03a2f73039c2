//! All that Breakout needs for saves, replays, rewind and netplay.

use bevy::prelude::*;
use bevy_tickwright::prelude::*;

use super::game::{Ball, Brick, Intent, Intents, Paddle, Score, intent};

pub fn plugin(app: &mut App) {
    let read_keys = |In(seat): In<Seat>, keys: Res<ButtonInput<KeyCode>>| intent(seat.local, &keys);
    app.add_plugins(TimelinePlugin::new("breakout", read_keys).with_players(2))
        .add_systems(FixedPreUpdate, follow_inputs)
        .save_entities_with::<Paddle>()
        .save_entities_with::<Ball>()
        .save_entities_with::<Brick>()
        .save_component::<Transform>()
        .save_resource::<Score>()
        .leave_unsaved::<Intents>();
}

fn follow_inputs(inputs: Res<Inputs<Intent>>, mut intents: ResMut<Intents>) {
    intents.0 = [0, 1].map(|player| *inputs.get(player));
}
