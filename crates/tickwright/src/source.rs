//! Where a runner gets each step's input.

use crate::{Clock, Controls, Game, Latch, Pad};

/// Gives a [`Runner`](crate::Runner) its input, once for each step and player.
///
/// [`Controls`] is one, and so is a [`Latch`] for a single player. A bot is a closure of the player's number
/// and the world. A game with its own input type makes one with [`Controls::adapt`], or implements this for whatever
/// collects that input.
pub trait InputSource<G: Game> {
    /// A player's input for the step that was just pulled from `clock`, which will run on `world`.
    fn input(&mut self, player: usize, world: &G::World, clock: &Clock) -> G::Input;

    /// Online, the input of the first player at this machine, who is `player` in the match. Devices give their
    /// first player's, whatever the number.
    fn local_input(&mut self, player: usize, world: &G::World, clock: &Clock) -> G::Input {
        self.input(player, world, clock)
    }

    /// Online, the input of a further player at this machine: the `nth` here, counting from 0, and `player` in
    /// the match. Devices give their `nth` player's.
    fn nth_local_input(&mut self, _nth: usize, player: usize, world: &G::World, clock: &Clock) -> G::Input {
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

    fn nth_local_input(&mut self, nth: usize, _: usize, _: &G::World, clock: &Clock) -> Pad {
        self.take(nth, clock)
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
    fn input(&mut self, player: usize, world: &G::World, clock: &Clock) -> G::Input {
        (self.1)(self.0.take(player, clock), world)
    }

    fn local_input(&mut self, _: usize, world: &G::World, clock: &Clock) -> G::Input {
        (self.1)(self.0.take(0, clock), world)
    }

    fn nth_local_input(&mut self, nth: usize, _: usize, world: &G::World, clock: &Clock) -> G::Input {
        (self.1)(self.0.take(nth, clock), world)
    }

    fn set_paused(&mut self, paused: bool) {
        self.0.begin_game_frame(paused);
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
