//! A registered resource.

use std::marker::PhantomData;
use std::sync::Arc;

use bevy::ecs::change_detection::Tick;
use bevy::prelude::*;
use serde::Serialize;

use super::Storable;
use super::ids::{with_entities, with_ids};
use super::kind::{Column, Keeper, Kind, Section, overwrite};

pub(super) fn kind<R: Resource + Storable>(name: String) -> Kind {
    Kind {
        section: Section::Resources,
        name,
        rust_name: std::any::type_name::<R>(),
        keeper: |_| Box::new(Holder::<R>(PhantomData)),
        read: |from| Ok(Arc::new(Value::<R>(erased_serde::deserialize(from)?))),
    }
}

#[derive(Serialize)]
#[serde(transparent)]
struct Value<R>(Option<R>);

impl<R: Resource + Storable> Column for Value<R> {
    fn may_have_free_list(&self) -> bool {
        tickwright::internals::may_have_free_list(&self.0)
    }
}

struct Holder<R>(PhantomData<R>);

impl<R: Resource + Storable> Keeper for Holder<R> {
    fn capture(&mut self, world: &World) -> Arc<dyn Column> {
        Arc::new(Value(world.get_resource::<R>().map(|value| with_ids(value, world))))
    }

    fn restore(&mut self, world: &mut World, column: &dyn Column) -> bool {
        let Value::<R>(Some(stored)) = column.as_own() else { return world.remove_resource::<R>().is_some() };
        let value = with_entities(stored, world.resource());
        let holder = world.component_id::<R>().and_then(|id| world.resource_entities().get(id));
        let to_insert = match holder {
            Some(holder) => overwrite(world, holder, value),
            None => Some(value),
        };
        to_insert.map(|value| world.insert_resource(value)).is_some()
    }

    fn is_touched(&mut self, world: &World, column: &dyn Column, since: Tick) -> bool {
        match world.get_resource_change_ticks::<R>() {
            Some(ticks) => ticks.is_changed(since, world.read_change_tick()),
            None => column.as_own::<Value<R>>().0.is_some(),
        }
    }

    #[cfg(feature = "check")]
    fn unsaved_entity(&mut self, world: &World) -> Option<Entity> {
        super::ids::unsaved_entities(world.get_resource::<R>()?, world).pop()
    }
}
