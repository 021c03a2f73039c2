//! Hears of all that happens to a simulation, and keeps its recording and its history in step with it.

use std::io::Write;
use std::time::Duration;

use super::History;
use super::recorder::Recorder;
use crate::file::StoredSnapshot;
use crate::stepper::Stepper;
use crate::time::StepLength;
use crate::{Game, Result, Storable};

#[derive(Clone, Copy)]
pub(crate) enum Note {
    BeforeStep(StepLength),
    AfterStep,
    AfterFrame(Duration),
    /// The game is about to leave this world other than by a step, or its recording is wanted as it stands.
    Flush,
    /// It has come to a world that no steps lead to.
    Jumped,
    StopRecording,
}

pub(crate) struct Journal<G: Game> {
    /// A step has no serde bounds, so the journal carries the function that needs them.
    hear: fn(&mut Self, &mut Stepper<G>, Note),
    pub(crate) history: Option<History<G>>,
    pub(crate) recorder: Recorder,
    #[cfg(feature = "debugger")]
    pub(crate) run: Option<super::run::Run<G>>,
    pub(crate) adopts_shared_worlds: bool,
    /// Still set when the next thing happens only if update panicked.
    pub(crate) in_step: bool,
}

impl<G: Game> Journal<G> {
    #[inline]
    pub(crate) fn note(&mut self, stepper: &mut Stepper<G>, note: Note) {
        (self.hear)(self, stepper, note);
    }
}

impl<G: Storable> Journal<G> {
    pub(crate) fn new() -> Self {
        Self {
            hear: Self::hear,
            history: None,
            recorder: Recorder::default(),
            #[cfg(feature = "debugger")]
            run: None,
            adopts_shared_worlds: false,
            in_step: false,
        }
    }

    pub(crate) fn record(
        &mut self,
        stepper: &mut Stepper<G>,
        sink: Box<dyn Write + Send + Sync>,
    ) -> Result<()> {
        let start = |game: &G, start: &StoredSnapshot| Recorder::start(game, start, sink);
        self.recorder = self.share(stepper, start)?;
        Ok(())
    }

    /// Has the game's world `sent` to someone who will play on from it. On an error nothing changes.
    pub(crate) fn share<T>(
        &mut self,
        stepper: &mut Stepper<G>,
        send: impl FnOnce(&G, &StoredSnapshot) -> Result<T>,
    ) -> Result<T> {
        let store = if self.adopts_shared_worlds { StoredSnapshot::of_adopted } else { StoredSnapshot::of };
        let (stored, copy) = store(&stepper.game, &stepper.state, stepper.timestep)?;
        let sent = send(&stepper.game, &stored)?;
        if self.adopts_shared_worlds {
            self.hear(stepper, Note::Flush);
            stepper.state = copy;
            self.hear(stepper, Note::Jumped);
        }
        Ok(sent)
    }

    fn hear(&mut self, stepper: &mut Stepper<G>, note: Note) {
        if std::mem::take(&mut self.in_step) && !matches!(note, Note::AfterStep) {
            self.recorder.end_in_panic();
        }
        match note {
            Note::BeforeStep(length) => {
                if let Err(error) = self.record_step(stepper, length) {
                    self.recorder.flush(&stepper.state);
                    self.recorder.stop(error);
                }
                self.history.iter_mut().for_each(|history| history.before_step(stepper, length));
                self.in_step = true;
            }
            Note::AfterStep => {
                self.recorder.after_step(&stepper.state);
                self.history.iter_mut().for_each(|history| history.after_step(stepper));
            }
            Note::AfterFrame(elapsed) => self.recorder.after_frame(&stepper.state, elapsed),
            Note::Flush => self.recorder.flush(&stepper.state),
            Note::Jumped => {
                self.recorder.forget_steps();
                self.history.iter_mut().for_each(|history| history.restart(&stepper.state));
            }
            Note::StopRecording => self.recorder.end(&stepper.state),
        }
        #[cfg(feature = "debugger")]
        match (&mut self.run, note) {
            (Some(run), Note::BeforeStep(length)) => run.before_step(stepper, length),
            (Some(run), Note::AfterStep) => run.after_step(stepper),
            (Some(run), Note::Jumped) => run.live_steps = None,
            _ => {}
        }
    }

    fn record_step(&mut self, stepper: &mut Stepper<G>, length: StepLength) -> Result<()> {
        if self.recorder.lacks(stepper.state.steps) {
            let stored = self.share(stepper, |_, stored| Ok(stored.clone()))?;
            self.recorder.cut_to(&stored)?;
        }
        self.recorder.push(&stepper.state, length, &stepper.inputs)
    }
}
