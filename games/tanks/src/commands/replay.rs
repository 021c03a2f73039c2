//! Opens a replay of either game.

use std::path::Path;

use anyhow::{Context, Result};
use tickwright::Playback;
use tickwright::file::GameFile;

use crate::rules::{Edition, Tanks};

pub(super) fn open(path: &Path) -> Result<Playback<Tanks>> {
    play(GameFile::open(path)?).with_context(|| path.display().to_string())
}

pub(super) fn play(file: GameFile) -> Result<Playback<Tanks>> {
    let edition = Edition::named(file.game()).with_context(|| {
        format!("the {} is of the game {:?}, not of a tank game", file.kind(), file.game())
    })?;
    Ok(Playback::new(Tanks::new(edition), file)?)
}
