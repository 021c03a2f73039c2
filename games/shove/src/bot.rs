//! A player that reads the world. Update uses it for empty seats, and `shove join --bot` for a whole guest.

use rapier2d::prelude::Vector;
use tickwright::{Pad, Rng, Stick};

use crate::rules::Act;
use crate::world::{Phase, World, direction};

/// It keeps to one mood for so many steps.
const MOOD: u32 = 24;
/// It judges everyone by where they will be in so many seconds.
const FORESIGHT: f32 = 0.3;

pub fn decide(player: usize, world: &World) -> Pad {
    let Some((_, own)) = world.standing().find(|(other, _)| *other == player && world.phase == Phase::Fight)
    else {
        return Pad::default();
    };
    let mut mood = Rng::new(u64::from(world.round) << 32 | u64::from(world.age / MOOD) << 8 | player as u64);
    let here = Vector::from(own.position);
    let room = world.radius - (here + Vector::from(own.velocity) * FORESIGHT).length();
    let rivals = world.standing().filter(|(other, _)| *other != player);
    let ways = rivals.map(|(_, rival)| {
        Vector::from(rival.position) + Vector::from(rival.velocity) * FORESIGHT / 2.0 - here
    });
    let nearest = ways.min_by(|one, other| one.length().total_cmp(&other.length()));

    let (way, wants_dash) = match nearest {
        Some(way) if room > 1.5 => {
            let lands_on_floe = (here + way.normalize_or_zero() * 3.5).length() < world.radius;
            (way, way.length() < 2.6 && lands_on_floe && mood.chance(0.5))
        }
        _ => (-here, room < -0.5 && mood.chance(0.5)),
    };
    let way = way.normalize_or_zero() + direction(mood.between(0.0, std::f32::consts::TAU)) * 0.4;
    let pad = Pad::default().with_stick(Stick::Left, way.normalize_or_zero().into());
    if wants_dash && world.players[player].dash_wait == 0 { pad.with(Act::Dash) } else { pad }
}
