//! Records a live game. A failure to write never stops the game: it ends the recording, and is reported when
//! asked for.

use std::time::Duration;

use super::lineage::{Lineage, Link};
use crate::file::{ReplayOutput, ReplayWriter, StoredSnapshot};
use crate::stepper::Stepper;
use crate::time::StepLength;
use crate::{Error, Game, Result, Snapshot, Storable};

#[derive(Default)]
pub(crate) struct Recorder {
    writer: Option<ReplayWriter>,
    error: Option<Error>,
    is_error_reported: bool,
    pub(super) lineage: Lineage,
    /// Real time since the open interval's first step.
    unwritten_for: Option<Duration>,
}

impl Recorder {
    pub(super) fn start(game: &impl Game, start: &StoredSnapshot, output: ReplayOutput) -> Result<Self> {
        let writer = Some(ReplayWriter::start(game, start, output)?);
        Ok(Self { writer, lineage: Lineage::at(start.steps), ..Self::default() })
    }

    /// One that writes nothing before the game's next step. Until then a match may record into `output`.
    pub(crate) fn paused(game: &impl Game, output: ReplayOutput) -> Result<Self> {
        Ok(Self { writer: Some(ReplayWriter::paused(game, output)?), ..Self::default() })
    }

    /// Lets a match record into the same file until the game's next step. It must have been flushed.
    pub(crate) fn pause(&mut self) -> Option<ReplayOutput> {
        self.lineage.forget();
        self.writer.as_mut().map(ReplayWriter::pause)
    }

    /// Gives the file up, so that a match can finish it. It must have been flushed.
    pub(crate) fn take_output(&mut self) -> Option<ReplayOutput> {
        self.writer.take().map(|mut writer| writer.pause())
    }

    /// Why it has stopped by itself.
    pub(crate) fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }

    /// The same, but only once.
    pub(crate) fn new_error(&mut self) -> Option<Error> {
        let error = self.error.as_ref().filter(|_| !self.is_error_reported)?.clone();
        self.is_error_reported = true;
        Some(error)
    }

    /// The outcome of a recording that has ended.
    pub(crate) fn into_result(self) -> Result<()> {
        self.error.map_or(Ok(()), Err)
    }

    /// Whether the file must be given the world before the game goes on from this step.
    #[inline]
    pub(super) fn lacks(&self, step: u64) -> bool {
        self.writer.is_some() && self.lineage.link_to(step).is_none()
    }

    /// Notes the step that the game is about to run. `shared` is its world, if any file lacks that.
    pub(super) fn before_step<G: Storable>(
        &mut self,
        game: &Stepper<G>,
        length: StepLength,
        shared: Option<&Result<StoredSnapshot>>,
    ) {
        let cut = match shared.filter(|_| self.lacks(game.state.steps)) {
            Some(Ok(snapshot)) => self.cut_to(snapshot),
            Some(Err(error)) => Err(error.clone()),
            None => Ok(()),
        };
        if let Err(error) = cut.and_then(|()| self.push(game, length)) {
            self.flush(&game.state);
            self.stop(error);
        }
    }

    fn cut_to(&mut self, snapshot: &StoredSnapshot) -> Result<()> {
        self.lineage = Lineage::at(snapshot.steps);
        let Some(writer) = &mut self.writer else { return Ok(()) };
        // The match has reported such a failure.
        self.is_error_reported = writer.has_failed_while_paused();
        writer.cut_to(snapshot)
    }

    fn push<G: Storable>(&mut self, game: &Stepper<G>, length: StepLength) -> Result<()> {
        let (Some(writer), now) = (&mut self.writer, &game.state) else { return Ok(()) };
        if let Some(link) = self.lineage.link_to(now.steps).filter(|link| *link != Link::NONE) {
            link.write(writer, game.timestep, &now.roster)?;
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
    fn stop(&mut self, error: Error) {
        self.writer = None;
        self.error.get_or_insert(error.after("the recording stopped"));
    }
}
