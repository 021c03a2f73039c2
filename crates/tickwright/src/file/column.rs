//! One value for each position, kept as runs.

use std::ops::Range;

use crate::{MAX_PLAYERS, Timestep};

/// The column of step lengths, in microseconds. The players' columns follow it.
pub(super) const LENGTHS: usize = 0;
pub(super) const COLUMNS: usize = 1 + MAX_PLAYERS;

pub(super) fn columns_in_use(timestep: Timestep, players: usize) -> Range<usize> {
    usize::from(!timestep.capped)..1 + players
}

#[derive(Clone, Copy, Debug)]
struct Run {
    start: u32,
    value: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Column {
    runs: Vec<Run>,
    /// The values end to end. A value's handle is its index in `ends`.
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl Column {
    /// Stores a value, and returns its handle.
    pub(super) fn keep(&mut self, value: &[u8]) -> u32 {
        self.bytes.extend_from_slice(value);
        self.ends.push(self.bytes.len() as u32);
        self.ends.len() as u32 - 1
    }

    pub(super) fn value(&self, handle: u32) -> &[u8] {
        let start = handle.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.bytes[start as usize..self.ends[handle as usize] as usize]
    }

    /// How many values it has stored.
    pub(super) fn value_count(&self) -> u32 {
        self.ends.len() as u32
    }

    /// Makes a stored value hold from `position` on, which must be past every earlier run's start. Returns the
    /// run's index.
    pub(super) fn start_run(&mut self, position: u32, handle: u32) -> u32 {
        self.runs.push(Run { start: position, value: handle });
        self.runs.len() as u32 - 1
    }

    pub(super) fn set_value(&mut self, run: u32, handle: u32) {
        self.runs[run as usize].value = handle;
    }

    /// The length and the value of each run of an interval.
    pub(super) fn runs_in(&self, interval: Range<u32>) -> impl Iterator<Item = (u32, &[u8])> {
        let [first, last] =
            [interval.start, interval.end].map(|at| self.runs.partition_point(|run| run.start < at));
        let runs = &self.runs[first..last];
        let ends = runs.iter().skip(1).map(|next| next.start).chain([interval.end]);
        runs.iter().zip(ends).map(|(run, end)| (end - run.start, self.value(run.value)))
    }

    /// The value for the step that leaves `position`; empty before the first run.
    pub(super) fn at(&self, position: u32) -> &[u8] {
        let begun = self.runs.partition_point(|run| run.start <= position);
        self.runs[..begun].last().map_or(&[], |run| self.value(run.value))
    }

    /// Each run's first position and value.
    pub(super) fn runs(&self) -> impl Iterator<Item = (u32, &[u8])> {
        self.runs.iter().map(|run| (run.start, self.value(run.value)))
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.ends.len() as u32).map(|handle| self.value(handle))
    }

    pub(super) fn truncate(&mut self, length: u32) {
        self.runs.truncate(self.runs.partition_point(|run| run.start < length));
        self.ends.truncate(self.runs.iter().map(|run| run.value as usize + 1).max().unwrap_or(0));
        self.bytes.truncate(self.ends.last().map_or(0, |end| *end as usize));
    }
}
