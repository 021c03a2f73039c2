//! Names for entities that are the same on every machine, and after a restore.

use std::sync::atomic::{AtomicU64, Ordering};

use bevy::ecs::entity::EntityMapper;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

/// Makes an entity a part of the game's state, with those of its components that are [registered](crate::SaveApp).
///
/// Saved entities are numbered in the order of their spawning. Where the order of a query matters, sort by that:
/// `query.iter().sort::<&Saved>()`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(on_insert = give_id, on_discard = forget_id)]
pub struct Saved {
    pub(super) id: u64,
    /// Tells apart the entities that got one id in two different futures. It is never stored.
    pub(super) birth: u64,
}

impl Saved {
    /// The entity's number in saves, replays and reports. It counts from 1.
    pub fn id(&self) -> u64 {
        self.id
    }

    pub(super) fn born(id: u64) -> Self {
        static BIRTHS: AtomicU64 = AtomicU64::new(0);
        Self { id, birth: BIRTHS.fetch_add(1, Ordering::Relaxed) }
    }
}

#[derive(Resource, Default)]
pub(super) struct Ids {
    pub(super) last: u64,
    pub(super) living: HashMap<u64, (Entity, Saved)>,
}

impl Ids {
    pub(super) fn entity(&self, id: u64) -> Option<Entity> {
        self.living.get(&id).map(|&(entity, _)| entity)
    }

    pub(super) fn is_living(&self, saved: &Saved) -> bool {
        self.living.get(&saved.id).is_some_and(|(_, living)| living == saved)
    }
}

fn give_id(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let brought = world.get::<Saved>(entity).map_or(0, Saved::id);
    // A restore enters its entities beforehand.
    let Some(mut ids) = world.get_resource_mut::<Ids>().filter(|ids| ids.entity(brought) != Some(entity))
    else {
        return;
    };
    // A reference is stored as an `Entity` with the id for its bits, whose lower half cannot be 0.
    ids.last += 1 + u64::from(ids.last as u32 == u32::MAX);
    let saved = Saved::born(ids.last);
    ids.living.insert(saved.id, (entity, saved));
    world.get_mut(entity).into_iter().for_each(|mut own| *own = saved);
}

fn forget_id(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let id = world.get::<Saved>(entity).map_or(0, Saved::id);
    if let Some(mut ids) = world.get_resource_mut::<Ids>().filter(|ids| ids.entity(id) == Some(entity)) {
        ids.living.remove(&id);
    }
}

/// Stands for an entity that is gone, or is not saved.
const NOBODY: Entity = Entity::from_bits(u64::MAX);

struct Mapper<F>(F);

impl<F: FnMut(Entity) -> Entity> EntityMapper for Mapper<F> {
    fn get_mapped(&mut self, source: Entity) -> Entity {
        self.0(source)
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}

/// A copy of a component, with ids in the place of its entities.
#[inline]
pub(super) fn with_ids<C: Component + Clone>(component: &C, world: &World) -> C {
    let id = |entity| world.get(entity).and_then(|saved: &Saved| Entity::try_from_bits(saved.id));
    let mut copy = component.clone();
    C::map_entities(&mut copy, &mut Mapper(|entity| id(entity).unwrap_or(NOBODY)));
    copy
}

/// The reverse of [`with_ids`].
#[inline]
pub(super) fn with_entities<C: Component + Clone>(stored: &C, ids: &Ids) -> C {
    let mut copy = stored.clone();
    C::map_entities(
        &mut copy,
        &mut Mapper(|id: Entity| ids.entity(id.to_bits()).unwrap_or(Entity::PLACEHOLDER)),
    );
    copy
}

/// The entities that a component refers to, and that live but are not saved.
#[cfg(feature = "check")]
pub(super) fn unsaved_entities<C: Component + Clone>(component: &C, world: &World) -> Vec<Entity> {
    let mut found = Vec::new();
    let mut note = |entity: Entity| {
        found.extend(world.get_entity(entity).is_ok_and(|it| !it.contains::<Saved>()).then_some(entity));
        entity
    };
    C::map_entities(&mut component.clone(), &mut Mapper(&mut note));
    found
}
