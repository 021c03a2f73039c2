//! All that a step reads from the past.

use std::fmt;

use crate::Game;
use crate::roster::Roster;

/// A moment of a game: the world, the number of steps so far, and the inputs to the last of them.
///
/// The inputs belong to it because a press is this step's input against the last one's: without them, a game
/// restored with fire held would see a false press.
pub struct Snapshot<G: Game> {
    pub(crate) world: G::World,
    pub(crate) steps: u64,
    /// One for each player.
    pub(crate) inputs: Vec<G::Input>,
    pub(crate) roster: Roster,
}

impl<G: Game> Snapshot<G> {
    /// The world.
    pub fn world(&self) -> &G::World {
        &self.world
    }

    /// How many steps led here.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Each player's input to the last step.
    pub fn inputs(&self) -> &[G::Input] {
        &self.inputs
    }

    /// Whether a player is present: see [`Step::is_present`](crate::Step::is_present).
    pub fn is_present(&self, player: usize) -> bool {
        player < self.inputs.len() && self.roster.place(player).is_some()
    }

    /// What a player has brought: see [`Step::data`](crate::Step::data).
    pub fn data(&self, player: usize) -> &[u8] {
        self.roster.place(player).unwrap_or_default()
    }
}

impl<G: Game> Clone for Snapshot<G> {
    fn clone(&self) -> Self {
        Self {
            world: self.world.clone(),
            steps: self.steps,
            inputs: self.inputs.clone(),
            roster: self.roster.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.world.clone_from(&source.world);
        self.steps = source.steps;
        self.inputs.clone_from(&source.inputs);
        self.roster.clone_from(&source.roster);
    }
}

impl<G: Game> fmt::Debug for Snapshot<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("steps", &self.steps).finish_non_exhaustive()
    }
}
