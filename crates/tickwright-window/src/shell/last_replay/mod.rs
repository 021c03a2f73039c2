//! The handle that joins a recording to its replay in memory, and that to its copy in storage. If the storage fails, the
//! replay in memory goes on.

mod memory;
mod stored;

use std::fmt;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tickwright::file::whole_copy;
use tickwright::{RecordingId, Runner, Storable};

use self::memory::ReplayInMemory;
use self::stored::StoredReplay;
use crate::{Error, Storage};

/// The replay of the game under way. Clones share it: [record](Runner::record) into one, and keep another.
#[derive(Clone, Default)]
pub struct LastReplay(Arc<Mutex<ReplayState>>);

#[derive(Default)]
struct ReplayState {
    memory: ReplayInMemory,
    stored: StoredReplay,
    /// Of the recording that the shell has added for it. `None` if it is the runner's own recording.
    added: Option<RecordingId>,
}

impl LastReplay {
    /// Its name in storage.
    pub const NAME: &str = stored::NAME;

    /// The names in storage of the last replays that ended in a crash, the newest first.
    pub const CRASH_NAMES: [&str; 3] = stored::CRASH_NAMES;

    /// One that begins with an earlier replay, for a game that goes on from a save. That is left out if it is not
    /// whole, or is of other rules. Of a very long one, only the later sittings are taken.
    pub fn after(earlier: Vec<u8>) -> Self {
        Self(Arc::new(Mutex::new(ReplayState {
            memory: ReplayInMemory::after(earlier),
            ..ReplayState::default()
        })))
    }

    /// From the next write on, which is about once a second, keeps it in storage in place of the former one. So a
    /// crash leaves all but the last second. A former one that ended in a crash is first moved to
    /// [another name](Self::CRASH_NAMES).
    pub fn keep_in(&self, storage: &Storage) {
        self.state().stored.storage = Some(storage.clone());
    }

    /// The replay up to this moment of the runner that records it, as a whole file.
    pub fn whole<G: Storable>(&self, runner: &mut Runner<G>) -> Result<Vec<u8>, Error> {
        let added = self.state().added;
        match added {
            Some(id) => runner.flush_added_recording(id)?,
            None => runner.flush_recording()?,
        }
        Ok(whole_copy(self.state().memory.bytes())?)
    }

    /// Fails once if the storage has been given up.
    pub fn check(&self) -> Result<(), Error> {
        self.state().stored.failure.take().map_or(Ok(()), Err)
    }

    /// Whether nothing has been recorded, as when the world could not be.
    pub(super) fn is_empty(&self) -> bool {
        self.state().memory.is_empty()
    }

    /// Writes it to storage as a whole file, if it is kept there.
    pub(super) fn store_whole<G: Storable>(&self, runner: &mut Runner<G>) -> Result<(), Error> {
        if self.is_empty() || !self.state().stored.is_written() {
            return Ok(());
        }
        let whole = self.whole(runner)?;
        self.state().stored.write_whole(&whole);
        Ok(())
    }

    pub(super) fn hold_back(&self, is_held_back: bool) {
        self.state().stored.is_held_back = is_held_back;
    }

    /// Keeps the replay of a panic, which has ended its recording.
    pub(super) fn store_crash(&self, storage: &Storage) -> Result<(), Error> {
        let mut state = self.state();
        if state.memory.is_empty() {
            return Ok(());
        }
        state.stored.storage = Some(storage.clone());
        state.store_grown();
        stored::keep_crash(storage, state.memory.bytes())
    }

    /// Ends the recording, and leaves the replay in storage as it is from now on.
    pub(crate) fn stop<G: Storable>(&self, runner: &mut Runner<G>) -> Result<(), Error> {
        let stopped = self.stop_recording(runner);
        self.state().stored.stop();
        Ok(stopped?)
    }

    /// Records anew from this moment, after an `earlier` replay unless that is empty. The game's own recording goes on.
    pub(crate) fn restart<G: Storable>(&self, runner: &mut Runner<G>, earlier: Vec<u8>) -> Result<(), Error> {
        let stopped = self.stop_recording(runner);
        self.state().memory = ReplayInMemory::after(earlier);
        let id = runner.add_recording(self.clone())?;
        self.state().added = Some(id);
        Ok(stopped?)
    }

    /// Keeps it within its limit, by starting another recording when this one is large enough.
    pub(super) fn keep_short<G: Storable>(&self, runner: &mut Runner<G>) -> Result<(), Error> {
        if !self.state().memory.is_full() {
            return Ok(());
        }
        let earlier = self.whole(runner).unwrap_or_default();
        self.restart(runner, earlier)
    }

    fn stop_recording<G: Storable>(&self, runner: &mut Runner<G>) -> tickwright::Result<()> {
        // The runner writes to this as it stops, so no lock may be held.
        let added = self.state().added;
        added.map_or(Ok(()), |id| runner.stop_added_recording(id))
    }

    fn state(&self) -> MutexGuard<'_, ReplayState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ReplayState {
    fn store_grown(&mut self) {
        if self.stored.is_written() {
            self.stored.write_grown(self.memory.bytes());
        }
    }
}

impl Write for LastReplay {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.state().memory.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut state = self.state();
        state.memory.note_flush();
        state.store_grown();
        Ok(())
    }
}

impl fmt::Debug for LastReplay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LastReplay").field("is_empty", &self.is_empty()).finish_non_exhaustive()
    }
}
