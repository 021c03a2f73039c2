//! The wall round the core: silicon while a Firewall runs, and whole brick when it ends.

use super::{Cell, Step, World, count_down};

pub(super) fn update(world: &mut World, step: &Step) {
    if world.firewall.is_none() {
        return;
    }
    let material = if count_down(&mut world.firewall, step) { Cell::Brick } else { Cell::Silicon };
    let mut terrain = world.terrain;
    for (square, cell) in terrain.under(world.core.with_wall()) {
        // A tank standing in a breach is not walled in: the breach closes once it has left.
        if *cell != Cell::Core && !world.tanks().any(|tank| tank.overlaps(square)) {
            *cell = material;
        }
    }
    world.terrain = terrain;
}
