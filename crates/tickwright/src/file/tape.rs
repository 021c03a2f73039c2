//! A replay's steps without their types: where it started, and what each step was given.
//!
//! Position `p` is the moment after `p` steps of the tape. A *cut* at `p` is a load or rewind: it replaces
//! the world just before the step that leaves `p`. The start is the cut at 0.

use std::ops::Range;
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::StoredSnapshot;
use super::column::Column;
use crate::state::decode;
use crate::time::StepLength;
use crate::{Checksum, MAX_PLAYERS, Result, Timestep};

/// The column of step lengths, in microseconds. The players' columns follow it.
pub(super) const LENGTHS: usize = 0;
pub(super) const COLUMNS: usize = 1 + MAX_PLAYERS;

pub(super) fn columns_in_use(timestep: Timestep, players: usize) -> Range<usize> {
    usize::from(!timestep.capped)..1 + players
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cut {
    pub(crate) at: u32,
    /// Of the world that it leads to.
    pub(crate) steps: u64,
    /// The position whose world that is. `None` if it is the snapshot's.
    pub(crate) back_to: Option<u32>,
    /// Which of the tape's snapshots that world descends from.
    snapshot: usize,
}

/// Steps that a file stores together.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interval {
    pub(super) end: u32,
    /// Game time from the start of the tape to `end`.
    pub(super) time: Duration,
    /// Of the world at `end`.
    pub(super) checksum: Option<Checksum>,
}

#[derive(Clone, Debug)]
pub(crate) struct Tape {
    pub(super) snapshots: Vec<StoredSnapshot>,
    /// Never empty, and in order of position.
    cuts: Vec<Cut>,
    pub(super) columns: [Column; COLUMNS],
    intervals: Vec<Interval>,
    length: u32,
}

impl Tape {
    pub(super) fn new(start: StoredSnapshot) -> Self {
        let cuts = vec![Cut { at: 0, steps: start.steps, back_to: None, snapshot: 0 }];
        Self { snapshots: vec![start], cuts, columns: Default::default(), intervals: Vec::new(), length: 0 }
    }

    pub(crate) fn len(&self) -> u32 {
        self.length
    }

    /// The position, or the end if it is past that.
    pub(crate) fn limit(&self, position: u64) -> u32 {
        position.min(self.length.into()) as u32
    }

    pub(crate) fn start(&self) -> &StoredSnapshot {
        self.snapshot_of(self.cuts[0])
    }

    pub(crate) fn snapshot_of(&self, cut: Cut) -> &StoredSnapshot {
        &self.snapshots[cut.snapshot]
    }

    pub(crate) fn cut_at(&self, position: u32) -> Option<Cut> {
        self.cuts.binary_search_by_key(&position, |cut| cut.at).ok().map(|index| self.cuts[index])
    }

    /// The cut from which the world at `position` descends.
    pub(crate) fn cut_before(&self, position: u32) -> Cut {
        self.cuts[self.cuts.partition_point(|cut| cut.at < position).saturating_sub(1)]
    }

    /// Whether a cut after the start leads to a world that the tape has had before.
    pub(crate) fn is_rewind(&self, cut: Cut) -> bool {
        cut.snapshot == self.cut_before(cut.at).snapshot
    }

    /// The columns that hold the step that leaves `position`.
    pub(super) fn columns_at(&self, position: u32) -> Range<usize> {
        let snapshot = self.snapshot_of(self.cut_before(position + 1));
        columns_in_use(snapshot.timestep, snapshot.inputs.len())
    }

    /// The positions at which a cut or a run begins, in no order.
    pub(super) fn changes(&self) -> impl Iterator<Item = u32> {
        self.cuts
            .iter()
            .map(|cut| cut.at)
            .chain(self.columns.iter().flat_map(|column| column.runs().map(|(at, _)| at)))
    }

