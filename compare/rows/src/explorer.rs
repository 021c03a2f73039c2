//! What the explorer costs on a world with a large map that never changes.

use std::fs;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tickwright::{Explorer, Game, Rng, Sim, Step};

use crate::measure::{cpu_seconds, in_turns};
use crate::party;
use crate::table::{Line, Target};

const STEPS: u64 = 20_000;
const BUDGET_MIB: f64 = 512.0;

/// The input pushes the pucks of Shove's first round about.
struct Mapped;

#[derive(Clone, Serialize, Deserialize)]
struct World {
    map: Vec<u8>,
    arena: shove::world::World,
}

impl Game for Mapped {
    type World = World;
    type Input = [i8; 2];
    type Effect = ();

    fn update(&self, World { arena, .. }: &mut World, step: &mut Step<Self>) {
        for body in arena.pieces.iter().filter_map(|piece| piece.body).take(6) {
            let push = step.input(0).map(|lean| f32::from(lean) * step.dt());
            arena.physics.0.bodies[body].apply_impulse(push.into(), true);
        }
        arena.physics.0.step();
    }
}

fn any_input(rng: &mut Rng) -> [i8; 2] {
    [(); 2].map(|()| rng.range(-8..9) as i8)
}

pub fn row() -> Result<Vec<Line>> {
    let mut rng = Rng::new(1);
    let map = (0..100_000).map(|_| rng.below(20) as u8).collect();
    let world = World { map, arena: party::start(8)?.world().clone() };
    let explore = |world: &World| {
        let explorer = Explorer::new(Sim::new(Mapped, world.clone()), |rng, _, _| any_input(rng));
        cpu_seconds(|| {
            ensure!(explorer.budget(STEPS).run()?.is_none(), "the search ended early");
            Ok(())
        })
    };
    let mut play = || {
        let mut sim = Sim::new(Mapped, world.clone());
        let mut input = [0; 2];
        for _ in 0..STEPS {
            input = if rng.chance(0.1) { any_input(&mut rng) } else { input };
            sim.step(&[input]);
        }
        Ok(sim)
    };
    // Linux then counts the peak anew.
    fs::write("/proc/self/clear_refs", "5")?;
    let bare = World { map: Vec::new(), ..world.clone() };
    let beside_play = in_turns(3, |side| if side == 0 { explore(&world) } else { cpu_seconds(&mut play) })?;
    let beside_bare = in_turns(3, |side| explore([&world, &bare][side]))?;
    let work = "Exploring 20,000 steps with a 100 kB map, s";
    Ok(vec![
        Line::new(work, "random play", beside_play.middle(), Target::Ratio(3.0)),
        Line::new(work, "with no map", beside_bare.middle(), Target::None),
        Line::new(
            "The process's peak memory, MiB",
            "the budget",
            [peak_mib()?, BUDGET_MIB],
            Target::Ratio(1.0),
        ),
    ])
}

fn peak_mib() -> Result<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    Ok(peak.context("Linux gave no peak")?.trim().parse::<f64>()? / 1024.0)
}
