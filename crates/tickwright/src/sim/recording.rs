//! Recording a simulation.

use std::io::Write;

use super::Sim;
use crate::file::ReplayOutput;
use crate::timeline::{Journal, Note, Recorder, RecordingId};
use crate::{Error, Result, Storable};

impl<G: Storable> Sim<G> {
    /// Records a replay from this moment on, in place of any recording under way. See
    /// [`Playback`](crate::Playback) for an example. A world that [`save`](Self::save) refuses is refused here too.
    ///
    /// About once a second the steps so far are written to `sink` and flushed, so a crash loses little. If
    /// update panics and unwinds, the step that caused it is kept. Loads and rewinds are recorded too.
    ///
    /// Whenever the replay is given a world, the game goes on from the copy that the replay will load, as after
    /// [`share`](Self::share).
    pub fn record(&mut self, sink: impl Write + Send + Sync + 'static) -> Result<()> {
        self.stop_recording()?;
        let journal = self.journal.get_or_insert_with(|| Journal::new().into());
        journal.recorders.own = journal.start_recorder(&mut self.stepper, sink.into())?;
        Ok(())
    }

    /// Writes the last steps and marks the replay as whole. It fails if any write has. Dropping the simulation
    /// does the same, but cannot report a failure.
    pub fn stop_recording(&mut self) -> Result<()> {
        self.stop_recorder(None)
    }

    /// Writes the steps so far now, and goes on recording. It fails if any write has. Call it before making a
    /// [whole copy](crate::file::whole_copy).
    pub fn flush_recording(&mut self) -> Result<()> {
        self.flush_recorder(None)
    }

    /// Why the recording has stopped by itself, as it does on a full disk or at an input that cannot be stored.
    pub fn recording_error(&self) -> Option<&Error> {
        self.journal.as_ref()?.recorders.own.error()
    }

    /// Stops recording, and hands the unfinished file over. Netplay goes on with it, since a simulation in a match also
    /// runs steps that are taken back. It fails if any write has.
    #[doc(hidden)]
    pub fn take_recording(&mut self) -> Result<Option<ReplayOutput>> {
        self.note(Note::Flush);
        let output = self.journal.as_mut().and_then(|journal| journal.recorders.own.take_output());
        self.stop_recording().map(|()| output)
    }

    /// Lets a match record into the same file, until this simulation's next step.
    pub(crate) fn pause_recording(&mut self) -> Option<ReplayOutput> {
        self.note(Note::Flush);
        self.journal.as_mut()?.recorders.own.pause()
    }

    /// Begins a recording that is [paused](Self::pause_recording) from the start. There must be none under way.
    pub(crate) fn record_paused(&mut self, output: ReplayOutput) -> Result<()> {
        let recorder = Recorder::paused(self.game(), output)?;
        self.journal.get_or_insert_with(|| Journal::new().into()).recorders.own = recorder;
        Ok(())
    }

    pub(crate) fn add_recorder(&mut self, output: ReplayOutput) -> Result<RecordingId> {
        let journal = self.journal.get_or_insert_with(|| Journal::new().into());
        let recorder = journal.start_recorder(&mut self.stepper, output)?;
        Ok(journal.recorders.add(recorder))
    }

    /// `None` names the game's own recording, here and below.
    pub(crate) fn flush_recorder(&mut self, id: Option<RecordingId>) -> Result<()> {
        self.note(Note::Flush);
        let error = self.journal.as_ref().and_then(|journal| journal.recorders.get(id)?.error());
        error.cloned().map_or(Ok(()), Err)
    }

    pub(crate) fn stop_recorder(&mut self, id: Option<RecordingId>) -> Result<()> {
        match &mut self.journal {
            Some(journal) => journal.stop_recorder(&mut self.stepper, id),
            None => Ok(()),
        }
    }
}
