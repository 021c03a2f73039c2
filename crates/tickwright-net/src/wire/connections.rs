//! Sends packets, and decides whose are read. Guests talk only to the host: so no guest needs an open port, and no
//! packet can aim a peer at a third address.

use std::time::Duration;

use super::Peer;
use super::packet::{self, Body, Chunk, Dropped, Fetch, Opened};
use crate::party::{Seats, random};
use crate::status::Meter;
use crate::{MAX_PACKET_BYTES, Party, Transport};

/// The host's player number, and its place among a guest's peers.
pub(crate) const HOST: usize = 0;
/// The match id of a guest that has not yet heard from the host.
const NO_MATCH: u64 = 0;

/// A sound packet of this match.
pub(crate) struct Packet<'a> {
    /// Its place among the peers; `None` for someone who has none yet.
    pub(crate) sender: Option<usize>,
    pub(crate) match_id: u64,
    pub(crate) body: Body<'a>,
}

pub(crate) struct Connections<T: Transport> {
    pub(crate) transport: T,
    pub(crate) now: Duration,
    pub(crate) meter: Meter,
    pub(crate) is_host: bool,
    pub(crate) party: Party,
    /// A guest has none until the match starts.
    pub(crate) seats: Seats,
    /// The guests, or a guest's host.
    pub(crate) peers: Vec<Peer<T::Address>>,
    /// Set if the host answered in another version of the protocol.
    pub(crate) host_version: Option<u8>,
    match_id: u64,
    buffer: Box<[u8; MAX_PACKET_BYTES]>,
}

impl<T: Transport> Connections<T> {
    pub(crate) const VERSION: u8 = packet::VERSION;

    /// It is no one's until it has hosted or called.
    pub(crate) fn new(transport: T) -> Self {
        Self {
            transport,
            now: Duration::ZERO,
            meter: Meter::default(),
            is_host: false,
            party: Party::default(),
            seats: Seats::default(),
            peers: Vec::new(),
            host_version: None,
            match_id: NO_MATCH,
            buffer: Box::new([0; MAX_PACKET_BYTES]),
        }
    }

    pub(crate) fn host(&mut self) {
        self.is_host = true;
        self.match_id = random().max(NO_MATCH + 1);
        self.seats = (0..self.party.players).collect();
        self.peers = Vec::new();
    }

    pub(crate) fn call(&mut self, host: T::Address) {
        let host = Peer {
            seats: Seats::from_iter([HOST]),
            ..Peer::new(host, random() as u32, Party::default(), None)
        };
        self.match_id = NO_MATCH;
        self.host_version = None;
        self.seats = Seats::default();
        self.peers = vec![host];
    }

    pub(crate) fn send(&mut self, peer: usize, body: &Body<'_>) {
        self.reply(&self.peers[peer].address.clone(), body);
    }

    pub(crate) fn send_to_all(&mut self, body: &Body<'_>) {
        for peer in 0..self.peers.len() {
            self.send(peer, body);
        }
    }

    pub(crate) fn reply(&mut self, to: &T::Address, body: &Body<'_>) {
        self.send_sealed(to, Some((self.match_id, body)));
    }

    /// Says that the match is full, under the id that was asked for: a stranger must not learn the real one.
    pub(crate) fn refuse(&mut self, stranger: &T::Address, packet: &Packet<'_>) -> Dropped {
        self.send_sealed(stranger, Some((packet.match_id, &Body::Full)));
        Dropped::Stranger
    }

    fn send_sealed(&mut self, to: &T::Address, contents: Option<(u64, &Body<'_>)>) {
        let packet = packet::seal(&mut self.buffer, contents).expect("every body is sized to fit a packet");
        self.meter.sent += packet.len() as u64;
        self.transport.send(to, packet);
    }

    pub(crate) fn open<'a>(&mut self, from: &T::Address, bytes: &'a [u8]) -> Result<Packet<'a>, Dropped> {
        self.meter.received += bytes.len() as u64;
        if bytes.len() > MAX_PACKET_BYTES {
            return Err(Dropped::Oversized);
        }
        let sender = self.peers.iter().position(|peer| peer.address == *from);
        let foreign = if sender.is_some() { Dropped::Stale } else { Dropped::Stranger };
        if sender.is_none() && !self.is_host {
            return Err(foreign);
        }
        match packet::open(bytes) {
            None => Err(sender.map_or(foreign, |_| Dropped::Damaged)),
            Some(Opened::OtherVersion { version, has_body }) => {
                if self.match_id == NO_MATCH {
                    self.host_version = Some(version);
                } else if self.is_host && has_body {
                    self.send_sealed(from, None);
                }
                Err(foreign)
            }
            Some(Opened::Ours { match_id, body }) => {
                if self.match_id == NO_MATCH && matches!(body, Body::Chunk(Chunk { position: 0, .. })) {
                    self.match_id = match_id;
                }
                let is_first_call =
                    match_id == NO_MATCH && matches!(body, Body::Fetch(Fetch { position: 0, .. }));
                (match_id == self.match_id || is_first_call)
                    .then_some(Packet { sender, match_id, body })
                    .ok_or(foreign)
            }
        }
    }

    pub(crate) fn count(&mut self, dropped: Dropped) {
        let stats = &mut self.meter.stats;
        *match dropped {
            Dropped::Damaged => &mut stats.damaged,
            Dropped::Oversized => &mut stats.oversized,
            Dropped::Stale => &mut stats.stale,
            Dropped::Stranger => &mut stats.strangers,
        } += 1;
    }
}

/// Says when to repeat something that may have been lost: at once, then every 100 ms.
#[derive(Debug, Default)]
pub(crate) struct Retry {
    next: Duration,
}

impl Retry {
    pub(crate) fn is_due(&mut self, now: Duration) -> bool {
        let due = now >= self.next;
        if due {
            self.next = now + Duration::from_millis(100);
        }
        due
    }
}
