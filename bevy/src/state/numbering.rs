//! Gives new entities their keys and marks.
//!
//! A query's order differs between machines, and so does the order of what is spawned from it. So the entities that a
//! step has spawned get their keys in the order of their values, and all machines agree on the state.

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;

use super::ids::{Ids, rename};
use super::{Registry, Saved};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Birth {
    /// In a step's systems.
    Play,
    /// In a state transition at the end of a step.
    Transition,
    /// Outside the steps, where only one machine spawns.
    Outside,
}

struct Newborn {
    entity: Entity,
    saved: Saved,
    /// Each reference, with a hash of the type that holds it.
    references: Vec<(u64, Entity)>,
    rank: u64,
}

pub(crate) fn number_newborns(world: &mut World, birth: Birth) {
    let keys = std::mem::take(&mut world.resource_mut::<Ids>().newborn);
    if keys.is_empty() {
        return;
    }
    let ids = world.resource::<Ids>();
    let living = keys.iter().filter_map(|key| ids.living.get(key)).filter(|(_, saved)| saved.mark == 0);
    let mut all: Vec<_> = living.map(|&(entity, saved)| describe(world, entity, saved, birth)).collect();
    if birth != Birth::Outside && !ids.keeps_spawn_order {
        rank_by_references(world, &mut all);
        all.sort_by_key(|newborn| newborn.rank);
        for (newborn, key) in all.iter_mut().zip(keys) {
            newborn.saved.key = key;
        }
    }
    let changes: Vec<_> = all.iter().map(|newborn| (newborn.entity, newborn.saved)).collect();
    rename(world, &changes);
}

/// A number for sorting that is the same on every machine, once the entity is numbered.
#[cfg(any(feature = "avian2d", feature = "avian3d"))]
pub(crate) fn key_of(saved: Option<&Saved>) -> u64 {
    saved.map_or(u64::MAX, |saved| saved.key)
}

fn describe(world: &World, entity: Entity, saved: Saved, birth: Birth) -> Newborn {
    let own = world.entity(entity);
    let mut references = Vec::new();
    let mut sum = 0_u64;
    for kind in &world.resource::<Registry>().kinds {
        let hash = (kind.describe)(own, &mut |target| references.push((kind.name_hash, target)));
        sum = sum.wrapping_add(hash.map_or(0, |hash| mix(kind.name_hash, hash)));
    }
    // The top bit keeps it apart from the marks of unknown births.
    let mark = 1 << 63 | sum << 1 | u64::from(birth == Birth::Play);
    Newborn { entity, saved: Saved { mark, ..saved }, references, rank: mark }
}

/// Tells apart entities of equal values by whom they refer to, and by which of them refer to each other.
fn rank_by_references(world: &World, all: &mut [Newborn]) {
    const ROUNDS: usize = 3;
    if all.iter().all(|newborn| newborn.references.is_empty()) {
        return;
    }
    let places: EntityHashMap<_> = all.iter().enumerate().map(|(place, it)| (it.entity, place)).collect();
    for _ in 0..ROUNDS {
        let mut ranks: Vec<_> = all.iter().map(|newborn| newborn.rank).collect();
        for (place, newborn) in all.iter().enumerate() {
            for &(kind, target) in &newborn.references {
                let other = match places.get(&target) {
                    Some(&other) => {
                        ranks[other] = ranks[other].wrapping_add(mix(!kind, newborn.rank));
                        all[other].rank
                    }
                    None => world.get::<Saved>(target).map_or(0, |saved| saved.key),
                };
                ranks[place] = ranks[place].wrapping_add(mix(kind, other));
            }
        }
        for (newborn, rank) in all.iter_mut().zip(ranks) {
            newborn.rank = rank;
        }
    }
}

/// Keys in replays follow from this, so it must never change.
fn mix(one: u64, other: u64) -> u64 {
    let product = u128::from(one ^ other.rotate_left(29)) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}
