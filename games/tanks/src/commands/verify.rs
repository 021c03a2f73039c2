//! `tanks verify`: plays a replay again and checks that it comes out as recorded.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use serde_json::json;
use tickwright::{Checksum, ErrorKind};

use super::output::print;
use super::replay;

/// Play a replay again with no window; exit 0 only if it is whole and comes out as recorded
#[derive(Debug, Args)]
pub(super) struct Verify {
    /// The replay
    file: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub(super) fn execute(self) -> Result<()> {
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
        let (steps, world) = (playback.sim().steps(), playback.sim().world());
        let (score, checksum) = (world.best_score(), Checksum::of(world)?.to_string());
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
}
