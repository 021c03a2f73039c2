//! Records a live game. A failure to write never stops the game: it ends the recording, and is reported when
//! asked for.

use std::io::Write;
use std::time::Duration;

use super::lineage::{Lineage, Link};
use crate::file::{ReplayWriter, StoredSnapshot};
use crate::stepper::Stepper;
use crate::time::StepLength;
use crate::{Error, Game, Result, Snapshot, Storable};

#[derive(Default)]
pub(crate) struct Recorder {
    writer: Option<ReplayWriter>,
    pub(crate) error: Option<Error>,
    pub(super) lineage: Lineage,
    /// Real time since the open interval's first step.
    unwritten_for: Option<Duration>,
}

impl Recorder {
    pub(super) fn start(
        game: &impl Game,
        start: &StoredSnapshot,
        sink: Box<dyn Write + Send + Sync>,
    ) -> Result<Self> {
        let writer = Some(ReplayWriter::start(game, start, sink)?);
        Ok(Self { writer, lineage: Lineage::at(start.steps), ..Self::default() })
    }

    /// Whether the file must be given the world before the game goes on from this step.
    #[inline]
    pub(super) fn lacks(&self, step: u64) -> bool {
        self.writer.is_some() && self.lineage.link_to(step).is_none()
    }

    pub(super) fn cut_to(&mut self, snapshot: &StoredSnapshot) -> Result<()> {
        self.lineage = Lineage::at(snapshot.steps);
        self.writer.as_mut().map_or(Ok(()), |writer| writer.cut_to(snapshot))
    }

    /// Notes the step that the game is about to run.
    pub(super) fn push<G: Storable>(&mut self, game: &Stepper<G>, length: StepLength) -> Result<()> {
        let (Some(writer), now) = (&mut self.writer, &game.state) else { return Ok(()) };
        if let Some(link) = self.lineage.link_to(now.steps).filter(|link| *link != Link::NONE) {
            if let Some(step) = link.back_to {
                writer.go_back_to(step)?;
            }
            writer.change(link.change, game.timestep, &now.roster)?;
        }
        self.lineage.step_from(now.steps);
        writer.push(length, &game.inputs)
    }

    pub(super) fn after_step<G: Storable>(&mut self, now: &Snapshot<G>) {
        if self.writer.as_ref().is_some_and(ReplayWriter::is_interval_full) {
            self.flush(now);
        }
    }

    /// Slow motion or a pause must not keep played steps off the disk for more than a second.
    pub(super) fn after_frame<G: Storable>(&mut self, now: &Snapshot<G>, elapsed: Duration) {
        if self.writer.as_ref().is_some_and(ReplayWriter::has_open_interval) {
            let waited = self.unwritten_for.map_or(Duration::ZERO, |waited| waited.saturating_add(elapsed));
            self.unwritten_for = Some(waited);
            if waited >= Duration::from_secs(1) {
                self.flush(now);
            }
        }
    }

    /// Writes the steps that led to `now`.
    pub(super) fn flush<G: Storable>(&mut self, now: &Snapshot<G>) {
        self.unwritten_for = None;
        if let Some(Err(error)) = self.writer.as_mut().map(|writer| writer.close_interval(&now.world)) {
            self.stop(error);
        }
    }

    pub(super) fn end<G: Storable>(&mut self, now: &Snapshot<G>) {
        if let Some(Err(error)) = self.writer.take().map(|writer| writer.end(&now.world)) {
            self.stop(error);
        }
    }

    pub(super) fn end_in_panic(&mut self) {
        if let Some(writer) = self.writer.take() {
            self.stop(writer.end_in_panic().err().unwrap_or_else(|| Error::invalid("update panicked")));
        }
    }

    /// Leaves the file without its end mark, since the game goes on without it.
    pub(super) fn stop(&mut self, error: Error) {
        self.writer = None;
        self.error.get_or_insert(error.after("the recording stopped"));
    }
}
