//! A copy of the game's state.

use std::any::type_name;
use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use bevy::platform::collections::HashSet;
use bevy::prelude::{Component, Resource};
use tickwright::{Error, ErrorKind, Result};

use super::codec::{Codec, Plain};
use super::kind::{Column, Kind};
use super::migration::Migration;
use super::resources::Value;
use super::{Saved, Storable};

/// The saved entities and all that is [registered](crate::SaveApp), as they were after one step. To tickwright it is the
/// game's world. A clone shares its memory.
///
/// It can be read from a file only within a [`timeline`](crate::TimelineWorld::timeline) call, which knows the types.
#[derive(Clone)]
pub struct Moment(pub(super) Arc<Contents>);

/// The registered types.
pub(super) struct Schema {
    pub(super) kinds: Vec<Kind>,
    pub(super) migrations: Vec<Migration>,
}

#[derive(Clone)]
pub(super) struct Contents {
    /// `Time<Fixed>`'s elapsed time.
    pub(super) time: Duration,
    pub(super) last_id: u64,
    pub(super) entities: Vec<Saved>,
    pub(super) disabled: Vec<u64>,
    pub(super) schema: Arc<Schema>,
    /// One for each kind. A file has none for a type that was registered after it was written.
    pub(super) columns: Vec<Option<Arc<dyn Column>>>,
    /// It has no `origins`, and neither has what follows from it.
    pub(super) keeps_spawn_order: bool,
    /// It was read from a file or from a peer.
    pub(super) is_loaded: bool,
}

impl Contents {
    pub(super) fn columns(&self) -> impl Iterator<Item = (&Kind, &dyn Column)> {
        self.schema
            .kinds
            .iter()
            .zip(&self.columns)
            .filter_map(|(kind, column)| Some((kind, column.as_deref()?)))
    }
}

impl Moment {
    /// The values of a saved component, each with the number of its entity, in no set order. An `Entity` in a value
    /// stands for such a number, which is its `to_bits`.
    pub fn components<C: Component>(&self) -> impl Iterator<Item = (u64, &C)> {
        let kind = self
            .0
            .columns()
            .find(|(kind, column)| kind.rust_name == type_name::<C>() && column.rows().is_some());
        let rows = kind.and_then(|(_, column)| column.rows()?.downcast_ref::<Vec<(u64, C)>>());
        rows.into_iter().flatten().map(|(key, value)| (*key, value))
    }

    /// The value of a saved resource.
    pub fn resource<R: Resource + Storable>(&self) -> Option<&R> {
        self.stored::<Plain<R>>()
    }

    /// What it holds of a resource or a state.
    pub(super) fn stored<K: Codec<Live: Resource>>(&self) -> Option<&K::Stored> {
        self.0.columns().find_map(|(_, column)| column.downcast::<Value<K>>())?.0.as_ref()
    }

    /// The keys that name the same entity in both.
    pub(crate) fn keys_shared_with(&self, other: &Self) -> HashSet<u64> {
        let theirs: HashSet<_> = other.0.entities.iter().map(|saved| (saved.key, saved.mark)).collect();
        self.0
            .entities
            .iter()
            .filter(|saved| theirs.contains(&(saved.key, saved.mark)))
            .map(|it| it.key)
            .collect()
    }

    pub(crate) fn is_loaded(&self) -> bool {
        self.0.is_loaded
    }

    /// Whether the other is a clone of this one.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// What to go on from beside others who have loaded this `copy` of it. Its entities live on, with all that is not
    /// saved. Of the copy it takes only the types that a load may rebuild.
    pub(crate) fn shared(&self, copy: &Self) -> Self {
        let is_rebuilt =
            |column: &Option<Arc<dyn Column>>| column.as_deref().is_some_and(Column::may_have_free_list);
        if !self.0.columns.iter().any(is_rebuilt) {
            return self.clone();
        }
        let columns = self.0.columns.iter().zip(&copy.0.columns);
        Self(Arc::new(Contents {
            columns: columns
                .map(|(own, loaded)| if is_rebuilt(own) { loaded } else { own }.clone())
                .collect(),
            ..Contents::clone(&self.0)
        }))
    }

    /// Refuses what the ECS could not hold, or not go on from.
    pub(crate) fn validate(&self) -> Result<()> {
        let Contents { time, last_id, entities, disabled, .. } = &*self.0;
        let refuse =
            |place: &str, fault: String| Err(Error::new(ErrorKind::Invalid, format!("{place}: {fault}")));
        if last_id.max(&time.as_secs()) >= &(1 << 62) {
            return refuse("last_id or time", "it is too large".into());
        }
        let is_given = |id| id <= *last_id && id as u32 != 0;
        let (entities, ids): (Vec<_>, Vec<_>) = entities.iter().map(|saved| (saved.key, saved.id)).unzip();
        list_fault(&entities, &is_given).map_or(Ok(()), |fault| refuse("entities", fault))?;
        list_fault(&ids, &is_given).map_or(Ok(()), |fault| refuse("origins", fault))?;
        let entities: BTreeSet<_> = entities.into_iter().collect();
        let is_entity = |id| entities.contains(&id);
        list_fault(disabled, &is_entity).map_or(Ok(()), |fault| refuse("disabled", fault))?;
        self.0.columns().try_for_each(|(kind, column)| {
            let fault = list_fault(&column.keys(), &is_entity).or_else(|| column.fault(&is_entity));
            fault.map_or(Ok(()), |fault| refuse(&kind.name, fault))
        })
    }
}

fn list_fault(ids: &[u64], is_entity: &dyn Fn(u64) -> bool) -> Option<String> {
    let mut seen = BTreeSet::new();
    ids.iter().find_map(|&id| match is_entity(id) {
        true => (!seen.insert(id)).then(|| format!("entity {id} is there twice")),
        false => Some(format!("there is no entity {id}")),
    })
}

impl fmt::Debug for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Moment").field("entities", &self.0.entities.len()).finish_non_exhaustive()
    }
}
