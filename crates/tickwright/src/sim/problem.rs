//! What can go wrong while a game runs, with no call that could return the error.

use std::fmt;

use super::Sim;
use crate::{Error, Game};

/// A warning or a failure, as [`Runner::poll`](crate::Runner::poll) gives it. It prints as its error does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Problem {
    /// A recording has stopped, as it does on a full disk. The game goes on.
    Recording(Error),
    /// The history was lost, so rewinds and clips do not reach back past this moment.
    History(Error),
    /// The replay on show is damaged or cut short, or differs from its recording.
    Replay(Error),
    /// Trouble that the match outlives, such as a guest who could not connect.
    Connection(Error),
    /// The match has ended other than as planned, or could not begin.
    Match(Error),
}

impl Problem {
    /// What went wrong.
    pub fn error(&self) -> &Error {
        match self {
            Self::Recording(error)
            | Self::History(error)
            | Self::Replay(error)
            | Self::Connection(error)
            | Self::Match(error) => error,
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.error().fmt(f)
    }
}

impl<G: Game> Sim<G> {
    /// The next failure of a recording or of the history. Each is given once.
    pub fn poll(&mut self) -> Option<Problem> {
        let journal = self.journal.as_mut()?;
        if let Some(error) = journal.recorders.iter_mut().find_map(|recorder| recorder.new_error()) {
            return Some(Problem::Recording(error));
        }
        journal.history.as_mut()?.new_error().map(Problem::History)
    }
}
