//! Where a game's replay goes as it is played: into memory, to storage as the last replay, and to any file
//! that the player named. If one of them fails, the others go on.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use tickwright::file::{GameFile, whole_copy};
use tickwright_window::Storage;

use crate::rules::Edition;

pub(super) type Sink = Box<dyn Write + Send + Sync>;

/// A replay to hand to the player.
#[derive(Clone, Debug)]
pub struct Replay {
    /// A file name for it.
    pub name: String,
    /// The file.
    pub bytes: Vec<u8>,
}

impl Replay {
    /// The name under which the last game's replay is stored.
    pub const LAST: &str = "last.replay";

    pub(super) fn of(edition: Edition, bytes: Vec<u8>) -> Self {
        Self { name: format!("{}.replay", edition.name()), bytes }
    }

    pub(super) fn last(storage: &Storage) -> Result<Option<Self>> {
        let Some(bytes) = storage.read(Replay::LAST)? else { return Ok(None) };
        let file = GameFile::from_bytes(&bytes).ok();
        Ok(Some(match file.and_then(|file| Edition::named(file.game())) {
            Some(edition) => Self::of(edition, bytes),
            None => Self { name: Replay::LAST.to_owned(), bytes },
        }))
    }
}

/// Clones share the replay: the runner writes to one, and the app keeps another.
#[derive(Clone, Default)]
pub(super) struct ReplaySink(Arc<Mutex<Reel>>);

#[derive(Default)]
struct Reel {
    bytes: Vec<u8>,
    copy: Option<Sink>,
    storage: Option<Storage>,
    failure: Option<anyhow::Error>,
}

impl ReplaySink {
    pub(super) fn copied_to(sink: Sink) -> Self {
        Self(Arc::new(Mutex::new(Reel { copy: Some(sink), ..Reel::default() })))
    }

    /// Makes this the last replay, from the next write on. Until then the former one is safe.
    pub(super) fn keep_in(&self, storage: &Storage) {
        self.reel().storage = Some(storage.clone());
    }

    /// The replay so far, as a whole file.
    pub(super) fn whole_copy(&self) -> tickwright::Result<Vec<u8>> {
        whole_copy(&self.reel().bytes)
    }

    /// Leaves a whole file in storage, in case the game is never resumed. A closing tab gives no warning.
    pub(super) fn seal(&self) -> tickwright::Result<()> {
        let (whole, mut reel) = (self.whole_copy()?, self.reel());
        let outcome = reel.storage.as_ref().map_or(Ok(()), |storage| storage.write(Replay::LAST, &whole));
        reel.note_stored(outcome);
        Ok(())
    }

    /// Fails once for each destination that has been given up.
    pub(super) fn check(&self) -> Result<()> {
        self.reel().failure.take().map_or(Ok(()), Err)
    }

    fn reel(&self) -> MutexGuard<'_, Reel> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reel {
    fn note_stored(&mut self, outcome: Result<(), tickwright_window::Error>) {
        if let Err(error) = outcome.context("this game's replay will not be kept") {
            (self.storage, self.failure) = (None, Some(error));
        }
    }
}

impl Write for ReplaySink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut reel = self.reel();
        reel.bytes.extend_from_slice(bytes);
        let copied =
            reel.copy.iter_mut().try_for_each(|copy| copy.write_all(bytes).and_then(|()| copy.flush()));
        if let Err(error) = copied.context("the recording stopped") {
            (reel.copy, reel.failure) = (None, Some(error));
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut reel = self.reel();
        let outcome =
            reel.storage.iter().try_for_each(|storage| storage.write_grown(Replay::LAST, &reel.bytes));
        reel.note_stored(outcome);
        Ok(())
    }
}

impl std::fmt::Debug for ReplaySink {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ReplaySink").field("bytes", &self.reel().bytes.len()).finish_non_exhaustive()
    }
}
