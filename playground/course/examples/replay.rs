use std::collections::BTreeSet;
use tickwright::{Game, Rng, Sim, Step};

const KEYS: &str = "RRDDRRUURDDDLLLLDRRR";
const UNDO: usize = 6;
const SEED: u64 = 5;

#[derive(Clone)]
struct World {
    place: (u32, u32),
    score: u32,
    coins: BTreeSet<u32>,
    rng: Rng, // in the world, so that it is replayed too
}

struct Coins;

impl Game for Coins {
    type World = World;
    type Input = char;
    type Effect = ();

    fn update(&self, world: &mut World, step: &mut Step<Self>) {
        let (x, y) = &mut world.place;
        match step.input(0) {
            'U' => *y = y.saturating_sub(1),
            'D' => *y = 5.min(*y + 1),
            'L' => *x = x.saturating_sub(1),
            'R' => *x = 5.min(*x + 1),
            _ => {}
        }
        if world.coins.remove(&(*y * 6 + *x)) {
            world.score += 1;
            world.coins.insert(world.rng.below(36));
        }
    }
}

// A seed and some keys are all it takes to make a world again.
fn play(name: &str, keys: &str) {
    let mut rng = Rng::new(SEED);
    let coins = (0..10).map(|_| rng.below(36)).collect();
    let start = World { place: (0, 0), score: 0, coins, rng };
    let mut sim = Sim::new(Coins, start);
    for key in keys.chars() {
        sim.step(&[key]);
    }
    let World { place: (x, y), score, coins, .. } = sim.world();
    let sum: u32 = coins.iter().sum();
    println!("{name}: at {x},{y}, score {score}, checksum {sum}");
}

fn main() {
    play("live", KEYS);
    play("replay", KEYS);
    play("undone", &KEYS[..KEYS.len() - UNDO]);
}
