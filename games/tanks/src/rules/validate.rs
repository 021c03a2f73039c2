//! Checks a world that comes from a file or a peer. The rules, the bot and the view rely on nothing else.

use tickwright::{Error, ErrorKind, Result};

use super::world::{MAX_ENEMIES, MAX_SHOTS};
use super::{Core, MAX_PLAYERS, Point, Tanks, World};

/// Far beyond any gun, and any session.
const MAX_SHOT_SPEED: f32 = 1000.0;
const MAX_SECONDS: f64 = 1e12;

pub(super) fn check(game: &Tanks, world: &World) -> Result<()> {
    let World { players, enemies, shots, .. } = world;
    let is_on_field = |point: Point| world.terrain.at(point).is_some();
    let demands = [
        ("stage", (1..=game.stage_count()).contains(&world.stage)),
        ("seconds", (0.0..MAX_SECONDS).contains(&world.seconds)),
        ("core", is_on_field(world.core.position) && world.core.health <= Core::FULL_HEALTH),
        ("item", world.item.is_none_or(|item| is_on_field(item.position))),
        ("number of players", (1..=MAX_PLAYERS).contains(&players.len())),
        ("number of enemies", enemies.len() <= MAX_ENEMIES),
        ("number of shots", shots.len() <= MAX_SHOTS),
        ("position of a player", players.iter().all(|player| is_on_field(player.position))),
        ("position of an enemy", enemies.iter().all(|enemy| is_on_field(enemy.position))),
        ("position of a shot", shots.iter().all(|shot| is_on_field(shot.position))),
        ("speed of a shot", shots.iter().all(|shot| (1.0..=MAX_SHOT_SPEED).contains(&shot.speed))),
    ];
    match demands.into_iter().find(|(_, is_met)| !is_met) {
        Some((what, _)) => Err(Error::new(ErrorKind::Damaged, format!("the world's {what} is out of range"))),
        None => Ok(()),
    }
}
