//! All that comes before a match. A guest learns what the host plays, and only then asks for seats: so one who has
//! another game never holds any. Once the host has a world, every guest fetches it, and the match begins.

mod callers;
mod chat;
mod hosting;
mod joining;
mod members;

use tickwright::{Game, Rate, Sim, Storable};

pub(crate) use self::callers::{Caller, Claims, answer_hello, identify, spectators_refusal};
pub(crate) use self::chat::Chat;
pub use self::chat::Message;
pub(crate) use self::hosting::Hosting;
pub(crate) use self::joining::{Joining, Rules};
pub(crate) use self::members::HOST_ID;
pub use self::members::Member;
use crate::Options;
use crate::wire::GameInfo;

/// A save is named by its position. Those that matches begin from are numbered down from the top instead, since a
/// host may offer several.
pub(crate) const LAST_POSITION: u32 = u32::MAX / 2;
/// Of a game's name, in an offer. Loading the world compares all of it.
const NAME_BYTES: usize = 128;

/// All that a match starts from.
pub(crate) struct Start<G: Storable> {
    pub(crate) sim: Sim<G>,
    pub(crate) rate: Rate,
    pub(crate) options: Options,
    /// Past 0 for a late guest.
    pub(crate) position: u32,
}

/// What a guest must have too.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GameId {
    name: String,
    rules: u32,
    schema: u32,
    pub(crate) rate: Rate,
    rate_text: String,
}

impl GameId {
    pub(crate) fn new(game: &impl Game, rate: Rate) -> Self {
        let name = game.name()[..game.name().floor_char_boundary(NAME_BYTES)].to_owned();
        Self {
            name,
            rules: game.rules_version(),
            schema: game.schema_version(),
            rate,
            rate_text: rate.to_string(),
        }
    }

    pub(crate) fn info(&self) -> GameInfo<'_> {
        GameInfo { name: &self.name, rules: self.rules, schema: self.schema, rate: &self.rate_text }
    }
}