    pub(crate) fn step_at(&self, position: u32) -> u64 {
        let cut = self.cut_before(position);
        cut.steps.saturating_add((position - cut.at).into())
    }

    pub(super) fn interval_ends(&self) -> impl Iterator<Item = u32> {
        self.intervals.iter().map(|interval| interval.end)
    }

    /// The start of the interval that leads to `position`.
    pub(crate) fn interval_start(&self, position: u32) -> u32 {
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
    pub(crate) fn length_at(&self, position: u32) -> StepLength {
        match self.snapshot_of(self.cut_before(position + 1)).timestep {
            Timestep { capped: false, longest } => longest,
            _ => StepLength::from_micros(decode(self.columns[LENGTHS].at(position)).unwrap_or(1)),
        }
    }

    /// Each player's input to the step that leaves `position`.
    pub(crate) fn read_inputs<I: DeserializeOwned>(&self, position: u32, inputs: &mut Vec<I>) -> Result<()> {
        inputs.clear();
        let columns = &self.columns[LENGTHS + 1..self.columns_at(position).end];
        columns.iter().try_for_each(|column| decode(column.at(position)).map(|input| inputs.push(input)))
    }

    fn duration_at(&self, position: u32) -> Duration {
        self.length_at(position).duration_of((position + 1 - self.cut_before(position + 1).at).into())
    }

    pub(super) fn duration(&self) -> Duration {
        self.intervals.last().map_or(Duration::ZERO, |last| last.time)
    }

    pub(super) fn time_at(&self, position: u32) -> Duration {
        let (known, time) = self.last_interval_end(|interval| interval.end <= position);
        time + (known..position).map(|earlier| self.duration_at(earlier)).sum()
    }

    pub(super) fn position_at(&self, wanted: Duration) -> u32 {
        let (known, mut time) = self.last_interval_end(|interval| interval.time <= wanted);
        let passes = |position: &u32| {
            time += self.duration_at(*position);
            time > wanted
        };
        (known..self.length).find(passes).unwrap_or(self.length)
    }

    fn last_interval_end(&self, is_early_enough: impl FnMut(&Interval) -> bool) -> (u32, Duration) {
        let early = &self.intervals[..self.intervals.partition_point(is_early_enough)];
        early.last().map_or((0, Duration::ZERO), |interval| (interval.end, interval.time))
    }

    pub(super) fn cut_to(&mut self, snapshot: StoredSnapshot) {
        self.push_cut(Cut {
            at: self.length,
            steps: snapshot.steps,
            back_to: None,
            snapshot: self.snapshots.len(),
        });
        self.snapshots.push(snapshot);
    }

    /// Cuts to one of the steps that lead from the last snapshot to the end. `None` if `step` is not among them.
    pub(super) fn go_back_to(&mut self, step: u64) -> Option<()> {
        let mut cut = self.cut_before(self.length + 1);
        (step <= cut.steps + u64::from(self.length - cut.at)).then_some(())?;
        while let Some(earlier) = cut.back_to.filter(|_| step <= cut.steps) {
            cut = self.cut_before(earlier);
        }
        let since_cut = step.checked_sub(cut.steps)? as u32;
        let back_to = (since_cut > 0).then_some(cut.at + since_cut);
        self.push_cut(Cut { at: self.length, steps: step, back_to, snapshot: cut.snapshot });
        Some(())
    }

    fn push_cut(&mut self, cut: Cut) {
        self.cuts.pop_if(|last| last.at == cut.at);
        self.cuts.push(cut);
    }

    /// Extends the tape over runs that have been put straight into its columns.
    pub(super) fn close_interval(&mut self, interval: Interval) {
        self.length = interval.end;
        self.intervals.push(interval);
    }

    /// Forgets the steps past `length`, among which there must be no cut or whole interval.
    pub(super) fn truncate(&mut self, length: u32) {
        self.columns.iter_mut().for_each(|column| column.truncate(length));
        self.length = length;
    }
}
