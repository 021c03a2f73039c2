//! What a shot does to the thing that it hits. No side can harm its own tanks, nor the players their core.

use tickwright::Timer;

use super::driving::junction;
use super::edition::Highlight;
use super::pieces::Item;
use super::{Cell, Effect, Malware, Player, Point, Power, Screen, Shooter, Shot, Step, Tanks, World};

/// Every so many hits on the boss earn an item, which appears at the player's start, out of its reach.
const BOSS_HITS_PER_ITEM: u8 = 10;
const ITEM_SECONDS: f32 = 12.0;

pub(super) fn terrain(game: &Tanks, world: &mut World, shot: Shot, step: &mut Step) {
    let mut hit_brick = false;
    let mut hit_core = false;
    for (_, cell) in world.terrain.under(shot.body().moved(shot.direction, 1.0)) {
        hit_core |= *cell == Cell::Core;
        if cell.is_brick() {
            hit_brick = true;
            *cell = if *cell == Cell::Brick && !shot.heavy { Cell::Cracked } else { Cell::Floor };
        }
    }
    if hit_core && can_harm_players(world, shot) {
        world.core.health = world.core.health.saturating_sub(1);
        step.emit(Effect::CoreHit { at: world.core.position.into(), health: world.core.health });
        game.edition.dwell_on(Highlight::Setback, step);
    } else if hit_brick {
        step.emit(Effect::BrickHit { at: shot.position.into(), by_player: shot.is_by_player() });
    } else {
        deflect(shot, step);
    }
}

pub(super) fn player(game: &Tanks, world: &mut World, shot: Shot, number: usize, step: &mut Step) {
    if !can_harm_players(world, shot) || world.players[number].shield.is_some() {
        return deflect(shot, step);
    }
    let player = &mut world.players[number];
    player.lives -= 1;
    player.overclocked = false;
    player.respawn = (player.lives > 0).then(|| Timer::once(Player::RESPAWN_SECONDS));
    step.emit(Effect::TankLost { at: player.position.into() });
    game.edition.dwell_on(Highlight::Setback, step);
}

pub(super) fn enemy(game: &Tanks, world: &mut World, shot: Shot, index: usize, step: &mut Step) {
    let Shooter::Player(number) = shot.shooter else {
        return deflect(shot, step);
    };
    let enemy = &mut world.enemies[index];
    enemy.health = enemy.health.saturating_sub(1);
    if enemy.health == 0 {
        return destroy(game, world, index, number, step);
    }
    step.emit(Effect::ArmourHit { at: shot.position.into() });
    if enemy.kind == Malware::Rootkit && enemy.health.is_multiple_of(BOSS_HITS_PER_ITEM) {
        let starts = game.stage(world).starts;
        drop_item(world, starts[number % starts.len()], step);
    }
}

/// Destroys every enemy on the field but the boss, to the credit of a player.
pub(super) fn purge(game: &Tanks, world: &mut World, number: usize, step: &mut Step) {
    while let Some(index) = world.enemies.iter().position(|enemy| enemy.kind != Malware::Rootkit) {
        destroy(game, world, index, number, step);
    }
}

fn destroy(game: &Tanks, world: &mut World, index: usize, number: usize, step: &mut Step) {
    let enemy = world.enemies.remove(index);
    world.add_score(enemy.kind.traits().points);
    if let Some(kills) = world.players.get_mut(number).map(|player| &mut player.kills[enemy.kind as usize]) {
        *kills = kills.saturating_add(1);
    }
    step.emit(Effect::EnemyDestroyed { at: enemy.position.into(), kind: enemy.kind });
    if enemy.carrier {
        drop_item(world, enemy.position, step);
    }
    if enemy.kind == Malware::Rootkit {
        game.edition.dwell_on(Highlight::BossDestroyed, step);
        world.spawner.entered = game.stage(world).enemies.len();
        purge(game, world, number, step);
    } else {
        game.edition.dwell_on(Highlight::EnemyDestroyed, step);
    }
}

/// Drops an item where a tank has stood, so that a tank can get to it.
fn drop_item(world: &mut World, position: Point, step: &mut Step) {
    let power = Power::ALL[world.rng.below(Power::ALL.len() as u32) as usize];
    let position = junction(position);
    world.item = Some(Item { power, position, lifetime: Timer::once(ITEM_SECONDS) });
    step.emit(Effect::ItemDropped { at: position.into() });
}

/// A shot still in the air when the stage is decided changes nothing.
fn can_harm_players(world: &World, shot: Shot) -> bool {
    world.screen == Screen::Play && !shot.is_by_player()
}

fn deflect(shot: Shot, step: &mut Step) {
    step.emit(Effect::Deflected { at: shot.position.into(), by_player: shot.is_by_player() });
}
