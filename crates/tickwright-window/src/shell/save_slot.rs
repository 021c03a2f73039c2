//! A named place in storage for one save.

use std::time::Duration;

use tickwright::file::GameFile;
use tickwright::{Runner, Storable};

use crate::{Error, ErrorKind, Storage};

/// The most play that a killed process loses.
const AUTOSAVE_PERIOD: Duration = Duration::from_secs(20);

/// A quick save, an autosave or one of a game's slots.
#[derive(Clone, Debug)]
pub struct SaveSlot {
    pub(crate) storage: Storage,
    name: String,
    unsaved_for: Duration,
}

impl SaveSlot {
    /// The blob of this name, such as `quick.save`.
    pub fn new(storage: &Storage, name: impl Into<String>) -> Self {
        Self { storage: storage.clone(), name: name.into(), unsaved_for: Duration::ZERO }
    }

    /// Saves the game as it stands. On an error the former save stays.
    pub fn save<G: Storable>(&self, runner: &Runner<G>) -> Result<(), Error> {
        self.write(runner.sim().save())
    }

    /// Returns whether there was a save to load. If it is refused, the game goes on as it was.
    pub fn load<G: Storable>(&self, runner: &mut Runner<G>) -> Result<bool, Error> {
        let Some(bytes) = self.read()? else { return Ok(false) };
        let loaded = GameFile::from_bytes(&bytes).and_then(|save| runner.load(&save));
        loaded.map(|()| true).map_err(|cause| Error::file("load", &self.name, cause))
    }

    /// Whether it holds anything.
    pub fn exists(&self) -> bool {
        matches!(self.read(), Ok(Some(_)))
    }

    /// Empties it.
    pub fn remove(&self) -> Result<(), Error> {
        self.storage.remove(&self.name)
    }

    /// For an autosave: lets `elapsed` of play pass, and returns true every 20 seconds.
    pub fn is_due(&mut self, elapsed: Duration) -> bool {
        self.unsaved_for = self.unsaved_for.saturating_add(elapsed);
        let is_due = self.unsaved_for >= AUTOSAVE_PERIOD;
        if is_due {
            self.unsaved_for = Duration::ZERO;
        }
        is_due
    }

    pub(crate) fn read(&self) -> Result<Option<Vec<u8>>, Error> {
        self.storage.read(&self.name)
    }

    pub(crate) fn write(&self, save: tickwright::Result<Vec<u8>>) -> Result<(), Error> {
        let written = save.map_err(Error::from).and_then(|save| self.storage.write(&self.name, &save));
        written.map_err(|cause| Error::new(ErrorKind::File, format!("the game was not saved: {cause}")))
    }
}
