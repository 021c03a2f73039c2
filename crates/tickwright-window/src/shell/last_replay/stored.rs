//! The replay's copy in storage, which never takes the place of a crash's.

use tickwright::file::GameFile;

use crate::{Error, ErrorKind, Storage};

pub(super) const NAME: &str = "last.replay";
pub(super) const CRASH_NAMES: [&str; 3] = ["crash.replay", "crash-2.replay", "crash-3.replay"];

#[derive(Default)]
pub(super) struct StoredReplay {
    /// `None` while the replay is not kept, and after a failure.
    pub(super) storage: Option<Storage>,
    /// Whether the one in storage belongs to another window, which is further on.
    pub(super) is_held_back: bool,
    pub(super) failure: Option<Error>,
    /// Whether the replay that was in storage has been looked at, and kept if it is of a crash.
    may_replace: bool,
}

impl StoredReplay {
    pub(super) fn is_written(&self) -> bool {
        self.storage.is_some() && !self.is_held_back
    }

    /// Leaves what is in storage as it is from now on.
    pub(super) fn stop(&mut self) {
        self.storage = None;
        self.may_replace = false;
    }

    /// Writes a replay that has only grown since the last call.
    pub(super) fn write_grown(&mut self, replay: &[u8]) {
        self.write_with(|storage| storage.write_grown(NAME, replay));
    }

    pub(super) fn write_whole(&mut self, replay: &[u8]) {
        self.write_with(|storage| storage.write(NAME, replay));
    }

    fn write_with(&mut self, write: impl FnOnce(&Storage) -> Result<(), Error>) {
        let Some(storage) = self.storage.take_if(|_| !self.is_held_back) else { return };
        match self.keep_former_crash(&storage).and_then(|()| write(&storage)) {
            Ok(()) => self.storage = Some(storage),
            Err(cause) => {
                let message = format!("this game's replay will not be kept: {cause}");
                self.failure = Some(Error::new(ErrorKind::File, message));
            }
        }
    }

    fn keep_former_crash(&mut self, storage: &Storage) -> Result<(), Error> {
        if !self.may_replace
            && let Some(former) = storage.read(NAME)?
            && GameFile::from_bytes(&former).is_ok_and(|file| file.fault().is_some())
        {
            keep_crash(storage, &former)?;
        }
        self.may_replace = true;
        Ok(())
    }
}

/// A replay that is merely cut short, as by a kill, never pushes out that of a panic.
pub(super) fn keep_crash(storage: &Storage, replay: &[u8]) -> Result<(), Error> {
    let has_no_panic =
        |replay: &[u8]| GameFile::from_bytes(replay).map_or(true, |file| file.checksum().is_some());
    storage.push_front(&CRASH_NAMES.map(String::from), replay, has_no_panic)
}
