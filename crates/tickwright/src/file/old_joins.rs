//! Replays that were joined in format version 2, which did not mark the join.
//!
//! An interval names a repeated input by its slot in a table of recent values. A joined recording began with empty
//! tables, but its first chunk looks like any load, after which the tables go on. So from each such snapshot there are
//! several readings: one for each earlier place at which the tables may have been empty. The file itself rules most of
//! them out. Between the rest, only playing can tell, by the checksums.

use std::ops::Range;

use super::column::{COLUMNS, Column};
use super::runs::SLOTS;

/// No more readings than this are followed at once.
const MOST_READINGS: usize = 8;

/// For each column, how many values it had when its table was last empty.
pub(crate) type Reading = [u32; COLUMNS];

/// The steps from one unmarked snapshot up to the next cut to a stored world.
#[derive(Clone, Debug)]
pub(super) struct Stretch {
    pub(super) positions: Range<u32>,
    /// How the tables stood before it, if that is certain.
    pub(super) certain_before: Option<Reading>,
    /// The reading in which it begins with empty tables.
    pub(super) joined: Reading,
    pub(super) runs: Vec<Run>,
}

/// A run as the file has it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub(super) column: u8,
    /// `None` if it brings a new value.
    pub(super) slot: Option<u8>,
    /// Among the column's runs.
    pub(super) index: u32,
    /// How many values the column had before it.
    pub(super) values: u32,
}

impl Run {
    /// The handles of the values in the table.
    fn table(self, reading: &Reading) -> Range<u32> {
        reading[usize::from(self.column)].max(self.values.saturating_sub(SLOTS as u32))..self.values
    }

    /// The handle of its value. `None` if its slot is empty.
    fn value(self, reading: &Reading) -> Option<u32> {
        let Some(slot) = self.slot else { return Some(self.values) };
        let first = reading[usize::from(self.column)];
        self.table(reading).find(|handle| (handle - first) as usize % SLOTS == usize::from(slot))
    }

    /// Whether it brings a value that the table holds, which no release's recorder does.
    fn is_needless(self, reading: &Reading, columns: &[Column]) -> bool {
        let column = &columns[usize::from(self.column)];
        self.slot.is_none()
            && self.table(reading).any(|known| column.value(known) == column.value(self.values))
    }
}

impl Stretch {
    /// Gives each run its value.
    pub(super) fn read_as(&self, reading: &Reading, columns: &mut [Column]) {
        for run in &self.runs {
            if let Some(value) = run.value(reading) {
                columns[usize::from(run.column)].set_value(run.index, value);
            }
        }
    }
}

/// Goes through a file's stretches in order, and keeps the readings that are still possible.
#[derive(Default)]
pub(crate) struct TableChoice {
    /// The likeliest first.
    pub(crate) readings: Vec<Reading>,
}

impl TableChoice {
    pub(super) fn enter(&mut self, stretch: &Stretch, columns: &[Column]) {
        if let Some(certain) = stretch.certain_before {
            self.readings = vec![certain];
        }
        if !self.readings.contains(&stretch.joined) {
            self.readings.truncate(MOST_READINGS - 1);
            self.readings.push(stretch.joined);
        }
        let mut possible = self.readings.clone();
        possible.retain(|reading| stretch.runs.iter().all(|run| run.value(reading).is_some()));
        if !possible.is_empty() {
            self.readings = possible;
        }
        self.readings
            .sort_by_cached_key(|reading| stretch.runs.iter().any(|run| run.is_needless(reading, columns)));
    }
}
