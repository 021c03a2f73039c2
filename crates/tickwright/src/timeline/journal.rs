//! Writes down each step of a simulation, for its recording and its history.
//!
//! A step has no serde bounds, so the journal carries the functions that need them. A failure to write never
//! stops the game: it ends the recording, and is reported when asked for.

use std::io::Write;
use std::time::Duration;

use super::Row;
use super::history::History;
use crate::file::Recorder;
use crate::state::Moment;
use crate::{Checksum, Error, Game, Rate, Result, Runner, Sim, Snapshot, Storable, Timestep};

type FillRow<G> = fn(&mut Row, Timestep, Rate, &[<G as Game>::Input]) -> Result<()>;

pub(crate) struct Journal<G: Game> {
    fill_row: FillRow<G>,
    moment_of: fn(&Snapshot<G>, Timestep) -> Result<Moment>,
    checksum_of: fn(&G::World) -> Result<Checksum>,
    row: Row,
    pub(super) history: Option<History>,
    recorder: Option<Recorder>,
    recording_error: Option<Error>,
    /// The recording must be given the world again before its next step.
    jumped: bool,
    /// Still set when the next thing happens only if update panicked.
    in_step: bool,
    /// Real time since the open interval's first step.
    unwritten_for: Option<Duration>,
}

impl<G: Game> Journal<G> {
    pub(crate) fn before_step(
        &mut self,
        state: &Snapshot<G>,
        timestep: Timestep,
        length: Rate,
        inputs: &[G::Input],
    ) {
        if self.in_step {
            self.close_interval(state);
        }
        if let Err(error) = (self.fill_row)(&mut self.row, timestep, length, inputs) {
            self.history = None;
            return self.fail(state, error);
        }
        if let Some(history) = &mut self.history {
            history.push(&self.row);
        }
        let Some(recorder) = &mut self.recorder else { return };
        let jumped = std::mem::take(&mut self.jumped);
        let cut = if jumped {
            (self.moment_of)(state, timestep).and_then(|now| recorder.cut_to(&now))
        } else {
            Ok(())
        };
        match cut.and_then(|()| recorder.push(&self.row, length)) {
            Ok(()) => self.in_step = true,
            Err(error) => self.fail(state, error),
        }
    }

    #[inline]
    pub(crate) fn after_step(&mut self, state: &Snapshot<G>, timestep: Timestep) {
        self.in_step = false;
        if self.recorder.as_ref().is_some_and(Recorder::is_interval_full) {
            self.close_interval(state);
        }
        if let Some(history) = &mut self.history
            && history.after_step(|| (self.moment_of)(state, timestep)).is_err()
        {
            self.history = None;
        }
    }

    /// Slow motion or a pause must not keep played steps off the disk for more than a second.
    pub(crate) fn after_frame(&mut self, state: &Snapshot<G>, elapsed: Duration) {
        if self.recorder.as_ref().is_some_and(Recorder::has_open_interval) {
            let waited = self.unwritten_for.map_or(Duration::ZERO, |waited| waited.saturating_add(elapsed));
            self.unwritten_for = Some(waited);
            if waited >= Duration::from_secs(1) {
                self.close_interval(state);
            }
        }
    }

    /// Call it while `state` is still the moment that is being left.
    pub(crate) fn before_jump(&mut self, state: &Snapshot<G>) {
        self.close_interval(state);
        self.jumped = true;
    }

    pub(crate) fn restart_history(&mut self, state: &Snapshot<G>, timestep: Timestep) {
        self.history
            .take_if(|history| (self.moment_of)(state, timestep).map(|now| history.restart(now)).is_err());
    }

    pub(crate) fn stop_recording(&mut self, state: &Snapshot<G>) -> Result<()> {
        self.close_interval(state);
        let ended = self.recorder.take().map_or(Ok(()), Recorder::end).map_err(stopped);
        self.recording_error.take().map_or(ended, Err)
    }

    fn close_interval(&mut self, state: &Snapshot<G>) {
        self.unwritten_for = None;
        let Some(recorder) = self.recorder.as_mut().filter(|recorder| recorder.has_open_interval()) else {
            return;
        };
        let closed = if std::mem::take(&mut self.in_step) {
            recorder.close_interval(None).and(Err(Error::invalid("update panicked")))
        } else {
            (self.checksum_of)(&state.world).and_then(|checksum| recorder.close_interval(Some(checksum)))
        };
        if let Err(error) = closed {
            (self.recorder, self.recording_error) = (None, Some(stopped(error)));
        }
    }

    /// Keeps the steps so far, and leaves the file without its end mark, since the game goes on without it.
    fn fail(&mut self, state: &Snapshot<G>, error: Error) {
        self.close_interval(state);
        if self.recorder.take().is_some() {
            self.recording_error = Some(stopped(error));
        }
    }
}

fn stopped(error: Error) -> Error {
    error.after("the recording stopped")
}

impl<G: Storable> Sim<G> {
    /// Records a replay from this moment on, in place of any recording under way. See
    /// [`Playback`](crate::Playback) for an example.
    ///
    /// About once a second the steps so far are written to `sink` and flushed, so a crash loses little. If
    /// update panics and unwinds, the step that caused it is kept. Loads and rewinds are recorded as cuts.
    pub fn record(&mut self, sink: impl Write + Send + Sync + 'static) -> Result<()> {
        self.stop_recording()?;
        let recorder = Recorder::start(&self.game, &Moment::of(&self.state, self.timestep)?, Box::new(sink))?;
        let journal = self.journal_mut();
        (journal.recorder, journal.jumped) = (Some(recorder), false);
        Ok(())
    }

    /// Writes the last steps and marks the replay as whole. It fails if any write has. Dropping the simulation
    /// does the same, but cannot report a failure.
    pub fn stop_recording(&mut self) -> Result<()> {
        self.journal.as_mut().map_or(Ok(()), |journal| journal.stop_recording(&self.state))
    }

    /// Writes the steps so far now, and goes on recording. It fails if any write has. Call it before making a
    /// [whole copy](crate::file::whole_copy).
    pub fn flush_recording(&mut self) -> Result<()> {
        self.journal.iter_mut().for_each(|journal| journal.close_interval(&self.state));
        self.recording_error().cloned().map_or(Ok(()), Err)
    }

    /// Why the recording has stopped by itself, as it does on a full disk.
    pub fn recording_error(&self) -> Option<&Error> {
        self.journal.as_ref()?.recording_error.as_ref()
    }

    pub(super) fn journal_mut(&mut self) -> &mut Journal<G> {
        self.journal.get_or_insert_with(|| {
            Box::new(Journal {
                fill_row: Row::fill::<G>,
                moment_of: Moment::of,
                checksum_of: Checksum::of,
                row: Row::default(),
                history: None,
                recorder: None,
                recording_error: None,
                jumped: false,
                in_step: false,
                unwritten_for: None,
            })
        })
    }
}

impl<G: Storable> Runner<G> {
    /// Records a replay from this moment on: see [`Sim::record`].
    pub fn record(&mut self, sink: impl Write + Send + Sync + 'static) -> Result<()> {
        self.sim.record(sink)
    }

    /// Writes the steps so far: see [`Sim::flush_recording`].
    pub fn flush_recording(&mut self) -> Result<()> {
        self.sim.flush_recording()
    }

    /// Ends the recording: see [`Sim::stop_recording`].
    pub fn stop_recording(&mut self) -> Result<()> {
        self.sim.stop_recording()
    }
}
