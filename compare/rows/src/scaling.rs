//! Ten times the work should take about ten times as long.

use std::hint::black_box;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Checksum, Game, Playback, Rng, Runner, Sim, Step};

use crate::measure::{cpu_seconds, in_turns};
use crate::table::{Line, Target};

const FRAME: Duration = Duration::from_nanos(16_666_667);
/// An hour of play.
const STEPS: u32 = 216_000;
const ENTITIES: u32 = 10_000;
/// The entities in the rows about steps: few, so that the library's own work is most of the time.
const FEW: u32 = 10;

pub fn row() -> Result<Vec<Line>> {
    let draw = |keeps_order| move |entities| blend(Swarm { keeps_order }, entities);
    Ok(vec![
        line("10,000 entities: step and blend by key, 100 frames", ENTITIES, draw(true))?,
        line("The same in a shuffled list", ENTITIES, draw(false))?,
        line("10,000 entities: 100 checksums", ENTITIES, checksums)?,
        line("216,000 steps in a runner that keeps history", STEPS, run_with_history)?,
        line("Replay of 216,000 steps: record", STEPS, |steps| cpu_seconds(|| record(steps)))?,
        line("Replay of 216,000 steps: read", STEPS, |steps| {
            let bytes = record(steps)?;
            cpu_seconds(|| Ok(GameFile::from_bytes(&bytes)?))
        })?,
        line("Replay of 216,000 steps: verify", STEPS, |steps| {
            let file = GameFile::from_bytes(&record(steps)?)?;
            cpu_seconds(|| Ok(Playback::new(SWARM, file)?.verify()?))
        })?,
    ])
}

fn line(work: &str, size: u32, seconds: impl Fn(u32) -> Result<f64>) -> Result<Line> {
    let millis = in_turns(21, |side| Ok(seconds([size, size / 10][side])? * 1e3))?.middle();
    Ok(Line::new(format!("{work}, ms"), "a tenth of it", millis, Target::Ratio(12.0)))
}

fn blend(game: Swarm, entities: u32) -> Result<f64> {
    let mut runner = Runner::new(game.start(entities));
    cpu_seconds(|| {
        for _ in 0..100 {
            let frame = runner.frame(FRAME, &mut steer);
            for bee in frame.pairs(|world| &world.bees, |bee| bee.id) {
                black_box(bee.blend(|bee| bee.position));
            }
        }
        Ok(())
    })
}

fn checksums(entities: u32) -> Result<f64> {
    let sim = SWARM.start(entities);
    cpu_seconds(|| {
        Ok((0..100).map(|_| Checksum::of(black_box(sim.world()))).collect::<Result<Vec<_>, _>>()?)
    })
}

fn run_with_history(steps: u32) -> Result<f64> {
    let mut runner = Runner::new(SWARM.start(FEW));
    runner.keep_history(8 << 20)?;
    cpu_seconds(|| {
        (0..steps).for_each(|_| _ = black_box(runner.frame(FRAME, &mut steer)));
        Ok(())
    })
}

fn record(steps: u32) -> Result<Vec<u8>> {
    let (mut sim, file) = (SWARM.start(FEW), MemoryFile::new());
    sim.record(file.clone())?;
    (0..steps).for_each(|_| _ = sim.step(&[steer(0, sim.world())]));
    sim.stop_recording()?;
    Ok(file.bytes())
}

/// An input that changes ten times a second.
fn steer(_player: usize, world: &World) -> u8 {
    (world.steps / 6 % 7) as u8
}

/// Bees that drift. In each step one in a hundred dies, and another is born.
#[derive(Clone, Copy)]
struct Swarm {
    /// Whether the list stays in order of birth. If not, it starts shuffled and the dead are swapped out.
    keeps_order: bool,
}

const SWARM: Swarm = Swarm { keeps_order: true };

#[derive(Clone, Serialize, Deserialize)]
struct World {
    bees: Vec<Bee>,
    born: u32,
    steps: u32,
    rng: Rng,
}

#[derive(Clone, Serialize, Deserialize)]
struct Bee {
    id: u32,
    position: [f32; 2],
}

impl Swarm {
    fn start(self, entities: u32) -> Sim<Self> {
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
        world.bees.iter_mut().for_each(|bee| bee.position[0] += drift);
        world.steps += 1;
    }
}
