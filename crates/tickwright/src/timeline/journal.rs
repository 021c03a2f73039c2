//! Hears of all that happens to a simulation, and keeps its recordings and its history in step with it.

use std::time::Duration;

use super::lineage::Lineage;
use super::recorders::Recorders;
#[cfg(feature = "internals")]
use super::reporter::{Break, Feed};
use super::{History, Recorder, RecordingId};
use crate::file::{Change, ReplayOutput, StoredSnapshot};
use crate::state::trace;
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
    /// It has another time step, or others are present.
    Changed,
    /// It has gone on from the copy of its world that others load.
    Copied,
    /// It has gone to another step in its history.
    Sought,
    /// It has gone back to a step that led here, but that its history does not hold.
    RolledBack,
    /// It is being dropped.
    End,
}

type AreIdentical<I> = fn(&[I], &[I]) -> bool;

#[cfg(feature = "internals")]
type NoteTrial<G> = fn(&mut Feed<G>, &Stepper<G>, Option<&[<G as Game>::Input]>);

pub(crate) struct Journal<G: Game> {
    /// A step has no serde bounds, so the journal carries the function that needs them.
    hear: fn(&mut Self, &mut Stepper<G>, Note),
    /// For two steps' inputs. `==` is not enough: 0.0 equals -0.0, yet may lead to another world.
    pub(crate) are_identical: AreIdentical<G::Input>,
    pub(crate) history: Option<History<G>>,
    pub(crate) recorders: Recorders,
    #[cfg(feature = "debugger")]
    pub(crate) run: Option<super::run::Run<G>>,
    #[cfg(feature = "internals")]
    pub(crate) feed: Option<Feed<G>>,
    /// Tells the feed of a step on a copy: of its inputs before it, and of `None` after it.
    #[cfg(feature = "internals")]
    pub(crate) note_trial: NoteTrial<G>,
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
            are_identical: |one, other| trace(&one).ok() == trace(&other).ok(),
            history: None,
            recorders: Recorders::default(),
            #[cfg(feature = "debugger")]
            run: None,
            #[cfg(feature = "internals")]
            feed: None,
            #[cfg(feature = "internals")]
            note_trial: |feed, game, inputs| match inputs {
                Some(inputs) => feed.before_step(game, inputs, game.timestep.longest),
                None => feed.end_on(game, false),
            },
            in_step: false,
        }
    }

    pub(crate) fn start_recorder(
        &mut self,
        stepper: &mut Stepper<G>,
        output: ReplayOutput,
    ) -> Result<Recorder> {
        self.share(stepper, |game, start| Recorder::start(game, start, output))
    }

    /// `None` names the game's own recording.
    pub(crate) fn stop_recorder(&mut self, stepper: &mut Stepper<G>, id: Option<RecordingId>) -> Result<()> {
        if self.in_step {
            self.hear(stepper, Note::Flush);
        }
        let Some(mut recorder) = self.recorders.take(id) else { return Ok(()) };
        recorder.end(&stepper.state);
        recorder.into_result()
    }

    pub(crate) fn keep_history(&mut self, history: History<G>, step: u64) {
        self.history = Some(history);
        self.each_lineage(|lineage| lineage.history_starts_at(step));
    }

    /// Has the game's world `sent` to someone who will play on from it, and goes on from the copy that they load.
    /// That is not always the same world: a load resets skipped fields, and rebuilds a slot map's free list. On an
    /// error nothing changes.
    pub(crate) fn share<T>(
        &mut self,
        stepper: &mut Stepper<G>,
        send: impl FnOnce(&G, &StoredSnapshot) -> Result<T>,
    ) -> Result<T> {
        let (stored, copy) = StoredSnapshot::shared(&stepper.game, &stepper.state, stepper.timestep)?;
        let sent = send(&stepper.game, &stored)?;
        self.hear(stepper, Note::Flush);
        stepper.state = copy;
        stepper.revision += 1;
        self.hear(stepper, Note::Copied);
        Ok(sent)
    }

    fn hear(&mut self, stepper: &mut Stepper<G>, note: Note) {
        if std::mem::take(&mut self.in_step) && !matches!(note, Note::AfterStep) {
            for recorder in self.recorders.iter_mut() {
                recorder.end_in_panic();
            }
        }
        match note {
            Note::BeforeStep(length) => self.before_step(stepper, length),
            Note::AfterStep => {
                for recorder in self.recorders.iter_mut() {
                    recorder.after_step(&stepper.state);
                }
                if let Some(history) = &mut self.history {
                    history.after_step(stepper);
                }
                #[cfg(feature = "debugger")]
                if let Some(run) = &mut self.run {
                    run.after_step(stepper);
                }
            }
            Note::AfterFrame(elapsed) => {
                for recorder in self.recorders.iter_mut() {
                    recorder.after_frame(&stepper.state, elapsed);
                }
            }
            Note::Flush => {
                for recorder in self.recorders.iter_mut() {
                    recorder.flush(&stepper.state);
                }
            }
            Note::Jumped | Note::RolledBack => {
                self.each_lineage(Lineage::forget);
                self.restart_history(stepper);
            }
            Note::Changed => {
                self.each_lineage(|lineage| lineage.change(Change::Setup));
                self.restart_history(stepper);
            }
            Note::Copied => {
                self.each_lineage(|lineage| lineage.change(Change::Copy));
                if let Some(history) = &mut self.history {
                    history.note_copy();
                }
            }
            Note::Sought => self.each_lineage(Lineage::seek),
            Note::End => {
                for recorder in self.recorders.iter_mut() {
                    recorder.end(&stepper.state);
                }
            }
        }
        #[cfg(feature = "internals")]
        if let Some(feed) = &mut self.feed {
            match note {
                Note::BeforeStep(length) => feed.before_step(stepper, &stepper.inputs, length),
                Note::AfterStep => feed.after_step(stepper),
                Note::Sought | Note::RolledBack => feed.note(Break::Sought),
                Note::Changed | Note::Copied => feed.note(Break::Cut),
                Note::Jumped => feed.note(Break::Jumped),
                Note::AfterFrame(_) | Note::Flush | Note::End => {}
            }
        }
    }

    fn before_step(&mut self, stepper: &mut Stepper<G>, length: StepLength) {
        let is_lacking = self.recorders.iter_mut().any(|recorder| recorder.lacks(stepper.state.steps));
        #[cfg(feature = "debugger")]
        let is_lacking = is_lacking || self.run.as_ref().is_some_and(|run| run.lacks(stepper.state.steps));

        let shared = is_lacking.then(|| self.share_with_recorders(stepper));
        for recorder in self.recorders.iter_mut() {
            recorder.before_step(stepper, length, shared.as_ref());
        }
        if let Some(history) = &mut self.history {
            history.before_step(stepper, length);
        }
        #[cfg(feature = "debugger")]
        if let Some(run) = &mut self.run {
            run.before_step(stepper, length);
        }
        self.in_step = true;
    }

    #[cold]
    fn share_with_recorders(&mut self, stepper: &mut Stepper<G>) -> Result<StoredSnapshot> {
        self.share(stepper, |_, stored| Ok(stored.clone()))
    }

    fn restart_history(&mut self, stepper: &Stepper<G>) {
        if let Some(history) = &mut self.history {
            history.restart(&stepper.state);
        }
        self.each_lineage(|lineage| lineage.history_starts_at(stepper.state.steps));
    }

    /// Of each recording, and of the debugger's run.
    fn each_lineage(&mut self, tell: impl Fn(&mut Lineage)) {
        for recorder in self.recorders.iter_mut() {
            tell(&mut recorder.lineage);
        }
        #[cfg(feature = "debugger")]
        if let Some(run) = &mut self.run {
            tell(&mut run.lineage);
        }
    }
}
