//! The last stretch of play, for a bug report. It is all encoded, so a panic hook can write it without the game's types,
//! and while the world is half updated.

use std::collections::VecDeque;

use crate::file::{Header, Report, ReportWriter, StoredSnapshot};
use crate::time::StepLength;
use crate::{Checksum, Error, Result, Stored};

const IS_BROWSER: bool = cfg!(target_family = "wasm");
/// For the inputs in memory. A file takes less.
const MOST_BYTES: usize = if IS_BROWSER { 2 << 20 } else { 8 << 20 };
/// The oldest world is kept for so many steps: an hour at 60 Hz, or a quarter of one in a browser.
const MOST_STEPS: u64 = if IS_BROWSER { 54_000 } else { 216_000 };
const MOST_WORLDS: usize = 3;

#[derive(Default)]
pub(super) struct Recent {
    /// The oldest first. The last that follows a cut stays, since play from the others' copies may differ.
    worlds: Vec<World>,
    changes: VecDeque<Change>,
    checksums: VecDeque<(u64, Checksum)>,
    bytes: usize,
    bytes_since_world: usize,
    /// The last step that it has inputs for.
    pub(super) last: u64,
}

struct World {
    snapshot: StoredSnapshot,
    /// Whether the steps before it do not lead to it.
    follows_cut: bool,
}

/// What each step is given from this one on.
struct Change {
    step: u64,
    length: StepLength,
    inputs: Vec<Stored>,
    size: usize,
}

impl Recent {
    /// The step of the newest world.
    pub(super) fn newest_world(&self) -> Option<u64> {
        self.worlds.last().map(|world| world.snapshot.steps)
    }

    /// Whether so many inputs have come since the newest world that another is needed to stay within the limit.
    pub(super) fn is_crowded(&self) -> bool {
        self.bytes_since_world > MOST_BYTES / 2
    }

    pub(super) fn add_world(&mut self, snapshot: StoredSnapshot, follows_cut: bool) {
        self.last = self.last.max(snapshot.steps);
        self.bytes_since_world = 0;
        self.worlds.push(World { snapshot, follows_cut });
        if self.worlds.len() > MOST_WORLDS {
            self.remove_world(usize::from(self.last_cut() == 0));
        }
    }

    /// The inputs of the last step.
    pub(super) fn inputs(&self) -> &[Stored] {
        self.changes.back().map_or(&[], |change| &change.inputs)
    }

    /// Adds a step. `None` stands for the same inputs as before.
    pub(super) fn push(&mut self, length: StepLength, inputs: Option<Vec<Stored>>) {
        self.last += 1;
        let former = self.inputs().iter().map(Stored::as_bytes);
        let inputs = inputs.filter(|inputs| !inputs.iter().map(Stored::as_bytes).eq(former));
        if inputs.is_some() || self.changes.back().is_none_or(|change| change.length != length) {
            let encoded: usize = inputs.iter().flatten().map(|input| input.as_bytes().len()).sum();
            let inputs = inputs.unwrap_or_else(|| self.inputs().to_vec());
            let size = size_of::<Change>() + size_of_val(&inputs[..]) + encoded;
            self.changes.push_back(Change { step: self.last, length, inputs, size });
            self.bytes += size;
            self.bytes_since_world += size;
        }
        while self.worlds.len() > 1
            && (self.bytes > MOST_BYTES || self.last - self.worlds[0].snapshot.steps > MOST_STEPS)
        {
            self.remove_world(0);
        }
    }

    /// Of the world after the last step.
    pub(super) fn add_checksum(&mut self, checksum: Checksum) {
        self.checksums.pop_back_if(|(step, _)| *step == self.last);
        self.checksums.push_back((self.last, checksum));
    }

    /// Forgets all after a step. A rewind or a rollback also `undoes_cut` at that very step.
    pub(super) fn go_back_to(&mut self, step: u64, undoes_cut: bool) {
        let is_undone = |world: &mut World| {
            world.snapshot.steps > step || (world.snapshot.steps == step && world.follows_cut && undoes_cut)
        };
        while self.worlds.pop_if(is_undone).is_some() {}
        if self.worlds.is_empty() || step > self.last {
            *self = Self::default();
            return;
        }
        while let Some(change) = self.changes.pop_back_if(|change| change.step > step) {
            self.bytes -= change.size;
            self.bytes_since_world = self.bytes_since_world.saturating_sub(change.size);
        }
        while self.checksums.pop_back_if(|(at, _)| *at > step).is_some() {}
        self.last = step;
    }

    /// A report that starts from the oldest world since the last cut, and has the later ones beside it.
    pub(super) fn write(&self, header: &Header, report: &Report) -> Result<Vec<u8>> {
        let [start, later @ ..] = &self.worlds[self.last_cut()..] else {
            return Err(Error::invalid("there is nothing to report: no world could be stored"));
        };
        let mut writer = ReportWriter::start(header, report, &start.snapshot)?;
        for world in later {
            writer.add_later_world(&world.snapshot)?;
        }
        for step in start.snapshot.steps + 1..=self.last {
            let change = &self.changes[self.changes.partition_point(|change| change.step <= step) - 1];
            let checksum = self.checksums.binary_search_by_key(&step, |(at, _)| *at);
            let checksum = checksum.ok().map(|index| self.checksums[index].1);
            writer.push(change.length, change.inputs.iter().map(Stored::as_bytes), checksum)?;
        }
        writer.finish()
    }

    fn last_cut(&self) -> usize {
        self.worlds.iter().rposition(|world| world.follows_cut).unwrap_or(0)
    }

    fn remove_world(&mut self, index: usize) {
        self.worlds.remove(index);
        let first = self.worlds[0].snapshot.steps;
        while self.changes.get(1).is_some_and(|second| second.step <= first + 1) {
            self.bytes -= self.changes.pop_front().map_or(0, |change| change.size);
        }
        while self.checksums.pop_front_if(|(step, _)| *step <= first).is_some() {}
    }
}
