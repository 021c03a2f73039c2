//! What happens in a step. Nothing here draws, reads a clock or opens a file.

use serde::{Deserialize, Serialize};
use tickwright_window::prelude::*;

pub const SIZE: [f32; 2] = [320.0, 180.0];
/// Each ledge's left end, top and width. A frog passes through them from below.
pub const LEDGES: [[f32; 3]; 5] =
    [[0.0, 168.0, 320.0], [36.0, 128.0, 56.0], [228.0, 128.0, 56.0], [128.0, 92.0, 64.0], [20.0, 60.0, 36.0]];
pub const RADIUS: f32 = 6.0;
pub const SEEDS: u8 = 3;

// In pixels and seconds, never in frames.
const GRAVITY: f32 = 620.0;
const RUN_SPEED: f32 = 110.0;
const JUMP_SPEED: f32 = 240.0;
const RECOIL: f32 = 200.0;
const SHOT_SPEED: f32 = 340.0;

actions! { pub enum Button { Left, Right, Jump, Fire, Start } }

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Body {
    /// The step in which it appeared, and for a shot the player whose it is. That tells it from the others in its list.
    pub id: (u64, usize),
    pub position: [f32; 2],
    pub velocity: [f32; 2],
}

impl Body {
    fn advance(&mut self, dt: f32) {
        self.position = along(self.position, self.velocity, dt);
    }

    fn touches(&self, other: &Body, reach: f32) -> bool {
        let [x, y] = along(other.position, self.position, -1.0);
        math::hypot(x, y) < reach
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Frog {
    pub body: Body,
    pub aim: [f32; 2],
    pub seeds: u8,
    /// How many wasps it has popped since it last stood on a ledge.
    streak: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct World {
    /// One for each player.
    pub frogs: Vec<Frog>,
    pub shots: Vec<Body>,
    pub wasps: Vec<Body>,
    pub round: Timer,
    pub score: u32,
    pub best: u32,
    next_wasp: Timer,
    rng: Rng,
}

impl World {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::new(seed), ..Self::default() }
    }
}

#[derive(Clone, PartialEq)]
pub enum Effect {
    Fired,
    Scored { position: [f32; 2], points: i32 },
}

#[derive(Clone)]
pub struct Hopper;

impl Game for Hopper {
    type World = World;
    type Input = Pad;
    type Effect = Effect;

    fn name(&self) -> &str {
        "hopper-party"
    }

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        for player in 0..step.players() {
            if world.frogs.len() == player {
                let body = Body { position: [140.0 + 40.0 * player as f32, 150.0], ..Body::default() };
                world.frogs.push(Frog { body, ..Frog::default() });
            }
            hop(&mut world.frogs[player], player, step);
            shoot(world, player, step);
        }
        fly(world, step);
        swarm(world, step);
        collide(world, step);
        keep_time(world, step);
    }

    fn is_same_effect(&self, shown: &Effect, new: &Effect) -> bool {
        match (shown, new) {
            (Effect::Scored { points, .. }, Effect::Scored { points: new_points, .. }) => {
                points == new_points
            }
            _ => false,
        }
    }
}

fn hop(frog: &mut Frog, player: usize, step: &Step<Hopper>) {
    let (body, dt) = (&mut frog.body, step.dt());
    let run = f32::from(step.held(player, Button::Right)) - f32::from(step.held(player, Button::Left));
    body.velocity[0] += (run * RUN_SPEED - body.velocity[0]) * 7.0 * dt;
    body.velocity[1] += GRAVITY * dt;

    let feet = body.position[1] + RADIUS;
    body.advance(dt);
    let [x, y] = [body.position[0].clamp(RADIUS, SIZE[0] - RADIUS), body.position[1].max(RADIUS)];
    body.position = [x, y];

    for [left, top, width] in LEDGES {
        if (left..left + width).contains(&x) && feet <= top && y + RADIUS >= top {
            body.position[1] = top - RADIUS;
            body.velocity[1] = if step.held(player, Button::Jump) { -JUMP_SPEED } else { 0.0 };
            frog.seeds = SEEDS;
            frog.streak = 0;
        }
    }
}

