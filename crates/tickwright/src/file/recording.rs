//! A replay made from snapshots, some time after their steps have run.

use std::fmt;
use std::marker::PhantomData;

use super::{Change, ReplayOutput, ReplayWriter, StoredSnapshot};
use crate::{Rate, Result, Snapshot, Storable, Timestep};

/// Writes a replay of fixed steps from the snapshot after each. [`Sim::record`](crate::Sim::record) is the
/// usual way; you need this only where steps may be taken back before they count, as they are in netplay.
pub struct Recording<G> {
    writer: ReplayWriter,
    rate: Rate,
    game: PhantomData<fn(&G)>,
}

impl<G: Storable> Recording<G> {
    /// Begins a replay at `first`. The game must go on from the world that a save of that loads: see
    /// [`Sim::share`](crate::Sim::share).
    pub fn start(game: &G, rate: Rate, first: &Snapshot<G>, output: impl Into<ReplayOutput>) -> Result<Self> {
        let (first, _) = StoredSnapshot::shared(game, first, Timestep::fixed(rate))?;
        Ok(Self { writer: ReplayWriter::start(game, &first, output)?, rate, game: PhantomData })
    }

    /// Adds the step that led from the last snapshot to `next`. After an error, drop the recording.
    pub fn push(&mut self, next: &Snapshot<G>) -> Result<()> {
        self.writer.push(self.rate.step_length(), &next.inputs)?;
        if self.writer.is_interval_full() { self.writer.close_interval(&next.world) } else { Ok(()) }
    }

    /// Adds a step whose world is not at hand, on the way to a [panic](Self::end_in_panic).
    #[doc(hidden)]
    pub fn push_inputs(&mut self, inputs: &[G::Input]) -> Result<()> {
        self.writer.push(self.rate.step_length(), inputs)
    }

    /// Goes on from the world that a save of `last` loads, with its players. That must be the snapshot that it was
    /// last given, but for who is present.
    pub fn cut(&mut self, game: &G, last: &Snapshot<G>) -> Result<()> {
        self.writer.close_interval(&last.world)?;
        game.validate(&last.world)
            .map_err(|error| error.after("`validate` would refuse to load the world"))?;
        self.writer.change(Change::Copy, Timestep::fixed(self.rate), &last.roster)
    }

    /// Writes the steps so far. `last` is the snapshot that it was last given.
    pub fn flush(&mut self, last: &Snapshot<G>) -> Result<()> {
        self.writer.close_interval(&last.world)
    }

    /// Ends the replay with a step that panicked on these inputs, so that playing it panics too.
    pub fn end_in_panic(mut self, inputs: &[G::Input]) -> Result<()> {
        self.writer.push(self.rate.step_length(), inputs)?;
        self.writer.end_in_panic()
    }

    /// Writes the steps so far, and hands the unfinished file over for another recording to go on in. `last` is the
    /// snapshot that it was last given.
    #[doc(hidden)]
    pub fn into_output(mut self, last: &Snapshot<G>) -> Result<ReplayOutput> {
        self.flush(last)?;
        Ok(self.writer.pause())
    }

    /// Marks the replay as whole, unless its output is shared. `last` is the snapshot that it was last given.
    pub fn finish(self, last: &Snapshot<G>) -> Result<()> {
        self.writer.end(&last.world)
    }
}

impl<G> fmt::Debug for Recording<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording").field("rate", &self.rate).finish_non_exhaustive()
    }
}
