//! The usual autosave, on a thread of its own: the world comes back exactly, and no other window has saved. Whatever else
//! it meets, it leaves to a save on the frame's thread.

use std::thread::{self, JoinHandle};

use tickwright::Checksum;
use tickwright::file::UncheckedSave;

use super::{replay_name, stored_turn};
use crate::Storage;

pub(super) struct Job {
    pub(super) storage: Storage,
    pub(super) place: String,
    pub(super) save: UncheckedSave,
    /// The replay that is kept beside the save, if one is.
    pub(super) replay: Option<Vec<u8>>,
    /// What the storage must still hold: the checksum of a save or no save, and under this name a turn.
    pub(super) known_save: Option<Checksum>,
    pub(super) known_turn: (String, u64),
}

#[derive(Debug, PartialEq)]
pub(super) enum Outcome {
    /// With the checksum of the bytes, and whether any replay is stored too.
    Saved(Checksum, bool),
    /// The world comes back changed, so that only the full check can judge it.
    NotExact,
    NotSaved,
}

impl Job {
    /// `None` if there can be no thread.
    pub(super) fn start(self) -> Option<JoinHandle<Outcome>> {
        thread::Builder::new()
            .name("tickwright-autosave".into())
            .stack_size(8 << 20)
            .spawn(|| self.run())
            .ok()
    }

    fn run(self) -> Outcome {
        let Self { storage, place, save, replay, known_save, known_turn: (turn_name, known_turn) } = self;
        let Some(save) = save.check() else { return Outcome::NotExact };
        let (Ok(checksum), Ok(stored)) = (Checksum::of(&save[..]), storage.read(&place)) else {
            return Outcome::NotSaved;
        };
        let stored = stored.and_then(|stored| Checksum::of(&stored[..]).ok());
        if stored != known_save || stored_turn(&storage, &turn_name) != known_turn {
            return Outcome::NotSaved;
        }
        if stored == Some(checksum) {
            return Outcome::Saved(checksum, true);
        }
        if storage.write(&place, &save).is_err() {
            return Outcome::NotSaved;
        }
        Outcome::Saved(
            checksum,
            replay.is_none_or(|replay| storage.write(&replay_name(&place), &replay).is_ok()),
        )
    }
}
