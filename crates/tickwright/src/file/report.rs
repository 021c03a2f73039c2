//! What a bug report says. The rest of it is an ordinary replay.

use serde::{Deserialize, Serialize};

use crate::state::decode;

const MOST_BYTES: usize = 16 << 10;

/// What a bug report says, beside its world and inputs. See [`GameFile::report`](super::GameFile::report).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// Why it was made.
    pub cause: ReportCause,
    /// What the panic or the desync said, without paths, addresses and join codes.
    pub message: String,
    /// The game's [version](crate::Game::version).
    pub version: String,
    /// The player's system and processor, such as `windows x86_64`.
    pub platform: String,
    /// Whether it played as recorded when the player's game tried it. `None` if it has not been tried.
    pub reproduces: Option<bool>,
}

/// Why a [`Report`] was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ReportCause {
    /// `update` panicked in the report's last step.
    UpdatePanic,
    /// Other code, such as drawing, panicked after the report's last step.
    OtherPanic,
    /// In a match, this machine's world differed from another's in the report's last step.
    Desync,
    /// The player asked for it.
    Player,
}

impl Report {
    pub(super) fn read(payload: &[u8]) -> Option<Self> {
        (payload.len() <= MOST_BYTES).then(|| decode(payload).ok())?
    }
}
