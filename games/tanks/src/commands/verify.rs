//! `tanks verify`: plays a replay again and checks that it comes out as recorded.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::Args;
use serde_json::json;
use tickwright::file::GameFile;
use tickwright::{Checksum, ErrorKind};

use super::output::print;
use super::replay;
use super::setup::Start;
use crate::rules::{Edition, World};

/// Ten hours at 60 Hz.
const MOST_STEPS: u64 = 2_160_000;

/// Play a replay again with no window; exit 0 only if it is whole and comes out as recorded
#[derive(Debug, Args)]
pub(super) struct Verify {
    /// The replay
    file: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Trust only its inputs, as for a contest: it must be one unbroken run, from the start that the options below give
    #[arg(long)]
    strict: bool,
    /// With --strict, refuse a longer run
    #[arg(long, value_name = "N", requires = "strict", default_value_t = MOST_STEPS)]
    most_steps: u64,
    #[command(flatten)]
    start: Start,
}

impl Verify {
    pub(super) fn execute(self) -> Result<()> {
        if self.strict {
            return self.judge();
        }
        anyhow::ensure!(self.start == Start::default(), "--game, --step, --seed and --players need --strict");
        let mut playback = match replay::open(&self.file) {
            Ok(playback) => playback,
            Err(error) if self.json => {
                return print(json!({ "ok": false, "error": format!("{error:#}") })).and(Err(error));
            }
            Err(error) => return Err(error),
        };
        let outcome = playback.verify().map_err(|error| match error.kind() {
            // A fault of the file names its path already.
            ErrorKind::CutShort | ErrorKind::Damaged => anyhow!(error),
            _ => anyhow!("{}: {error}", self.file.display()),
        });
        let steps = playback.sim().steps();
        let world = playback.sim().world();
        let score = world.best_score();
        let checksum = Checksum::of(world)?.to_string();
        if self.json {
            let error = outcome.as_ref().err().map(ToString::to_string);
            print(
                json!({ "ok": outcome.is_ok(), "steps": steps, "score": score, "checksum": checksum, "error": error }),
            )?;
        } else if outcome.is_ok() {
            print(format_args!(
                "whole, and plays as recorded: ends at step {steps}, best score {score}, checksum {checksum}"
            ))?;
        }
        outcome
    }

    fn judge(self) -> Result<()> {
        let world = match self.judged_world() {
            Ok(world) => world,
            Err(error) if self.json => {
                return print(json!({ "ok": false, "error": format!("{error:#}") })).and(Err(error));
            }
            Err(error) => return Err(error),
        };
        let score = world.best_score();
        let checksum = Checksum::of(&world)?.to_string();
        if self.json {
            return print(json!({ "ok": true, "score": score, "checksum": checksum, "error": null }));
        }
        print(format_args!(
            "one unbroken run, whose inputs earn a best score of {score}, checksum {checksum}"
        ))
    }

    fn judged_world(&self) -> Result<World> {
        // This also refuses a file that is too large to read.
        let game = Edition::named(GameFile::open(&self.file)?.game());
        let start = Start { game: self.start.game.or(game), ..self.start }.sim()?;
        start
            .judge(&std::fs::read(&self.file)?, self.most_steps)
            .with_context(|| self.file.display().to_string())
    }
}
