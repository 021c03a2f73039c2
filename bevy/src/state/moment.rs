//! A copy of the game's state.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use tickwright::{Error, ErrorKind, Result};

use super::Saved;
use super::kind::{Column, Kind};

/// The saved entities and all that is [registered](crate::SaveApp), as they were after one step. To tickwright it is the
/// game's world. A clone shares its memory.
///
/// It can be read from a file only within a [`timeline`](crate::TimelineWorld::timeline) call, which knows the types.
#[derive(Clone)]
pub struct Moment(pub(super) Arc<Contents>);

pub(super) struct Contents {
    /// `Time<Fixed>`'s elapsed time.
    pub(super) time: Duration,
    pub(super) last_id: u64,
    pub(super) entities: Vec<Saved>,
    pub(super) disabled: Vec<u64>,
    pub(super) kinds: Arc<[Kind]>,
    /// One for each kind. A file has none for a type that was registered after it was written.
    pub(super) columns: Vec<Option<Arc<dyn Column>>>,
}

impl Contents {
    pub(super) fn columns(&self) -> impl Iterator<Item = (&Kind, &dyn Column)> {
        self.kinds.iter().zip(&self.columns).filter_map(|(kind, column)| Some((kind, column.as_deref()?)))
    }
}

impl Moment {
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
            time: self.0.time,
            last_id: self.0.last_id,
            entities: self.0.entities.clone(),
            disabled: self.0.disabled.clone(),
            kinds: self.0.kinds.clone(),
            columns: columns
                .map(|(own, loaded)| if is_rebuilt(own) { loaded } else { own }.clone())
                .collect(),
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
        let entities: Vec<_> = entities.iter().map(Saved::id).collect();
        if let Some(fault) = list_fault(&entities, &|id| id <= *last_id && id as u32 != 0) {
            return refuse("entities", fault);
        }
        let entities: BTreeSet<_> = entities.into_iter().collect();
        let is_entity = |id| entities.contains(&id);
        list_fault(disabled, &is_entity).map_or(Ok(()), |fault| refuse("disabled", fault))?;
        self.0.columns().try_for_each(|(kind, column)| {
            let fault = list_fault(&column.ids(), &is_entity).or_else(|| column.fault(&is_entity));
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
