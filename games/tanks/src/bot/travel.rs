//! Where to go when there is nothing to shoot: to an item while the core is safe, or else into line with
//! the most pressing enemy.

use std::ops::RangeInclusive;

use super::attack::pace;
use super::{Plan, range};
use crate::rules::{
    CELL, Cell, Direction, Enemy, Junctions, Malware, ON_LANE, Player, Point, Routes, Square, World,
    junction, room_ahead,
};

/// An enemy this near the core comes before any item that is not at hand.
const DANGER_DISTANCE: f32 = 90.0;
const AT_HAND: f32 = 40.0;
/// Closer than this, there is no time to answer an enemy's shot.
const FIRING_CELLS: RangeInclusive<u8> = 3..=9;
const BOSS_FIRING_CELLS: RangeInclusive<u8> = 9..=14;
/// The bot is a guard, not a hunter: it goes at most this far up the field from the core.
const BEAT: f32 = 104.0;

pub(super) fn go_on(world: &World, me: &Player, number: usize) -> Plan {
    let Some(goals) = goals(world, me, number) else { return Plan::default() };
    // A route always leads on to a next junction, so the bot would pace about on its goals.
    if goals.contains(me.position) && junction(me.position).distance(me.position) < 2.0 {
        return Plan::default();
    }
    let mut routes = Routes::over(&world.terrain);
    routes.avoid_digging(world.core.with_wall());
    for (_, friend) in world.living_players().filter(|&(other, _)| other != number) {
        routes.avoid(friend.body());
    }
    let Some(way) = routes.first_move(me.position, me.facing, goals) else { return Plan::default() };
    let in_lane = Square { center: junction(me.position), ..me.body() };
    let must_dig = world.terrain.room(in_lane, way, CELL, Cell::is_brick) < CELL;
    // Turning toward brick from between two lanes could slide the tank into the other one.
    let side = way.clockwise();
    match me.position.ahead(side, in_lane.center) {
        offset if must_dig && offset > ON_LANE => Plan { drive: Some(side), fire: false },
        offset if must_dig && offset < -ON_LANE => Plan { drive: Some(side.opposite()), fire: false },
        _ => Plan { drive: Some(way), fire: must_dig },
    }
}

fn goals(world: &World, me: &Player, number: usize) -> Option<Junctions> {
    let from_core = |enemy: &Enemy| enemy.position.distance(world.core.position);
    let is_calm = world.breakpoint.is_some() || world.enemies.iter().all(|e| from_core(e) > DANGER_DISTANCE);
    let mut goals = Junctions::default();
    if let Some(item) = world.item.filter(|item| is_calm || item.position.distance(me.position) < AT_HAND) {
        goals.insert(item.position);
        return Some(goals);
    }
    // An enemy that a friend is nearer to is mostly the friend's business.
    let urgency = |enemy: &Enemy| {
        let distance = enemy.position.distance(me.position);
        let mut friends = world.living_players().filter(|&(other, _)| other != number);
        let is_covered = friends.any(|(_, friend)| friend.position.distance(enemy.position) < distance);
        2.0 * from_core(enemy) + distance + if is_covered { 120.0 } else { 0.0 }
    };
    let target = world.enemies.iter().min_by(|a, b| urgency(a).total_cmp(&urgency(b)))?;
    let lead = room_ahead(world, target.body(), target.facing, pace(world, target) * 0.4);
    let center = junction(target.position.moved(target.facing, lead));
    let cells = if target.kind == Malware::Rootkit { BOSS_FIRING_CELLS } else { FIRING_CELLS };
    let limit = if world.breakpoint.is_some() { 0.0 } else { world.core.position.y - BEAT };
    for direction in Direction::ALL {
        let clear = range(world, center, direction);
        let distances = cells.clone().map(|cells| f32::from(cells) * CELL).take_while(|&far| far <= clear);
        let places = distances.map(|distance| center.moved(direction, distance));
        for place in places.filter(|place| place.y >= limit) {
            goals.insert(place);
        }
    }
    // With no clear shot to be had, it closes in as far as its beat allows.
    if goals == Junctions::default() {
        let post = Point { y: center.y.max(limit), ..center };
        for cells in 0..4_u8 {
            goals.insert(post.moved(Direction::Down, f32::from(cells) * CELL));
        }
    }
    Some(goals)
}
