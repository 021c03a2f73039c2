//! The malware: each picks a goal every few seconds, steers for it at every junction, and fires at will.

use tickwright::Timer;

use super::driving::{drive, junction};
use super::pieces::Goal;
use super::{
    CELL, Cell, Direction, Enemy, Junctions, Malware, Routes, Shooter, Shot, Square, Step, World, boss,
    count_down, room_ahead, shots,
};

/// An enemy holds fire for this long after it turns, so that a player can see the shot coming.
const AIMING_SECONDS: f32 = 0.3;
/// The chance that a roaming enemy turns at a junction where it could go on.
const WHIM: f32 = 0.12;

pub(super) fn update(world: &mut World, step: &mut Step) {
    let is_frozen = world.breakpoint.is_some();
    count_down(&mut world.breakpoint, step);
    for index in 0..world.enemies.len() {
        let mut enemy = world.enemies[index];
        match enemy.kind {
            _ if enemy.entering.is_some() => {
                count_down(&mut enemy.entering, step);
            }
            _ if is_frozen => {}
            Malware::Rootkit => boss::act(world, &mut enemy, step),
            _ => {
                think(world, &mut enemy, step);
                advance(world, &mut enemy, step);
                let has_turned = enemy.facing != world.enemies[index].facing;
                fire_at_will(world, &mut enemy, has_turned, step);
            }
        }
        world.enemies[index] = enemy;
    }
}

fn think(world: &mut World, enemy: &mut Enemy, step: &Step) {
    count_down(&mut enemy.rethink, step);
    if enemy.rethink.is_none() {
        let [core, player] = enemy.kind.traits().urges;
        enemy.goal = match world.rng.unit() {
            roll if roll < core => Goal::Core,
            roll if roll < core + player => Goal::Player,
            _ => Goal::Roam,
        };
        enemy.rethink = Some(Timer::once(world.rng.between(1.5, 3.5)));
        steer(world, enemy);
    }
}

fn advance(world: &mut World, enemy: &mut Enemy, step: &Step) {
    let before = enemy.position;
    let distance = enemy.kind.traits().speed * step.dt();
    enemy.position = drive(world, enemy.body(), junction(before), enemy.facing, distance);
    if junction(enemy.position) != junction(before) {
        steer(world, enemy);
    } else if enemy.position == before && !has_something_to_shoot(world, enemy) {
        enemy.goal = Goal::Roam;
        enemy.rethink = Some(Timer::once(0.7));
        turn_at_random(world, enemy);
    }
}

/// Whether an enemy that has come to a stop has at its muzzle a player, or a wall that bars its goal.
fn has_something_to_shoot(world: &World, enemy: &Enemy) -> bool {
    let muzzle = Square { center: enemy.position.moved(enemy.facing, CELL), radius: Shot::RADIUS };
    let is_breakable = |cell: Cell| cell.is_brick() || cell == Cell::Core;
    world.living_players().any(|(_, player)| muzzle.overlaps(player.body()))
        || enemy.goal != Goal::Roam && world.terrain.room(enemy.body(), enemy.facing, 1.0, is_breakable) < 1.0
}

fn steer(world: &mut World, enemy: &mut Enemy) {
    let mut goals = Junctions::default();
    match enemy.goal {
        Goal::Roam if world.rng.chance(WHIM) => return turn_at_random(world, enemy),
        Goal::Roam => return,
        Goal::Core => goals.insert(world.core.position),
        Goal::Player => {
            for (_, player) in world.living_players() {
                goals.insert(player.position);
            }
        }
    }
    let way = Routes::over(&world.terrain).first_move(enemy.position, enemy.facing, goals);
    enemy.facing = way.unwrap_or(enemy.facing);
}

/// Turns left or right where there is room, and back only where there is none.
fn turn_at_random(world: &mut World, enemy: &mut Enemy) {
    let [_, right, left, back] = enemy.facing.by_least_turn();
    let choices = if world.rng.chance(0.5) { [right, left, back] } else { [left, right, back] };
    let in_lane = Square { center: junction(enemy.position), ..enemy.body() };
    let has_room = |&direction: &Direction| room_ahead(world, in_lane, direction, CELL) == CELL;
    enemy.facing = choices.into_iter().find(has_room).unwrap_or(enemy.facing);
}

fn fire_at_will(world: &mut World, enemy: &mut Enemy, has_turned: bool, step: &mut Step) {
    if has_turned && enemy.reload.is_none_or(|timer| timer.remaining().as_secs_f32() < AIMING_SECONDS) {
        enemy.reload = Some(Timer::once(AIMING_SECONDS));
    } else if count_down(&mut enemy.reload, step) {
        let gun = enemy.kind.traits().gun;
        enemy.reload = Some(Timer::once(gun.reload_seconds * world.rng.between(0.6, 1.4)));
        shots::fire(world, Shooter::Enemy(enemy.id), gun, enemy.body(), enemy.facing, step);
    }
}
