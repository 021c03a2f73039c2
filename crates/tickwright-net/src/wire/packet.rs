//! The packet format, which `docs/reference/netplay-protocol.md` specifies. Reading borrows from the packet and never allocates.
//!
//! A *position* is a number of steps since the match began.

use serde::{Deserialize, Serialize, Serializer};

use super::handshake::{Call, ChatEntry, MemberEntry, Offer, Refusal, Seat};
use super::{Progress, SuccessorList, THE_HOST, Vote};
use crate::MAX_PACKET_BYTES;
use crate::party::Seats;

const MAGIC: [u8; 2] = *b"tw";
/// Raise it with any change to a body.
pub(super) const VERSION: u8 = 5;
const CRC_BYTES: usize = 4;
pub(crate) const HELLO_PADDING: [u8; 220] = [0; 220];

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Body<'a> {
    Fetch(#[serde(borrow)] Fetch<'a>),
    Chunk(#[serde(borrow)] Chunk<'a>),
    Call(#[serde(borrow)] Call<'a>),
    Seat(Seat),
    Refused {
        call: u32,
        refusal: Refusal,
    },
    Play(#[serde(borrow)] Play<'a>),
    /// The host has found a desync: here is its checksum at each position from `first` on, 4 bytes each.
    Sums {
        first: u32,
        #[serde(serialize_with = "as_bytes")]
        sums: &'a [u8],
    },
    Goodbye(Goodbye),
    Member(#[serde(borrow)] MemberEntry<'a>),
    /// A guest has begun to record, and asks that all peers go on from a save.
    Share,
    /// Asks what the host plays.
    Hello {
        call: u32,
        /// Makes it as long as its answer, so that a forged sender gains nothing by aiming a host at a victim.
        #[serde(serialize_with = "as_bytes")]
        padding: &'a [u8],
    },
    Offer(#[serde(borrow)] Offer<'a>),
    Chat(#[serde(borrow)] ChatEntry<'a>),
    /// The guest must fetch the world again.
    Rejoin {
        call: u32,
        /// The position at which its world was found to differ, if that is the cause.
        desync: Option<u32>,
    },
    Successors(#[serde(borrow)] SuccessorList<'a>),
    Vote(#[serde(borrow)] Vote<'a>),
    /// A candidate answers a vote.
    Lead {
        seats: Seats,
        has: Progress,
    },
    /// What a voter has of the logs, and the candidate lacks.
    Logs {
        #[serde(serialize_with = "as_bytes")]
        spans: &'a [u8],
    },
    /// Tells a former host that the sender has taken its place.
    TakenOver {
        term: u32,
    },
}

/// Asks for chunks of a save.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Fetch<'a> {
    pub(crate) save: u32,
    /// The sender's clock in milliseconds, which each chunk brings back.
    pub(crate) stamp: u32,
    /// Their indexes, 2 bytes each.
    #[serde(serialize_with = "as_bytes")]
    pub(crate) chunks: &'a [u8],
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Chunk<'a> {
    pub(crate) save: u32,
    pub(crate) stamp: u32,
    pub(crate) index: u16,
    /// The length of the whole save.
    pub(crate) total: u32,
    #[serde(serialize_with = "as_bytes")]
    pub(crate) bytes: &'a [u8],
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
    /// How far it has each log, and a position with the checksum of its world there.
    Guest {
        has: Progress,
        sum: (u32, u32),
        wishes: Wishes,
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
    pub(crate) paused_by: Option<u8>,
    /// The position on which the host has ended the match for all.
    pub(crate) last: Option<u32>,
}

/// What a guest asks of the host.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Wishes {
    pub(crate) pause: PauseRequest,
    /// It has more input to send than its link carries, so the match should slow down.
    pub(crate) is_backlogged: bool,
    /// The revision of the successors that it has.
    pub(crate) successors: u32,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PauseRequest {
    /// It changes with each request.
    pub(crate) count: u8,
    pub(crate) is_paused: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Goodbye {
    pub(crate) agreed: u32,
    /// Whom the reason is about: a player, the host, or the receiver alone.
    pub(crate) player: u8,
    pub(crate) reason: Reason,
}

impl Goodbye {
    pub(crate) fn is_leaving_of_host(self) -> bool {
        self.player == THE_HOST && matches!(self.reason, Reason::Left)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Reason {
    Left,
    Silent,
    Failed,
    Desync {
        position: u32,
    },
    /// The match is over, and the sender has not left.
    Finished,
    Removed,
    /// Another call has taken its seats.
    Replaced,
    TooSlow,
    WorldTooLarge,
}

impl Reason {
    /// What a player has done.
    pub(crate) fn words(self) -> &'static str {
        match self {
            Self::Left | Self::Finished => "left the match",
            Self::Silent => "stopped answering",
            Self::Failed => "met an error and left the match",
            Self::Desync { .. } => "fell out of sync",
            Self::Removed => "was removed",
            Self::Replaced => "has joined again from elsewhere",
            Self::TooSlow => "fell too far behind",
            Self::WorldTooLarge => "cannot be sent the world, which has grown too large or cannot be saved",
        }
    }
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
pub(super) fn as_bytes<S: Serializer>(bytes: &&[u8], serializer: S) -> Result<S::Ok, S::Error> {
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
    if matches!(body, Body::Hello { padding, .. } if padding != HELLO_PADDING) {
        return None;
    }
    rest.is_empty().then_some(Opened::Ours { match_id: u64::from_le_bytes(*match_id), body })
}
