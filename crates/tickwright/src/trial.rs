//! A copy of a game that the tools play on. It borrows the rules, and outlives a panic.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::time::StepLength;
use crate::{Game, Requests, Snapshot, stepper};

pub(crate) struct Trial<G: Game> {
    pub(crate) state: Snapshot<G>,
    pub(crate) effects: Vec<G::Effect>,
    inputs: Vec<G::Input>,
}

impl<G: Game> Trial<G> {
    pub(crate) fn new(state: Snapshot<G>) -> Self {
        Self { state, effects: Vec::new(), inputs: Vec::new() }
    }

    /// Runs a step. If update panics, this gives the message, and the world is half updated.
    pub(crate) fn run<'a>(
        &mut self,
        game: &G,
        inputs: impl IntoIterator<Item = &'a G::Input>,
        length: StepLength,
    ) -> Result<Requests, String>
    where
        G::Input: 'a,
    {
        let Self { state, effects, inputs: own } = self;
        own.clear();
        own.extend(inputs.into_iter().take(state.inputs.len()).cloned());
        let step = || stepper::run(game, state, own, &G::Input::default(), effects, length);
        catch_unwind(AssertUnwindSafe(step)).map_err(|panic| message_of(&*panic))
    }
}

pub(crate) fn message_of(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    text.unwrap_or("(no message)").to_owned()
}
