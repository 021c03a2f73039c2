//! A replay to hand to the player.

use anyhow::Result;
use tickwright::file::GameFile;
use tickwright_window::Storage;
use tickwright_window::shell::LastReplay;

use crate::rules::Edition;

/// A replay, and a file name for it.
#[derive(Clone, Debug)]
pub struct Replay {
    /// Its game's name, if it can be read.
    pub name: String,
    /// The file.
    pub bytes: Vec<u8>,
}

impl Replay {
    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        let edition = GameFile::from_bytes(&bytes).ok().and_then(|file| Edition::named(file.game()));
        Self {
            name: edition.map_or(LastReplay::NAME.to_owned(), |it| format!("{}.replay", it.name())),
            bytes,
        }
    }

    pub(super) fn last(storage: &Storage) -> Result<Option<Self>> {
        Ok(storage.read(LastReplay::NAME)?.map(Self::new))
    }
}
