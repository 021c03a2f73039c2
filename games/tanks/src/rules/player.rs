//! The antivirus tanks: steering, firing and coming back.

use tickwright::{Stick, Timer};

use super::driving::{drive, forgiving_lane, is_open};
use super::{Button, Direction, Player, Shooter, Stage, Step, Tanks, World, count_down, shots};

const SPAWN_SHIELD_SECONDS: f32 = 3.0;
/// How far the stick must lean along an axis to count as that direction.
const STICK_LEAN: f32 = 0.35;
/// How much further it must lean another way to turn, so that a diagonal does not flicker.
const STICK_TURN_MARGIN: f32 = 0.15;

pub(super) fn update(game: &Tanks, world: &mut World, step: &mut Step) {
    for number in 0..world.players.len() {
        let player = &mut world.players[number];
        if !step.is_present(number) {
            // The tank waits off the field, as after a loss, and keeps its lives.
            player.respawn = (player.lives > 0).then(|| Timer::once(Player::RESPAWN_SECONDS));
        } else if player.is_alive() {
            count_down(&mut player.shield, step);
            steer(world, number, step);
            pull_trigger(world, number, step);
        } else if count_down(&mut player.respawn, step) {
            spawn(game.stage(world), world, number);
        }
    }
}

pub(super) fn spawn(stage: &Stage, world: &mut World, number: usize) {
    world.players[number] = Player {
        id: world.next_id(),
        position: stage.starts[number],
        facing: Direction::Up,
        shield: Some(Timer::once(SPAWN_SHIELD_SECONDS)),
        reload: None,
        fire_waiting: false,
        ..world.players[number]
    };
}

/// With two directions held, the newer wins. Where a wall bars it the other takes over, so holding both
/// runs along the wall and turns into the next gap.
fn steer(world: &mut World, number: usize, step: &Step) {
    let mut player = world.players[number];
    let lean = |direction: Direction| {
        let ([x, y], [along_x, along_y]) = (step.input(number).stick(Stick::Left), direction.unit());
        if step.held(number, Button::from(direction)) { 1.0 } else { x * along_x + y * along_y }
    };
    let is_held = |direction| lean(direction) > STICK_LEAN;
    for direction in Direction::ALL.into_iter().filter(|&direction| is_held(direction)) {
        let outweighs = !is_held(player.wanted) || lean(direction) > lean(player.wanted) + STICK_TURN_MARGIN;
        if outweighs || step.pressed(number, Button::from(direction)) {
            player.wanted = direction;
        }
    }
    if is_held(player.wanted) {
        let [ahead, right, left, _] = player.wanted.by_least_turn();
        let can_go = |&direction: &Direction| is_held(direction) && is_open(world, player.body(), direction);
        player.facing = [ahead, right, left].into_iter().find(can_go).unwrap_or(ahead);
        let lane = forgiving_lane(world, player.body(), player.facing);
        player.position = drive(world, player.body(), lane, player.facing, Player::SPEED * step.dt());
    }
    world.players[number] = player;
}

/// Holding Fire shoots as fast as the gun reloads. A tap in the second half of a reload is kept for its end.
fn pull_trigger(world: &mut World, number: usize, step: &mut Step) {
    let player = &mut world.players[number];
    count_down(&mut player.reload, step);
    if let Some(reload) = player.reload {
        player.fire_waiting |= step.pressed(number, Button::Fire) && reload.progress() >= 0.5;
    } else if step.held(number, Button::Fire) || player.fire_waiting {
        let gun = player.gun();
        let body = player.body();
        let facing = player.facing;
        player.reload = Some(Timer::once(gun.reload_seconds));
        player.fire_waiting = false;
        shots::fire(world, Shooter::Player(number), gun, body, facing, step);
    }
}

impl From<Direction> for Button {
    fn from(direction: Direction) -> Self {
        [Self::Up, Self::Right, Self::Down, Self::Left][direction as usize]
    }
}
