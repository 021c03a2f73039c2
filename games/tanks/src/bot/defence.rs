//! Stays alive: shoots down a shot that comes head on, and keeps out of the way of the rest.

use super::{Plan, range, shot_at};
use crate::rules::{CELL, Direction, Player, Shot, World, room_ahead};

/// Nothing further off than this is worth reacting to.
const HORIZON_SECONDS: f32 = 0.8;
/// Enough to drive out of any one shot's path.
const SIDESTEP: f32 = 3.5 * CELL;
/// Room to spare round the tank, since a step is never exactly as long as foreseen.
const MARGIN: f32 = 0.5;

pub(super) fn parry(world: &World, me: &Player) -> Option<Plan> {
    let ready_in = me.reload.map_or(0.0, |timer| timer.remaining().as_secs_f32());
    // Parrying one of the boss's three shots would leave the tank standing in front of another.
    let mut incoming = hostile_shots(world).filter_map(|shot| Some((shot, hit_time(world, me, None, shot)?)));
    let (shot, seconds) = incoming.next().filter(|_| incoming.next().is_none())?;
    let is_head_on = shot.position.aside(shot.direction, me.position) < 2.0 * Shot::RADIUS - 1.0;
    (is_head_on && ready_in + 0.04 < seconds).then(|| Plan::shoot(me, shot.direction.opposite()))
}

/// Keeps to the wish if it is safe. Otherwise takes whichever move puts off a hit the longest.
pub(super) fn dodge(world: &World, me: &Player, wish: Plan) -> Plan {
    let safe_for = |drive| {
        let hits = hostile_shots(world).filter_map(|s| hit_time(world, me, drive, s));
        hits.fold(HORIZON_SECONDS, f32::min)
    };
    let is_shielded = me.shield.is_some_and(|timer| timer.remaining().as_secs_f32() > HORIZON_SECONDS);
    let mut best = (wish, safe_for(wish.drive));
    for drive in [None].into_iter().chain(me.facing.by_least_turn().map(Some)) {
        if is_shielded || best.1 == HORIZON_SECONDS {
            break;
        }
        let seconds = safe_for(drive);
        if seconds > best.1 {
            let keeps_aim = drive.unwrap_or(me.facing) == wish.drive.unwrap_or(me.facing);
            best = (Plan { drive, fire: wish.fire && keeps_aim }, seconds);
        }
    }
    best.0
}

fn hostile_shots(world: &World) -> impl Iterator<Item = Shot> {
    world.shots.iter().copied().filter(|shot| !shot.is_by_player())
}

/// When a shot would hit the tank, if the tank drove a little way and then stopped.
fn hit_time(world: &World, me: &Player, drive: Option<Direction>, shot: Shot) -> Option<f32> {
    let mut tank = me.body();
    let (direction, distance) =
        drive.map_or((me.facing, 0.0), |way| (way, room_ahead(world, tank, way, SIDESTEP)));
    tank.radius += MARGIN;
    let driving = distance / Player::SPEED;
    let on_the_way = shot.body().time_to_meet(shot.velocity(), tank, direction.velocity(Player::SPEED));
    let later = shot_at(shot.position.moved(shot.direction, shot.speed * driving));
    let after = later.time_to_meet(shot.velocity(), tank.moved(direction, distance), [0.0; 2]);
    let seconds =
        on_the_way.filter(|&seconds| seconds < driving).or(after.map(|seconds| driving + seconds))?;
    (seconds < HORIZON_SECONDS && seconds * shot.speed <= range(world, shot.position, shot.direction))
        .then_some(seconds)
}
