//! Keeps a game's save and its last replay. A save that does not load is never written over without a copy.

use std::borrow::Cow;
use std::time::Duration;

use tickwright::{Game, Runner, Storable};

use crate::shell::{LastReplay, Notices, SaveSlot};
use crate::{Error, Storage};

const REFUSED: &str = "refused.save";
const FINISHED: &str = "finished.save";

pub(super) struct Autosave<G: Game> {
    slot: SaveSlot,
    pub(super) replay: LastReplay,
    steps_at_start: u64,
    /// Writing needs serde, which a game that is only played need not have.
    write: fn(&Self, &mut Runner<G>) -> Result<(), Error>,
}

impl<G: Storable> Autosave<G> {
    pub(super) fn start(
        storage: &Storage,
        runner: &mut Runner<G>,
        notices: &mut Notices,
    ) -> Result<Self, Error> {
        let slot = SaveSlot::new(storage, "auto.save");
        if let Some(bytes) = slot.read()? {
            let new_game = runner.sim().snapshot().clone();
            if let Err(cause) = slot.load(runner) {
                storage.write(REFUSED, &bytes)?;
                let place = storage.path(REFUSED);
                notices
                    .warn(format_args!("this is a new game: {cause}. The save is now {}", place.display()));
            } else if let Ok(None) = runner.save_to_resume() {
                finish(&slot, &bytes)?;
                runner.restore(&new_game);
            }
        }
        let replay = LastReplay::default();
        runner.record(replay.clone())?;
        Ok(Self { slot, replay, steps_at_start: runner.sim().steps(), write: Self::write_both })
    }

    fn write_both(&self, runner: &mut Runner<G>) -> Result<(), Error> {
        // First, since the replay of a world that cannot be saved shows how it came to be. One that has stopped, as at
        // a panic that was caught, is kept as far as it goes.
        let replay = self.replay.whole(runner);
        let bytes = replay.as_ref().map_or_else(|_| self.replay.so_far().into(), Cow::from);
        let kept = self.slot.storage.write(LastReplay::NAME, &bytes).and(replay.map(drop));
        let saved = match runner.save_to_resume().transpose() {
            Some(save) => self.slot.write(save),
            None if runner.has_quit() => finish(&self.slot, &runner.sim().save()?),
            // The player may yet turn it round.
            None => Ok(()),
        };
        saved.and(kept)
    }
}

/// Makes the next launch a new game.
fn finish(slot: &SaveSlot, save: &[u8]) -> Result<(), Error> {
    slot.storage.write(FINISHED, save)?;
    slot.remove()
}

impl<G: Game> Autosave<G> {
    pub(super) fn is_due(&mut self, elapsed: Duration) -> bool {
        self.slot.is_due(elapsed)
    }

    pub(super) fn write(&self, runner: &mut Runner<G>) -> Result<(), Error> {
        // A window may lose focus as it opens, and an empty replay must not take the place of the last one.
        if runner.sim().steps() == self.steps_at_start { Ok(()) } else { (self.write)(self, runner) }
    }
}

/// The replay of a panic brings it back. The world is half updated, so it is not saved.
impl<G: Game> Drop for Autosave<G> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            // The panic is the failure to report.
            let _ = self.slot.storage.write(LastReplay::NAME, &self.replay.so_far());
        }
    }
}
