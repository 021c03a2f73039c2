//! Large lists and maps that no play has changed yet, such as a level's tiles. To look at each of their values after
//! every hold would take nearly all of a search's time and memory. So they are passed over, and only hashed at the end of
//! each trip. One that has changed is looked at from then on.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::state::fields::{Id, Part, Token, Visitor, visit};
use crate::{Checksum, Result};

/// A list or map is large from this many values on.
const LARGE: usize = 1024;

pub(super) struct Scenery {
    fields: BTreeSet<u64>,
    /// Of the outermost of those, at the start.
    checksums: BTreeMap<u64, Option<Checksum>>,
}

impl Scenery {
    pub(super) fn of(start: &impl Serialize) -> Result<Self> {
        let mut large = FindLarge::default();
        visit(start, &mut large)?;
        let mut scenery = Self { fields: large.found, checksums: BTreeMap::new() };
        scenery.checksums = scenery.checksums_in(start)?;
        Ok(scenery)
    }

    #[inline]
    pub(super) fn holds(&self, id: Id) -> bool {
        self.fields.contains(&id.field)
    }

    /// The fields that are not in this world as they were at the start.
    pub(super) fn changed_in(&self, world: &impl Serialize) -> Result<Vec<u64>> {
        let now = self.checksums_in(world)?;
        Ok(now
            .into_iter()
            .filter(|(field, sum)| self.checksums.get(field) != Some(sum))
            .map(|(field, _)| field)
            .collect())
    }

    pub(super) fn remove(&mut self, changed: &BTreeSet<u64>, start: &impl Serialize) -> Result<()> {
        if !changed.is_empty() {
            self.fields.retain(|field| !changed.contains(field));
            self.checksums = self.checksums_in(start)?;
        }
        Ok(())
    }

    fn checksums_in(&self, world: &impl Serialize) -> Result<BTreeMap<u64, Option<Checksum>>> {
        let mut hash = Hash { scenery: self, checksums: BTreeMap::new() };
        if !self.fields.is_empty() {
            visit(world, &mut hash)?;
        }
        Ok(hash.checksums)
    }
}

#[derive(Default)]
struct FindLarge {
    values: usize,
    /// For each field that is open: its id, the count of values before it, and whether it has items.
    open: Vec<(u64, usize, bool)>,
    found: BTreeSet<u64>,
}

impl Visitor for FindLarge {
    fn enter(&mut self, _: Part<'_>, id: Id) -> bool {
        if let Some((.., has_items)) = self.open.last_mut() {
            *has_items |= id.is_item;
        }
        self.open.push((id.field, self.values, false));
        true
    }

    fn value(&mut self, _: Token<'_>, _: Id) {
        self.values += 1;
    }

    fn leave(&mut self) {
        // The world itself is always looked at.
        if let Some((field, before, true)) = self.open.pop()
            && self.values - before >= LARGE
            && !self.open.is_empty()
        {
            self.found.insert(field);
        }
    }
}

struct Hash<'a> {
    scenery: &'a Scenery,
    checksums: BTreeMap<u64, Option<Checksum>>,
}

impl Visitor for Hash<'_> {
    fn enter(&mut self, _: Part<'_>, id: Id) -> bool {
        !self.scenery.holds(id)
    }

    fn pass_over<T: Serialize + ?Sized>(&mut self, id: Id, value: &T) {
        self.checksums.insert(id.field, Checksum::of(value).ok());
    }
}
