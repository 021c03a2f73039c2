//! A registered resource.

use std::marker::PhantomData;
use std::sync::Arc;

use bevy::ecs::change_detection::Tick;
use bevy::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::codec::Codec;
use super::handles::{may_lose_a_handle, with_skipped_fields};
use super::ids::{Mapper, NOBODY, to_entities, to_keys, visitor};
use super::kind::{Column, Keeper, Kind, Read, Section, hash, overwrite};

pub(super) fn kind<K: Codec<Live: Resource>>(name: &str) -> Kind {
    let keeper = |_: &mut World| Box::new(Holder::<K>(PhantomData)) as _;
    let kind = Kind::new::<K::Live>(Section::Resources, name, keeper, |from| read::<K, _>(from, |same| same));
    let hash_resource =
        |world: &World| hash(&world.get_resource().map(|it| K::store(it, &mut Mapper(|_| NOBODY))));
    Kind { hash_resource, ..kind }
}

pub(super) fn read<K: Codec, T: DeserializeOwned>(
    from: &mut dyn erased_serde::Deserializer,
    convert: impl Fn(T) -> K::Stored,
) -> Read {
    Ok(Arc::new(Value::<K>(erased_serde::deserialize::<Option<T>>(from)?.map(convert))))
}

#[derive(Serialize)]
#[serde(transparent, bound = "")]
pub(super) struct Value<K: Codec>(pub(super) Option<K::Stored>);

impl<K: Codec> Column for Value<K> {
    fn may_have_free_list(&self) -> bool {
        tickwright::internals::may_have_free_list(&self.0)
    }
}

struct Holder<K>(PhantomData<K>);

impl<K: Codec<Live: Resource>> Keeper for Holder<K> {
    fn capture(&mut self, world: &World) -> Arc<dyn Column> {
        Arc::new(Value::<K>(world.get_resource().map(|value| K::store(value, &mut to_keys(world)))))
    }

    fn restore(&mut self, world: &mut World, column: &dyn Column, is_loaded: bool) -> bool {
        let Value::<K>(Some(stored)) = column.as_own() else {
            return world.remove_resource::<K::Live>().is_some();
        };
        let value = K::load(stored, &mut to_entities(world.resource()));
        let to_insert = match world.component_id::<K::Live>().and_then(|id| world.resource_entities().get(id))
        {
            Some(holder) if is_loaded => {
                overwrite::<K>(world, holder, with_skipped_fields::<K>(world, holder, value))
            }
            Some(holder) => overwrite::<K>(world, holder, value),
            None => Some(value),
        };
        to_insert.map(|value| world.insert_resource(value)).is_some()
    }

    fn is_touched(&mut self, world: &World, column: &dyn Column, since: Tick) -> bool {
        match world.get_resource_change_ticks::<K::Live>() {
            Some(ticks) => ticks.is_changed(since, world.read_change_tick()),
            None => column.as_own::<Value<K>>().0.is_some(),
        }
    }

    fn may_lose_a_handle(&mut self, world: &World) -> bool {
        world.get_resource().is_some_and(|value| may_lose_a_handle::<K>(world, value))
    }

    fn references(&mut self, world: &World, each: &mut dyn FnMut(Entity)) {
        let mut mapper = visitor(each);
        if let Some(value) = world.get_resource() {
            _ = K::store(value, &mut mapper);
        }
    }
}
