//! How a host or a server has its matches played.

use anyhow::Result;
use clap::Args;
use tickwright_net::Options;

use super::HOST_ONLY;

#[derive(Debug, Args)]
pub(super) struct Terms {
    /// Wait for every input before a step, instead of guessing and rolling back
    #[arg(long, help_heading = HOST_ONLY)]
    lockstep: bool,
    /// How many steps pass before an input takes effect, from 0 to 30 [default: 2, or 4 in lockstep]
    #[arg(long, value_name = "N", help_heading = HOST_ONLY)]
    pub(super) delay: Option<u32>,
    /// Let the delay follow the ping, up to so many steps
    #[arg(long, value_name = "N", help_heading = HOST_ONLY)]
    max_delay: Option<u32>,
    /// Go on without an input that is so many steps late, so that one bad link does not stall everyone
    #[arg(long, value_name = "N", help_heading = HOST_ONLY)]
    patience: Option<u32>,
    /// Start once so many players are there, and let players come, go and come back
    #[arg(long, value_name = "N", help_heading = HOST_ONLY)]
    pub(super) drop_in: Option<usize>,
    /// How many may watch, up to 16
    #[arg(long, value_name = "N", help_heading = HOST_ONLY)]
    spectators: Option<usize>,
}

impl Terms {
    pub(super) fn options(&self) -> Result<Options> {
        let options = if self.lockstep { Options::lockstep() } else { Options::rollback() };
        let options = options
            .with_delay(self.delay.unwrap_or(options.delay()))?
            .with_max_delay(self.max_delay.unwrap_or(0))?
            .with_spectators(self.spectators.unwrap_or(0))?;
        let options = self.patience.map_or(Ok(options), |steps| options.with_patience(steps))?;
        Ok(self.drop_in.map_or(Ok(options), |players| options.with_drop_in(players))?)
    }
}
