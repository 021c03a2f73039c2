//! Going back in a simulation's history.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::Sim;
use crate::timeline::{Clip, ClipStep, History, Journal, Note};
use crate::{Error, Result, Snapshot, Span, Storable};

impl<G: Storable> Sim<G> {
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

    /// Like [`restore`](Self::restore), for a snapshot of a step that led to this world. The history before that step
    /// stays. Netplay's rollbacks use it.
    #[doc(hidden)]
    pub fn roll_back(&mut self, snapshot: &Snapshot<G>) {
        let (first, last) = self.history().into_inner();
        // At the history's start, the game may have other players than the snapshot has.
        let is_in_history = snapshot.steps > first && snapshot.steps <= last && self.kept_history().is_some();
        self.note(Note::Flush);
        self.stepper.state.clone_from(snapshot);
        self.stepper.revision += 1;
        self.stepper.effects.clear();
        if !is_in_history {
            return self.note(Note::RolledBack);
        }
        if let Some(history) = self.journal.as_mut().and_then(|journal| journal.history.as_mut()) {
            history.note_rollback();
        }
        self.note(Note::Sought);
    }

    /// The `span` of game time that leads up to `last_step`, or as much of it as the [`history`](Self::history) holds.
    /// The simulation stays where it is. For a runner, see [`Runner::clip`](crate::Runner::clip).
    #[doc(hidden)]
    pub fn clip_until(&mut self, last_step: u64, span: impl Span) -> Result<Clip<G>>
    where
        G: Clone,
    {
        let (start, steps) = self
            .steps_until(last_step, span.to_duration())
            .map_err(|cause| cause.after("there is nothing to make a clip of"))?;
        Ok(Clip::new(self.game().clone(), start, steps))
    }

    /// The start and the steps of such a span.
    pub(crate) fn steps_until(
        &mut self,
        last_step: u64,
        span: Duration,
    ) -> Result<(Snapshot<G>, Vec<ClipStep<G>>)> {
        let (first, last) = self.history().into_inner();
        let Some(history) = self.journal.as_mut().and_then(|journal| journal.history.as_mut()) else {
            return Err(Error::invalid("call `keep_history` first"));
        };
        history.steps_until(&mut self.stepper, last_step.clamp(first, last), span).ok_or_else(|| {
            history.error.clone().unwrap_or_else(|| Error::invalid("the world no longer loads"))
        })
    }

    fn go_to(&mut self, step: u64) {
        if step == self.steps() {
            return;
        }
        self.note(Note::Flush);
        if let Some(history) = self.journal.as_mut().and_then(|journal| journal.history.as_mut()) {
            history.go_to(&mut self.stepper, step);
        }
        self.stepper.revision += 1;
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

    pub(crate) fn history_budget(&self) -> Option<usize> {
        self.kept_history().map(|history| history.budget)
    }

    fn kept_history(&self) -> Option<&History<G>> {
        self.journal.as_ref()?.history.as_ref()
    }
}
