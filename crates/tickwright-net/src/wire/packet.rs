//! The packet format, which `docs/netplay.md` specifies. Reading borrows from the packet and never allocates.
//!
//! A *position* is a number of steps since the match began.

use serde::{Deserialize, Serialize, Serializer};

use crate::options::Terms;

/// The longest packet that is sent or read. It crosses the internet in one piece.
pub const MAX_PACKET_BYTES: usize = 1200;

const MAGIC: [u8; 2] = *b"tw";
/// Raise it with any change to a body, or to the rollback engine's own protocol.
pub(super) const VERSION: u8 = 2;
const CRC_BYTES: usize = 4;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Body<'a> {
    Fetch(#[serde(borrow)] Fetch<'a>),
    Chunk(#[serde(borrow)] Chunk<'a>),
    /// A guest has loaded the starting world, and asks for a seat.
    Ready,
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

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Seat {
    /// It can still change while players are missing.
    pub(crate) player: u8,
    pub(crate) missing: u8,
    pub(crate) terms: Terms,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Play<'a> {
    pub(crate) from: u8,
    pub(crate) to: u8,
    pub(crate) sequence: u32,
    pub(crate) check: Check,
    /// How many of the receiver's changes of input the sender has.
    pub(crate) received: u32,
    /// How many of the sender's changes came before those in `changes`.
    pub(crate) skipped: u32,
    /// Items: every change of input that the receiver has not acknowledged, as CBOR.
    #[serde(serialize_with = "as_bytes")]
    pub(crate) changes: &'a [u8],
    /// Items: the rollback engine's messages.
    #[serde(serialize_with = "as_bytes")]
    pub(crate) messages: &'a [u8],
}

/// The comparison of worlds. Guests report to the host, which tells how far all agree.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Check {
    None,
    Sum { position: u32, sum: u32 },
    Progress { confirmed: u32, agreed: u32 },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Goodbye {
    pub(crate) agreed: u32,
    /// Whom the reason is about.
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

/// Appends an item: two bytes of length, then whatever `write` appends.
pub(crate) fn put_item<R>(list: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>) -> R) -> R {
    list.extend([0; 2]);
    let start = list.len();
    let result = write(list);
    let length = u16::try_from(list.len() - start).unwrap_or(u16::MAX);
    list[start - 2..start].copy_from_slice(&length.to_le_bytes());
    result
}

/// Each item of a list, with the length of the list up to its end. An item that is cut short ends the list.
pub(crate) fn items(list: &[u8]) -> impl Iterator<Item = (&[u8], usize)> {
    let mut rest = list;
    std::iter::from_fn(move || {
        let (length, after) = rest.split_first_chunk()?;
        let item;
        (item, rest) = after.split_at_checked(u16::from_le_bytes(*length).into())?;
        Some((item, list.len() - rest.len()))
    })
}
