//! The Rootkit patrols from side to side and fires three shots abreast. At half health it speeds up.

use tickwright::Timer;

use super::driving::drive;
use super::{Direction, Enemy, Malware, Point, Shooter, Step, World, count_down, shots};

/// How far each gun is from the middle one.
const GUNS: [f32; 3] = [-12.0, 0.0, 12.0];
const FURY: f32 = 1.5;

pub(super) fn enter(world: &mut World, position: Point) {
    let boss = Enemy::new(world.next_id(), Malware::Rootkit, position);
    world.enemies.push(Enemy { facing: Direction::Right, ..boss });
}

pub(super) fn act(world: &mut World, boss: &mut Enemy, step: &mut Step) {
    let traits = boss.kind.traits();
    let pace = if boss.health <= traits.health / 2 { FURY } else { 1.0 };
    let before = boss.position;
    boss.position = drive(world, boss.body(), before, boss.facing, traits.speed * pace * step.dt());
    if boss.position == before {
        boss.facing = boss.facing.opposite();
    }
    if count_down(&mut boss.reload, step) {
        boss.reload = Some(Timer::once(traits.gun.reload_seconds / pace));
        let aim = aim(world, boss);
        for offset in GUNS {
            let barrel = boss.body().moved(aim.clockwise(), offset);
            shots::fire(world, Shooter::Enemy(boss.id), traits.gun, barrel, aim, step);
        }
    }
}

/// At a player who is in line, so that no side is safe; otherwise down the field.
fn aim(world: &World, boss: &Enemy) -> Direction {
    let sees_player = |&direction: &Direction| {
        world.living_players().any(|(_, player)| boss.body().gap(direction, player.body()).is_some())
    };
    Direction::Down.by_least_turn().into_iter().find(sees_player).unwrap_or(Direction::Down)
}
