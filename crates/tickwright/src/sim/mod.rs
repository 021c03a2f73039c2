//! A game that steps when told to, and that tells its journal, if it has one, of all that happens.

mod ahead;
#[cfg(feature = "serde")]
mod past;
#[cfg(feature = "serde")]
mod problem;
#[cfg(feature = "serde")]
mod recording;
#[cfg(feature = "serde")]
mod saves;

use std::fmt;

use self::ahead::EarlyStep;
pub use self::ahead::RunAhead;
#[cfg(feature = "serde")]
pub use self::problem::Problem;
use crate::roster::Roster;
use crate::stepper::Stepper;
use crate::time::StepLength;
#[cfg(feature = "serde")]
use crate::timeline::{Journal, Note};
use crate::{Error, Game, MAX_PLAYERS, Requests, Result, Snapshot, Span, Timestep};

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
    pub(crate) stepper: Stepper<G>,
    early: Option<Box<EarlyStep<G>>>,
    #[cfg(feature = "serde")]
    pub(crate) journal: Option<Box<Journal<G>>>,
}

impl<G: Game> Sim<G> {
    /// Starts from `world`, with one player and the game's own time step.
    pub fn new(game: G, world: G::World) -> Self {
        let timestep = game.timestep();
        let inputs = vec![G::Input::default()];
        let roster = Roster::default();
        Self::from_snapshot(game, Snapshot { world, steps: 0, inputs, roster }, timestep)
    }

    pub(crate) fn from_snapshot(game: G, snapshot: Snapshot<G>, timestep: Timestep) -> Self {
        Self {
            stepper: Stepper::new(game, snapshot, timestep),
            early: None,
            #[cfg(feature = "serde")]
            journal: None,
        }
    }

    /// Sets the number of players, from 1 to 16.
    pub fn with_players(mut self, players: usize) -> Result<Self> {
        if !(1..=MAX_PLAYERS).contains(&players) {
            return Err(Error::invalid(format!("a game has 1 to {MAX_PLAYERS} players, not {players}")));
        }
        self.jump(|stepper| stepper.state.inputs.resize(players, G::Input::default()));
        self.stepper.inputs.reserve(players);
        Ok(self)
    }

    /// Makes a player [present](crate::Step::is_present) with this [data](crate::Step::data) from the next step on,
    /// or with `None` absent, as netplay does. Saves and replays keep it.
    pub fn set_presence(&mut self, player: usize, data: Option<&[u8]>) {
        if player < self.players() && self.stepper.state.roster.place(player) != data {
            self.set_up(|stepper| stepper.state.roster.set(player, data));
        }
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
        self.stepper.set_inputs(inputs);
        self.run(self.stepper.timestep.longest)
    }

    /// Runs one step for a frame of this `length`: a variable step takes it in whole microseconds, from one up
    /// to the cap. A fixed step ignores it.
    pub fn step_for(&mut self, length: impl Span, inputs: &[G::Input]) -> Requests {
        self.stepper.set_inputs(inputs);
        self.run(self.stepper.timestep.length_for(length.to_duration()))
    }

    /// The rules.
    pub fn game(&self) -> &G {
        &self.stepper.game
    }

    /// The world. It is read-only: each change is a step, or a jump such as a [`restore`](Self::restore), so that
    /// it can always be replayed.
    pub fn world(&self) -> &G::World {
        &self.stepper.state.world
    }

    /// How many steps led to this world.
    pub fn steps(&self) -> u64 {
        self.stepper.state.steps
    }

    /// How many players there are.
    pub fn players(&self) -> usize {
        self.stepper.state.inputs.len()
    }

    /// The rule that sets each step's length.
    pub fn timestep(&self) -> Timestep {
        self.stepper.timestep
    }

    /// What the last step emitted.
    pub fn effects(&self) -> &[G::Effect] {
        &self.stepper.effects
    }

    /// This moment. Clone it to come back later.
    pub fn snapshot(&self) -> &Snapshot<G> {
        &self.stepper.state
    }

    /// Goes to the moment of a snapshot.
    pub fn restore(&mut self, snapshot: &Snapshot<G>) {
        self.jump(|stepper| stepper.state.clone_from(snapshot));
        self.stepper.effects.clear();
    }

    #[inline]
    pub(crate) fn set_timestep(&mut self, timestep: Timestep) {
        if timestep != self.stepper.timestep {
            self.set_up(|stepper| stepper.timestep = timestep);
        }
    }

    /// Changes the time step or who is present, and leaves the world as it is.
    fn set_up(&mut self, change: impl FnOnce(&mut Stepper<G>)) {
        #[cfg(feature = "serde")]
        self.note(Note::Flush);
        change(&mut self.stepper);
        self.stepper.revision += 1;
        #[cfg(feature = "serde")]
        self.note(Note::Changed);
    }

    /// Makes a change that no step accounts for.
    pub(crate) fn jump(&mut self, change: impl FnOnce(&mut Stepper<G>)) {
        #[cfg(feature = "serde")]
        self.note(Note::Flush);
        change(&mut self.stepper);
        self.stepper.revision += 1;
        #[cfg(feature = "serde")]
        self.note(Note::Jumped);
    }

    /// Runs a step on the stepper's inputs.
    pub(crate) fn run(&mut self, length: StepLength) -> Requests {
        #[cfg(feature = "serde")]
        self.note(Note::BeforeStep(length));
        let adopted = if self.early.is_some() { self.adopt_early_step(length) } else { None };
        let requests = adopted.unwrap_or_else(|| self.stepper.run(length));
        #[cfg(feature = "serde")]
        self.note(Note::AfterStep);
        requests
    }

    /// Call it around a step on a copy, with its inputs and then with `None`, so that a report of its panic has that step.
    pub(crate) fn note_trial(&mut self, _inputs: Option<&[G::Input]>) {
        #[cfg(feature = "internals")]
        if let Some(journal) = &mut self.journal
            && let Some(feed) = &mut journal.feed
        {
            (journal.note_trial)(feed, &self.stepper, _inputs);
        }
    }

    #[cfg(feature = "serde")]
    #[inline]
    pub(crate) fn note(&mut self, note: Note) {
        if let Some(journal) = &mut self.journal {
            journal.note(&mut self.stepper, note);
        }
    }
}

/// Ends any recording.
impl<G: Game> Drop for Sim<G> {
    fn drop(&mut self) {
        #[cfg(feature = "serde")]
        self.note(Note::End);
    }
}

impl<G: Game> fmt::Debug for Sim<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sim")
            .field("steps", &self.steps())
            .field("timestep", &self.stepper.timestep)
            .finish_non_exhaustive()
    }
}
