//! Recording a simulation, and going back in its history.

use std::io::Write;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::Sim;
use crate::timeline::{History, Journal, Note};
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
        journal.record(&mut self.stepper, Box::new(sink))
    }

    /// Writes the last steps and marks the replay as whole. It fails if any write has. Dropping the simulation
    /// does the same, but cannot report a failure.
    pub fn stop_recording(&mut self) -> Result<()> {
        self.note(Note::StopRecording);
        self.journal.as_mut().and_then(|journal| journal.recorder.error.take()).map_or(Ok(()), Err)
    }

    /// Writes the steps so far now, and goes on recording. It fails if any write has. Call it before making a
    /// [whole copy](crate::file::whole_copy).
    pub fn flush_recording(&mut self) -> Result<()> {
        self.note(Note::Flush);
        self.recording_error().cloned().map_or(Ok(()), Err)
    }

    /// Why the recording has stopped by itself, as it does on a full disk or at an input that cannot be stored.
    pub fn recording_error(&self) -> Option<&Error> {
        self.journal.as_ref()?.recorder.error.as_ref()
    }

    /// Keeps the past from now on, in at most `budget` bytes, so that [`seek`](Self::seek) can return to it. It
    /// keeps clones, so a seek gives exactly the world that was played.
    ///
    /// When the budget fills, long seeks get slower, and once inputs take half of it the oldest steps are
    /// forgotten. A load or a change of time step starts the history anew. A world's size is estimated through
    /// serde, so what a skipped field holds on the heap is not counted.
    ///
    /// ```
    /// # use tickwright::{Game, Sim, Step};
    /// # struct Sum;
    /// # impl Game for Sum {
    /// #     type World = u32; type Input = u32; type Effect = ();
    /// #     fn update(&self, sum: &mut u32, step: &mut Step<Self>) { *sum += step.input(0) }
    /// # }
    /// let mut sim = Sim::new(Sum, 0);
    /// sim.keep_history(1 << 20)?;
    /// sim.step(&[3]);
    /// sim.step(&[4]);
    ///
    /// sim.seek(sim.steps() - 1)?; // undo
    /// assert_eq!(*sim.world(), 3);
    /// sim.seek(sim.steps() + 1)?; // redo
    /// assert_eq!(*sim.world(), 7);
    /// # Ok::<(), tickwright::Error>(())
    /// ```
    pub fn keep_history(&mut self, budget: usize) -> Result<()> {
        let history = History::new(self.snapshot(), budget)?;
        let step = self.steps();
        self.journal.get_or_insert_with(|| Journal::new().into()).keep_history(history, step);
        Ok(())
    }

    /// The steps that [`seek`](Self::seek) can reach. After going back that includes the former future, until
    /// the next step is run.
    pub fn history(&self) -> RangeInclusive<u64> {
        self.kept_history().and_then(History::steps).unwrap_or(self.steps()..=self.steps())
    }

    /// Why the history was lost, if it has been since it last started anew: the world outgrew half the budget, or
    /// could not be serialized. Once the world can be kept again, so is the history from there on.
    pub fn history_error(&self) -> Option<&Error> {
        self.kept_history()?.error.as_ref()
    }

    /// Goes to the world after a step in the [`history`](Self::history). A recording goes on from there.
    pub fn seek(&mut self, step: u64) -> Result<()> {
        let (first, last) = self.history().into_inner();
        if !(first..=last).contains(&step) {
            let refusal = format!("step {step} is not in the history, which holds steps {first} to {last}");
            return Err(match self.history_error().filter(|_| step < first) {
                Some(loss) => Error::invalid(format!("{refusal}: {loss}")),
                None => Error::invalid(refusal),
            });
        }
        self.go_to(step);
        Ok(())
    }

    fn go_to(&mut self, step: u64) {
        if step == self.steps() {
            return;
        }
        self.note(Note::Flush);
        if let Some(history) = self.journal.as_mut().and_then(|journal| journal.history.as_mut()) {
            history.go_to(&mut self.stepper, step);
        }
        self.note(Note::Sought);
    }

    /// Goes back by a `span` of game time, and makes ready to go back further.
    pub(crate) fn rewind(&mut self, span: Duration) -> Result<()> {
        self.note(Note::Flush);
        let Some(history) = self.journal.as_mut().and_then(|journal| journal.history.as_mut()) else {
            return Err(Error::invalid("there is nothing to rewind: call `keep_history` first"));
        };
        if let (None, Some(loss)) = (history.steps(), &history.error) {
            return Err(loss.clone().after("there is nothing to rewind"));
        }
        let from = self.stepper.state.steps;
        let to = history.step_back_by(from, span);
        self.go_to(to);
        self.stepper.effects.clear();
        if let Some(history) = self.journal.as_mut().and_then(|journal| journal.history.as_mut()) {
            history.scout(&mut self.stepper, from - to);
        }
        Ok(())
    }

    fn kept_history(&self) -> Option<&History<G>> {
        self.journal.as_ref()?.history.as_ref()
    }
}
