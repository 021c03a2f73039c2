//! A player for the demo and the tests. It has no memory and no powers: each step it looks at the world
//! and answers with a pad, as a person would.

mod attack;
mod defence;
#[cfg(test)]
mod tests;
mod travel;

use tickwright::Pad;

use crate::rules::{Button, Cell, Direction, Player, Point, Screen, Shot, Square, World};

/// What a player, counted from 0, does in the next step. It presses on through every screen, so a finished
/// run is followed by a new one.
///
/// This function is an [`InputSource`](tickwright::InputSource): `runner.frame(elapsed, &mut bot::decide)`.
pub fn decide(player: usize, world: &World) -> Pad {
    let pad = Pad::default();
    match world.players.get(player) {
        // The button is up while a screen's timer runs, so each screen sees a fresh press.
        _ if !world.screen.is_live() && world.screen_timer.is_none() => pad.with(Button::Start),
        Some(me) if matches!(world.screen, Screen::Play | Screen::Won) && me.is_alive() => {
            let Plan { drive, fire } = plan(world, me, player);
            let pad = drive.map_or(pad, |direction| pad.with(Button::from(direction)));
            if fire { pad.with(Button::Fire) } else { pad }
        }
        _ => pad,
    }
}

#[derive(Clone, Copy, Default)]
struct Plan {
    drive: Option<Direction>,
    fire: bool,
}

impl Plan {
    /// A tank turns only by driving, so it drives just until it faces the right way.
    fn shoot(me: &Player, direction: Direction) -> Self {
        Self { drive: (me.facing != direction).then_some(direction), fire: true }
    }
}

fn plan(world: &World, me: &Player, number: usize) -> Plan {
    defence::parry(world, me).unwrap_or_else(|| {
        let wish = attack::take_shot(world, me).unwrap_or_else(|| travel::go_on(world, me, number));
        defence::dodge(world, me, wish)
    })
}

/// How far a shot fired now would fly before it met a wall.
fn range(world: &World, from: Point, direction: Direction) -> f32 {
    world.terrain.room(shot_at(from), direction, f32::INFINITY, Cell::stops_shots)
}

fn shot_at(center: Point) -> Square {
    Square { center, radius: Shot::RADIUS }
}
