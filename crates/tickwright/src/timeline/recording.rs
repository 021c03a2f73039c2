//! A replay made from snapshots, some time after their steps have run.

use std::fmt;
use std::io::Write;
use std::marker::PhantomData;

use super::Row;
use crate::file::Recorder;
use crate::state::Moment;
use crate::{Checksum, Rate, Result, Snapshot, Storable, Timestep};

/// Writes a replay of fixed steps from the snapshot after each. [`Sim::record`](crate::Sim::record) is the
/// usual way; you need this only where steps may be taken back before they count, as they are in netplay.
pub struct Recording<G> {
    recorder: Recorder,
    row: Row,
    rate: Rate,
    game: PhantomData<fn(&G)>,
}

impl<G: Storable> Recording<G> {
    /// Begins a replay at `first`.
    pub fn start(
        game: &G,
        rate: Rate,
        first: &Snapshot<G>,
        sink: impl Write + Send + Sync + 'static,
    ) -> Result<Self> {
        let recorder = Recorder::start(game, &Moment::of(first, Timestep::fixed(rate))?, Box::new(sink))?;
        Ok(Self { recorder, row: Row::default(), rate, game: PhantomData })
    }

    /// Adds the step that led from the last snapshot to `next`. After an error, drop the recording.
    pub fn push(&mut self, next: &Snapshot<G>) -> Result<()> {
        self.row.fill::<G>(Timestep::fixed(self.rate), self.rate, &next.inputs)?;
        self.recorder.push(&self.row, self.rate)?;
        if self.recorder.is_interval_full() { self.close_interval(next) } else { Ok(()) }
    }

    /// Marks the replay as whole. `last` is the snapshot that it was last given.
    pub fn finish(mut self, last: &Snapshot<G>) -> Result<()> {
        if self.recorder.has_open_interval() {
            self.close_interval(last)?;
        }
        self.recorder.end()
    }

    fn close_interval(&mut self, last: &Snapshot<G>) -> Result<()> {
        self.recorder.close_interval(Some(Checksum::of(&last.world)?))
    }
}

impl<G> fmt::Debug for Recording<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording").field("rate", &self.rate).finish_non_exhaustive()
    }
}
