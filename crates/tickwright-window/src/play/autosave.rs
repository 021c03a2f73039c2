//! Keeps a game's save and its last replay. A save that does not load is never written over without a copy.

use std::error::Error;

use tickwright::file::{GameFile, MemoryFile, whole_copy};
use tickwright::{Game, Runner, Storable};

use super::Notice;
use crate::Storage;

const SAVE: &str = "auto.save";
const REFUSED: &str = "refused.save";
const REPLAY: &str = "last.replay";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub(super) struct Autosave<G: Game> {
    storage: Storage,
    replay: MemoryFile,
    steps_at_start: u64,
    /// Writing needs serde, which a game that is only played need not have.
    write: fn(&Self, &mut Runner<G>) -> Result<()>,
}

impl<G: Storable> Autosave<G> {
    pub(super) fn start(storage: Storage, runner: &mut Runner<G>, notice: &mut Notice) -> Result<Self> {
        if let Some(bytes) = storage.read(SAVE)?
            && let Err(cause) = GameFile::from_bytes(&bytes).and_then(|save| runner.load(&save))
        {
            storage.write(REFUSED, &bytes)?;
            let place = storage.path(REFUSED);
            notice.show(format_args!("This is a new game: {cause}. The save is now {}", place.display()));
        }
        let replay = MemoryFile::new();
        runner.record(replay.clone())?;
        Ok(Self { storage, replay, steps_at_start: runner.sim().steps(), write: Self::write_both })
    }

    fn write_both(&self, runner: &mut Runner<G>) -> Result<()> {
        self.storage.write(SAVE, &runner.sim().save()?)?;
        runner.flush_recording()?;
        Ok(self.storage.write(REPLAY, &whole_copy(&self.replay.bytes())?)?)
    }
}

impl<G: Game> Autosave<G> {
    pub(super) fn write(&self, runner: &mut Runner<G>) -> Result<()> {
        // A window may lose focus as it opens, and an empty replay must not take the place of the last one.
        if runner.sim().steps() == self.steps_at_start { Ok(()) } else { (self.write)(self, runner) }
    }
}

/// The replay of a panic brings it back. The world is half updated, so it is not saved.
impl<G: Game> Drop for Autosave<G> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            // The panic is the failure to report.
            let _ = self.storage.write(REPLAY, &self.replay.bytes());
        }
    }
}
