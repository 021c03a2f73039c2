//! The loop's body: elapsed time and input go in, and a frame to draw comes out.

#[cfg(feature = "serde")]
mod modes;
#[cfg(feature = "serde")]
mod online;
#[cfg(feature = "serde")]
mod stored;

use std::fmt;
use std::time::Duration;

#[cfg(feature = "serde")]
pub use self::{modes::Mode, online::Online};
use crate::stepper::Stepper;
use crate::{Clock, Frame, Game, InputSource, Presenter, RunAhead, Seat, Sim, Snapshot};

/// Runs a [`Sim`] in real time. Call [`frame`](Self::frame) once a frame, from any loop.
///
/// With the feature `serde` it can also show a replay or play an online match, while its own game, the *live* one, waits.
/// Frames, the clock and recording work alike in every mode. See `docs/reference/runner.md`.
///
/// ```
/// use std::time::Duration;
/// use tickwright::{Game, Runner, Sim, Step};
///
/// struct Fall;
/// impl Game for Fall {
///     type World = f32;
///     type Input = ();
///     type Effect = ();
///     fn update(&self, y: &mut f32, step: &mut Step<Self>) {
///         *y += 60.0 * step.dt();
///     }
/// }
///
/// let mut runner = Runner::new(Sim::new(Fall, 0.0));
/// let frame = runner.frame(Duration::from_millis(25), &mut |_, _: &f32| ());
/// assert_eq!(frame.blend(|y| *y), 0.5); // a step and a half have passed, and the picture is one step late
/// ```
pub struct Runner<G: Game> {
    // Dropped before `sim`, whose recording ends the file that a match also writes to.
    #[cfg(feature = "serde")]
    modes: modes::Modes<G>,
    pub(crate) sim: Sim<G>,
    clock: Clock,
    presenter: Presenter<G>,
    run_ahead: Option<Box<AheadOf<G>>>,
    quit: bool,
}

struct AheadOf<G: Game> {
    picture: RunAhead<G>,
    inputs: Vec<G::Input>,
}

impl<G: Game> Runner<G> {
    /// A runner with a new clock on the simulation's time step.
    pub fn new(sim: Sim<G>) -> Self {
        Self {
            #[cfg(feature = "serde")]
            modes: modes::Modes::new(),
            clock: Clock::new(sim.timestep()),
            presenter: Presenter::new(sim.world()),
            sim,
            run_ahead: None,
            quit: false,
        }
    }

