//! The crate's one error type.

use std::fmt;

/// Something that was refused or failed. Its text says what, where and what to do.
///
/// ```
/// use tickwright::{Error, ErrorKind};
///
/// let error = Error::new(ErrorKind::Invalid, "no stage is called \"moon\"");
/// assert_eq!(format!("{error:?}"), "no stage is called \"moon\" (Invalid)"); // as `main` prints it
/// ```
#[derive(Clone)]
pub struct Error(Box<Details>);

/// Boxed, so that a `Result` on the path of every step fits in a register.
#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    step: Option<u64>,
}

/// What sort of [`Error`] it is, for programs. People read the error's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument, or text to parse, is out of range or malformed.
    Invalid,
    /// Input is past a stated limit of size, nesting or length.
    TooLarge,
    /// Reading or writing failed.
    Io,
    /// The bytes are not a file of the kind asked for.
    WrongFormat,
    /// The file belongs to another game.
    WrongGame,
    /// The file was made with a format, rules or schema version that this program cannot use.
    WrongVersion,
    /// The file ends early, as it does after a crash.
    CutShort,
    /// Part of the file has changed since it was written.
    Damaged,
    /// Two runs that should be equal are not.
    Diverged,
    /// A peer refused a connection, left or fell silent.
    Disconnected,
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error of your own, for a migration or a check that fails.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), step: None }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// What sort of error this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The step that it concerns: where two runs differ, or the last sound one of a cut or damaged replay.
    pub fn step(&self) -> Option<u64> {
        self.0.step
    }

    /// This error, with what was being done put in front of it.
    pub(crate) fn after(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }
}

#[cfg(feature = "serde")]
impl Error {
    pub(crate) fn diverged(step: u64, message: String) -> Self {
        Self::new(ErrorKind::Diverged, message).at_step(step)
    }

    pub(crate) fn at_step(mut self, step: u64) -> Self {
        self.0.step = Some(step);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

// This is what a person reads when `main` or a test returns the error.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({:?})", self.0.message, self.0.kind)
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(ErrorKind::Io, error.to_string())
    }
}
