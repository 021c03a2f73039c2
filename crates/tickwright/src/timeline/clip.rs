//! A few seconds of a game, played again on a clone of its world.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use crate::stepper::Stepper;
use crate::time::StepLength;
use crate::{Clock, Frame, Game, Presenter, Snapshot, Timestep};

/// The last seconds of a game, for a kill-cam or an instant replay. [`Runner::clip`](crate::Runner::clip) makes one.
///
/// It has its own world and its own clock, so the game can go on while it plays. Effects, hit stops and slow motion
/// happen as they did.
pub struct Clip<G: Game> {
    stepper: Stepper<G>,
    steps: VecDeque<ClipStep<G>>,
    clock: Clock,
    presenter: Presenter<G>,
}

pub(crate) struct ClipStep<G: Game> {
    /// The moment that it starts from, if that is not what the step before led to.
    pub(crate) from: Option<Snapshot<G>>,
    /// Whether that moment is another one to the eye, as after a load.
    pub(crate) is_jump: bool,
    pub(crate) length: StepLength,
    pub(crate) inputs: Vec<G::Input>,
}

impl<G: Game> Clip<G> {
    pub(crate) fn new(game: G, start: Snapshot<G>, steps: Vec<ClipStep<G>>) -> Self {
        let timestep = steps.first().map_or(game.timestep(), |step| Timestep::every(step.length));
        let mut presenter = Presenter::new(&start.world);
        presenter.jump(&start.world);
        Self {
            stepper: Stepper::new(game, start, timestep),
            steps: steps.into(),
            clock: Clock::new(timestep),
            presenter,
        }
    }

    /// Lets `elapsed` pass, plays the steps that fall due, and returns what to draw.
    pub fn frame(&mut self, elapsed: Duration) -> Frame<'_, G> {
        self.presenter.begin_frame();
        self.clock.advance(elapsed);
        while !self.is_finished() && self.clock.next_step().is_some() {
            self.play_step();
        }
        if self.is_finished() {
            self.clock.stall();
        }
        self.latest_frame()
    }

    /// The latest frame again, for drawing from `&self`. Its effects are the same ones: handle them only once.
    pub fn latest_frame(&self) -> Frame<'_, G> {
        self.presenter.frame(&self.stepper.state.world, self.clock.alpha())
    }

    /// Whether it has played its last step.
    pub fn is_finished(&self) -> bool {
        self.steps.is_empty()
    }

    /// The number of the step on show, as the game counted it.
    pub fn steps(&self) -> u64 {
        self.stepper.state.steps
    }

    /// Its clock, to pause it or play it in slow motion.
    pub fn clock_mut(&mut self) -> &mut Clock {
        &mut self.clock
    }

    fn play_step(&mut self) {
        let Some(step) = self.steps.pop_front() else { return };
        if let Some(snapshot) = step.from {
            self.stepper.state = snapshot;
        }
        if step.is_jump {
            self.presenter.jump_in_frame(&self.stepper.state.world);
            self.clock.cancel_requests();
        }
        self.presenter.set_previous(&self.stepper.state.world);
        self.stepper.inputs = step.inputs;
        self.stepper.run(step.length).apply_to(&mut self.clock);
        self.presenter.deliver(&self.stepper.effects);
        if let Some(next) = self.steps.front() {
            self.clock.set_timestep(Timestep::every(next.length));
        }
    }
}

impl<G: Game> fmt::Debug for Clip<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Clip").field("steps", &self.steps()).finish_non_exhaustive()
    }
}
