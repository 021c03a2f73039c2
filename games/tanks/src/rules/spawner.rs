//! Lets a stage's enemies in, one every interval, through each gate in turn.

use super::{CELL, Effect, Enemy, Screen, Square, Step, Tanks, World};

/// The third enemy carries an item, and every fifth from there on.
const FIRST_CARRIER: usize = 2;
const CARRIER_EVERY: usize = 5;

pub(super) fn update(game: &Tanks, world: &mut World, step: &mut Step) {
    let (stage, spawner) = (game.stage(world), &mut world.spawner);
    // The interval runs from each entry, so an enemy that had to wait is not followed at once.
    spawner.is_due = spawner.is_due || spawner.timer.advance(step.duration()) > 0;
    let Some(&kind) = spawner.queue(stage).first() else { return };
    let present = (0..world.players.len()).filter(|number| step.is_present(*number)).count();
    let has_room = world.enemies.len() + 1 < stage.at_once + present;
    if !(spawner.is_due && has_room && world.screen == Screen::Play) {
        return;
    }
    let entered = spawner.entered;
    let mut gates = stage.gates.iter().cycle().skip(entered).take(stage.gates.len());
    let is_free = |&&center: &&_| !world.tanks().any(|tank| tank.overlaps(Square { center, radius: CELL }));
    if let Some(&gate) = gates.find(is_free) {
        let enemy = Enemy::new(world.next_id(), kind, gate);
        world.enemies.push(Enemy { carrier: entered % CARRIER_EVERY == FIRST_CARRIER, ..enemy });
        world.spawner.entered = entered + 1;
        world.spawner.is_due = false;
        step.emit(Effect::EnemyEntered { at: gate.into() });
    }
}
