//! Finds the player's settings and data folder, for every command that opens a window.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use tickwright_window::{Storage, Window};

use super::output::tell;
use super::paths::{Named, keep_apart, named};
use crate::app::{self, Settings};

const FOLDER: &str = "tanks";
const FILE_NAME: &str = "settings.toml";

#[derive(Clone, Debug, Args)]
pub(super) struct WindowOptions {
    /// Read keys, volume and pacing from this file [default: tanks/settings.toml in your config
    /// folder, which the first run writes]
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    /// Fill the screen
    #[arg(long)]
    fullscreen: bool,
    /// Write every frame's times to a CSV file, for `tickwright frames`
    #[arg(long, value_name = "FILE")]
    frame_log: Option<PathBuf>,
}

impl WindowOptions {
    pub(super) fn settings(&self) -> Result<Settings> {
        let mut settings = self.settings_in_file()?;
        settings.fullscreen = self.fullscreen;
        Ok(settings)
    }

    fn settings_in_file(&self) -> Result<Settings> {
        if let Some(path) = &self.settings {
            return read(path);
        }
        let Ok(folder) = Storage::config(FOLDER) else { return Ok(Settings::default()) };
        let path = folder.path(FILE_NAME);
        match write_defaults(&path) {
            Err(_) if path.exists() => return read(&path),
            Err(error) => tell(format_args!("warning: cannot write {}: {error}", path.display())),
            Ok(()) => {}
        }
        Ok(Settings::default())
    }

    pub(super) fn settings_file(&self) -> Option<Named> {
        let usual = || Some(("the settings", Storage::config(FOLDER).ok()?.path(FILE_NAME)));
        named("--settings", &self.settings).or_else(usual)
    }

    /// Keeps a command's own files apart from those that any window reads and writes.
    pub(super) fn keep_apart(
        &self,
        output: Option<Named>,
        input: Option<Named>,
        storage: &Storage,
    ) -> Result<()> {
        let stored = app::stored_names().map(|name| ("the game's own", storage.path(&name)));
        let inputs = input.into_iter().chain(self.settings_file()).chain(stored);
        keep_apart(output.into_iter().chain(named("--frame-log", &self.frame_log)), inputs)
    }

    pub(super) fn apply(&self, window: Window) -> Window {
        match &self.frame_log {
            Some(path) => window.frame_log(path),
            None => window,
        }
    }
}

/// Where scores, saves and the last replay are kept.
pub(super) fn data_folder() -> Storage {
    Storage::data(FOLDER).unwrap_or_else(|error| {
        tell(format_args!("warning: {error}; using the folder tanks-data here"));
        Storage::folder("tanks-data")
    })
}

/// Fails if there is a file already, so that the player's own is never written over.
fn write_defaults(path: &Path) -> std::io::Result<()> {
    fs::create_dir_all(path.parent().ok_or(ErrorKind::NotFound)?)?;
    // Half a file, as a full disk leaves it, would be an error at every start.
    let written = File::create_new(path)?.write_all(Settings::DEFAULT_FILE.as_bytes());
    written.or_else(|error| fs::remove_file(path).and(Err(error)))
}

fn read(path: &Path) -> Result<Settings> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(Settings::MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read the settings in {}", path.display()))?;
    let (settings, warnings) = Settings::from_toml(path.display(), &bytes)?;
    for warning in warnings {
        tell(format_args!("warning: {warning}"));
    }
    Ok(settings)
}
