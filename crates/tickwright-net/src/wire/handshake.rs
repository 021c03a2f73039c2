//! The bodies that a guest and a host exchange before the guest plays. The guest asks ten times a second, and the host
//! answers with all that the guest lacks, so none needs resending.

use serde::{Deserialize, Serialize};

use super::Dropped;
use super::packet::as_bytes;
use crate::Party;
use crate::options::Terms;
use crate::party::Seats;

/// What a host plays. It answers a hello, and any call that it cannot decide on yet.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Offer<'a> {
    pub(crate) call: u32,
    /// The host's clock in milliseconds.
    pub(crate) time: u64,
    /// `None` between two matches.
    #[serde(borrow)]
    pub(crate) game: Option<GameInfo<'a>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct GameInfo<'a> {
    pub(crate) name: &'a str,
    pub(crate) rules: u32,
    pub(crate) schema: u32,
    pub(crate) rate: &'a str,
}

/// A guest who can play the host's game asks for seats, and then for news of them.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Call<'a> {
    /// The guest's number for this attempt.
    pub(crate) call: u32,
    /// It rises with each call, so that a late one changes nothing.
    pub(crate) sequence: u32,
    /// The first and the latest of the host's times that the guest has heard.
    pub(crate) first_echo: u64,
    pub(crate) echo: u64,
    pub(crate) players: u8,
    pub(crate) secret: &'a str,
    pub(crate) is_secret_chosen: bool,
    #[serde(serialize_with = "as_bytes")]
    pub(crate) data: &'a [u8],
    pub(crate) first_data: u32,
    pub(crate) is_ready: bool,
    /// The save that it has loaded.
    pub(crate) loaded: Option<u32>,
    /// The revision of the members that it has, and the number of the next message that it lacks.
    pub(crate) revision: u32,
    pub(crate) next_message: u32,
    /// Its oldest message that the host has not taken, counted from 1.
    pub(crate) says: Option<(u32, &'a str)>,
}

impl Call<'_> {
    pub(crate) fn party(&self) -> Result<Party, Dropped> {
        let party = Party::read(self.players, self.data, self.secret).map_err(|_| Dropped::Damaged)?;
        Ok(Party { is_secret_chosen: self.is_secret_chosen, first_data: self.first_data, ..party })
    }
}

/// The answer to a call that has been accepted.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Seat {
    pub(crate) call: u32,
    pub(crate) time: u64,
    pub(crate) seats: Seats,
    pub(crate) hosts_seats: Seats,
    pub(crate) terms: Terms,
    /// Whether the host starts each match itself, from a lobby.
    pub(crate) has_lobby: bool,
    /// The save that the guest starts from, once there is one.
    pub(crate) save: Option<u32>,
    pub(crate) stage: HostStage,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum HostStage {
    Gathering {
        missing: u8,
        /// The guest's own number among the members.
        member: u32,
        /// How many of its messages the host has taken, and the number of the oldest message that it can still get.
        said: u32,
        first_message: u32,
    },
    Playing {
        paused_by: Option<u8>,
    },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Refusal {
    Full,
    Begun,
    NoSpectators,
    TooManySpectators,
    Removed,
}

/// One of `count` members, as they stand in a `revision` of the list.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct MemberEntry<'a> {
    pub(crate) revision: u32,
    pub(crate) index: u8,
    pub(crate) count: u8,
    pub(crate) id: u32,
    pub(crate) seats: Seats,
    pub(crate) is_ready: bool,
    #[serde(serialize_with = "as_bytes")]
    pub(crate) data: &'a [u8],
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct ChatEntry<'a> {
    pub(crate) number: u32,
    pub(crate) member: u32,
    pub(crate) seats: Seats,
    #[serde(serialize_with = "as_bytes")]
    pub(crate) data: &'a [u8],
    pub(crate) text: &'a str,
}
