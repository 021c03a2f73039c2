//! Asks the game's input system for each step's input.

use bevy::ecs::system::SystemId;
use bevy::prelude::*;
use tickwright::{Clock, InputSource};

use super::{Input, Rules, Seat};
use crate::Moment;
use crate::input::{Latches, View};

#[derive(Resource)]
pub(crate) struct InputSystem<I: Input>(pub(crate) SystemId<In<Seat>, I>);

/// Runs the game's input system on the latched devices.
pub(super) struct Source<'a, I: Input> {
    pub(super) rules: Rules<I>,
    pub(super) latches: &'a mut Latches,
}

impl<I: Input> InputSource<Rules<I>> for Source<'_, I> {
    fn input(&mut self, seat: Seat, moment: &Moment, clock: &Clock) -> I {
        let mut stage = self.rules.stage();
        stage.show(moment);
        if seat.local == 0 {
            self.latches.take(&mut stage.world, clock);
        }
        self.latches.showing(View::Latched, &mut stage.world, |world| read_input(world, seat))
    }

    fn set_paused(&mut self, paused: bool) {
        self.latches.is_idle = paused;
    }
}

fn read_input<I: Input>(world: &mut World, seat: Seat) -> I {
    let system = world.resource::<InputSystem<I>>().0;
    // A system is skipped while it lacks a parameter, such as a `Single` gamepad.
    world.run_system_with(system, seat).unwrap_or_else(|error| {
        warn_once!("the input system did not run, so the input is the default: {error}");
        I::default()
    })
}
