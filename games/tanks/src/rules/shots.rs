//! Shots in flight. A step is cut at each collision, earliest first, so that no shot passes through a
//! wall, a tank or another shot however long the step is.

use super::gun::Gun;
use super::{Cell, Direction, Effect, Shooter, Shot, Square, Step, Tanks, World, damage};

/// What a shot can run into, by its place in the world's lists.
#[derive(Clone, Copy)]
enum Target {
    Terrain,
    Player(usize),
    Enemy(usize),
    Shot(usize),
}

struct Collision {
    seconds: f32,
    shot: usize,
    target: Target,
}

pub(super) fn fire(
    world: &mut World,
    shooter: Shooter,
    gun: Gun,
    tank: Square,
    aim: Direction,
    step: &mut Step,
) {
    // It starts just inside the tank, so it cannot start beyond a wall that the tank is touching.
    let position = tank.center.moved(aim, tank.radius - Shot::RADIUS);
    let shot =
        Shot { id: world.next_id(), shooter, position, direction: aim, speed: gun.speed, heavy: gun.heavy };
    world.shots.push(shot);
    step.emit(Effect::Fired {
        at: tank.center.moved(aim, tank.radius).into(),
        by_player: shot.is_by_player(),
    });
}

pub(super) fn update(game: &Tanks, world: &mut World, step: &mut Step) {
    let mut seconds_left = step.dt();
    // Every collision removes a shot, so this ends.
    while let Some(collision) = first_collision(world, seconds_left) {
        fly(world, collision.seconds);
        seconds_left -= collision.seconds;
        let shot = world.shots.remove(collision.shot);
        match collision.target {
            Target::Terrain => damage::terrain(game, world, shot, step),
            Target::Player(number) => damage::player(game, world, shot, number, step),
            Target::Enemy(index) => damage::enemy(game, world, shot, index, step),
            Target::Shot(index) => {
                let by_player = world.shots.remove(index).is_by_player() || shot.is_by_player();
                step.emit(Effect::Deflected { at: shot.position.into(), by_player });
            }
        }
    }
    fly(world, seconds_left);
}

fn fly(world: &mut World, seconds: f32) {
    for shot in &mut world.shots {
        shot.position = shot.position.moved(shot.direction, shot.speed * seconds);
    }
}

fn first_collision(world: &World, seconds_left: f32) -> Option<Collision> {
    let mut first = None;
    let mut within = seconds_left;
    for (index, shot) in world.shots.iter().enumerate() {
        let mut consider = |target, seconds: Option<f32>| {
            if let Some(seconds) = seconds.filter(|&seconds| seconds < within) {
                first = Some(Collision { seconds, shot: index, target });
                within = seconds;
            }
        };
        let meets = |body, velocity| shot.body().time_to_meet(shot.velocity(), body, velocity);
        // Only earlier shots, so that each pair is tried once and removing this one does not move the other.
        for (other_index, other) in world.shots[..index].iter().enumerate() {
            consider(Target::Shot(other_index), meets(other.body(), other.velocity()));
        }
        for (number, player) in world.living_players().filter(|&(n, _)| shot.shooter != Shooter::Player(n)) {
            consider(Target::Player(number), meets(player.body(), [0.0; 2]));
        }
        for (enemy_index, enemy) in world.enemies.iter().enumerate() {
            if enemy.entering.is_none() && shot.shooter != Shooter::Enemy(enemy.id) {
                consider(Target::Enemy(enemy_index), meets(enemy.body(), [0.0; 2]));
            }
        }
        let beyond_reach = shot.speed * seconds_left + 1.0;
        let room = world.terrain.room(shot.body(), shot.direction, beyond_reach, Cell::stops_shots);
        consider(Target::Terrain, Some(room / shot.speed));
    }
    first
}
