//! The one place where a step runs. Live play, tests, replays, seeking and rollback all come through it.

use crate::time::StepLength;
use crate::{Game, Requests, Snapshot, Step, StepTime, Timestep};

/// A game as it stands, with no past.
pub(crate) struct Stepper<G: Game> {
    pub(crate) game: G,
    pub(crate) state: Snapshot<G>,
    pub(crate) timestep: Timestep,
    /// The inputs of the step about to run. After it, those of the step before.
    pub(crate) inputs: Vec<G::Input>,
    pub(crate) effects: Vec<G::Effect>,
    /// It rises whenever the state changes other than by a step.
    pub(crate) revision: u64,
    idle: G::Input,
}

impl<G: Game> Stepper<G> {
    pub(crate) fn new(game: G, state: Snapshot<G>, timestep: Timestep) -> Self {
        let inputs = Vec::with_capacity(state.inputs.len());
        Self { game, state, timestep, inputs, effects: Vec::new(), revision: 0, idle: G::Input::default() }
    }

    /// Takes an input for each player. Missing ones are the default.
    pub(crate) fn set_inputs<'a>(&mut self, inputs: impl IntoIterator<Item = &'a G::Input>)
    where
        G::Input: 'a,
    {
        self.inputs.clear();
        self.inputs.extend(inputs.into_iter().take(self.state.inputs.len()).cloned());
        self.inputs.resize(self.state.inputs.len(), G::Input::default());
    }

    /// Runs a step on `self.inputs`.
    #[inline]
    pub(crate) fn run(&mut self, length: StepLength) -> Requests {
        run(&self.game, &mut self.state, &mut self.inputs, &self.idle, &mut self.effects, length)
    }

    /// Lends the rules to another snapshot: `work` finds it in place of the game's own.
    #[cfg(feature = "serde")]
    pub(crate) fn lend<T>(&mut self, other: &mut Snapshot<G>, work: impl FnOnce(&mut Self) -> T) -> T {
        let own = (std::mem::take(&mut self.inputs), std::mem::take(&mut self.effects));
        let timestep = self.timestep;
        std::mem::swap(&mut self.state, other);
        let outcome = work(self);
        std::mem::swap(&mut self.state, other);
        (self.inputs, self.effects) = own;
        self.timestep = timestep;
        outcome
    }
}

/// Leaves the inputs of the step before in `inputs`.
#[inline(always)]
pub(crate) fn run<G: Game>(
    game: &G,
    state: &mut Snapshot<G>,
    inputs: &mut Vec<G::Input>,
    idle: &G::Input,
    effects: &mut Vec<G::Effect>,
    length: StepLength,
) -> Requests {
    effects.clear();
    let number = state.steps.saturating_add(1);
    let mut step = Step {
        time: StepTime::new(number, length),
        inputs,
        previous_inputs: &state.inputs,
        roster: &state.roster,
        idle,
        effects,
        requests: Requests::default(),
    };
    game.update(&mut state.world, &mut step);
    let requests = step.requests;
    state.steps = number;
    std::mem::swap(&mut state.inputs, inputs);
    requests
}
