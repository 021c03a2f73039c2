//! Who sits at one machine, and which seats they have.

use std::fmt;

use serde::{Deserialize, Serialize};
use tickwright::{MAX_LOCAL_PLAYERS, MAX_PLAYERS, Result};

use crate::error::invalid;
use crate::random::random;

pub(crate) const MAX_DATA_BYTES: usize = 256;
const MAX_SECRET_BYTES: usize = 64;

/// The players at one machine. By default that is one, with no data and a random secret.
///
/// ```
/// use tickwright_net::Party;
///
/// let couple = Party::players(2)?.with_data("the Lovelaces")?;
/// assert!(couple.with_data([0; 257]).is_err());
/// # Ok::<(), tickwright::Error>(())
/// ```
#[derive(Clone)]
pub struct Party {
    pub(crate) players: usize,
    pub(crate) data: Vec<u8>,
    /// A checksum of the data that the game started with, which a restart brings again whatever a lobby has changed.
    pub(crate) first_data: u32,
    pub(crate) secret: String,
    pub(crate) is_secret_chosen: bool,
}

impl Party {
    /// This many players, from 1 to 8.
    pub fn players(players: usize) -> Result<Self> {
        if !(1..=MAX_LOCAL_PLAYERS).contains(&players) {
            return Err(invalid(format!("a machine has 1 to {MAX_LOCAL_PLAYERS} players, not {players}")));
        }
        Ok(Self { players, ..Self::default() })
    }

    /// Someone who watches, and for whom the match never waits. The host must
    /// [allow that](crate::Options::with_spectators).
    pub fn spectator() -> Self {
        Self { players: 0, ..Self::default() }
    }

    /// Brings up to 256 bytes, which update reads for each of these players with
    /// [`Step::data`](tickwright::Step::data).
    pub fn with_data(self, data: impl Into<Vec<u8>>) -> Result<Self> {
        let data = data.into();
        if data.len() > MAX_DATA_BYTES {
            return Err(invalid(format!(
                "a player's data takes {} bytes and the limit is {MAX_DATA_BYTES}",
                data.len()
            )));
        }
        Ok(Self { first_data: crc32fast::hash(&data), data, ..self })
    }

    /// Sets the secret, of 1 to 64 bytes, that alone claims these players' seats after a drop. Without one, a
    /// caller who has the join code and brings the same data can take the seats of a guest who has fallen silent.
    pub fn with_secret(self, secret: impl Into<String>) -> Result<Self> {
        let secret = secret.into();
        if !(1..=MAX_SECRET_BYTES).contains(&secret.len()) {
            return Err(invalid(format!(
                "a secret takes 1 to {MAX_SECRET_BYTES} bytes, not {}",
                secret.len()
            )));
        }
        Ok(Self { secret, is_secret_chosen: true, ..self })
    }

    /// How many players; 0 for a spectator.
    pub fn count(&self) -> usize {
        self.players
    }

    /// The data that it brings.
    pub fn data(&self) -> &[u8] {
        &self.data
    }

    /// The secret.
    pub fn secret(&self) -> &str {
        &self.secret
    }

    /// Whether a caller could be this guest, with a new random secret.
    pub(crate) fn resembles(&self, caller: &Self) -> bool {
        !self.is_secret_chosen
            && !caller.is_secret_chosen
            && self.players == caller.players
            && (self.first_data == caller.first_data || self.data == caller.data)
    }

    pub(crate) fn read(players: u8, data: &[u8], secret: &str) -> Result<Self> {
        let party = if players == 0 { Self::spectator() } else { Self::players(players.into())? };
        party.with_data(data)?.with_secret(secret)
    }
}

impl Default for Party {
    fn default() -> Self {
        Self {
            players: 1,
            data: Vec::new(),
            first_data: 0,
            secret: format!("{:016x}", random()),
            is_secret_chosen: false,
        }
    }
}

impl fmt::Debug for Party {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Party").field("players", &self.players).finish_non_exhaustive()
    }
}

/// A set of player numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Seats(u16);

impl Seats {
    pub(crate) fn contains(self, seat: usize) -> bool {
        seat < MAX_PLAYERS && self.0 >> seat & 1 == 1
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = usize> {
        (0..MAX_PLAYERS).filter(move |seat| self.contains(*seat))
    }

    pub(crate) fn first(self) -> Option<usize> {
        (self.0 != 0).then(|| self.0.trailing_zeros() as usize)
    }

    pub(crate) fn count(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl FromIterator<usize> for Seats {
    fn from_iter<I: IntoIterator<Item = usize>>(seats: I) -> Self {
        Self(seats.into_iter().fold(0, |set, seat| set | 1 << seat))
    }
}
