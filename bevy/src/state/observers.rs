//! Keeps a restore from looking like deaths to the game.

use bevy::ecs::lifecycle::{ADD, DESPAWN, DISCARD, INSERT, REMOVE};
use bevy::ecs::observer::ObserverDescriptor;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::Registry;
use crate::GameLoop;
use crate::names::{crate_of, is_games};

/// Stops the game's observers of a saved component's removal from running in restores. One goes on running if the game
/// also observes that component's arrival, since it may clear away what the other has made.
pub(super) fn mute_removals(world: &mut World) {
    let mut all = world.query::<(Entity, &Observer)>();
    let registry = world.resource::<Registry>();
    let saved_types = registry.kinds.iter().map(|kind| kind.rust_name);
    let crates: HashSet<_> = saved_types.filter(|name| is_games(name)).map(crate_of).collect();
    let own: Vec<_> = (all.iter(world))
        .filter(|(_, observer)| crates.contains(crate_of(&observer.system_name())))
        .map(|(entity, observer)| (entity, observer.descriptor().clone()))
        .collect();

    let observes =
        |it: &ObserverDescriptor, events: &[_]| it.event_keys().iter().any(|key| events.contains(key));
    let arrivals =
        own.iter().filter(|(_, it)| observes(it, &[ADD, INSERT])).flat_map(|(_, it)| it.components());
    let arrivals: HashSet<_> = arrivals.collect();
    let is_muted = |it: &ObserverDescriptor| {
        observes(it, &[REMOVE, DISCARD, DESPAWN])
            && it.components().iter().any(|id| registry.saved.contains(id))
            && !it.components().iter().any(|id| arrivals.contains(id))
    };
    let muted: Vec<_> = own.iter().filter(|(_, it)| is_muted(it)).collect();

    for (entity, descriptor) in muted {
        // A condition is set up when its observer is inserted.
        let Some(observer) = world.entity_mut(*entity).take::<Observer>() else { continue };
        let observer = observer.with_entities(descriptor.entities().iter().copied());
        world.entity_mut(*entity).insert(observer.run_if(|game_loop: Res<GameLoop>| !game_loop.is_restoring));
    }
}
