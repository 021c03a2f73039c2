//! A game's past without its types: where it started, and what each step was given.
//!
//! Position `p` is the moment after `p` steps of the tape. A *cut* at `p` is a load or rewind: it replaces
//! the world just before the step that leaves `p`. The start is the cut at 0.

use std::time::Duration;

use super::column::Column;
use super::{COLUMNS, LENGTHS, Row};
use crate::Checksum;
use crate::state::{Moment, decode};

/// Steps that a file stores together.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interval {
    pub(crate) end: u32,
    /// Game time from the start of the tape to `end`.
    pub(crate) time: Duration,
    /// Of the world at `end`.
    pub(crate) checksum: Option<Checksum>,
}

#[derive(Clone, Debug)]
pub(crate) struct Tape {
    /// Never empty, and in order of position.
    cuts: Vec<(u32, Moment)>,
    pub(crate) columns: [Column; COLUMNS],
    intervals: Vec<Interval>,
    length: u32,
}

impl Tape {
    pub(crate) fn new(start: Moment) -> Self {
        Self { cuts: vec![(0, start)], columns: Default::default(), intervals: Vec::new(), length: 0 }
    }

    pub(crate) fn len(&self) -> u32 {
        self.length
    }

    /// The position, or the end if it is past that.
    pub(crate) fn limit(&self, position: u64) -> u32 {
        position.min(self.length.into()) as u32
    }

    pub(crate) fn start(&self) -> &Moment {
        &self.cuts[0].1
    }

    pub(super) fn cuts(&self) -> impl Iterator<Item = &Moment> {
        self.cuts.iter().map(|(_, moment)| moment)
    }

    pub(crate) fn cut_at(&self, position: u32) -> Option<&Moment> {
        self.cuts.binary_search_by_key(&position, |(at, _)| *at).ok().map(|index| &self.cuts[index].1)
    }

    /// The cut from which the world at `position` descends.
    pub(crate) fn cut_before(&self, position: u32) -> (u32, &Moment) {
        let (at, moment) = &self.cuts[self.cuts.partition_point(|(at, _)| *at < position).saturating_sub(1)];
        (*at, moment)
    }

    /// The positions at which a cut or a run begins, in no order.
    pub(crate) fn changes(&self) -> impl Iterator<Item = u32> {
        self.cuts
            .iter()
            .map(|(at, _)| *at)
            .chain(self.columns.iter().flat_map(|column| column.runs().map(|(at, _)| at)))
    }

    pub(crate) fn step_at(&self, position: u32) -> u64 {
        let (at, cut) = self.cut_before(position);
        cut.steps.saturating_add((position - at).into())
    }

    pub(crate) fn interval_ends(&self) -> impl Iterator<Item = u32> {
        self.intervals.iter().map(|interval| interval.end)
    }

    /// The start of the interval that leads to `position`.
    pub(super) fn interval_start(&self, position: u32) -> u32 {
        self.intervals[..self.intervals.partition_point(|interval| interval.end < position)]
            .last()
            .map_or(0, |before| before.end)
    }

    pub(crate) fn checksum_at(&self, position: u32) -> Option<Checksum> {
        if position == 0 {
            return Some(self.start().checksum);
        }
        self.intervals[self.intervals.binary_search_by_key(&position, |interval| interval.end).ok()?].checksum
    }

    /// The length of the step that leaves `position`.
    pub(super) fn length_at(&self, position: u32) -> Duration {
        let (at, cut) = self.cut_before(position + 1);
        let done = u64::from(position - at);
        match cut.timestep.rate() {
            Some(rate) => rate.time_of(done + 1) - rate.time_of(done),
            None => Duration::from_micros(decode(self.columns[LENGTHS].at(position)).unwrap_or(1)),
        }
    }

    pub(crate) fn duration(&self) -> Duration {
        self.intervals.last().map_or(Duration::ZERO, |last| last.time)
    }

    pub(crate) fn time_at(&self, position: u32) -> Duration {
        let (known, time) = self.last_interval_end(|interval| interval.end <= position);
        time + (known..position).map(|earlier| self.length_at(earlier)).sum()
    }

    pub(crate) fn position_at(&self, wanted: Duration) -> u32 {
        let (known, mut time) = self.last_interval_end(|interval| interval.time <= wanted);
        let passes = |position: &u32| {
            time += self.length_at(*position);
            time > wanted
        };
        (known..self.length).find(passes).unwrap_or(self.length)
    }

    fn last_interval_end(&self, is_early_enough: impl FnMut(&Interval) -> bool) -> (u32, Duration) {
        let early = &self.intervals[..self.intervals.partition_point(is_early_enough)];
        early.last().map_or((0, Duration::ZERO), |interval| (interval.end, interval.time))
    }

    pub(crate) fn cut_to(&mut self, moment: Moment) {
        self.cuts.pop_if(|(at, _)| *at == self.length);
        self.cuts.push((self.length, moment));
    }

    /// Extends the tape over runs that have been put straight into its columns.
    pub(crate) fn close_interval(&mut self, interval: Interval) {
        self.length = interval.end;
        self.intervals.push(interval);
    }

    pub(super) fn push(&mut self, row: &Row) {
        row.cells().for_each(|(column, value)| self.columns[column].set_from(self.length, value));
        self.length += 1;
    }

    /// Forgets the steps past `length`, among which there must be no cut or whole interval.
    pub(crate) fn truncate(&mut self, length: u32) {
        self.columns.iter_mut().for_each(|column| column.truncate(length));
        self.length = length;
    }

    /// The steps from position `first` on, as a tape that starts at `moment`. Cuts and intervals are left out.
    pub(super) fn tail(&self, first: u32, moment: Moment) -> Self {
        let columns = self.columns.each_ref().map(|column| column.slice(first, self.length));
        Self { columns, length: self.length - first, ..Self::new(moment) }
    }

    /// The memory that the steps take, in bytes.
    pub(super) fn size(&self) -> usize {
        self.columns.iter().map(Column::size).sum()
    }
}
