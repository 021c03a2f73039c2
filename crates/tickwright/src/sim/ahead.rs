//! Runs the next step early, on a copy, so that the picture need not be a step late.
//!
//! The copy takes the game's place only if its step falls due with the same inputs, on the same world. So run-ahead never
//! changes a result.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::Sim;
use crate::stepper::{self, Stepper};
use crate::time::StepLength;
use crate::{Clock, Frame, Game, Presenter, Requests, Snapshot};

/// A wrong guess is off by a step's movement at most. Over so many steps it fades no faster than that movement goes on.
const GLIDE_STEPS: u32 = 2;

/// A step that has been run early.
pub(super) struct EarlyStep<G: Game> {
    /// The revision and the step of the game that it follows, until a step has been run there.
    basis: Option<(u64, u64)>,
    inputs: Vec<G::Input>,
    state: Snapshot<G>,
    effects: Vec<G::Effect>,
    /// `None` if update panicked. That counts only if the step really comes.
    requests: Option<Requests>,
    is_adopted: bool,
}

fn basis_of<G: Game>(stepper: &Stepper<G>) -> Option<(u64, u64)> {
    Some((stepper.revision, stepper.state.steps))
}

impl<G: Game> Sim<G> {
    fn has_run_early(&self, inputs: &[G::Input]) -> bool {
        self.early
            .as_ref()
            .is_some_and(|early| early.basis == basis_of(&self.stepper) && early.inputs == inputs)
    }

    fn run_early(&mut self, inputs: &[G::Input]) {
        // Where a panic cannot be caught, it ends the game here.
        if cfg!(panic = "abort") {
            self.note_trial(Some(inputs));
        }
        let Stepper { game, state, timestep, .. } = &self.stepper;
        let early = match &mut self.early {
            Some(early) => {
                early.state.clone_from(state);
                early
            }
            none => none.insert(Box::new(EarlyStep {
                basis: None,
                inputs: Vec::new(),
                state: state.clone(),
                effects: Vec::new(),
                requests: None,
                is_adopted: false,
            })),
        };
        early.basis = basis_of(&self.stepper);
        inputs.clone_into(&mut early.inputs);
        let EarlyStep { state, inputs: own, effects, .. } = &mut **early;
        let step = || stepper::run(game, state, own, &G::Input::default(), effects, timestep.longest);
        early.requests = catch_unwind(AssertUnwindSafe(step)).ok();
        inputs.clone_into(&mut early.inputs);
        if cfg!(panic = "abort") {
            self.note_trial(None);
        }
    }

    /// Takes the early step for the one on the stepper's inputs, if it is that step.
    #[inline(never)]
    pub(super) fn adopt_early_step(&mut self, length: StepLength) -> Option<Requests> {
        let is_same = self.has_run_early(&self.stepper.inputs) && length == self.stepper.timestep.longest;
        let early = self.early.as_mut()?;
        #[cfg(feature = "serde")]
        let is_same = is_same
            && self
                .journal
                .as_ref()
                .is_none_or(|journal| (journal.are_identical)(&early.inputs, &self.stepper.inputs));
        early.basis = None;
        early.is_adopted = is_same && early.requests.is_some();
        if !early.is_adopted {
            return None;
        }
        std::mem::swap(&mut self.stepper.state, &mut early.state);
        std::mem::swap(&mut self.stepper.effects, &mut early.effects);
        self.stepper.inputs.clone_from(&early.state.inputs);
        early.requests
    }

    fn early_world(&self) -> Option<&G::World> {
        self.early.as_ref().filter(|early| early.requests.is_some()).map(|early| &early.state.world)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Shown {
    /// The present world, which has nothing before it to glide from.
    Fresh,
    /// The present world, as in a hit stop.
    Still,
    /// This far from the present world to the early step's.
    Ahead(f32),
}

/// Draws between the present world and the next. A [`Runner`](crate::Runner) has its own, after
/// [`set_run_ahead`](crate::Runner::set_run_ahead). Netplay has another, since it drives a [`Sim`] in its own way.
#[doc(hidden)]
pub struct RunAhead<G: Game> {
    shown: Shown,
    /// The world that the picture was heading for, while it is corrected.
    wrong: Option<G::World>,
}

impl<G: Game> Default for RunAhead<G> {
    fn default() -> Self {
        Self { shown: Shown::Fresh, wrong: None }
    }
}

impl<G: Game> RunAhead<G> {
    /// Call it when the world has changed other than by a step. That change does not glide.
    pub fn forget(&mut self) {
        self.shown = Shown::Fresh;
    }

    /// Call it before each step.
    pub fn before_step(&mut self, sim: &Sim<G>) {
        if self.shown == Shown::Still {
            keep(&mut self.wrong, sim.world());
        }
    }

    /// Call it after each step. If the picture was heading elsewhere, it glides.
    pub fn after_step(&mut self, sim: &Sim<G>, presenter: &mut Presenter<G>, clock: &Clock) {
        let is_adopted = sim.early.as_ref().is_some_and(|early| early.is_adopted);
        let error = match std::mem::replace(&mut self.shown, Shown::Fresh) {
            Shown::Still => self.wrong.as_ref().zip(Some(1.0)),
            Shown::Ahead(alpha) if !is_adopted => sim.early_world().zip(Some(alpha)),
            _ => None,
        };
        if let Some((wrong, share)) = error.filter(|_| !clock.is_paused()) {
            presenter.correct_in_part(wrong, sim.world(), share, glide_span(clock), clock.elapsed());
        }
    }

    /// Call it after a frame's steps, with the `inputs` that the next would have if it were due now. With `None` the
    /// picture stands on the present world.
    pub fn after_frame(
        &mut self,
        sim: &mut Sim<G>,
        presenter: &mut Presenter<G>,
        clock: &Clock,
        inputs: Option<&[G::Input]>,
    ) {
        if clock.is_paused() || clock.speed() == 0.0 {
            return;
        }
        let Some(inputs) = inputs.filter(|_| !clock.is_hit_stopped()) else {
            self.shown = Shown::Still;
            if clock.is_hit_stopped() {
                presenter.glide(Duration::MAX);
            }
            return;
        };
        if !sim.has_run_early(inputs) {
            let share = match (self.shown, sim.early_world()) {
                (Shown::Ahead(alpha), Some(wrong)) => Some((keep(&mut self.wrong, wrong), alpha)),
                _ => None,
            };
            sim.run_early(inputs);
            if let Some(((wrong, share), right)) = share.zip(sim.early_world()) {
                presenter.correct_in_part(wrong, right, share, glide_span(clock), clock.elapsed());
            }
        }
        self.shown = Shown::Ahead(clock.alpha());
    }

    /// A frame of the present world, with its blends moved on by a step.
    pub fn frame<'a>(&self, frame: Frame<'a, G>, sim: &'a Sim<G>) -> Frame<'a, G> {
        match (self.shown, sim.early_world()) {
            (Shown::Ahead(alpha), Some(next)) => frame.towards(next, alpha),
            _ => frame.towards(frame.current(), 1.0),
        }
    }
}

fn keep<'a, W: Clone>(place: &'a mut Option<W>, world: &W) -> &'a W {
    match place {
        Some(kept) => {
            kept.clone_from(world);
            kept
        }
        None => place.insert(world.clone()),
    }
}

/// In real time.
fn glide_span(clock: &Clock) -> Duration {
    clock.timestep().longest.times(GLIDE_STEPS.into()).div_f64(clock.pace().clamp(0.05, 1.0))
}

impl<G: Game> fmt::Debug for RunAhead<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RunAhead").finish_non_exhaustive()
    }
}
