//! A registered component, on all saved entities.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::bundle::BundleWriter;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity_disabling::Disabled;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use serde::{Serialize, Serializer};

use super::Saved;
use super::codec::Codec;
use super::handles::{may_lose_a_handle, with_skipped_fields};
use super::ids::{Ids, Mapper, NOBODY, to_entities, to_keys, visitor};
use super::kind::{Column, Keeper, Kind, Read, Section, hash, overwrite};

pub(super) fn kind<K: Codec>(name: &str) -> Kind {
    let keeper = |world: &mut World| Box::new(Holders::<K>(world.query_filtered())) as _;
    let kind =
        Kind::new::<K::Live>(Section::Components, name, keeper, |from| read::<K, _>(from, |same| same));
    Kind { describe: describe::<K>, ..kind }
}

pub(super) fn read<K: Codec, T: serde::de::DeserializeOwned>(
    from: &mut dyn erased_serde::Deserializer,
    convert: impl Fn(T) -> K::Stored,
) -> Read {
    let rows = erased_serde::deserialize::<BTreeMap<u64, T>>(from)?;
    Ok(Arc::new(Rows::<K>(rows.into_iter().map(|(key, value)| (key, convert(value))).collect())))
}

fn describe<K: Codec>(entity: EntityRef, each: &mut dyn FnMut(Entity)) -> Option<u64> {
    let mut mapper = Mapper(|target| {
        each(target);
        NOBODY
    });
    Some(hash(&K::store(entity.get()?, &mut mapper)))
}

/// Each holder's key and value, in the ECS's order.
struct Rows<K: Codec>(Vec<(u64, K::Stored)>);

impl<K: Codec> Serialize for Rows<K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut rows: Vec<_> = self.0.iter().map(|(key, value)| (*key, value)).collect();
        rows.sort_by_key(|&(key, _)| key);
        serializer.collect_map(rows)
    }
}

impl<K: Codec> Column for Rows<K> {
    fn keys(&self) -> Vec<u64> {
        self.0.iter().map(|&(key, _)| key).collect()
    }

    fn rows(&self) -> Option<&dyn Any> {
        Some(&self.0)
    }

    fn may_have_free_list(&self) -> bool {
        tickwright::internals::may_have_free_list(&self.0)
    }

    fn push(&self, row: usize, world: &mut World, bundle: &mut BundleWriter) {
        if K::NEEDS_OTHERS {
            return;
        }
        let value = K::load(&self.0[row].1, &mut to_entities(world.resource()));
        #[expect(unsafe_code, reason = "Bevy has no safe way to build a bundle at run time")]
        // SAFETY: the caller writes the bundle to an entity of this world.
        unsafe {
            bundle.push_component(&mut world.components_registrator(), value);
        }
    }
}

type Holder<C> = (Entity, &'static Saved, Ref<'static, C>);

struct Holders<K: Codec>(QueryState<Holder<K::Live>, Allow<Disabled>>);

impl<K: Codec> Keeper for Holders<K> {
    fn capture(&mut self, world: &World) -> Arc<dyn Column> {
        let holders = self.0.iter(world);
        let mut rows = Vec::with_capacity(holders.size_hint().0);
        for (_, saved, value) in holders {
            rows.push((saved.key, K::store(&value, &mut to_keys(world))));
        }
        Arc::new(Rows::<K>(rows))
    }

    fn restore(&mut self, world: &mut World, column: &dyn Column, is_loaded: bool) -> bool {
        let Rows::<K>(rows) = column.as_own();
        let ids = world.resource::<Ids>();
        let load = |(key, stored): &(u64, K::Stored)| {
            let entity = ids.entity(*key)?;
            let value = K::load(stored, &mut to_entities(ids));
            Some((entity, if is_loaded { with_skipped_fields::<K>(world, entity, value) } else { value }))
        };
        let values: Vec<_> = rows.iter().filter_map(load).collect();
        let mut is_reshaped = false;
        for (entity, value) in values {
            if let Some(value) = overwrite::<K>(world, entity, value) {
                world.entity_mut(entity).insert(value);
                is_reshaped = true;
            }
        }
        if self.0.iter(world).count() != rows.len() {
            let wanted: HashSet<_> = rows.iter().map(|&(key, _)| key).collect();
            let others = self.0.iter(world).filter(|(_, saved, _)| !wanted.contains(&saved.key));
            for entity in others.map(|(entity, ..)| entity).collect::<Vec<_>>() {
                _ = world.get_entity_mut(entity).map(|mut entity| _ = entity.remove::<K::Live>());
            }
            is_reshaped = true;
        }
        is_reshaped
    }

    fn is_touched(&mut self, world: &World, column: &dyn Column, since: Tick) -> bool {
        let now = world.read_change_tick();
        self.0.iter(world).count() != column.as_own::<Rows<K>>().0.len()
            || self.0.iter(world).any(|(_, _, value)| value.last_changed().is_newer_than(since, now))
    }

    fn may_lose_a_handle(&mut self, world: &World) -> bool {
        self.0.iter(world).next().is_some_and(|(_, _, value)| may_lose_a_handle::<K>(world, &value))
    }

    fn references(&mut self, world: &World, each: &mut dyn FnMut(Entity)) {
        let mut mapper = visitor(each);
        for (_, _, value) in self.0.iter(world) {
            _ = K::store(&value, &mut mapper);
        }
    }
}
