//! `tanks` with no command: the game in a window or, where there can be none, the demo.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, OnceLock};

use crate::app::{Arcade, Options};
use crate::rules::Edition;
use anyhow::{Result, bail};
use tickwright_window::ErrorKind;

use super::record_file::RecordFile;
use super::settings::{WindowOptions, data_folder};
use super::setup::{Setup, StepKind};

pub(super) fn execute(setup: &Setup, window: &WindowOptions) -> Result<()> {
    let seed = setup.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
    let mut options = Options::new(setup.game.unwrap_or(Edition::Reboot), seed, data_folder());
    options.players = setup.players.map_or(1, usize::from);
    options.timestep = setup.step.map(StepKind::timestep);
    options.settings = window.settings()?;
    let failure = Arc::new(OnceLock::new());
    if let Some(path) = &setup.record {
        options.record = Some(Box::new(RecordFile::open(path.clone(), failure.clone())?));
    }

    let arcade = Arcade::new(options);
    match window.apply(arcade.window()).run(arcade) {
        Err(error) if matches!(error.kind(), ErrorKind::NoDisplay | ErrorKind::NoGpu) => {
            return super::demo::play(setup, error);
        }
        outcome => outcome?,
    }
    match failure.get() {
        Some(failure) => bail!("the recording is not whole: {failure}"),
        None => Ok(()),
    }
}
