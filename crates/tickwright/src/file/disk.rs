//! The only place where this crate touches the file system.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use super::{GameFile, MAX_FILE_BYTES};
use crate::{Error, Result};

const TEMPORARY_PREFIX: &str = ".tickwright-";
const TEMPORARY_SUFFIX: &str = ".tmp";
/// Windows's errors for a file that another program has open: access denied, a sharing violation, a lock violation.
const IN_USE: [i32; 3] = [5, 32, 33];
/// About a second in all. A scanner has mostly let go after the first few.
const RETRY_WAITS_MS: [u64; 10] = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512];

/// Replaces a file all at once: after a crash or a full disk, it holds the old bytes or the new, never a mix.
/// The temporary file that a crash leaves behind is removed by the next write in that folder.
pub fn write_atomically(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    write_atomically_with(path, |file| file.write_all(bytes))
}

/// Like [`write_atomically`], for contents that are made bit by bit. If `write` fails, the former file stays.
pub fn write_atomically_with(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> Result<()> {
    let path = path.as_ref();
    // Replace what a link points to, not the link.
    let written =
        fs::canonicalize(path).or_else(|_| std::path::absolute(path)).and_then(|path| replace(&path, write));
    written.map_err(|error| Error::from(error).after(format_args!("cannot write {}", path.display())))
}

fn replace(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    // A device or a pipe has no contents to keep, and must stay what it is.
    if fs::metadata(path).is_ok_and(|former| !former.is_file()) {
        return write(&mut File::options().write(true).open(path)?);
    }
    let folder = path.parent().ok_or(io::ErrorKind::IsADirectory)?;
    // First, since they may be what has filled the disk.
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        remove_if_abandoned(&entry).ok();
    }

    let mut names = tempfile::Builder::new();
    let mut temporary = names
        .prefix(TEMPORARY_PREFIX)
        .suffix(TEMPORARY_SUFFIX)
        .make_in(folder, |path| File::create_new(path))?;
    let file = temporary.as_file_mut();
    // Not every file system has locks, permissions, or folders that can be synced.
    file.lock().ok();
    fs::metadata(path).and_then(|former| file.set_permissions(former.permissions())).ok();
    write(file)?;
    sync(file)?;
    retry_while_in_use(|| fs::rename(temporary.path(), path))?;
    temporary.disable_cleanup(true);
    File::open(folder).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

/// Makes sure of the bytes as far as the file system can. Some, such as network shares, cannot be told to.
fn sync(file: &File) -> io::Result<()> {
    let outcome = file.sync_all();
    // On a Mac that call also empties the drive's own cache, which a share cannot. The plain one reaches the server.
    #[cfg(target_vendor = "apple")]
    let outcome = outcome.or_else(|error| {
        use rustix::io::Errno;
        match Errno::from_io_error(&error) {
            Some(Errno::NOTSUP | Errno::OPNOTSUPP | Errno::NOTTY | Errno::INVAL) => {
                Ok(rustix::fs::fsync(file)?)
            }
            _ => Err(error),
        }
    });
    outcome.or_else(|error| match error.kind() {
        io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput => Ok(()),
        _ => Err(error),
    })
}

/// On Windows, a virus scanner or an indexer opens each file that has changed, and meanwhile it may not be replaced,
/// removed or even read. This tries again for about a second.
#[cfg_attr(not(feature = "internals"), expect(unreachable_pub))]
pub fn retry_while_in_use<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let is_in_use =
        |error: &io::Error| cfg!(windows) && error.raw_os_error().is_some_and(|code| IN_USE.contains(&code));
    for wait in RETRY_WAITS_MS {
        match attempt() {
            Err(error) if is_in_use(&error) => std::thread::sleep(Duration::from_millis(wait)),
            outcome => return outcome,
        }
    }
    attempt()
}

/// A writer holds the lock from before its first byte, and the system lets go of it when the writer dies.
fn remove_if_abandoned(entry: &fs::DirEntry) -> io::Result<()> {
    let is_temporary = |name: &str| name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX);
    if !entry.file_name().to_str().is_some_and(is_temporary) || !entry.file_type()?.is_file() {
        return Ok(());
    }
    let facts = entry.metadata()?;
    if facts.len() > 0 || facts.modified()?.elapsed().is_ok_and(|age| age > Duration::from_secs(60)) {
        File::open(entry.path())?.try_lock()?;
        fs::remove_file(entry.path())?;
    }
    Ok(())
}

impl GameFile {
    /// Reads a save or replay from a path. Errors, and any [`fault`](Self::fault), name the path.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = retry_while_in_use(|| {
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            Ok(bytes)
        });
        let bytes =
            read.map_err(|error| Error::from(error).after(format_args!("cannot read {}", path.display())))?;
        let mut file = Self::from_bytes(&bytes).map_err(|error| error.after(path.display()))?;
        file.fault = file.fault.map(|fault| fault.after(path.display()));
        Ok(file)
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_that_cannot_sync_is_no_failure() {
        let file = File::open("/proc/self/status").unwrap();
        assert!(file.sync_all().is_err());
        sync(&file).unwrap();
    }
}
