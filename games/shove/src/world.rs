//! All that changes, and how a round is laid out. Lengths are in metres, and the floe's middle is at 0.

use std::f32::consts::TAU;

use rapier2d::prelude::*;
use serde::{Deserialize, Serialize};
use tickwright::{MAX_PLAYERS, Rng, math};

use crate::physics::Physics;

pub const PUCK_RADIUS: f32 = 0.55;
pub const CRATE_HALF_SIDE: f32 = 0.4;
pub const SWEEPER_HALF_SIZE: [f32; 2] = [3.2, 0.2];
/// Bots make up the numbers.
const FEWEST_PUCKS: usize = 6;
const USUAL_RADIUS: f32 = 9.5;
const DAMPING: f32 = 1.9;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub rounds: u32,
    pub crates: u16,
    /// An online match ends after its last round. Offline another begins, and a seat is a bot's until someone touches
    /// its controls.
    pub is_online: bool,
}

impl Setup {
    pub const OFFLINE: Self = Self { rounds: 5, crates: 8, is_online: false };
    pub const ONLINE: Self = Self { is_online: true, ..Self::OFFLINE };
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    Countdown,
    Fight,
    RoundOver { winner: Option<usize> },
    Podium,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Player {
    pub name: String,
    pub is_human: bool,
    pub score: u32,
    /// The way that it last steered, of length 1.
    pub facing: [f32; 2],
    /// In steps, as are the other times.
    pub dash_wait: u32,
    pub stunned_for: u32,
    /// Who gets the point if it falls now, and for how much longer.
    pub pushed_by: Option<(usize, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Puck(usize),
    Crate,
    Sweeper,
}

/// A thing on the floe. The view and the bot read this, and need know nothing of rapier.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Piece {
    pub kind: Kind,
    /// `None` once it has gone over the edge.
    pub body: Option<RigidBodyHandle>,
    pub position: [f32; 2],
    pub velocity: [f32; 2],
    pub angle: f32,
    /// For how many steps it has been falling.
    pub fallen_for: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct World {
    pub setup: Setup,
    /// Counts from 1, and is 0 before the first step.
    pub round: u32,
    pub phase: Phase,
    /// Steps since the phase began.
    pub age: u32,
    pub radius: f32,
    pub players: [Player; MAX_PLAYERS],
    /// A collider's user data is its piece's place here.
    pub pieces: Vec<Piece>,
    pub physics: Physics,
    pub rng: Rng,
}

impl World {
    pub fn new(seed: u64, setup: Setup) -> Self {
        let mut world = Self {
            setup,
            round: 0,
            phase: Phase::Countdown,
            age: 0,
            radius: 0.0,
            players: Default::default(),
            pieces: Vec::new(),
            physics: Physics(PhysicsWorld::default()),
            rng: Rng::new(seed),
        };
        world.lay_out_round();
        world
    }

    /// The floe's radius when a round begins.
    pub fn full_radius(&self) -> f32 {
        USUAL_RADIUS.max(0.8 * f32::from(self.setup.crates).sqrt())
    }

    /// Each puck that is on the floe, with its player.
    pub fn standing(&self) -> impl Iterator<Item = (usize, &Piece)> + Clone {
        self.pieces.iter().filter_map(|piece| match piece.kind {
            Kind::Puck(player) if piece.body.is_some() => Some((player, piece)),
            _ => None,
        })
    }

    pub fn takes_part(&self, player: usize) -> bool {
        player < FEWEST_PUCKS || self.players[player].is_human
    }

    /// Those who take part, with the highest score first.
    pub fn ranking(&self) -> Vec<usize> {
        let mut ranking: Vec<_> = (0..MAX_PLAYERS).filter(|player| self.takes_part(*player)).collect();
        ranking.sort_by_key(|player| u32::MAX - self.players[*player].score);
        ranking
    }

    pub(crate) fn lay_out_round(&mut self) {
        self.radius = self.full_radius();
        self.pieces.clear();
        self.physics = Physics(PhysicsWorld { gravity: Vector::ZERO, ..PhysicsWorld::default() });

        let entrants: Vec<_> = (0..MAX_PLAYERS).filter(|player| self.takes_part(*player)).collect();
        let first_angle = self.rng.between(0.0, TAU);
        for (place, &player) in entrants.iter().enumerate() {
            let outwards = direction(first_angle + TAU * place as f32 / entrants.len() as f32);
            let Player { name, is_human, score, .. } = std::mem::take(&mut self.players[player]);
            self.players[player] =
                Player { name, is_human, score, facing: (-outwards).into(), ..Player::default() };
            let body = RigidBodyBuilder::dynamic().linear_damping(DAMPING).lock_rotations().can_sleep(false);
            let collider = ColliderBuilder::ball(PUCK_RADIUS).restitution(0.9).friction(0.0);
            self.add(Kind::Puck(player), outwards * self.radius * 0.8, body, collider);
        }
        // They lie as a sunflower's seeds do, which leaves room around each.
        for index in 0..self.setup.crates {
            let share = (f32::from(index) + 0.5) / f32::from(self.setup.crates);
            let at =
                direction(first_angle + 2.4 * f32::from(index)) * self.radius * (0.04 + 0.42 * share).sqrt();
            let body = RigidBodyBuilder::dynamic().linear_damping(DAMPING).angular_damping(DAMPING);
            let collider =
                ColliderBuilder::cuboid(CRATE_HALF_SIDE, CRATE_HALF_SIDE).density(0.8).restitution(0.4);
            self.add(Kind::Crate, at, body, collider);
        }
        if self.round > 0 && self.round.is_multiple_of(2) {
            let [length, width] = SWEEPER_HALF_SIZE;
            let body = RigidBodyBuilder::kinematic_velocity_based().angvel(1.3);
            self.add(
                Kind::Sweeper,
                Vector::ZERO,
                body,
                ColliderBuilder::cuboid(length, width).restitution(0.8),
            );
        }
    }

    fn add(&mut self, kind: Kind, at: Vector, body: RigidBodyBuilder, collider: ColliderBuilder) {
        let (body, _) =
            self.physics.0.insert(body.translation(at), collider.user_data(self.pieces.len() as u128));
        self.pieces.push(Piece {
            kind,
            body: Some(body),
            position: at.into(),
            velocity: [0.0; 2],
            angle: 0.0,
            fallen_for: 0,
        });
    }
}

pub(crate) fn direction(angle: f32) -> Vector {
    Vector::new(math::cos(angle), math::sin(angle))
}
