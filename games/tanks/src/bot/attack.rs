//! Takes any shot that should land, leading a moving target.

use super::{Plan, range, shot_at};
use crate::rules::{CELL, Direction, Enemy, Player, World, room_ahead};

/// An enemy is likely to have turned before a longer flight ends.
const LONGEST_FLIGHT_SECONDS: f32 = 0.7;
/// The share of a reload for which it stands still, as a person would, instead of flicking to and fro.
const FOLLOW_THROUGH: f32 = 0.25;

pub(super) fn take_shot(world: &World, me: &Player) -> Option<Plan> {
    if let Some(reload) = me.reload {
        let holds_aim = reload.progress() < FOLLOW_THROUGH || flight(world, me, me.facing).is_some();
        return holds_aim.then(Plan::default);
    }
    let flights =
        me.facing.by_least_turn().into_iter().filter_map(|aim| Some((flight(world, me, aim)?, aim)));
    let (_, aim) = flights.min_by(|(a, _), (b, _)| a.total_cmp(b))?;
    Some(Plan::shoot(me, aim))
}

/// The seconds until a shot in this direction would hit an enemy.
fn flight(world: &World, me: &Player, aim: Direction) -> Option<f32> {
    let (shot, speed) = (shot_at(me.position), me.gun().speed);
    let meet = |enemy: &Enemy| {
        let velocity = enemy.facing.velocity(pace(world, enemy));
        shot.time_to_meet(aim.velocity(speed), enemy.body(), velocity)
    };
    let targets = world.enemies.iter().filter(|enemy| enemy.entering.is_none());
    let seconds =
        targets.filter_map(meet).filter(|&seconds| seconds < LONGEST_FLIGHT_SECONDS).reduce(f32::min)?;
    let friends = world.living_players().filter_map(|(_, friend)| shot.gap(aim, friend.body()));
    let clear = friends.filter(|&gap| gap > 0.0).fold(range(world, me.position, aim), f32::min);
    (seconds * speed <= clear).then_some(seconds)
}

/// How fast an enemy is really moving.
pub(super) fn pace(world: &World, enemy: &Enemy) -> f32 {
    let is_still = world.breakpoint.is_some() || room_ahead(world, enemy.body(), enemy.facing, CELL) < 1.0;
    if is_still { 0.0 } else { enemy.kind.traits().speed }
}
