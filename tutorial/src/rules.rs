//! What happens in a step. Nothing here draws, reads a clock or opens a file.

use serde::{Deserialize, Serialize};
use tickwright::{Game, Pad, Rng, Step, Timer, actions, math};

pub const SIZE: [f32; 2] = [320.0, 180.0];
/// Each ledge's left end, top and width. The frog passes through them from below.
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
    /// The step in which it appeared, which tells it from the others in its list.
    pub id: u64,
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
pub struct World {
    pub frog: Body,
    pub aim: [f32; 2],
    pub seeds: u8,
    pub shots: Vec<Body>,
    pub wasps: Vec<Body>,
    pub round: Timer,
    pub score: u32,
    pub best: u32,
    /// How many wasps have popped since the frog last stood on a ledge.
    streak: u32,
    next_wasp: Timer,
    rng: Rng,
}

impl World {
    pub fn new(seed: u64) -> Self {
        let frog = Body { position: [160.0, 150.0], ..Body::default() };
        Self { frog, rng: Rng::new(seed), ..Self::default() }
    }
}

#[derive(Clone, PartialEq)]
pub enum Effect {
    Fired,
    Scored { position: [f32; 2], points: i32 },
}

pub struct Hopper;

impl Game for Hopper {
    type World = World;
    type Input = Pad;
    type Effect = Effect;

    fn name(&self) -> &str {
        "hopper"
    }

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        hop(world, step);
        shoot(world, step);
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

fn hop(world: &mut World, step: &Step<Hopper>) {
    let (frog, dt) = (&mut world.frog, step.dt());
    let run = f32::from(step.held(0, Button::Right)) - f32::from(step.held(0, Button::Left));
    frog.velocity[0] += (run * RUN_SPEED - frog.velocity[0]) * 7.0 * dt;
    frog.velocity[1] += GRAVITY * dt;

    let feet = frog.position[1] + RADIUS;
    frog.advance(dt);
    let [x, y] = [frog.position[0].clamp(RADIUS, SIZE[0] - RADIUS), frog.position[1].max(RADIUS)];
    frog.position = [x, y];

    for [left, top, width] in LEDGES {
        if (left..left + width).contains(&x) && feet <= top && y + RADIUS >= top {
            frog.position[1] = top - RADIUS;
            frog.velocity[1] = if step.held(0, Button::Jump) { -JUMP_SPEED } else { 0.0 };
            world.seeds = SEEDS;
            world.streak = 0;
        }
    }
}

fn shoot(world: &mut World, step: &mut Step<Hopper>) {
    world.aim = step.input(0).pointer();
    if step.pressed(0, Button::Fire) && world.seeds > 0 {
        let (position, aim) = (world.frog.position, direction(world.frog.position, world.aim));
        world.shots.push(Body { id: step.number(), position, velocity: aim.map(|a| a * SHOT_SPEED) });
        world.frog.velocity = aim.map(|a| -a * RECOIL);
        world.seeds -= 1;
        step.emit(Effect::Fired);
    }
    world.shots.retain_mut(|shot| {
        shot.advance(step.dt());
        shot.touches(&world.frog, SIZE[0])
    });
}

fn swarm(world: &mut World, step: &Step<Hopper>) {
    world.next_wasp.advance(step.duration());
    if world.next_wasp.is_finished() && !world.round.is_finished() {
        let x = if world.rng.chance(0.5) { -RADIUS } else { SIZE[0] + RADIUS };
        let position = [x, world.rng.between(20.0, 150.0)];
        world.wasps.push(Body { id: step.number(), position, velocity: [0.0; 2] });
        world.next_wasp = Timer::once(1.2 - 0.7 * world.round.progress());
    }
    for wasp in &mut world.wasps {
        let pull = along(direction(wasp.position, world.frog.position), wasp.velocity, -1.0 / 40.0);
        wasp.velocity = along(wasp.velocity, pull, 45.0 * step.dt());
        wasp.advance(step.dt());
    }
}

fn collide(world: &mut World, step: &mut Step<Hopper>) {
    world.wasps.retain(|wasp| {
        let points = if let Some(hit) = world.shots.iter().position(|shot| shot.touches(wasp, 10.0)) {
            world.shots.remove(hit);
            world.seeds = SEEDS;
            world.streak = world.streak.min(8) + 1;
            step.hit_stop(0.05);
            world.streak.cast_signed()
        } else if wasp.touches(&world.frog, 8.0) {
            world.frog.velocity = [wasp.velocity[0] * 5.0, -120.0];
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
    } else if world.round.is_finished() && step.pressed(0, Button::Start) {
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