fn shoot(world: &mut World, player: usize, step: &mut Step<Hopper>) {
    let frog = &mut world.frogs[player];
    frog.aim = step.input(player).pointer();
    if step.pressed(player, Button::Fire) && frog.seeds > 0 {
        let (position, aim) = (frog.body.position, direction(frog.body.position, frog.aim));
        world.shots.push(Body {
            id: (step.number(), player),
            position,
            velocity: aim.map(|a| a * SHOT_SPEED),
        });
        frog.body.velocity = aim.map(|a| -a * RECOIL);
        frog.seeds -= 1;
        step.emit(Effect::Fired);
    }
}

fn fly(world: &mut World, step: &Step<Hopper>) {
    world.shots.retain_mut(|shot| {
        shot.advance(step.dt());
        shot.touches(&world.frogs[0].body, 2.0 * SIZE[0])
    });
}

fn swarm(world: &mut World, step: &Step<Hopper>) {
    world.next_wasp.advance(step.duration());
    if world.next_wasp.is_finished() && !world.round.is_finished() {
        let x = if world.rng.chance(0.5) { -RADIUS } else { SIZE[0] + RADIUS };
        let position = [x, world.rng.between(20.0, 150.0)];
        world.wasps.push(Body { id: (step.number(), 0), position, velocity: [0.0; 2] });
        world.next_wasp = Timer::once(1.2 - 0.7 * world.round.progress());
    }
    for wasp in &mut world.wasps {
        let prey = &world.frogs[wasp.id.0 as usize % world.frogs.len()];
        let pull = along(direction(wasp.position, prey.body.position), wasp.velocity, -1.0 / 40.0);
        wasp.velocity = along(wasp.velocity, pull, 45.0 * step.dt());
        wasp.advance(step.dt());
    }
}

fn collide(world: &mut World, step: &mut Step<Hopper>) {
    world.wasps.retain(|wasp| {
        let points = if let Some(hit) = world.shots.iter().position(|shot| shot.touches(wasp, 10.0)) {
            let (_, player) = world.shots.remove(hit).id;
            let frog = &mut world.frogs[player];
            frog.seeds = SEEDS;
            frog.streak = frog.streak.min(8) + 1;
            step.hit_stop(0.05);
            frog.streak.cast_signed()
        } else if let Some(frog) = world.frogs.iter_mut().find(|frog| wasp.touches(&frog.body, 8.0)) {
            frog.body.velocity = [wasp.velocity[0] * 5.0, -120.0];
            step.hit_stop(0.15);
            -3
        } else {
            return true;
        };
        world.score = world.score.saturating_add_signed(points);
        step.emit(Effect::Scored { position: wasp.position, points });
        false
    });
}

fn keep_time(world: &mut World, step: &mut Step<Hopper>) {
    if world.round.advance(step.duration()) > 0 {
        world.best = world.best.max(world.score);
        world.wasps.clear();
        step.slow_motion(0.25, 1.0);
    } else if world.round.is_finished()
        && (0..step.players()).any(|player| step.pressed(player, Button::Start))
    {
        world.round = Timer::once(60.0);
        world.score = 0;
    }
}

/// `from` plus `amount` times `by`.
pub fn along(from: [f32; 2], by: [f32; 2], amount: f32) -> [f32; 2] {
    [from[0] + by[0] * amount, from[1] + by[1] * amount]
}

/// The unit vector from one point towards another. Going by the angle, it is never NaN.
pub fn direction(from: [f32; 2], to: [f32; 2]) -> [f32; 2] {
    let angle = math::atan2(to[1] - from[1], to[0] - from[0]);
    [math::cos(angle), math::sin(angle)]
}
