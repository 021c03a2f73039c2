//! Where a game is recorded.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};

/// The file that `--record` names. A bad path is found before play, but what the file held stays until
/// there is something to put in its place.
pub(super) struct RecordFile {
    path: PathBuf,
    file: File,
    holds_old_bytes: bool,
    is_new: bool,
    /// The game goes on after a failed write, and the exit status tells of it.
    pub(super) failure: Arc<OnceLock<String>>,
}

impl RecordFile {
    pub(super) fn open(path: PathBuf) -> Result<Self> {
        let is_new = !path.exists();
        match File::options().write(true).create(true).truncate(false).open(&path) {
            // On Windows a lock would keep readers out too.
            Ok(file)
                if cfg!(unix)
                    && path.is_file()
                    && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) =>
            {
                bail!("cannot write {}: another game is being recorded there", path.display())
            }
            Ok(file) => Ok(Self {
                holds_old_bytes: file.metadata()?.len() > 0,
                is_new,
                path,
                file,
                failure: Arc::default(),
            }),
            Err(error) => bail!("cannot write {}: {error}", path.display()),
        }
    }
}

/// A match that never began leaves no empty file.
impl Drop for RecordFile {
    fn drop(&mut self) {
        if self.is_new && self.file.metadata().is_ok_and(|file| file.len() == 0) {
            std::fs::remove_file(&self.path).ok();
        }
    }
}

impl Write for RecordFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let emptied = if std::mem::take(&mut self.holds_old_bytes) { self.file.set_len(0) } else { Ok(()) };
        emptied.and_then(|()| self.file.write_all(bytes)).map(|()| bytes.len()).map_err(|error| {
            let failure =
                self.failure.get_or_init(|| format!("cannot write {}: {error}", self.path.display()));
            io::Error::other(failure.clone())
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
