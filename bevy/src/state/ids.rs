//! Names for entities that are the same on every machine, and after a restore.

use std::hash::{BuildHasher, RandomState};

use bevy::ecs::entity::EntityMapper;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::remains;

/// Makes an entity a part of the game's state, with those of its components that are [registered](crate::SaveApp).
///
/// Saved entities are numbered in the order of their spawning. Where the order of a query matters, sort by that:
/// `query.iter().sort::<&Saved>()`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(on_insert = give_id, on_discard = forget_id, on_despawn = remains::keep)]
pub struct Saved {
    pub(super) id: u64,
    /// Its name in a moment. Unlike the id, it does not depend on the order in which a step spawns.
    pub(crate) key: u64,
    /// A hash of the values that it was born with, or 0 until it is numbered. Entities that were born alike look
    /// alike, so one can stand in for the other.
    pub(super) mark: u64,
}

impl Saved {
    /// The entity's number. It counts from 1. Saves, replays and reports use it too, except that they put the entities
    /// that one step has spawned in an order of their own.
    pub fn id(&self) -> u64 {
        self.id
    }

    /// An entity from a file that does not say how it was born. It is like no other, also in the files that other
    /// runs write after loading such a one.
    pub(super) fn of_unknown_birth(key: u64) -> Self {
        Self { id: key, key, mark: (RandomState::new().hash_one(key) >> 2 | 1) << 1 }
    }

    /// Whether a step has spawned it, as it does a bullet. The rest, such as a level, is needed for longer.
    pub(super) fn is_from_play(&self) -> bool {
        self.mark & 1 == 1
    }
}

#[derive(Resource, Default)]
pub(crate) struct Ids {
    pub(super) last: u64,
    /// By key.
    pub(super) living: HashMap<u64, (Entity, Saved)>,
    /// The ids that have been given out since the last numbering.
    pub(super) newborn: Vec<u64>,
    /// Keys follow the order of spawning, as they do in a replay that has no `origins`.
    pub(super) keeps_spawn_order: bool,
}

impl Ids {
    pub(crate) fn entity(&self, key: u64) -> Option<Entity> {
        self.living.get(&key).map(|&(entity, _)| entity)
    }

    pub(super) fn is_living(&self, saved: &Saved) -> bool {
        self.living.get(&saved.key).is_some_and(|(_, living)| living == saved)
    }
}

fn give_id(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let brought = world.get::<Saved>(entity).map_or(0, |saved| saved.key);
    // A restore enters its entities beforehand.
    let Some(ids) = world.get_resource_mut::<Ids>().filter(|ids| ids.entity(brought) != Some(entity)) else {
        return;
    };
    let ids = ids.into_inner();
    // A reference is stored as an `Entity` with the key for its bits, whose lower half cannot be 0.
    ids.last += 1 + u64::from(ids.last as u32 == u32::MAX);
    let saved = Saved { id: ids.last, key: ids.last, mark: 0 };
    ids.living.insert(saved.key, (entity, saved));
    ids.newborn.push(saved.id);
    if let Some(mut own) = world.get_mut(entity) {
        *own = saved;
    }
}

fn forget_id(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let key = world.get::<Saved>(entity).map_or(0, |saved| saved.key);
    if let Some(mut ids) = world.get_resource_mut::<Ids>().filter(|ids| ids.entity(key) == Some(entity)) {
        ids.living.remove(&key);
    }
}

/// Gives entities other names. They may be each other's.
pub(super) fn rename(world: &mut World, changes: &[(Entity, Saved)]) {
    for &(entity, saved) in changes {
        let Some(mut own) = world.get_mut::<Saved>(entity) else { continue };
        let former = std::mem::replace(&mut *own, saved);
        let mut ids = world.resource_mut::<Ids>();
        if former.key != saved.key && ids.entity(former.key) == Some(entity) {
            ids.living.remove(&former.key);
        }
        ids.living.insert(saved.key, (entity, saved));
    }
}

/// Stands for an entity that is gone, or is not saved.
pub(super) const NOBODY: Entity = Entity::from_bits(u64::MAX);

pub(super) struct Mapper<F>(pub(super) F);

impl<F: FnMut(Entity) -> Entity> EntityMapper for Mapper<F> {
    fn get_mapped(&mut self, source: Entity) -> Entity {
        self.0(source)
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}

/// Tells `each` of the entities, and leaves them as they are.
pub(super) fn visitor(each: &mut dyn FnMut(Entity)) -> impl EntityMapper {
    Mapper(|target| {
        each(target);
        target
    })
}

/// Puts keys in the place of entities.
#[inline]
pub(super) fn to_keys(world: &World) -> impl EntityMapper {
    Mapper(|entity| {
        world.get(entity).and_then(|saved: &Saved| Entity::try_from_bits(saved.key)).unwrap_or(NOBODY)
    })
}

/// The reverse of [`to_keys`].
#[inline]
pub(super) fn to_entities(ids: &Ids) -> impl EntityMapper {
    Mapper(|key: Entity| ids.entity(key.to_bits()).unwrap_or(Entity::PLACEHOLDER))
}
