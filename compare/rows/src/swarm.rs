//! A game of many entities.

use serde::{Deserialize, Serialize};
use tickwright::{Game, Rng, Sim, Step};

/// An input that changes ten times a second.
pub fn steer(_player: usize, world: &World) -> u8 {
    (world.steps / 6 % 7) as u8
}

/// Bees that drift. In each step one in a hundred dies, and another is born.
#[derive(Clone, Copy)]
pub struct Swarm {
    /// Whether the list stays in order of birth. If not, it starts shuffled and the dead are swapped out.
    pub keeps_order: bool,
}

pub const SWARM: Swarm = Swarm { keeps_order: true };

#[derive(Clone, Serialize, Deserialize)]
pub struct World {
    pub bees: Vec<Bee>,
    born: u32,
    steps: u32,
    rng: Rng,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Bee {
    pub id: u32,
    pub position: [f32; 2],
}

impl Swarm {
    pub fn start(self, entities: u32) -> Sim<Self> {
        let mut world = World { bees: Vec::new(), born: 0, steps: 0, rng: Rng::new(1) };
        world.fill_to(entities as usize);
        if !self.keeps_order {
            world.bees.sort_by_cached_key(|_| world.rng.next_u32());
        }
        Sim::new(self, world)
    }
}

impl World {
    fn fill_to(&mut self, entities: usize) {
        self.bees.resize_with(entities, || {
            self.born += 1;
            Bee { id: self.born, position: [self.rng.unit(), self.rng.unit()] }
        });
    }
}

impl Game for Swarm {
    type World = World;
    type Input = u8;
    type Effect = ();

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        let entities = world.bees.len();
        if self.keeps_order {
            world.bees.retain(|_| !world.rng.chance(0.01));
        } else {
            for index in (0..entities).rev().filter(|_| world.rng.chance(0.01)) {
                world.bees.swap_remove(index);
            }
        }
        world.fill_to(entities);
        let drift = f32::from(*step.input(0)) * step.dt();
        for bee in &mut world.bees {
            bee.position[0] += drift;
        }
        world.steps += 1;
    }
}
