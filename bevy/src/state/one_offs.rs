//! Sounds and sparks that are entities. A step that runs again spawns them again, and so may a restore's observers.

use bevy::ecs::archetype::ArchetypeId;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::resource::IsResource;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::{Registry, Saved};
use crate::names::{full_name, is_sound};

#[derive(Component)]
#[component(storage = "SparseSet")]
pub(crate) struct OneOff;

pub(crate) struct OneOffs {
    unsaved: QueryState<Entity, (Without<Saved>, Without<IsResource>, Without<Observer>, Without<OneOff>)>,
    is_one_off: HashMap<ArchetypeId, bool>,
    /// Those that no frame has been told of.
    pub(crate) undelivered: Vec<Entity>,
}

impl OneOffs {
    pub(crate) fn new(world: &mut World) -> Self {
        Self { unsaved: world.query_filtered(), is_one_off: HashMap::new(), undelivered: Vec::new() }
    }

    /// Finds those that were spawned since a tick, each with its archetype.
    pub(crate) fn collect(&mut self, world: &mut World, since: Tick) -> Vec<(Entity, ArchetypeId)> {
        let now = world.change_tick();
        let is_new = |entity: &EntityRef| entity.spawn_tick().is_newer_than(since, now);
        let mut found = Vec::new();
        for entity in self.unsaved.iter(world).map(|entity| world.entity(entity)).filter(is_new) {
            let archetype = entity.archetype();
            let is_one_off = self.is_one_off.entry(archetype.id()).or_insert_with(|| {
                let shown_once = &world.resource::<Registry>().shown_once;
                archetype
                    .iter_components()
                    .any(|id| shown_once.contains(&id) || is_sound(&full_name(world, id)))
            });
            // One that comes with its parent, as an engine's hum does, stays with it.
            let parent = entity.get().and_then(|child_of: &ChildOf| world.get_entity(child_of.parent()).ok());
            if *is_one_off && !parent.as_ref().is_some_and(is_new) {
                found.push((entity.id(), archetype.id()));
            }
        }
        for &(entity, _) in &found {
            world.entity_mut(entity).insert(OneOff);
            self.undelivered.push(entity);
        }
        found
    }

    pub(crate) fn despawn_undelivered(&mut self, world: &mut World) {
        self.undelivered.drain(..).for_each(|entity| _ = world.try_despawn(entity));
    }
}
