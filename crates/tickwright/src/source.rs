//! Where a runner gets each step's input.

use crate::{Clock, Controls, Game, Latch, Pad};

/// Gives a [`Runner`](crate::Runner) its input, once for each step and player.
///
/// [`Controls`] is one, and so is a [`Latch`] for a single player. A bot is a closure of the player's number
/// and the world. A game with its own input type implements this for whatever collects that input.
pub trait InputSource<G: Game> {
    /// A player's input for the step that was just pulled from `clock`, which will run on `world`.
    fn input(&mut self, player: usize, world: &G::World, clock: &Clock) -> G::Input;

    /// Online, the input of the one player at this machine, who is `player` in the match. Devices give their
    /// first player's, whatever the number.
    fn local_input(&mut self, player: usize, world: &G::World, clock: &Clock) -> G::Input {
        self.input(player, world, clock)
    }

    /// Told at the start of every frame, so that taps made in a pause menu can be kept from the game.
    fn set_paused(&mut self, _paused: bool) {}
}

impl<G: Game, F: FnMut(usize, &G::World) -> G::Input> InputSource<G> for F {
    fn input(&mut self, player: usize, world: &G::World, _: &Clock) -> G::Input {
        self(player, world)
    }
}

impl<G: Game<Input = Pad>> InputSource<G> for Controls {
    fn input(&mut self, player: usize, _: &G::World, clock: &Clock) -> Pad {
        self.take(player, clock)
    }

    fn local_input(&mut self, _: usize, _: &G::World, clock: &Clock) -> Pad {
        self.take(0, clock)
    }

    fn set_paused(&mut self, paused: bool) {
        Controls::set_paused(self, paused);
    }
}

impl<G: Game<Input = Pad>> InputSource<G> for Latch {
    fn input(&mut self, player: usize, _: &G::World, clock: &Clock) -> Pad {
        if player == 0 { self.take(clock) } else { Pad::default() }
    }

    fn local_input(&mut self, _: usize, _: &G::World, clock: &Clock) -> Pad {
        self.take(clock)
    }

    fn set_paused(&mut self, paused: bool) {
        Latch::set_paused(self, paused);
    }
}
