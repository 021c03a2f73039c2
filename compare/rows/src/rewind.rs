//! What it costs to keep a history, and to hold the rewind key after a short game and a long one.

use std::collections::VecDeque;
use std::hint::black_box;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tickwright::{Game, Rate, Rng, Runner, Sim, Step};

use crate::measure::{cpu_seconds, in_turns};
use crate::party;
use crate::table::{Line, Target};

const BUDGET: usize = 16 << 20;
const STEPS_A_MINUTE: u64 = 3600;
const STEPS_A_KEYFRAME: usize = 16;

static UPDATES: AtomicUsize = AtomicUsize::new(0);
static WORLDS: AtomicUsize = AtomicUsize::new(0);
static MOST_WORLDS: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Serialize, Deserialize)]
struct Entity {
    id: u32,
    position: [f32; 2],
    velocity: [f32; 2],
}

#[derive(Clone, Serialize, Deserialize)]
struct World {
    entities: Vec<Entity>,
    #[serde(skip)]
    _counted: Counted,
}

/// Counts the worlds that are alive.
struct Counted(());

impl Default for Counted {
    fn default() -> Self {
        MOST_WORLDS.fetch_max(WORLDS.fetch_add(1, Relaxed) + 1, Relaxed);
        Self(())
    }
}

impl Clone for Counted {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        WORLDS.fetch_sub(1, Relaxed);
    }
}

/// Moves one entity a step, so that nearly all the time is the history's.
struct Drift;

impl Game for Drift {
    type World = World;
    type Input = u32;
    type Effect = ();

    fn update(&self, World { entities, .. }: &mut World, step: &mut Step<Self>) {
        UPDATES.fetch_add(1, Relaxed);
        let index = *step.input(0) as usize % entities.len();
        entities[index].position[0] += entities[index].velocity[0];
    }
}

fn sim(bytes: usize) -> Sim<Drift> {
    let mut dice = Rng::new(1);
    let entity =
        |id| Entity { id, position: [dice.unit(), dice.unit()], velocity: [dice.unit(), dice.unit()] };
    let entities = (0..(bytes / size_of::<Entity>()) as u32).map(entity).collect();
    Sim::new(Drift, World { entities, _counted: Counted::default() })
}

/// The input changes ten times a second.
fn play(sim: &mut Sim<impl Game<Input = u32>>, steps: u64) {
    for _ in 0..steps {
        _ = sim.step(&[sim.steps() as u32 / 6]);
    }
}

pub fn row() -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for minutes in [1, 10, 60] {
        lines.extend(rewind_after(minutes)?);
    }
    let mut add = |world: &str, micros| {
        lines.push(Line::new(format!("A keyframe of {world}, µs"), "a clone", micros, Target::Ratio(1.5)));
    };
    add("a 1 MB world", keyframe_and_clone(sim(1_000_000).world().clone())?);
    add("Shove with 2,000 bodies", keyframe_and_clone(party::start(2000)?.world().clone())?);
    Ok(lines)
}

/// Goes all the way back, a step a frame.
fn rewind_after(minutes: u64) -> Result<[Line; 3]> {
    const WORLD_BYTES: usize = 101_000;
    let mut runner = Runner::new(sim(WORLD_BYTES));
    let own_worlds = WORLDS.load(Relaxed);
    MOST_WORLDS.store(own_worlds, Relaxed);
    runner.keep_history(BUDGET)?;
    let steps = minutes * STEPS_A_MINUTE;
    let frame = Rate::HZ_60.time_of(1);
    while runner.sim().steps() < steps {
        let input = runner.sim().steps() as u32 / 6;
        runner.frame_until(steps, frame * 6, &mut |_, _: &World| input);
    }
    ensure!(*runner.sim().history().start() == 0, "the history has forgotten its start");

    let mut updates = Vec::new();
    UPDATES.store(0, Relaxed);
    while runner.sim().steps() > 0 {
        runner.rewind(frame)?;
        updates.push(UPDATES.swap(0, Relaxed) as f64);
    }
    let mean = updates.iter().sum::<f64>() / updates.len() as f64;
    let most = updates.iter().copied().fold(0.0, f64::max);
    let mebibytes = [(MOST_WORLDS.load(Relaxed) - own_worlds) * WORLD_BYTES, BUDGET]
        .map(|bytes| bytes as f64 / f64::from(1 << 20));
    let work = |what| format!("Rewinding {minutes} min of a 101 kB world, {what}");
    Ok([
        Line::new(work("updates a frame"), "playing", [mean, 1.0], Target::Ratio(20.0)),
        Line::new(work("updates in the worst frame"), "playing", [most, 1.0], Target::None),
        Line::new(work("most MiB in worlds"), "the budget", mebibytes, Target::Ratio(1.0)),
    ])
}

/// Its update does nothing, so all of a step's time is the history's.
struct Still<W>(PhantomData<W>);

impl<W: Clone> Game for Still<W> {
    type World = W;
    type Input = u32;
    type Effect = ();

    fn update(&self, _: &mut W, _: &mut Step<Self>) {}
}

/// Both sides keep as many worlds, so that neither clones into memory that is still in the cache.
fn keyframe_and_clone<W: Clone + Serialize + DeserializeOwned>(world: W) -> Result<[f64; 2]> {
    const KEYFRAMES: usize = 100;
    let mut sim = Sim::new(Still(PhantomData), world);
    let mut clones = VecDeque::new();
    sim.keep_history(BUDGET)?;
    play(&mut sim, STEPS_A_MINUTE);
    clones.resize(BUDGET / 1_000_000, sim.world().clone());
    let rounds = in_turns(21, |side| {
        let seconds = cpu_seconds(|| {
            for _ in 0..KEYFRAMES {
                if side == 0 {
                    play(&mut sim, STEPS_A_KEYFRAME as u64);
                } else {
                    clones.pop_front();
                    clones.push_back(black_box(sim.world().clone()));
                }
            }
            Ok(())
        })?;
        Ok(seconds * 1e6 / KEYFRAMES as f64)
    })?;
    Ok(rounds.middle())
}
