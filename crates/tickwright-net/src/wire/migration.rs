//! The bodies with which guests replace a host that has gone.

use serde::{Deserialize, Serialize};

use super::packet::as_bytes;
use super::{Dropped, Progress};
use crate::Party;
use crate::party::Seats;

/// More would tell the guests more addresses, and the turn of a fourth would come too late.
pub(crate) const MOST_CANDIDATES: usize = 3;
pub(crate) const MAX_CONTACT_BYTES: usize = 128;

/// Who would take the host's place. The host repeats it until the guest's report has its revision.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct SuccessorList<'a> {
    /// How many hosts the match has had before this one.
    pub(crate) term: u32,
    pub(crate) revision: u32,
    /// The first player at each guest's machine.
    pub(crate) voters: Seats,
    /// How many guests there are, with the spectators.
    pub(crate) guests: u8,
    /// How many seats the next lobby has.
    pub(crate) lobby_seats: u8,
    #[serde(borrow)]
    pub(crate) candidates: [Option<CandidateEntry<'a>>; MOST_CANDIDATES],
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct CandidateEntry<'a> {
    pub(crate) player: u8,
    /// What the transport needs to reach it.
    #[serde(serialize_with = "as_bytes")]
    pub(crate) contact: &'a [u8],
}

/// A guest who has lost the host offers to play on with a candidate.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Vote<'a> {
    pub(crate) term: u32,
    pub(crate) call: u32,
    /// It has heard this candidate, and now follows no other, nor the former host.
    pub(crate) is_firm: bool,
    pub(crate) seats: Seats,
    pub(crate) arrival: u32,
    pub(crate) has: Progress,
    pub(crate) secret: &'a str,
    pub(crate) is_secret_chosen: bool,
    #[serde(serialize_with = "as_bytes")]
    pub(crate) data: &'a [u8],
    pub(crate) first_data: u32,
}

impl Vote<'_> {
    pub(crate) fn party(&self) -> Result<Party, Dropped> {
        let party =
            Party::read(self.seats.count() as u8, self.data, self.secret).map_err(|_| Dropped::Damaged)?;
        Ok(Party { is_secret_chosen: self.is_secret_chosen, first_data: self.first_data, ..party })
    }
}
