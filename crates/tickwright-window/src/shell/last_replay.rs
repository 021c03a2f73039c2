//! Where a game's replay goes as it is played: into memory, and to storage. If the storage fails, the replay
//! in memory goes on.

use std::fmt;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tickwright::file::{GameFile, whole_copy};
use tickwright::internals::Join;
use tickwright::{RecordingId, Runner, Storable};

use crate::platform::REPLAY_BYTES;
use crate::{Error, ErrorKind, Storage};

/// A replay that is kept short is made of recordings of this size, and loses the oldest first.
const PART_BYTES: usize = REPLAY_BYTES / 4;

/// The replay of the game under way. Clones share it: [record](Runner::record) into one, and keep another.
#[derive(Clone, Default)]
pub struct LastReplay(Arc<Mutex<ReplayState>>);

#[derive(Default)]
struct ReplayState {
    /// What was played before the save that this game went on from.
    earlier: Vec<u8>,
    /// Takes that in once this game has begun its own replay.
    join: Option<Join>,
    bytes: Vec<u8>,
    /// How many of those came before the first step.
    start_size: usize,
    /// Of the recording that the shell has added for it. `None` if it is the runner's own recording.
    added: Option<RecordingId>,
    storage: Option<Storage>,
    /// Whether the replay that was in storage has been looked at, and kept if it is of a crash.
    may_replace: bool,
    /// Whether the one in storage belongs to another window, which is further on.
    is_held_back: bool,
    failure: Option<Error>,
}

impl LastReplay {
    /// Its name in storage.
    pub const NAME: &str = "last.replay";

    /// The names in storage of the last replays that ended in a crash, the newest first.
    pub const CRASH_NAMES: [&str; 3] = ["crash.replay", "crash-2.replay", "crash-3.replay"];

    /// One that begins with an earlier replay, for a game that goes on from a save. That is left out if it is not
    /// whole, or is of other rules. Of a very long one, only the later sittings are taken.
    pub fn after(earlier: Vec<u8>) -> Self {
        Self(Arc::new(Mutex::new(ReplayState { earlier, ..ReplayState::default() })))
    }

    /// From the next write on, which is about once a second, keeps it in storage in place of the former one. So a
    /// crash leaves all but the last second. A former one that ended in a crash is first moved to
    /// [another name](Self::CRASH_NAMES).
    pub fn keep_in(&self, storage: &Storage) {
        self.state().storage = Some(storage.clone());
    }

    /// The replay up to this moment of the runner that records it, as a whole file.
    pub fn whole<G: Storable>(&self, runner: &mut Runner<G>) -> Result<Vec<u8>, Error> {
        let added = self.state().added;
        match added {
            Some(id) => runner.flush_added_recording(id)?,
            None => runner.flush_recording()?,
        }
        Ok(whole_copy(self.state().joined())?)
    }

    /// Fails once if the storage has been given up.
    pub fn check(&self) -> Result<(), Error> {
        self.state().failure.take().map_or(Ok(()), Err)
    }

    /// Whether nothing has been recorded, as when the world could not be.
    pub(super) fn is_empty(&self) -> bool {
        self.state().bytes.is_empty()
    }

    /// Writes it to storage as a whole file, if it is kept there.
    pub(super) fn store_whole<G: Storable>(&self, runner: &mut Runner<G>) -> Result<(), Error> {
        if self.is_empty() || self.state().storage.is_none() {
            return Ok(());
        }
        let whole = self.whole(runner)?;
        self.state().store(Some(&whole));
        Ok(())
    }

    pub(super) fn hold_back(&self, is_held_back: bool) {
        self.state().is_held_back = is_held_back;
    }

    /// Keeps the replay of a panic, which has ended its recording.
    pub(super) fn store_crash(&self, storage: &Storage) -> Result<(), Error> {
        let mut state = self.state();
        if state.bytes.is_empty() {
            return Ok(());
        }
        state.storage = Some(storage.clone());
        state.store(None);
        keep_crash(storage, state.joined())
    }

    /// Ends the recording, and leaves the replay in storage as it is from now on.
    pub(crate) fn stop<G: Storable>(&self, runner: &mut Runner<G>) -> Result<(), Error> {
        let stopped = self.stop_recording(runner);
        let mut state = self.state();
        state.storage = None;
        state.may_replace = false;
        Ok(stopped?)
    }

    /// Records anew from this moment, after an `earlier` replay unless that is empty. The game's own recording goes on.
    pub(crate) fn restart<G: Storable>(&self, runner: &mut Runner<G>, earlier: Vec<u8>) -> Result<(), Error> {
        let stopped = self.stop_recording(runner);
        {
            let mut state = self.state();
            state.earlier = earlier;
            state.join = None;
            state.bytes = Vec::new();
            state.start_size = 0;
        }
        let id = runner.add_recording(self.clone())?;
        self.state().added = Some(id);
        Ok(stopped?)
    }

    /// Keeps it within its limit, by starting another recording when this one is large enough.
    pub(super) fn keep_short<G: Storable>(&self, runner: &mut Runner<G>) -> Result<(), Error> {
        let state = self.state();
        let is_large = state.bytes.len() - state.start_size >= PART_BYTES;
        drop(state);
        if !is_large {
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
    fn joined(&mut self) -> &[u8] {
        if !self.earlier.is_empty() && !self.bytes.is_empty() {
            let (earlier, room) = (std::mem::take(&mut self.earlier), REPLAY_BYTES - PART_BYTES);
            // Each recording stores a world, and a large one leaves no room for two.
            if self.start_size < PART_BYTES {
                self.join = Join::new(&earlier, &self.bytes, room - self.start_size).ok();
            }
        }
        self.join.as_mut().and_then(|join| join.catch_up(&self.bytes).ok()).unwrap_or(&self.bytes)
    }

    /// Writes it to storage as it stands, or as this `whole` file.
    fn store(&mut self, whole: Option<&[u8]>) {
        let Some(storage) = self.storage.take_if(|_| !self.is_held_back) else { return };
        let stored = self.keep_former_crash(&storage).and_then(|()| match whole {
            Some(whole) => storage.write(LastReplay::NAME, whole),
            None => storage.write_grown(LastReplay::NAME, self.joined()),
        });
        match stored {
            Ok(()) => self.storage = Some(storage),
            Err(cause) => {
                let message = format!("this game's replay will not be kept: {cause}");
                self.failure = Some(Error::new(ErrorKind::File, message));
            }
        }
    }

    fn keep_former_crash(&mut self, storage: &Storage) -> Result<(), Error> {
        if !self.may_replace
            && let Some(former) = storage.read(LastReplay::NAME)?
            && GameFile::from_bytes(&former).is_ok_and(|file| file.fault().is_some())
        {
            keep_crash(storage, &former)?;
        }
        self.may_replace = true;
        Ok(())
    }
}

/// A replay that is merely cut short, as by a kill, never pushes out that of a panic.
fn keep_crash(storage: &Storage, replay: &[u8]) -> Result<(), Error> {
    let has_no_panic =
        |replay: &[u8]| GameFile::from_bytes(replay).map_or(true, |file| file.checksum().is_some());
    storage.push_front(&LastReplay::CRASH_NAMES.map(String::from), replay, has_no_panic)
}

impl Write for LastReplay {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.state().bytes.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut state = self.state();
        if state.start_size == 0 {
            state.start_size = state.bytes.len();
        }
        state.store(None);
        Ok(())
    }
}

impl fmt::Debug for LastReplay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LastReplay").field("bytes", &self.state().bytes.len()).finish_non_exhaustive()
    }
}