    /// Lets `elapsed` pass, runs the steps that fall due, and returns what to draw.
    pub fn frame(&mut self, elapsed: Duration, input: &mut impl InputSource<G>) -> Frame<'_, G> {
        self.frame_until(u64::MAX, elapsed, input)
    }

    /// Like [`frame`](Self::frame), but the live game runs no step after `last_step`. It is for tests and headless
    /// runs that must end on the same step at any frame rate.
    pub fn frame_until(
        &mut self,
        last_step: u64,
        elapsed: Duration,
        input: &mut impl InputSource<G>,
    ) -> Frame<'_, G> {
        #[cfg(feature = "serde")]
        if self.modes.other.is_some() {
            self.advance_other(elapsed, input);
            return self.latest_frame();
        }
        self.presenter.begin_frame();
        input.set_paused(self.clock.is_paused());
        self.clock.advance(elapsed);
        self.sim.set_timestep(self.clock.timestep());
        if self.run_ahead.is_some() && !self.clock.is_paused() {
            self.presenter.glide(elapsed);
        }
        loop {
            if self.quit || self.sim.steps() >= last_step {
                self.clock.stall();
                break;
            }
            let Some(time) = self.clock.next_step() else { break };
            let Stepper { inputs, state, .. } = &mut self.sim.stepper;
            inputs.clear();
            let seats = (0..state.inputs.len()).map(Seat::offline);
            inputs.extend(seats.map(|seat| input.input(seat, &state.world, &self.clock)));

            self.presenter.set_previous(self.sim.world());
            if let Some(ahead) = &mut self.run_ahead {
                ahead.picture.before_step(&self.sim);
            }
            let requests = self.sim.run(time.length);
            if let Some(ahead) = &mut self.run_ahead {
                ahead.picture.after_step(&self.sim, &mut self.presenter, &self.clock);
            }
            self.presenter.deliver(self.sim.effects());
            requests.apply_to(&mut self.clock);
            self.quit = requests.quit();
        }
        #[cfg(feature = "serde")]
        self.sim.note(crate::timeline::Note::AfterFrame(elapsed));
        if self.run_ahead.is_some() {
            self.look_ahead(last_step, input);
        }
        self.live_frame()
    }

    /// Draws between the present world and the next, in place of the last two. A press then moves the picture in the
    /// frame that reads it, at any step rate. It is off at first.
    ///
    /// The next step is run early, on a copy, with the input as it [stands](InputSource::peek). If that step falls due
    /// with the same input, the copy is kept, so steady input costs no extra update. Worlds, effects and replays are the
    /// same as without it, and so is [`Frame::current`]: only blends are ahead. It has no effect under the variable step,
    /// on a replay, or in a match in lockstep.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tickwright::{Game, Latch, Pad, Runner, Sim, Step, actions};
    /// # actions! { enum Button { Right } }
    /// # struct Walk;
    /// # impl Game for Walk {
    /// #     type World = f32; type Input = Pad; type Effect = ();
    /// #     fn update(&self, x: &mut f32, step: &mut Step<Self>) { *x += f32::from(step.held(0, Button::Right)) }
    /// # }
    /// let (mut runner, mut latch) = (Runner::new(Sim::new(Walk, 0.0)), Latch::new());
    /// runner.set_run_ahead(true);
    /// latch.set_button(Button::Right, true, None);
    ///
    /// let frame = runner.frame(Duration::from_millis(5), &mut latch);   // no step is due yet
    /// assert!(*frame.current() == 0.0 && frame.blend(|x| *x) > 0.0);
    /// ```
    pub fn set_run_ahead(&mut self, is_on: bool) {
        if is_on != self.runs_ahead() {
            self.run_ahead =
                is_on.then(|| Box::new(AheadOf { picture: RunAhead::default(), inputs: Vec::new() }));
            self.presenter.glide(Duration::MAX);
        }
    }

    /// Whether it [runs ahead](Self::set_run_ahead).
    pub fn runs_ahead(&self) -> bool {
        self.run_ahead.is_some()
    }

    #[inline(never)]
    fn look_ahead(&mut self, last_step: u64, source: &dyn InputSource<G>) {
        let Some(ahead) = &mut self.run_ahead else { return };
        let AheadOf { picture, inputs } = &mut **ahead;
        if self.clock.timestep().rate().is_none() {
            return picture.forget();
        }
        let sim = &self.sim;
        inputs.clear();
        for (player, last) in sim.snapshot().inputs().iter().enumerate() {
            inputs.push(
                source.peek(Seat::offline(player), sim.world()).unwrap_or_else(|| sim.game().predict(last)),
            );
        }
        let inputs = (!self.quit && sim.steps() < last_step).then_some(&inputs[..]);
        picture.after_frame(&mut self.sim, &mut self.presenter, &self.clock, inputs);
    }

    /// The latest frame again, for drawing from `&self`. Its effects are the same ones: handle them only once.
    pub fn latest_frame(&self) -> Frame<'_, G> {
        #[cfg(feature = "serde")]
        if let Some(other) = &self.modes.other {
            return self.other_frame(other);
        }
        self.live_frame()
    }

    fn live_frame(&self) -> Frame<'_, G> {
        let frame = self.presenter.frame(self.sim.world(), self.clock.alpha());
        self.run_ahead.as_ref().map_or(frame, |ahead| ahead.picture.frame(frame, &self.sim))
    }

    /// Whether a step of the live game has asked to [`quit`](crate::Step::quit). No further step runs.
    pub fn has_quit(&self) -> bool {
        self.quit
    }

    /// The live game, also while it waits. The world on show is in the [`latest_frame`](Self::latest_frame).
    pub fn sim(&self) -> &Sim<G> {
        &self.sim
    }

    /// The clock of what is on show, for its figures.
    pub fn clock(&self) -> &Clock {
        #[cfg(feature = "serde")]
        if let Some(other) = &self.modes.other {
            return other.clock();
        }
        &self.clock
    }

    /// The clock of what is on show, to pause it or change its speed, limits or time step. A match sets its own speed,
    /// pause and time step.
    pub fn clock_mut(&mut self) -> &mut Clock {
        #[cfg(feature = "serde")]
        if let Some(other) = &mut self.modes.other {
            return other.clock_mut();
        }
        &mut self.clock
    }

    /// Takes the live game to the moment of a snapshot. The next frame says that it [`jumped`](Frame::jumped).
    pub fn restore(&mut self, snapshot: &Snapshot<G>) {
        self.sim.restore(snapshot);
        self.land();
    }

    /// Makes the live game go on from another world, at the same step and with the same buttons held. It is for a world that lives
    /// elsewhere, such as in an engine, and was changed there between two steps. Like a load, it is a cut in a
    /// recording, and starts the history anew.
    pub fn set_world(&mut self, world: G::World) {
        self.sim.jump(|stepper| stepper.state.world = world);
        self.presenter.set_previous(self.sim.world());
        self.forget_early_step();
    }

    fn forget_early_step(&mut self) {
        if let Some(ahead) = &mut self.run_ahead {
            ahead.picture.forget();
        }
    }

    /// Forgets all that belonged to the moment which the simulation has just left.
    fn land(&mut self) {
        self.presenter.jump(self.sim.world());
        self.forget_early_step();
        self.clock.cancel_requests();
        self.quit = false;
    }
}

impl<G: Game> fmt::Debug for Runner<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner").field("sim", &self.sim).field("clock", &self.clock).finish_non_exhaustive()
    }
}
