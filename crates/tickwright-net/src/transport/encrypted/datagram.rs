//! The header of a datagram: its kind, and the number that the guest has chosen for the connection.

/// Raise it with any change to a datagram.
pub(super) const VERSION: u8 = 1;
/// A connection's number is this or more. Lower ones name a peer's own calls, and the highest a stranger.
pub(super) const FIRST_ID: u32 = 256;
pub(super) const HEADER_BYTES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// The version, a cookie, and the guest's half of the key exchange.
    Hello,
    /// The host's version.
    OtherVersion,
    /// What the next hello must bring, to show that its sender hears what is sent to its address.
    Cookie,
    /// The host's half of the key exchange, and its first Noise message.
    Challenge,
    /// The guest's Noise message.
    Confirm,
    /// The host has no such connection.
    Unknown,
    // The rest are a counter and what is encrypted with it.
    /// A packet of the session's.
    Data,
    /// A number that the guest must send back from its new address.
    Probe,
    /// That number.
    Echo,
}

impl Kind {
    const ALL: [Self; 9] = [
        Self::Hello,
        Self::OtherVersion,
        Self::Cookie,
        Self::Challenge,
        Self::Confirm,
        Self::Unknown,
        Self::Data,
        Self::Probe,
        Self::Echo,
    ];
}

pub(super) fn header(kind: Kind, id: u32) -> [u8; HEADER_BYTES] {
    let [a, b, c, d] = id.to_le_bytes();
    [kind as u8, a, b, c, d]
}

pub(super) fn write(kind: Kind, id: u32, body: &[u8]) -> Vec<u8> {
    [&header(kind, id), body].concat()
}

/// The kind, the connection and the body.
pub(super) fn read(datagram: &[u8]) -> Option<(Kind, u32, &[u8])> {
    let (&kind, rest) = datagram.split_first()?;
    let (id, body) = rest.split_first_chunk()?;
    Some((*Kind::ALL.get(usize::from(kind))?, u32::from_le_bytes(*id), body))
}
