//! A replay's steps without their types: where it started, and what each step was given.
//!
//! Position `p` is the moment after `p` steps of the tape. A *cut* at `p` is a load or rewind: it replaces
//! the world just before the step that leaves `p`. The start is the cut at 0.

use std::ops::Range;
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::StoredSnapshot;
use super::column::{COLUMNS, Column, LENGTHS, columns_in_use};
use super::old_joins::{Reading, Stretch, TableChoice};
use crate::roster::Roster;
use crate::state::decode;
use crate::time::StepLength;
use crate::{Checksum, Result, Timestep};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cut {
    pub(crate) at: u32,
    /// Of the world that it leads to.
    pub(crate) steps: u64,
    /// The position whose world it starts from, which may be its own. `None` if it starts from the snapshot's.
    pub(crate) back_to: Option<u32>,
    pub(crate) change: Change,
    /// Which of the tape's snapshots has its time step and players, and the world that it descends from.
    snapshot: usize,
}

/// What is done to a world that a replay already has, before play goes on from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    None,
    /// It gets another time step, or others are present.
    Setup,
    /// It is also replaced by its copy: what a save of it would load.
    Copy,
}

/// Steps that a file stores together.
#[derive(Clone, Copy, Debug)]
struct Interval {
    end: u32,
    /// Game time from the start of the tape to `end`.
    time: Duration,
    /// Of the world at `end`.
    checksum: Option<Checksum>,
}

#[derive(Clone, Debug)]
pub(crate) struct Tape {
    snapshots: Vec<StoredSnapshot>,
    /// Those of the snapshots that bring a world of their own.
    new_worlds: Vec<usize>,
    /// Never empty, and in order of position.
    cuts: Vec<Cut>,
    /// The cuts on the way from the last stored world to the end, without those that a rewind has undone.
    lineage: Vec<Cut>,
    pub(super) columns: [Column; COLUMNS],
    pub(super) stretches: Vec<Stretch>,
    intervals: Vec<Interval>,
    length: u32,
}

impl Tape {
    pub(super) fn new(start: StoredSnapshot) -> Self {
        let mut tape = Self {
            snapshots: Vec::new(),
            new_worlds: Vec::new(),
            cuts: Vec::new(),
            lineage: Vec::new(),
            columns: Default::default(),
            stretches: Vec::new(),
            intervals: Vec::new(),
            length: 0,
        };
        tape.cut_to(start, true);
        tape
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

    /// A snapshot for each world that the file stores.
    pub(super) fn stored_worlds(&self) -> impl Iterator<Item = &StoredSnapshot> {
        self.new_worlds.iter().map(|index| &self.snapshots[*index])
    }

    /// The snapshot that has the time step and the players of the step that leaves `position`.
    pub(super) fn setup_at(&self, position: u32) -> &StoredSnapshot {
        self.snapshot_of(self.cut_before(position + 1))
    }

    /// The columns that hold the step that leaves `position`.
    pub(super) fn columns_at(&self, position: u32) -> Range<usize> {
        let snapshot = self.setup_at(position);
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
        match self.setup_at(position).timestep {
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
}

/// How a tape is built, chunk by chunk.
impl Tape {
    pub(super) fn cut_to(&mut self, snapshot: StoredSnapshot, is_new_world: bool) {
        let index = self.snapshots.len();
        if is_new_world {
            self.new_worlds.push(index);
        }
        self.lineage.clear();
        let steps = snapshot.steps;
        self.push_cut(Cut { at: self.length, steps, back_to: None, change: Change::None, snapshot: index });
        self.snapshots.push(snapshot);
    }

    /// Cuts to one of the steps that lead from the last stored world to the end. `None` if `step` is not among them.
    pub(super) fn go_back_to(&mut self, step: u64) -> Option<()> {
        let (first, last) = (*self.lineage.first()?, *self.lineage.last()?);
        if !(first.steps..=last.steps + u64::from(self.length - last.at)).contains(&step) {
            return None;
        }
        while self.lineage.pop_if(|cut| cut.steps >= step).is_some() {}
        let cut = match self.lineage.last() {
            Some(earlier) => {
                let back_to = Some(earlier.at + (step - earlier.steps) as u32);
                Cut {
                    at: self.length,
                    steps: step,
                    back_to,
                    change: Change::None,
                    snapshot: earlier.snapshot,
                }
            }
            None => Cut { at: self.length, ..first },
        };
        self.push_cut(cut);
        Some(())
    }

    /// Cuts to the present world, changed. `None` if it has been copied since the last step already.
    pub(super) fn change(&mut self, copies: bool, timestep: Timestep, roster: Roster) -> Option<()> {
        let (at, last) = (self.length, *self.lineage.last()?);
        let unchanged = match self.lineage.pop_if(|cut| cut.at == at) {
            Some(cut) if cut.change == Change::Copy => return None,
            Some(cut) => cut,
            None => Cut { at, steps: self.step_at(at), back_to: Some(at), ..last },
        };
        let change = if copies { Change::Copy } else { Change::Setup };
        self.push_cut(Cut { change, snapshot: self.snapshots.len(), ..unchanged });
        self.snapshots.push(StoredSnapshot { timestep, roster, ..self.snapshot_of(last).clone() });
        Some(())
    }

    fn push_cut(&mut self, cut: Cut) {
        self.cuts.pop_if(|last| last.at == cut.at);
        self.cuts.push(cut);
        self.lineage.push(cut);
    }

    /// Extends the tape over runs that have been put straight into its columns.
    pub(super) fn close_interval(&mut self, end: u32, checksum: Option<Checksum>) {
        self.length = end;
        self.intervals.push(Interval { end, time: Duration::ZERO, checksum });
    }

    /// Works out each interval's time, once the steps' lengths are known.
    pub(crate) fn measure_time(&mut self) {
        let mut start = 0;
        let mut time = Duration::ZERO;
        for index in 0..self.intervals.len() {
            let end = self.intervals[index].end;
            let cut = self.cut_before(end);
            time += match self.snapshot_of(cut).timestep.rate() {
                Some(rate) => rate.time_of((end - cut.at).into()) - rate.time_of((start - cut.at).into()),
                None => {
                    let runs = self.columns[LENGTHS].runs_in(start..end);
                    runs.map(|(steps, micros)| Duration::from_micros(decode(micros).unwrap_or(1)) * steps)
                        .sum()
                }
            };
            self.intervals[index].time = time;
            start = end;
        }
    }

    /// Forgets the steps past `length`, among which there must be no cut or whole interval.
    pub(super) fn truncate(&mut self, length: u32) {
        for column in &mut self.columns {
            column.truncate(length);
        }
        self.length = length;
    }
}

/// See [`old_joins`](super::old_joins).
impl Tape {
    pub(crate) fn stretch_count(&self) -> usize {
        self.stretches.len()
    }

    /// Takes the choice on to the next stretch. Returns those of its positions that lead to a checksum, unless no
    /// reading can change them.
    pub(crate) fn enter_stretch(&self, index: usize, choice: &mut TableChoice) -> Option<Range<u32>> {
        let stretch = &self.stretches[index];
        choice.enter(stretch, &self.columns);
        let Range { start, end } = stretch.positions;
        let end = if self.checksum_at(end).is_some() { end } else { self.interval_start(end) };
        stretch.runs.iter().any(|run| run.slot.is_some()).then_some(start..end)
    }

    pub(crate) fn read_stretch_as(&mut self, index: usize, reading: &Reading) {
        self.stretches[index].read_as(reading, &mut self.columns);
    }
}
