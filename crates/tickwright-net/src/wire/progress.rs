//! How far a peer has each of a match's logs.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tickwright::MAX_PLAYERS;

/// A match has a log for each seat, and the host's own.
pub(crate) const MOST_LOGS: usize = MAX_PLAYERS + 1;

/// A position for each log. A packet carries the least of them and how far each is past that, which is mostly a byte.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    positions: [u32; MOST_LOGS],
    logs: usize,
}

impl Progress {
    /// The same position in every log.
    pub(crate) fn at(position: u32) -> Self {
        Self { positions: [position; MOST_LOGS], logs: MOST_LOGS }
    }
}

impl FromIterator<u32> for Progress {
    fn from_iter<I: IntoIterator<Item = u32>>(positions: I) -> Self {
        let mut progress = Self::default();
        for (place, position) in progress.positions.iter_mut().zip(positions) {
            *place = position;
            progress.logs += 1;
        }
        progress
    }
}

impl Index<usize> for Progress {
    type Output = u32;

    fn index(&self, log: usize) -> &u32 {
        &self.positions[log]
    }
}

impl IndexMut<usize> for Progress {
    fn index_mut(&mut self, log: usize) -> &mut u32 {
        &mut self.positions[log]
    }
}

impl Serialize for Progress {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let positions = &self.positions[..self.logs];
        let least = positions.iter().copied().min().unwrap_or(0);
        // The cap bounds a packet's size. To understate a position only has entries sent again.
        let leads = positions.iter().map(|position| (position - least).min(u16::MAX.into()));
        serializer.collect_seq(std::iter::once(least).chain(leads))
    }
}

impl<'de> Deserialize<'de> for Progress {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Positions)
    }
}

struct Positions;

impl<'de> Visitor<'de> for Positions {
    type Value = Progress;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a position, and up to {MOST_LOGS} leads")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Progress, A::Error> {
        let least: u32 = list.next_element()?.unwrap_or(0);
        let mut progress = Progress::default();
        while let Some(lead) = list.next_element()? {
            let place = progress.positions.get_mut(progress.logs);
            *place.ok_or_else(|| A::Error::custom("too many logs"))? = least.saturating_add(lead);
            progress.logs += 1;
        }
        Ok(progress)
    }
}
