//! The game that is explored, its inputs, and what counts as a fault in it.

use std::fmt;

use crate::progress::Worker;
use crate::time::StepLength;
use crate::trial::Trial;
use crate::{Game, Rng, Snapshot};

type Choose<G> = dyn Fn(&mut Rng, usize, &<G as Game>::World) -> <G as Game>::Input + Send + Sync;
type Describe<I> = dyn Fn(&I) -> String + Send + Sync;
type Simplify<I> = dyn Fn(&mut Rng, &I) -> I + Send + Sync;
pub(super) type Invariant<G> = (String, Box<dyn Fn(&<G as Game>::World) -> bool + Send + Sync>);

pub(super) struct Inputs<G: Game> {
    pub(super) choose: Box<Choose<G>>,
    pub(super) describe: Box<Describe<G::Input>>,
    pub(super) simplify: Box<Simplify<G::Input>>,
}

pub(super) struct Subject<'a, G: Game> {
    pub(super) game: &'a G,
    pub(super) start: &'a Snapshot<G>,
    pub(super) length: StepLength,
    pub(super) inputs: &'a Inputs<G>,
    pub(super) invariants: &'a [Invariant<G>],
    pub(super) worker: &'a Worker,
}

/// Each player's input, held for some steps.
pub(super) struct Hold<G: Game> {
    pub(super) inputs: Vec<G::Input>,
    pub(super) steps: u32,
    /// Of each of them.
    pub(super) length: StepLength,
}

impl<G: Game> Clone for Hold<G> {
    fn clone(&self) -> Self {
        Self { inputs: self.inputs.clone(), steps: self.steps, length: self.length }
    }
}

pub(super) enum Fault {
    Panic(String),
    Invalid(String),
    Broken(String),
}

impl Fault {
    /// Fewer inputs may bring the same fault about with other numbers in its message.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let words =
            |fault: &Self| fault.to_string().replace(|c: char| c.is_ascii_digit() || "-.".contains(c), "");
        match (self, other) {
            (Self::Broken(ours), Self::Broken(theirs)) => ours == theirs,
            _ => words(self) == words(other),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Panic(message) => write!(f, "update panics: {message}"),
            Self::Invalid(message) => write!(f, "`validate` refuses the world: {message}"),
            Self::Broken(name) => write!(f, "it is not true that {name}"),
        }
    }
}

/// Why a game cannot go on.
pub(super) enum Stop {
    Quit,
    Fault(Fault),
}

impl<G: Game> Subject<'_, G> {
    pub(super) fn broken_invariant(&self, world: &G::World) -> Option<Fault> {
        self.invariants.iter().find(|(_, holds)| !holds(world)).map(|(name, _)| Fault::Broken(name.clone()))
    }

    /// Plays a hold. If the game stops, the hold is cut down to the steps that ran.
    pub(super) fn play(&self, trial: &mut Trial<G>, hold: &mut Hold<G>) -> Option<Stop> {
        let (steps, stop) = (1..=hold.steps).find_map(|steps| Some((steps, self.step(trial, hold)?)))?;
        hold.steps = steps;
        Some(stop)
    }

    fn step(&self, trial: &mut Trial<G>, hold: &Hold<G>) -> Option<Stop> {
        self.worker.begin_step(trial.state.steps.saturating_add(1));
        let outcome = trial.run(self.game, &hold.inputs, hold.length);
        self.worker.end_step();
        let requests = match outcome {
            Ok(requests) => requests,
            Err(message) => return Some(Stop::Fault(Fault::Panic(message))),
        };
        let world = &trial.state.world;
        let invalid = || self.game.validate(world).err().map(|error| Fault::Invalid(error.to_string()));
        self.broken_invariant(world)
            .or_else(invalid)
            .map(Stop::Fault)
            .or(requests.quit().then_some(Stop::Quit))
    }

    /// Each change of an input: its step, its player, and the new input.
    pub(super) fn changes<'a>(
        &'a self,
        holds: &'a [Hold<G>],
    ) -> impl Iterator<Item = (u64, usize, &'a G::Input)> {
        let mut last = (self.start.steps + 1, &self.start.inputs);
        holds.iter().flat_map(move |hold| {
            let next = (last.0 + u64::from(hold.steps), &hold.inputs);
            let (step, before) = std::mem::replace(&mut last, next);
            let changed =
                hold.inputs.iter().enumerate().filter(move |(player, input)| before[*player] != **input);
            changed.map(move |(player, input)| (step, player, input))
        })
    }
}
