//! Keeps a game's save and its last replay. A save that does not load is never written over without a copy.

use std::error::Error;
use std::time::Duration;

use tickwright::file::{GameFile, MemoryFile, whole_copy};
use tickwright::{Game, Runner, Storable};

use super::Notice;
use crate::Storage;

const SAVE: &str = "auto.save";
const REFUSED: &str = "refused.save";
const FINISHED: &str = "finished.save";
const REPLAY: &str = "last.replay";
/// The most play that a killed process loses.
const PERIOD: Duration = Duration::from_secs(20);

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub(super) struct Autosave<G: Game> {
    storage: Storage,
    replay: MemoryFile,
    steps_at_start: u64,
    unsaved_for: Duration,
    /// Writing needs serde, which a game that is only played need not have.
    write: fn(&Self, &mut Runner<G>) -> Result<()>,
}

impl<G: Storable> Autosave<G> {
    pub(super) fn start(storage: Storage, runner: &mut Runner<G>, notice: &mut Notice) -> Result<Self> {
        if let Some(bytes) = storage.read(SAVE)? {
            let new_game = runner.sim().snapshot().clone();
            if let Err(cause) = GameFile::from_bytes(&bytes).and_then(|save| runner.load(&save)) {
                storage.write(REFUSED, &bytes)?;
                let place = storage.path(REFUSED);
                notice.show(format_args!("This is a new game: {cause}. The save is now {}", place.display()));
            } else if let Ok(None) = runner.save_to_resume() {
                finish(&storage, &bytes)?;
                runner.restore(&new_game);
            }
        }
        let replay = MemoryFile::new();
        runner.record(replay.clone())?;
        let steps_at_start = runner.sim().steps();
        Ok(Self { storage, replay, steps_at_start, unsaved_for: Duration::ZERO, write: Self::write_both })
    }

    fn write_both(&self, runner: &mut Runner<G>) -> Result<()> {
        // The replay of a world that cannot be saved shows how it came to be.
        let saved = self.write_save(runner);
        let replay = runner.flush_recording().and_then(|()| whole_copy(&self.replay.bytes()));
        let recorded =
            replay.map_err(Into::into).and_then(|replay| Ok(self.storage.write(REPLAY, &replay)?));
        saved.and(recorded)
    }

    fn write_save(&self, runner: &mut Runner<G>) -> Result<()> {
        match runner.save_to_resume()? {
            Some(save) => Ok(self.storage.write(SAVE, &save)?),
            None if runner.has_quit() => finish(&self.storage, &runner.sim().save()?),
            // The player may yet turn it round.
            None => Ok(()),
        }
    }
}

/// Makes the next launch a new game.
fn finish(storage: &Storage, save: &[u8]) -> Result<()> {
    storage.write(FINISHED, save)?;
    Ok(storage.remove(SAVE)?)
}

impl<G: Game> Autosave<G> {
    /// Lets `elapsed` pass, and returns whether it is time to write.
    pub(super) fn is_due(&mut self, elapsed: Duration) -> bool {
        self.unsaved_for = self.unsaved_for.saturating_add(elapsed);
        self.unsaved_for >= PERIOD
    }

    pub(super) fn write(&mut self, runner: &mut Runner<G>) -> Result<()> {
        self.unsaved_for = Duration::ZERO;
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
