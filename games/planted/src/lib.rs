//! Five small games, each with one bug that was put there on purpose.

pub mod duel;
pub mod levers;
pub mod shop;
pub mod tower;
pub mod wall;

use serde::{Deserialize, Serialize};
use tickwright::{Game, Pad, Rng, Step, actions};

actions! {
    pub enum Button { Left, Right, Up, Down, Jump, Act }
}

/// What every real world has: values that keep changing, and mean nothing to the bug.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Weather {
    steps: u64,
    rng: Rng,
    pub clouds: [f32; 3],
    is_raining: bool,
}

impl Weather {
    fn update(&mut self) {
        self.steps += 1;
        self.is_raining ^= self.rng.chance(0.004);
        for cloud in &mut self.clouds {
            *cloud = (*cloud + self.rng.between(0.0, 0.4)) % 320.0;
        }
    }
}

/// -1, 0 or 1.
fn axis<G: Game<Input = Pad>>(step: &Step<G>, player: usize, less: Button, more: Button) -> i8 {
    i8::from(step.held(player, more)) - i8::from(step.held(player, less))
}
