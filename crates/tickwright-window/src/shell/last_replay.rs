//! Where a game's replay goes as it is played: into memory, to storage, and to any file that the player named. If
//! one of them fails, the others go on.

use std::fmt;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tickwright::file::{Join, whole_copy};
use tickwright::{Runner, Storable};

use crate::{Error, ErrorKind, Storage};

/// The replay of the game under way. Clones share it: [record](Runner::record) into one, and keep another.
#[derive(Clone, Default)]
pub struct LastReplay(Arc<Mutex<Reel>>);

#[derive(Default)]
struct Reel {
    /// What was played before the save that this game went on from.
    earlier: Vec<u8>,
    /// Takes that in once this game has begun its own replay.
    join: Option<Join>,
    bytes: Vec<u8>,
    copy: Option<Box<dyn Write + Send + Sync>>,
    storage: Option<Storage>,
    failure: Option<Error>,
}

impl LastReplay {
    /// Its name in storage.
    pub const NAME: &str = "last.replay";

    /// One that begins with an earlier replay, for a game that goes on from a save. That is left out if it is not
    /// whole, or is of other rules.
    pub fn after(earlier: Vec<u8>) -> Self {
        Self(Arc::new(Mutex::new(Reel { earlier, ..Reel::default() })))
    }

    /// Also writes all that is recorded from now on to `sink`.
    pub fn copy_to(&self, sink: impl Write + Send + Sync + 'static) {
        self.reel().copy = Some(Box::new(sink));
    }

    /// From the next write on, which is about once a second, keeps it in storage in place of the former one. So a
    /// crash leaves all but the last second.
    pub fn keep_in(&self, storage: &Storage) {
        self.reel().storage = Some(storage.clone());
    }

    /// The replay up to this moment of the runner that records it, as a whole file.
    pub fn whole<G: Storable>(&self, runner: &mut Runner<G>) -> Result<Vec<u8>, Error> {
        runner.flush_recording()?;
        Ok(whole_copy(self.reel().joined())?)
    }

    /// Fails once for each destination that has been given up.
    pub fn check(&self) -> Result<(), Error> {
        self.reel().failure.take().map_or(Ok(()), Err)
    }

    pub(crate) fn so_far(&self) -> Vec<u8> {
        self.reel().joined().to_vec()
    }

    fn reel(&self) -> MutexGuard<'_, Reel> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reel {
    fn joined(&mut self) -> &[u8] {
        if !self.earlier.is_empty() && !self.bytes.is_empty() {
            self.join = Join::new(&std::mem::take(&mut self.earlier), &self.bytes).ok();
        }
        self.join.as_mut().and_then(|join| join.catch_up(&self.bytes).ok()).unwrap_or(&self.bytes)
    }

    fn fail(&mut self, what: &str, cause: impl fmt::Display) {
        self.failure = Some(Error::new(ErrorKind::File, format!("{what}: {cause}")));
    }
}

impl Write for LastReplay {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut reel = self.reel();
        reel.bytes.extend_from_slice(bytes);
        if let Err(cause) =
            reel.copy.iter_mut().try_for_each(|copy| copy.write_all(bytes).and_then(|()| copy.flush()))
        {
            reel.copy = None;
            reel.fail("the recording stopped", cause);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut reel = self.reel();
        if let Some(storage) = reel.storage.take() {
            match storage.write_grown(Self::NAME, reel.joined()) {
                Ok(()) => reel.storage = Some(storage),
                Err(cause) => reel.fail("this game's replay will not be kept", cause),
            }
        }
        Ok(())
    }
}

impl fmt::Debug for LastReplay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LastReplay").field("bytes", &self.reel().bytes.len()).finish_non_exhaustive()
    }
}
