//! Sounds and sparks that are entities. A step that runs again spawns them again, and so may a restore's observers.

use bevy::ecs::archetype::{Archetype, ArchetypeId};
use bevy::ecs::change_detection::Tick;
use bevy::prelude::*;

use super::{Registry, Saved};
use crate::archetypes::Chosen;
use crate::names::{full_name, is_sound};

#[derive(Component)]
#[component(storage = "SparseSet")]
pub(crate) struct OneOff;

#[derive(Default)]
pub(crate) struct OneOffs {
    unmarked: Chosen<()>,
    /// Those that no frame has been told of.
    pub(crate) undelivered: Vec<Entity>,
}

impl OneOffs {
    /// Finds those that were spawned since a tick, each with its archetype.
    pub(crate) fn collect(&mut self, world: &mut World, since: Tick) -> Vec<(Entity, ArchetypeId)> {
        let now = world.change_tick();
        let is_new = |entity: &EntityRef| entity.spawn_tick().is_newer_than(since, now);
        let is_for_show =
            |id| world.resource::<Registry>().shown_once.contains(&id) || is_sound(&full_name(world, id));
        let judge = |archetype: &Archetype| {
            let mut marks =
                [world.component_id::<Saved>(), world.component_id::<OneOff>()].into_iter().flatten();
            (archetype.iter_components().any(is_for_show) && !marks.any(|id| archetype.contains(id)))
                .then_some(())
        };
        // One that comes with its parent, as an engine's hum does, stays with it.
        let parent = |entity: &EntityRef| world.get_entity(entity.get::<ChildOf>()?.parent()).ok();
        let new = self.unmarked.entities(world, judge).map(|(entity, ())| entity).filter(is_new);
        let alone = new.filter(|entity| !parent(entity).as_ref().is_some_and(is_new));
        let found: Vec<_> = alone.map(|entity| (entity.id(), entity.archetype().id())).collect();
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
