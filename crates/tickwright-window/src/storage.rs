//! Named blobs that outlive the game: files on a desktop, `localStorage` in a browser.

use std::path::PathBuf;

use crate::Error;
use crate::platform::{self, MAX_BYTES, TOO_LARGE};

/// A place to keep saves, scores or settings. A write is all or nothing: after a crash or a full disk the
/// old contents are still there.
///
/// | | [`data`](Self::data) | [`config`](Self::config) |
/// |---|---|---|
/// | Linux | `~/.local/share/GAME` | `~/.config/GAME` |
/// | macOS | `~/Library/Application Support/GAME` | the same |
/// | Windows | `%APPDATA%\GAME` | the same |
/// | Browser | `localStorage`, under `GAME/` | the same |
///
/// A name has 1 to 100 ASCII letters, digits, `-`, `_` and `.`, and does not start with a dot. A blob has at
/// most 64 MiB. A browser has room for about 5 MB in all, so large blobs are compressed there.
///
/// ```
/// use tickwright_window::Storage;
///
/// # let temporary = tempfile::tempdir().unwrap();
/// let storage = Storage::folder(temporary.path()); // in a game: Storage::data("my-game")?
/// assert_eq!(storage.read("best.txt")?, None);
/// storage.write("best.txt", b"1200")?;
/// assert_eq!(storage.read("best.txt")?.as_deref(), Some(&b"1200"[..]));
/// # Ok::<(), tickwright_window::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Storage {
    folder: PathBuf,
}

impl Storage {
    /// The user's place for this game's saves and scores.
    pub fn data(game: &str) -> Result<Self, Error> {
        Self::under(platform::data_folder(), game)
    }

    /// The user's place for this game's settings.
    pub fn config(game: &str) -> Result<Self, Error> {
        Self::under(platform::config_folder(), game)
    }

    /// A folder of your choosing, which the first write creates. In a browser it is a prefix for keys.
    pub fn folder(path: impl Into<PathBuf>) -> Self {
        Self { folder: path.into() }
    }

    /// Where a blob is kept, for a message to the player.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// A blob's contents, or `None` if it was never written.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let path = self.path(checked(name)?);
        platform::read(&path).map_err(|cause| Error::file("read", path.display(), cause))
    }

    /// Creates or replaces a blob.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        platform::write(&self.path_for(name, bytes)?, bytes)
    }

    /// Makes a blob hold `bytes`, which have grown since they were last written, as a replay does. If the blob is
    /// still their beginning, to judge by its last bytes, the rest is appended. That is quick enough to call
    /// during play, but a crash may leave only part of it, which a replay is made to survive. If not, as when another
    /// window of the game has written it since, it is [replaced](Self::write).
    pub fn write_grown(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        platform::write_grown(&self.path_for(name, bytes)?, bytes)
    }

    fn path_for(&self, name: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
        let path = self.path(checked(name)?);
        if bytes.len() > MAX_BYTES {
            return Err(Error::file("write", path.display(), TOO_LARGE));
        }
        Ok(path)
    }

    /// Deletes a blob, if there is one.
    pub fn remove(&self, name: &str) -> Result<(), Error> {
        let path = self.path(checked(name)?);
        platform::remove(&path).map_err(|cause| Error::file("remove", path.display(), cause))
    }

    /// Puts `bytes` under the first of these names, and moves what is there down the list. If that is full, the last
    /// blob that is `expendable` goes, which may be the new one. If none is, the last one goes.
    pub(crate) fn push_front(
        &self,
        names: &[String],
        bytes: &[u8],
        is_expendable: impl Fn(&[u8]) -> bool,
    ) -> Result<(), Error> {
        let mut blobs = vec![bytes.to_vec()];
        for name in names {
            match self.read(name)? {
                Some(blob) if blob == bytes => return Ok(()),
                Some(blob) => blobs.push(blob),
                None => break,
            }
        }
        if blobs.len() > names.len() {
            blobs.remove(blobs.iter().rposition(|blob| is_expendable(blob)).unwrap_or(names.len()));
        }
        // From the end, so that each blob is somewhere at every moment.
        names.iter().zip(&blobs).rev().try_for_each(|(name, blob)| self.write(name, blob))
    }

    /// For what a game writes by itself. Builds that are still being edited would fill it with saves that none can read.
    pub(crate) fn unless_live_editing(&self) -> Self {
        crate::dev::link().map_or_else(|| self.clone(), |link| Self::folder(link.folder().join("storage")))
    }

    pub(crate) fn is_name(name: &str) -> bool {
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
        is_plain && (1..=100).contains(&name.len()) && !name.starts_with('.')
    }

    fn under(base: Option<PathBuf>, game: &str) -> Result<Self, Error> {
        let base = base.ok_or_else(|| Error::file("keep", "files", "this user has no home folder"))?;
        Ok(Self::folder(base.join(checked(game)?)))
    }
}

/// Any text as a name.
pub(crate) fn plain_name(text: &str) -> String {
    let plain =
        text.chars().take(40).map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' });
    if text.is_empty() { "game".into() } else { plain.collect() }
}

/// Keeps a name inside its folder, on every system.
fn checked(name: &str) -> Result<&str, Error> {
    let rule = if !Storage::is_name(name) {
        "a name has 1 to 100 letters, digits, '-', '_' and '.', and does not start with a dot"
    } else if cfg!(windows) && is_device(name) {
        "Windows keeps it for a device"
    } else {
        return Ok(name);
    };
    Err(Error::file("use the name", format_args!("{name:?}"), rule))
}

/// Whether Windows would take this name for a device, and throw away what is written to it.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    match stem.as_bytes() {
        [port @ .., b'1'..=b'9'] => matches!(port, b"com" | b"lpt"),
        stem => matches!(stem, b"con" | b"prn" | b"aux" | b"nul"),
    }
}
