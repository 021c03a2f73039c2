//! `tanks watch`: a replay in a window, with a bar to scrub.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;
use tickwright_window::{ErrorKind, shell::LastReplay};

use super::replay;
use super::settings::{WindowOptions, data_folder};
use crate::app;

/// Watch a replay in a window: scrub, change the speed, run it backwards or step through it
#[derive(Debug, Args)]
pub(super) struct Watch {
    /// The replay [default: the last game's]
    file: Option<PathBuf>,
    #[command(flatten)]
    window: WindowOptions,
}

impl Watch {
    pub(super) fn execute(self) -> Result<()> {
        let storage = data_folder();
        let last = storage.path(LastReplay::NAME);
        ensure!(
            self.file.is_some() || last.exists(),
            "there is no last replay yet: play a game, or name a file"
        );
        let file = self.file.unwrap_or(last);
        self.window.keep_apart(None, Some(("the replay", file.clone())), &storage)?;
        let playback = replay::open(&file)?;
        let (window, play) = app::Watch::open(playback, self.window.settings()?, storage.clone());
        match self.window.apply(window).run(play.debugger(storage)) {
            Err(error) if matches!(error.kind(), ErrorKind::NoDisplay | ErrorKind::NoGpu) => {
                bail!("{error}; `tanks render` makes a GIF of a replay without one")
            }
            outcome => Ok(outcome?),
        }
    }
}
