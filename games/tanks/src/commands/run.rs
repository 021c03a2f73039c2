//! `tanks run`: the bot plays through the real runner, on frame times from a list instead of a display.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;
use tickwright::{Checksum, Runner};
use tickwright_cli::FrameList;

use super::Setup;
use super::output::{print, tell};
use super::paths::{keep_apart, named};
use crate::bot;
use crate::rules::Tanks;

/// Rounded up, so that every frame has its step.
pub(super) const FRAME_AT_60_FPS: Duration = Duration::from_nanos(16_666_667);
/// Below this average, a run would be millions of empty frames for each second of play.
const SHORTEST_MEAN_FRAME_MS: f64 = 0.01;
/// The clock counts no more of a frame than this.
const CLAMP_MS: f64 = 250.0;

/// Let the bot play with no window, as fast as it can
#[derive(Debug, Args)]
pub(super) struct Run {
    /// How many steps to play
    #[arg(long, value_name = "N")]
    steps: u64,
    /// Frame times, one in ms on each line, repeated as needed [default: 60 fps]
    #[arg(long, value_name = "FILE")]
    frames: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    setup: Setup,
}

impl Run {
    pub(super) fn execute(self) -> Result<()> {
        keep_apart(self.setup.output(), named("--frames", &self.frames))?;
        let frame_times = match &self.frames {
            Some(path) => read_frame_times(path).with_context(|| path.display().to_string())?,
            None => vec![FRAME_AT_60_FPS],
        };
        let mut runner = Runner::new(self.setup.start.sim()?);
        if let Some(file) = self.setup.record_file()? {
            runner.record(file)?;
        }
        let frames = play(&mut runner, self.steps, &frame_times);
        runner.stop_recording()?;

        let (steps, world) = (runner.sim().steps(), runner.sim().world());
        let score = world.best_score();
        let checksum = Checksum::of(world)?.to_string();
        if self.json {
            print(json!({ "steps": steps, "frames": frames, "score": score, "checksum": checksum }))
        } else {
            print(format_args!("{steps} steps in {frames} frames, best score {score}, checksum {checksum}"))
        }
    }
}

/// Plays up to `last_step`, and returns how many frames that took.
pub(super) fn play(runner: &mut Runner<Tanks>, last_step: u64, frame_times: &[Duration]) -> u64 {
    let mut frames = 0;
    for elapsed in frame_times.iter().cycle() {
        if runner.sim().steps() >= last_step {
            break;
        }
        runner.frame_until(last_step, *elapsed, &mut bot::decide);
        frames += 1;
    }
    frames
}

fn read_frame_times(path: &Path) -> Result<Vec<Duration>> {
    let list = FrameList::read(BufReader::new(File::open(path)?))?;
    if let Some(line) = list.cut_line() {
        tell(format_args!("warning: {}: line {line} is cut short, and is left out", path.display()));
    }
    let mean = list.ms().iter().map(|ms| ms.min(CLAMP_MS)).sum::<f64>() / list.ms().len() as f64;
    ensure!(
        mean >= SHORTEST_MEAN_FRAME_MS,
        "the frames last {mean} ms on average, so time would hardly pass; the least is {SHORTEST_MEAN_FRAME_MS} ms"
    );
    Ok(list.durations().collect())
}
