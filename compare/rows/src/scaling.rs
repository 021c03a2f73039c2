//! Ten times the work should take about ten times as long.

use std::hint::black_box;
use std::time::Duration;

use anyhow::Result;
use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Checksum, Playback, Runner};

use crate::measure::{cpu_seconds, in_turns};
use crate::swarm::{SWARM, Swarm, steer};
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
        for _ in 0..steps {
            _ = black_box(runner.frame(FRAME, &mut steer));
        }
        Ok(())
    })
}

fn record(steps: u32) -> Result<Vec<u8>> {
    let mut sim = SWARM.start(FEW);
    let file = MemoryFile::new();
    sim.record(file.clone())?;
    for _ in 0..steps {
        _ = sim.step(&[steer(0, sim.world())]);
    }
    sim.stop_recording()?;
    Ok(file.bytes())
}
