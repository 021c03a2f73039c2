//! Where a runner gets each step's input.

use crate::{Clock, Controls, Game, Latch, Pad};

/// Whose input is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Seat {
    /// The player's number in the game, counting from 0.
    pub player: usize,
    /// The player's number among those at this machine. Choose the keys or the gamepad by it. It differs from
    /// `player` only online.
    pub local: usize,
}

impl Seat {
    /// The seat of a player in an offline game.
    pub fn offline(player: usize) -> Self {
        Self { player, local: player }
    }

    /// The seat of a `player` in a match, who has the number `local` at this machine.
    pub fn online(player: usize, local: usize) -> Self {
        Self { player, local }
    }
}

/// Gives a [`Runner`](crate::Runner) its input, once for each step and each player at this machine.
///
/// [`Controls`] is one, and so is a [`Latch`] for a single player. A bot is a closure of the player's number
/// and the world. A game with its own input type makes one with [`Controls::adapt`], or implements this for whatever
/// collects that input.
pub trait InputSource<G: Game> {
    /// A player's input for the step that was just pulled from `clock`, which will run on `world`.
    fn input(&mut self, seat: Seat, world: &G::World, clock: &Clock) -> G::Input;

    /// For [run-ahead](crate::Runner::set_run_ahead): the input that the next step would get if it were due now. With
    /// `None`, that is [predicted](Game::predict) from the last, so a change shows only once a step has had it.
    fn peek(&self, _seat: Seat, _world: &G::World) -> Option<G::Input> {
        None
    }

    /// Told at the start of every frame, so that taps made in a pause menu can be kept from the game.
    fn set_paused(&mut self, _paused: bool) {}
}

impl<G: Game, F: FnMut(usize, &G::World) -> G::Input> InputSource<G> for F {
    fn input(&mut self, seat: Seat, world: &G::World, _: &Clock) -> G::Input {
        self(seat.player, world)
    }
}

impl<G: Game<Input = Pad>> InputSource<G> for Controls {
    fn input(&mut self, seat: Seat, _: &G::World, clock: &Clock) -> Pad {
        self.take(seat.local, clock)
    }

    fn peek(&self, seat: Seat, _: &G::World) -> Option<Pad> {
        Some(Controls::peek(self, seat.local))
    }

    fn set_paused(&mut self, paused: bool) {
        self.begin_game_frame(paused);
    }
}

impl Controls {
    /// These controls as the source of any input type, made from each step's [`Pad`] and the world that it will
    /// run on. It pauses and plays online as the controls themselves do, which a wrapper of your own can forget.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tickwright::{Controls, Game, Pad, Runner, Sim, Step};
    /// #[derive(Clone, Default, PartialEq)]
    /// struct Orders { pad: Pad, target: Option<u32> }
    /// # struct Siege;
    /// # impl Game for Siege {
    /// #     type World = u32; type Input = Orders; type Effect = ();
    /// #     fn update(&self, hit: &mut u32, step: &mut Step<Self>) { *hit += step.input(0).target.unwrap() }
    /// # }
    /// # let (mut runner, mut controls) = (Runner::new(Sim::new(Siege, 0)), Controls::default());
    /// # let (elapsed, target) = (Duration::from_millis(20), Some(7));
    /// runner.frame(elapsed, &mut controls.adapt(|pad, _world| Orders { pad, target }));
    /// # assert_eq!(*runner.sim().world(), 7);
    /// ```
    pub fn adapt<G: Game>(&mut self, input: impl FnMut(Pad, &G::World) -> G::Input) -> impl InputSource<G> {
        Adapted(self, input)
    }
}

struct Adapted<'a, F>(&'a mut Controls, F);

impl<G: Game, F: FnMut(Pad, &G::World) -> G::Input> InputSource<G> for Adapted<'_, F> {
    fn input(&mut self, seat: Seat, world: &G::World, clock: &Clock) -> G::Input {
        (self.1)(self.0.take(seat.local, clock), world)
    }

    fn set_paused(&mut self, paused: bool) {
        self.0.begin_game_frame(paused);
    }
}

impl<G: Game<Input = Pad>> InputSource<G> for Latch {
    fn input(&mut self, seat: Seat, _: &G::World, clock: &Clock) -> Pad {
        if seat.local == 0 { self.take(clock) } else { Pad::default() }
    }

    fn peek(&self, seat: Seat, _: &G::World) -> Option<Pad> {
        (seat.local == 0).then(|| Latch::peek(self))
    }

    fn set_paused(&mut self, paused: bool) {
        Latch::set_paused(self, paused);
    }
}
