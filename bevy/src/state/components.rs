//! A registered component, on all saved entities.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::bundle::BundleWriter;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity_disabling::Disabled;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use serde::{Serialize, Serializer};

use super::ids::{Ids, with_entities, with_ids};
use super::kind::{Column, Keeper, Kind, Section, overwrite};
use super::{Saved, Storable};

pub(super) fn kind<C: Component + Storable>(name: String) -> Kind {
    Kind {
        section: Section::Components,
        name,
        rust_name: std::any::type_name::<C>(),
        keeper: |world| Box::new(Holders::<C>(world.query_filtered())),
        read: |from| {
            Ok(Arc::new(Rows::<C>(erased_serde::deserialize::<BTreeMap<_, _>>(from)?.into_iter().collect())))
        },
    }
}

/// Each holder's id and value, in the ECS's order.
struct Rows<C>(Vec<(u64, C)>);

impl<C: Serialize> Serialize for Rows<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut rows: Vec<_> = self.0.iter().map(|(id, value)| (*id, value)).collect();
        rows.sort_by_key(|&(id, _)| id);
        serializer.collect_map(rows)
    }
}

impl<C: Component + Storable> Column for Rows<C> {
    fn ids(&self) -> Vec<u64> {
        self.0.iter().map(|&(id, _)| id).collect()
    }

    fn may_have_free_list(&self) -> bool {
        tickwright::internals::may_have_free_list(&self.0)
    }

    fn push(&self, row: usize, world: &mut World, bundle: &mut BundleWriter) {
        let value = with_entities(&self.0[row].1, world.resource());
        #[expect(unsafe_code, reason = "Bevy has no safe way to build a bundle at run time")]
        // SAFETY: the caller writes the bundle to an entity of this world.
        unsafe {
            bundle.push_component(&mut world.components_registrator(), value);
        }
    }
}

struct Holders<C: Component>(QueryState<(Entity, &'static Saved, Ref<'static, C>), Allow<Disabled>>);

impl<C: Component + Storable> Keeper for Holders<C> {
    fn capture(&mut self, world: &World) -> Arc<dyn Column> {
        let holders = self.0.iter(world);
        let mut rows = Vec::with_capacity(holders.size_hint().0);
        holders.for_each(|(_, saved, value)| rows.push((saved.id, with_ids(&*value, world))));
        Arc::new(Rows(rows))
    }

    fn restore(&mut self, world: &mut World, column: &dyn Column) -> bool {
        let Rows::<C>(rows) = column.as_own();
        let ids = world.resource::<Ids>();
        let values: Vec<_> = rows
            .iter()
            .filter_map(|(id, value)| Some((ids.entity(*id)?, with_entities(value, ids))))
            .collect();
        let mut is_reshaped = false;
        for (entity, value) in values {
            if let Some(value) = overwrite(world, entity, value) {
                world.entity_mut(entity).insert(value);
                is_reshaped = true;
            }
        }
        if self.0.iter(world).count() != rows.len() {
            let wanted: HashSet<_> = rows.iter().map(|&(id, _)| id).collect();
            let others = self.0.iter(world).filter(|(_, saved, _)| !wanted.contains(&saved.id));
            for entity in others.map(|(entity, ..)| entity).collect::<Vec<_>>() {
                _ = world.get_entity_mut(entity).map(|mut entity| _ = entity.remove::<C>());
            }
            is_reshaped = true;
        }
        is_reshaped
    }

    fn is_touched(&mut self, world: &World, column: &dyn Column, since: Tick) -> bool {
        let now = world.read_change_tick();
        self.0.iter(world).count() != column.as_own::<Rows<C>>().0.len()
            || self.0.iter(world).any(|(_, _, value)| value.last_changed().is_newer_than(since, now))
    }

    #[cfg(feature = "check")]
    fn unsaved_entity(&mut self, world: &World) -> Option<Entity> {
        self.0.iter(world).find_map(|(_, _, value)| super::ids::unsaved_entities(&*value, world).pop())
    }
}
