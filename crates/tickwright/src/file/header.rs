//! What a file is, and whose.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::state::{Stored, decode};
use crate::{Error, ErrorKind, Game, Result};

const MAX_HEADER_BYTES: usize = 4096;

/// What a [`GameFile`](super::GameFile) holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum FileKind {
    /// One moment of a game.
    Save,
    /// A moment, and the inputs that followed.
    Replay,
}

impl fmt::Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Save => "save",
            Self::Replay => "replay",
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Header {
    pub(super) kind: FileKind,
    pub(super) game: String,
    pub(super) rules: u32,
    pub(super) schema: u32,
    /// Whether the game that wrote it passes over some of it, in a way that looks like a dropped field.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) unread: bool,
}

impl Header {
    pub(crate) fn of(kind: FileKind, game: &impl Game) -> Self {
        Self {
            kind,
            game: game.name().into(),
            rules: game.rules_version(),
            schema: game.schema_version(),
            unread: false,
        }
    }

    /// The payload of a file's first chunk.
    pub(super) fn encode(&self) -> Result<Vec<u8>> {
        let stored = Stored::new(self)?;
        let payload = stored.as_bytes();
        if payload.len() > MAX_HEADER_BYTES {
            return Err(Error::new(
                ErrorKind::TooLarge,
                "the game's name is too long: keep it under 4,000 bytes",
            ));
        }
        Ok(payload.to_vec())
    }

    pub(super) fn read(payload: &[u8]) -> Option<Self> {
        (payload.len() <= MAX_HEADER_BYTES).then(|| decode(payload).ok())?
    }

    pub(super) fn expect_kind(&self, kind: FileKind) -> Result<()> {
        if self.kind != kind {
            return Err(Error::new(
                ErrorKind::WrongFormat,
                format!("the file is a {}, not a {kind}", self.kind),
            ));
        }
        Ok(())
    }

    pub(super) fn expect_rules(&self, game: &impl Game) -> Result<()> {
        let (theirs, ours) = (self.rules, game.rules_version());
        if theirs != ours {
            let advice = "play it with the version that recorded it";
            let message = format!("the replay has rules version {theirs} and this game has {ours}: {advice}");
            return Err(Error::new(ErrorKind::WrongVersion, message));
        }
        Ok(())
    }

    pub(super) fn expect(&self, kind: FileKind, game: &impl Game) -> Result<()> {
        self.expect_kind(kind)?;
        if self.game != game.name() {
            let message = format!("the {kind} is of the game {:?}, not {:?}", self.game, game.name());
            return Err(Error::new(ErrorKind::WrongGame, message));
        }
        Ok(())
    }
}
