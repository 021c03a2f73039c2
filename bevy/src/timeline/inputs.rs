//! Input as the game's systems see it.

use bevy::prelude::*;
use tickwright::{Game, Step};

use crate::Storable;

/// Every type that can be one player's input to one step. Hold levels in it, such as "fire is down", not presses:
/// online a missing input is guessed to be the same as the last.
pub trait Input: Storable + Default + PartialEq + Send + Sync + 'static {}

impl<T: Storable + Default + PartialEq + Send + Sync + 'static> Input for T {}

/// Each player's input to the step that is running, be it live, from a replay or from a peer.
#[derive(Resource, Debug, Default)]
pub struct Inputs<I: Input> {
    players: Vec<Player<I>>,
    absent: Player<I>,
}

#[derive(Debug, Default)]
struct Player<I> {
    input: I,
    previous: I,
    data: Option<Vec<u8>>,
}

impl<I: Input> Inputs<I> {
    /// A player's input, counting from 0. A player who is not there gives the default.
    pub fn get(&self, player: usize) -> &I {
        &self.player(player).input
    }

    /// A player's input to the step before. A button was pressed if it is down now, and was not then.
    pub fn previous(&self, player: usize) -> &I {
        &self.player(player).previous
    }

    /// How many players there are, from 1 to 16.
    pub fn players(&self) -> usize {
        self.players.len()
    }

    /// Whether a player is present. All are, unless an online match lets them come and go.
    pub fn is_present(&self, player: usize) -> bool {
        self.player(player).data.is_some()
    }

    /// What a player has brought to an online match, such as a name. It comes from another machine.
    pub fn data(&self, player: usize) -> &[u8] {
        self.player(player).data.as_deref().unwrap_or_default()
    }

    fn player(&self, player: usize) -> &Player<I> {
        self.players.get(player).unwrap_or(&self.absent)
    }

    pub(super) fn fill(&mut self, step: &Step<impl Game<Input = I>>) {
        self.players.clear();
        self.players.extend((0..step.players()).map(|player| Player {
            input: step.input(player).clone(),
            previous: step.previous_input(player).clone(),
            data: step.is_present(player).then(|| step.data(player).to_vec()),
        }));
    }
}
