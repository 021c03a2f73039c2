//! What can go wrong around a game: its display, its files and its sounds.

use std::fmt;

/// A window, a file or a sound could not be used. The message says what to do about it.
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is no display to open a window on, as on a server.
    NoDisplay,
    /// There is no graphics driver to draw with, or a browser has no WebGL 2.
    NoGpu,
    /// The display or the GPU failed while the game ran, and did not come back.
    Lost,
    /// A file, or the browser's storage, could not be read or written.
    File,
    /// The samples or the file are not a sound that can be played.
    Sound,
    /// The window was given bindings with a [mistake](tickwright::Bindings::check) in them, or a touch button that
    /// does not fit.
    Bindings,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn file(verb: &str, place: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::new(ErrorKind::File, format!("cannot {verb} {place}: {cause}"))
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

// This is what a player reads when `main` returns the error.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({:?})", self.message, self.kind)
    }
}

impl std::error::Error for Error {}

/// A save or a replay that could not be made or used.
impl From<tickwright::Error> for Error {
    fn from(error: tickwright::Error) -> Self {
        Self::new(ErrorKind::File, error.to_string())
    }
}
