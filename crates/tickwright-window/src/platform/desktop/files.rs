//! Blobs as files.

use std::fs::{self, File};
use std::io::{ErrorKind::NotFound, Read, Seek, SeekFrom, Write};
use std::path::Path;

pub(crate) use dirs::{config_dir as config_folder, data_dir as data_folder};
use tickwright::internals::retry_while_in_use;

use crate::Error;
use crate::platform::{COMPARED_BYTES, Cause, MAX_BYTES, TOO_LARGE};

pub(crate) const REPLAY_BYTES: usize = 4 << 20;

pub(crate) fn read(path: &Path) -> Result<Option<Vec<u8>>, Cause> {
    let read = retry_while_in_use(|| {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    });
    match read {
        Err(error) if error.kind() == NotFound => Ok(None),
        Ok(bytes) if bytes.len() > MAX_BYTES => Err(TOO_LARGE.into()),
        read => Ok(Some(read?)),
    }
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(|cause| Error::file("create", folder.display(), cause))?;
    Ok(tickwright::file::write_atomically(path, bytes)?)
}

pub(crate) fn write_grown(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    if complete(path, bytes).unwrap_or(false) { Ok(()) } else { write(path, bytes) }
}

/// Appends the rest of `bytes` if the file is their beginning, and returns whether it was.
fn complete(path: &Path, bytes: &[u8]) -> Result<bool, Cause> {
    let mut file = File::options().read(true).write(true).open(path)?;
    file.lock()?;
    let Some((held, rest)) = bytes.split_at_checked(file.metadata()?.len().try_into()?) else {
        return Ok(false);
    };
    let tail_start = held.len().saturating_sub(COMPARED_BYTES);
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(tail_start as u64))?;
    file.read_to_end(&mut tail)?;
    let is_beginning = tail == held[tail_start..];
    if is_beginning {
        file.write_all(rest)?;
    }
    Ok(is_beginning)
}

pub(crate) fn remove(path: &Path) -> Result<(), Cause> {
    match retry_while_in_use(|| fs::remove_file(path)) {
        Err(error) if error.kind() != NotFound => Err(error.into()),
        _ => Ok(()),
    }
}
