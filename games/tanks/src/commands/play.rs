//! `tanks` with no command: the game in a window or, where there can be none, the demo.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};
use tanks::Edition;
use tanks::app::{Arcade, Options};
use tickwright_window::ErrorKind;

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

/// The file that `--record` names. A bad path is found before play, but what the file held stays until
/// there is something to put in its place.
struct RecordFile {
    path: PathBuf,
    file: File,
    holds_old_bytes: bool,
    /// The game goes on after a failed write, and the exit status tells of it.
    failure: Arc<OnceLock<String>>,
}

impl RecordFile {
    fn open(path: PathBuf, failure: Arc<OnceLock<String>>) -> Result<Self> {
        match File::options().write(true).create(true).truncate(false).open(&path) {
            Ok(file) => Ok(Self { holds_old_bytes: file.metadata()?.len() > 0, path, file, failure }),
            Err(error) => bail!("cannot write {}: {error}", path.display()),
        }
    }
}

impl Write for RecordFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let emptied = if std::mem::take(&mut self.holds_old_bytes) { self.file.set_len(0) } else { Ok(()) };
        emptied.and_then(|()| self.file.write_all(bytes)).map(|()| bytes.len()).map_err(|error| {
            let failure =
                self.failure.get_or_init(|| format!("cannot write {}: {error}", self.path.display()));
            io::Error::other(failure.clone())
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
