//! The one place where a step runs. Live play, tests, replays, seeking and rollback all come through it.

use std::fmt;

use crate::time::nanos;
use crate::{Error, Game, MAX_PLAYERS, Rate, Requests, Result, Snapshot, Span, Step, StepTime, Timestep};

/// A game and its world, with no clock and no picture: it steps when told to.
///
/// ```
/// # use tickwright::{Game, Sim, Step};
/// struct Sum;
/// impl Game for Sum {
///     type World = u32;
///     type Input = u32;
///     type Effect = ();
///     fn update(&self, sum: &mut u32, step: &mut Step<Self>) {
///         *sum += step.input(0) + step.input(1);
///     }
/// }
///
/// let mut sim = Sim::new(Sum, 0).with_players(2)?;
/// let start = sim.snapshot().clone();
/// sim.step(&[3, 4]);
/// assert_eq!((*sim.world(), sim.steps()), (7, 1));
/// sim.restore(&start);
/// assert_eq!((*sim.world(), sim.steps()), (0, 0));
/// # Ok::<(), tickwright::Error>(())
/// ```
pub struct Sim<G: Game> {
    pub(crate) game: G,
    pub(crate) state: Snapshot<G>,
    pub(crate) timestep: Timestep,
    /// The inputs of the step about to run.
    pub(crate) inputs: Vec<G::Input>,
    idle: G::Input,
    pub(crate) effects: Vec<G::Effect>,
    #[cfg(feature = "serde")]
    pub(crate) journal: Option<Box<crate::timeline::Journal<G>>>,
}

impl<G: Game> Sim<G> {
    /// Starts from `world`, with one player and the game's own time step.
    pub fn new(game: G, world: G::World) -> Self {
        Self::from_snapshot(game, Snapshot { world, steps: 0, inputs: vec![G::Input::default()] })
    }

    pub(crate) fn from_snapshot(game: G, snapshot: Snapshot<G>) -> Self {
        Self {
            timestep: game.timestep(),
            game,
            inputs: Vec::with_capacity(MAX_PLAYERS),
            state: snapshot,
            idle: G::Input::default(),
            effects: Vec::new(),
            #[cfg(feature = "serde")]
            journal: None,
        }
    }

    /// Sets the number of players, from 1 to 4.
    pub fn with_players(mut self, players: usize) -> Result<Self> {
        if !(1..=MAX_PLAYERS).contains(&players) {
            return Err(Error::invalid(format!("a game has 1 to {MAX_PLAYERS} players, not {players}")));
        }
        self.jump(|sim| sim.state.inputs.resize(players, G::Input::default()));
        Ok(self)
    }

    /// Runs on another time step than the game's own.
    #[must_use]
    pub fn with_timestep(mut self, timestep: Timestep) -> Self {
        self.set_timestep(timestep);
        self
    }

    /// Runs one step, with an input for each player; missing ones are the default. A variable step is as long
    /// as its cap.
    pub fn step(&mut self, inputs: &[G::Input]) -> Requests {
        self.copy_inputs(inputs);
        self.run(self.timestep.longest)
    }

    /// Runs one step for a frame of this `length`: a variable step takes it in whole microseconds, from one up
    /// to the cap. A fixed step ignores it.
    pub fn step_for(&mut self, length: impl Span, inputs: &[G::Input]) -> Requests {
        let length =
            self.timestep.cap().map(|cap| Rate::every_micros(nanos(length.to_duration().min(cap)) / 1000));
        self.copy_inputs(inputs);
        self.run(length.unwrap_or(self.timestep.longest))
    }

    /// The rules.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The world. Only a step or a [`restore`](Self::restore) changes it, so that it can always be replayed.
    pub fn world(&self) -> &G::World {
        &self.state.world
    }

    /// How many steps led to this world.
    pub fn steps(&self) -> u64 {
        self.state.steps
    }

    /// How many players there are.
    pub fn players(&self) -> usize {
        self.state.inputs.len()
    }

    /// The rule that sets each step's length.
    pub fn timestep(&self) -> Timestep {
        self.timestep
    }

    /// What the last step emitted.
    pub fn effects(&self) -> &[G::Effect] {
        &self.effects
    }

    /// This moment. Clone it to come back later.
    pub fn snapshot(&self) -> &Snapshot<G> {
        &self.state
    }

    /// Goes to the moment of a snapshot.
    pub fn restore(&mut self, snapshot: &Snapshot<G>) {
        self.jump(|sim| sim.state.clone_from(snapshot));
        self.effects.clear();
    }

    #[inline]
    pub(crate) fn set_timestep(&mut self, timestep: Timestep) {
        if timestep != self.timestep {
            self.jump(|sim| sim.timestep = timestep);
        }
    }

    /// Makes a change that no step accounts for, and lets any recording and history know.
    fn jump(&mut self, change: impl FnOnce(&mut Self)) {
        #[cfg(feature = "serde")]
        if let Some(journal) = &mut self.journal {
            journal.before_jump(&self.state);
            change(self);
            return self
                .journal
                .iter_mut()
                .for_each(|journal| journal.restart_history(&self.state, self.timestep));
        }
        change(self);
    }

    fn copy_inputs(&mut self, inputs: &[G::Input]) {
        self.inputs.clear();
        self.inputs.extend(inputs.iter().take(self.state.inputs.len()).cloned());
        self.inputs.resize(self.state.inputs.len(), G::Input::default());
    }

    /// Runs a step on `self.inputs`.
    pub(crate) fn run(&mut self, length: Rate) -> Requests {
        #[cfg(feature = "serde")]
        if let Some(journal) = &mut self.journal {
            journal.before_step(&self.state, self.timestep, length, &self.inputs);
        }
        self.effects.clear();
        let number = self.state.steps.saturating_add(1);
        let mut step = Step {
            time: StepTime::new(number, length),
            inputs: &self.inputs,
            previous_inputs: &self.state.inputs,
            idle: &self.idle,
            effects: &mut self.effects,
            requests: Requests::default(),
        };
        self.game.update(&mut self.state.world, &mut step);
        let requests = step.requests;
        self.state.steps = number;
        std::mem::swap(&mut self.state.inputs, &mut self.inputs);
        #[cfg(feature = "serde")]
        if let Some(journal) = &mut self.journal {
            journal.after_step(&self.state, self.timestep);
        }
        requests
    }
}

/// Ends any recording.
impl<G: Game> Drop for Sim<G> {
    fn drop(&mut self) {
        #[cfg(feature = "serde")]
        if let Some(journal) = &mut self.journal {
            journal.stop_recording(&self.state).ok();
        }
    }
}

impl<G: Game> fmt::Debug for Sim<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sim")
            .field("steps", &self.steps())
            .field("timestep", &self.timestep)
            .finish_non_exhaustive()
    }
}
