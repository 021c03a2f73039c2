//! All that the platformer needs for saves, replays, rewind, netplay and the debugger.

use bevy::prelude::*;
use bevy_tickwright::SaveAvian2dPlugin;
use bevy_tickwright::prelude::*;

use super::game::{Coin, Hero, Intent, Intents, Score, Screen, intent};

pub fn plugin(app: &mut App) {
    let read_keys = |In(seat): In<Seat>, keys: Res<ButtonInput<KeyCode>>| intent(seat.local, &keys);
    app.add_plugins(TimelinePlugin::new("platformer", read_keys).with_players(2).with_debugger())
        .add_plugins(SaveAvian2dPlugin)
        .add_systems(FixedPreUpdate, follow_inputs)
        .save_state::<Screen>()
        .save_entities_with::<Hero>()
        .save_entities_with::<Coin>()
        .save_resource::<Score>()
        .leave_unsaved::<Intents>();
}

fn follow_inputs(inputs: Res<Inputs<Intent>>, mut intents: ResMut<Intents>) {
    intents.0 = [0, 1].map(|player| *inputs.get(player));
}
