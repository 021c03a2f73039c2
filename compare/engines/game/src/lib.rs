//! Chase the coins: the arrows steer and Space dashes. The rules know nothing of the engine that shows them.

use tickwright::{Bindings, Game, Key, Pad, Rate, Rng, Step, Timestep, actions};

/// The field's width and height. x runs right and y down.
pub const FIELD: [f32; 2] = [640.0, 360.0];
pub const PLAYER_SIZE: f32 = 32.0;
pub const COIN_SIZE: f32 = 14.0;

actions! { pub enum Button { Up, Down, Left, Right, Dash } }

pub fn bindings() -> Bindings {
    Bindings::new()
        .bind(Button::Up, Key::Up)
        .bind(Button::Down, Key::Down)
        .bind(Button::Left, Key::Left)
        .bind(Button::Right, Key::Right)
        .bind(Button::Dash, Key::Space)
}

#[derive(Clone)]
pub struct World {
    pub player: Body,
    pub coins: Vec<Body>,
    pub score: u32,
    last_id: u32,
    rng: Rng,
}

#[derive(Clone)]
pub struct Body {
    pub id: u32,
    pub position: [f32; 2],
    velocity: [f32; 2],
}

#[derive(Clone, PartialEq)]
pub enum Effect {
    Scored(u32),
}

pub struct Coins;

impl Game for Coins {
    type World = World;
    type Input = Pad;
    type Effect = Effect;

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        let lean = |less, more| f32::from(step.held(0, more)) - f32::from(step.held(0, less));
        let steering = [lean(Button::Left, Button::Right), lean(Button::Up, Button::Down)];
        let push = if step.pressed(0, Button::Dash) { 900.0 } else { 60.0 };
        world.player.velocity = [0, 1].map(|axis| 0.8 * world.player.velocity[axis] + push * steering[axis]);
        world.player.glide(step.dt());
        for coin in &mut world.coins {
            coin.glide(step.dt());
        }

        if let Some(caught) = world.coins.iter().position(|coin| world.player.catches(coin)) {
            world.coins.remove(caught);
            world.toss_coin();
            world.score += 1;
            step.emit(Effect::Scored(world.score));
            step.hit_stop(0.08);
        }
    }

    /// Few steps, so that the smoothness on screen is plainly the blending's.
    fn timestep(&self) -> Timestep {
        Timestep::fixed(Rate::hz(20).expect("20 is a rate"))
    }
}

impl World {
    pub fn new(seed: u64) -> Self {
        let player = Body { id: 0, position: FIELD.map(|side| side / 2.0), velocity: [0.0; 2] };
        let mut world = Self { player, coins: Vec::new(), score: 0, last_id: 0, rng: Rng::new(seed) };
        for _ in 0..12 {
            world.toss_coin();
        }
        world
    }

    fn toss_coin(&mut self) {
        self.last_id += 1;
        self.coins.push(Body {
            id: self.last_id,
            position: FIELD.map(|side| self.rng.between(0.0, side)),
            velocity: [(); 2].map(|()| self.rng.between(-80.0, 80.0)),
        });
    }
}

impl Body {
    /// Moves on, and bounces off the field's edges.
    fn glide(&mut self, dt: f32) {
        for ((position, velocity), side) in self.position.iter_mut().zip(&mut self.velocity).zip(FIELD) {
            *position += *velocity * dt;
            if !(0.0..=side).contains(position) {
                *position = position.clamp(0.0, side);
                *velocity = -*velocity;
            }
        }
    }

    fn catches(&self, coin: &Self) -> bool {
        (0..2).all(|axis| (self.position[axis] - coin.position[axis]).abs() < (PLAYER_SIZE + COIN_SIZE) / 2.0)
    }
}
