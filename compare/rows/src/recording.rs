//! What recording adds to the steps of the tank games, which are so cheap that it shows.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Result, ensure};
use tanks::internals::{Edition, Tanks, World, decide};
use tickwright::file::MemoryFile;
use tickwright::{Checksum, Pad, Sim};

use crate::display::noisy_frames;
use crate::measure::{cpu_seconds, in_turns};
use crate::table::{Line, Target};

/// Three minutes of play.
const STEPS: usize = 10_800;
/// Under the capped step each is recorded, and no two are alike.
static FRAMES: LazyLock<Vec<Duration>> = LazyLock::new(|| noisy_frames(1, 60.0).take(STEPS).collect());
const TARGET: Target = Target::Ratio(1.15);

#[derive(Clone, Copy, PartialEq)]
enum Sink {
    Memory,
    File,
}

pub fn row() -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for edition in Edition::ALL {
        let game = Tanks::new(edition);
        let mut inputs = Vec::new();
        let mut rehearsal = start(&game);
        play(&mut rehearsal, |_, world| *inputs.push_mut(decide(0, world)));
        let end = Checksum::of(rehearsal.world())?;

        let mut add = |what: &str, times| {
            let work = format!("Recording {} {what}, ns a step", edition.name());
            lines.push(Line::new(work, "bare loop", times, TARGET));
        };
        add("to a file, bot inside", times(&game, Sink::File, end, 41, |_, world| decide(0, world))?);
        add("to a file, bot outside", times(&game, Sink::File, end, 101, |step, _| inputs[step])?);
        add("to memory, bot outside", times(&game, Sink::Memory, end, 101, |step, _| inputs[step])?);
    }
    Ok(lines)
}

fn start(game: &Tanks) -> Sim<Tanks> {
    Sim::new(game.clone(), game.world_at_stage(1, 7, 1))
}

fn play(sim: &mut Sim<Tanks>, mut input: impl FnMut(usize, &World) -> Pad) {
    for (step, &frame) in FRAMES.iter().enumerate() {
        black_box(sim.step_for(frame, &[input(step, sim.world())]));
    }
}

/// Nanoseconds a step, with recording and without. Both must reach the world whose checksum is `end`.
fn times(
    game: &Tanks,
    sink: Sink,
    end: Checksum,
    rounds: usize,
    input: impl Fn(usize, &World) -> Pad,
) -> Result<[f64; 2]> {
    let rounds = in_turns(rounds, |side| {
        let mut sim = start(game);
        match (side, sink) {
            (0, Sink::Memory) => sim.record(MemoryFile::new())?,
            (0, Sink::File) => sim.record(tempfile::tempfile()?)?,
            _ => {}
        }
        let seconds = cpu_seconds(|| {
            play(&mut sim, &input);
            Ok(sim.stop_recording()?)
        })?;
        ensure!(Checksum::of(sim.world())? == end, "the two sides played different games");
        Ok(seconds * 1e9 / STEPS as f64)
    })?;
    Ok(rounds.middle())
}
