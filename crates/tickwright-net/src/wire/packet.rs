//! The packet format, which `docs/netplay.md` specifies. Reading borrows from the packet and never allocates.
//!
//! A *position* is a number of steps since the match began.

use serde::{Deserialize, Serialize, Serializer};
use tickwright::MAX_PLAYERS;

use crate::options::Terms;
use crate::party::Seats;
use crate::{MAX_PACKET_BYTES, Party};

const MAGIC: [u8; 2] = *b"tw";
/// Raise it with any change to a body.
pub(super) const VERSION: u8 = 5;
const CRC_BYTES: usize = 4;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Body<'a> {
    Fetch(#[serde(borrow)] Fetch<'a>),
    Chunk(#[serde(borrow)] Chunk<'a>),
    Ready(#[serde(borrow)] Ready<'a>),
    Seat(Seat),
    /// The match takes no more players.
    Full,
    Play(#[serde(borrow)] Play<'a>),
    /// The host has found a desync: here is its checksum at each position from `first` on, 4 bytes each.
    Sums {
        first: u32,
        #[serde(serialize_with = "as_bytes")]
        sums: &'a [u8],
    },
    Goodbye(Goodbye),
    /// The data of each player who waits for the match to begin.
    Gathered(#[serde(borrow)] [Option<&'a [u8]>; MAX_PLAYERS]),
    /// A guest has begun to record, and asks that all peers go on from a save.
    Share,
}

/// Asks for a chunk of the save at a position.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Fetch<'a> {
    pub(crate) position: u32,
    pub(crate) index: u32,
    /// Makes it as long as its answer, so that a forged sender gains nothing by aiming a host at a victim.
    #[serde(serialize_with = "as_bytes")]
    pub(crate) padding: &'a [u8],
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Chunk<'a> {
    pub(crate) position: u32,
    pub(crate) index: u32,
    /// The length of the whole save.
    pub(crate) total: u32,
    #[serde(serialize_with = "as_bytes")]
    pub(crate) bytes: &'a [u8],
}

/// A guest has loaded the starting world, and asks for seats.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Ready<'a> {
    pub(crate) call: u32,
    pub(crate) players: u8,
    pub(crate) secret: &'a str,
    #[serde(serialize_with = "as_bytes")]
    pub(crate) data: &'a [u8],
}

impl Ready<'_> {
    pub(crate) fn party(&self) -> Result<Party, Dropped> {
        Party::read(self.players, self.data, self.secret).map_err(|_| Dropped::Damaged)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Seat {
    pub(crate) call: u32,
    pub(crate) seats: Seats,
    pub(crate) missing: u8,
    /// The position whose save the guest starts from, once that is known.
    pub(crate) start: Option<u32>,
    pub(crate) terms: Terms,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Play<'a> {
    /// The low byte of the guest's call.
    pub(crate) call: u8,
    pub(crate) timing: Timing,
    pub(crate) report: Report,
    /// From a guest, its pending inputs. From the host, what the guest may lack of every seat's log.
    #[serde(serialize_with = "as_bytes")]
    pub(crate) spans: &'a [u8],
}

/// The fields of a play packet that only its link reads.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Timing {
    pub(super) sequence: u32,
    /// The sender's clock in milliseconds, which wraps.
    pub(super) stamp: [u8; 2],
    /// The receiver's latest stamp, and the time that the sender has held it.
    pub(super) echo: Option<[u8; 2]>,
    pub(super) position: u32,
    pub(super) lead: i8,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Report {
    /// How far it has each seat's log, and a position with the checksum of its world there.
    Guest {
        has: [u32; MAX_PLAYERS],
        sum: (u32, u32),
    },
    Host(News),
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct News {
    /// The position at which the receiver comes into the match; 0 until that is settled.
    pub(crate) arrival: u32,
    pub(crate) confirmed: u32,
    pub(crate) agreed: u32,
    pub(crate) delay: u8,
    /// A player for whom the match is waiting.
    pub(crate) silent: Option<u8>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Goodbye {
    pub(crate) agreed: u32,
    /// Whom the reason is about: a player or, with a higher number, the receiver alone.
    pub(crate) player: u8,
    pub(crate) reason: Reason,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Reason {
    Left,
    Silent,
    Failed,
    Desync { position: u32 },
}

/// Why a packet was not used.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Dropped {
    Damaged,
    Oversized,
    Stale,
    Stranger,
}

/// serde would write a slice one byte at a time.
fn as_bytes<S: Serializer>(bytes: &&[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

/// Writes a packet. With no body it only tells the version. `None` if it does not fit.
pub(super) fn seal<'b>(
    buffer: &'b mut [u8; MAX_PACKET_BYTES],
    contents: Option<(u64, &Body<'_>)>,
) -> Option<&'b [u8]> {
    let (crc, rest) = buffer.split_at_mut(CRC_BYTES);
    let written = match contents {
        Some((match_id, body)) => postcard::to_slice(&(MAGIC, VERSION, match_id.to_le_bytes(), body), rest),
        None => postcard::to_slice(&(MAGIC, VERSION), rest),
    };
    let written = written.ok()?;
    crc.copy_from_slice(&crc32fast::hash(written).to_le_bytes());
    let length = CRC_BYTES + written.len();
    Some(&buffer[..length])
}

pub(super) enum Opened<'a> {
    Ours { match_id: u64, body: Body<'a> },
    OtherVersion { version: u8, has_body: bool },
}

/// `None` if the packet is damaged, or not ours at all.
pub(super) fn open(packet: &[u8]) -> Option<Opened<'_>> {
    let (crc, sealed) = packet.split_first_chunk()?;
    let (&version, rest) = sealed.strip_prefix(&MAGIC)?.split_first()?;
    if u32::from_le_bytes(*crc) != crc32fast::hash(sealed) {
        return None;
    }
    if version != VERSION {
        return Some(Opened::OtherVersion { version, has_body: !rest.is_empty() });
    }
    let (match_id, rest) = rest.split_first_chunk()?;
    let (body, rest) = postcard::take_from_bytes(rest).ok()?;
    rest.is_empty().then_some(Opened::Ours { match_id: u64::from_le_bytes(*match_id), body })
}
