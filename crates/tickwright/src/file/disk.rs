//! The only place where this crate touches the file system.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use super::{GameFile, MAX_FILE_BYTES};
use crate::{Error, Result, Sim, Storable};

/// Replaces a file all at once: after a crash or a full disk, it holds the old bytes or the new, never a mix.
pub fn write_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    let path = path.as_ref();
    let write = || -> io::Result<()> {
        // Replace what a link points to, not the link.
        let mut file = AtomicWriteFile::open(fs::canonicalize(path).as_deref().unwrap_or(path))?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|error| Error::from(error).after(format_args!("cannot write {}", path.display())))
}

impl GameFile {
    /// Reads a save or replay from a path. Errors, and any [`fault`](Self::fault), name the path.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        let read =
            File::open(path).and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
        read.map_err(|error| Error::from(error).after(format_args!("cannot read {}", path.display())))?;
        let mut file = Self::from_bytes(&bytes).map_err(|error| error.after(path.display()))?;
        file.fault = file.fault.map(|fault| fault.after(path.display()));
        Ok(file)
    }
}

impl<G: Storable> Sim<G> {
    /// [Saves](Self::save) to a path. If that fails, a former save there stays whole.
    pub fn save_to(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path, &self.save()?)
    }
}
