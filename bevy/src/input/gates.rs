//! Notices when a frame has changed which systems the steps run, as leaving a menu or a pause does.
//!
//! The press that has done that is still waiting for a step, and must not also make the hero jump.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::Latches;
use crate::access::StepAccess;
use crate::names::{full_name, is_games, is_state_resource};

#[derive(Default)]
pub(super) struct Gates {
    /// Every `State`, among so many components.
    states: (Vec<ComponentId>, usize),
    /// The game's resources that run conditions read, and that the frame before has written to.
    written: HashSet<ComponentId>,
    steps_ended: Tick,
    pub(super) has_moved: bool,
}

pub(crate) fn end_steps(world: &mut World) {
    world.resource_mut::<Latches>().gates.steps_ended = world.increment_change_tick();
}

pub(crate) fn watch_gates(world: &mut World) {
    let mut gates = std::mem::take(&mut world.resource_mut::<Latches>().gates);
    if gates.states.1 != world.components().len() {
        let states = world.components().iter_registered().filter(|info| is_state_resource(&info.name()));
        gates.states = (states.map(|info| info.id()).collect(), world.components().len());
    }
    let is_written = |id: &ComponentId| {
        let ticks = world.get_resource_change_ticks_by_id(*id);
        ticks.is_some_and(|ticks| ticks.is_changed(gates.steps_ended, world.read_change_tick()))
    };
    let read = world.resource::<StepAccess>().read_by_conditions();
    let written: HashSet<_> = read.filter(is_written).filter(|&id| is_games(&full_name(world, id))).collect();
    // A resource that every frame writes to says nothing about a press.
    gates.has_moved = gates.states.0.iter().any(is_written) || !written.is_subset(&gates.written);
    gates.written = written;
    world.resource_mut::<Latches>().gates = gates;
}
