//! `tanks` with no command: the game in a window or, where there can be none, the demo.

use std::hash::{BuildHasher, RandomState};

use anyhow::{Result, bail};
use tickwright_window::ErrorKind;

use super::settings::{WindowOptions, data_folder};
use super::setup::{Setup, StepKind};
use crate::app::{Arcade, Options};
use crate::rules::Edition;

pub(super) fn execute(setup: &Setup, window: &WindowOptions) -> Result<()> {
    let seed = setup.start.seed.unwrap_or_else(|| RandomState::new().hash_one(()));
    let storage = data_folder();
    window.keep_apart(setup.output(), None, &storage)?;
    let mut options = Options::new(setup.start.game.unwrap_or(Edition::Reboot), seed, storage.clone());
    options.players = setup.start.players.map_or(1, usize::from);
    options.timestep = setup.start.step.map(StepKind::timestep);
    options.settings = window.settings()?;
    let record = setup.record_file()?;
    let failure = record.as_ref().map(|file| file.failure.clone()).unwrap_or_default();
    options.record = record.map(|file| Box::new(file) as _);

    let (opened, play) = Arcade::open(options);
    match window.apply(opened).run(play.debugger(storage)) {
        Err(error) if matches!(error.kind(), ErrorKind::NoDisplay | ErrorKind::NoGpu) => {
            return super::demo::play(setup, window.settings_file(), error);
        }
        outcome => outcome?,
    }
    match failure.get() {
        Some(failure) => bail!("the recording is not whole: {failure}"),
        None => Ok(()),
    }
}
