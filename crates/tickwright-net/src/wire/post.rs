//! Sends packets, and decides whose are read. Guests talk only to the host, which passes on what they have
//! for each other: so no guest needs an open port, and no packet can aim a peer at a third address.

use std::time::Duration;

use super::packet::{self, Body, Fetch, Goodbye, MAX_PACKET_BYTES, Opened};
use crate::Transport;
use crate::status::Meter;

/// The host's player number.
pub(crate) const HOST: usize = 0;
/// The match id of a guest that has not yet heard from the host.
const NO_MATCH: u64 = 0;

/// Why a packet was not used.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Dropped {
    Damaged,
    Oversized,
    Stale,
    Stranger,
}

pub(crate) struct Peer<A> {
    pub(crate) player: usize,
    address: A,
    pub(crate) heard: Option<Duration>,
    pub(crate) goodbye: Option<Goodbye>,
}

/// A sound packet of this match.
pub(crate) struct Letter<'a> {
    /// `None` for someone who has no seat yet.
    pub(crate) sender: Option<usize>,
    pub(crate) match_id: u64,
    pub(crate) body: Body<'a>,
}

pub(crate) struct Post<T: Transport> {
    pub(crate) transport: T,
    pub(crate) now: Duration,
    pub(crate) meter: Meter,
    /// `None` for a guest until the match starts.
    pub(crate) player: Option<usize>,
    /// The other players, in order.
    pub(crate) peers: Vec<Peer<T::Address>>,
    /// Set if the host answered in another version of the protocol.
    pub(crate) host_version: Option<u8>,
    match_id: u64,
    buffer: Box<[u8; MAX_PACKET_BYTES]>,
}

impl<T: Transport> Post<T> {
    pub(crate) const VERSION: u8 = packet::VERSION;

    pub(crate) fn of_host(transport: T, match_id: u64) -> Self {
        Self {
            transport,
            now: Duration::ZERO,
            meter: Meter::default(),
            player: Some(HOST),
            peers: Vec::new(),
            host_version: None,
            match_id: match_id.max(NO_MATCH + 1),
            buffer: Box::new([0; MAX_PACKET_BYTES]),
        }
    }

    pub(crate) fn of_guest(transport: T, host: T::Address) -> Self {
        let peers = vec![Peer { player: HOST, address: host, heard: None, goodbye: None }];
        Self { player: None, peers, match_id: NO_MATCH, ..Self::of_host(transport, NO_MATCH) }
    }

    pub(crate) fn is_host(&self) -> bool {
        self.player == Some(HOST)
    }

    /// Gives a guest the next player number.
    pub(crate) fn seat(&mut self, address: T::Address) -> usize {
        let player = self.peers.len() + 1;
        self.peers.push(Peer { player, address, heard: Some(self.now), goodbye: None });
        player
    }

    /// Frees the seats of guests who have gone, and moves the others up.
    pub(crate) fn free_seats(&mut self, timeout: Duration) {
        let now = self.now;
        self.peers.retain(|peer| peer.goodbye.is_none() && peer.heard.is_some_and(|at| now - at < timeout));
        self.peers.iter_mut().zip(1..).for_each(|(peer, player)| peer.player = player);
    }

    /// Makes this guest `player` of `players`. The other guests are reached at the host's address.
    pub(crate) fn take_seat(&mut self, player: usize, players: usize) {
        self.player = Some(player);
        for other in (1..players).filter(|other| *other != player) {
            let address = self.peers[HOST].address.clone();
            self.peers.push(Peer { player: other, address, heard: Some(self.now), goodbye: None });
        }
    }

    /// The peers that packets reach without being passed on.
    pub(crate) fn neighbours(&self) -> &[Peer<T::Address>] {
        if self.is_host() { &self.peers } else { &self.peers[..1] }
    }

    pub(crate) fn peer_mut(&mut self, player: usize) -> Option<&mut Peer<T::Address>> {
        self.peers.iter_mut().find(|peer| peer.player == player)
    }

    pub(crate) fn mark_heard(&mut self, player: usize) {
        let now = self.now;
        self.peer_mut(player).into_iter().for_each(|peer| peer.heard = Some(now));
    }

    /// How long a peer has been silent. A host that has never answered may not have started yet.
    pub(crate) fn silence(&self, peer: &Peer<T::Address>) -> Duration {
        peer.heard.map_or(Duration::ZERO, |heard| self.now - heard)
    }

    pub(crate) fn send(&mut self, player: usize, body: &Body<'_>) {
        if let Some(address) = self.peer_mut(player).map(|peer| peer.address.clone()) {
            self.reply(&address, body);
        }
    }

    pub(crate) fn send_to_neighbours(&mut self, body: &Body<'_>) {
        for index in 0..self.neighbours().len() {
            self.send(self.peers[index].player, body);
        }
    }

    pub(crate) fn reply(&mut self, to: &T::Address, body: &Body<'_>) {
        self.send_sealed(to, Some((self.match_id, body)));
    }

    /// Says that the match is full, under the id that was asked for: a stranger must not learn the real one.
    pub(crate) fn turn_away(&mut self, stranger: &T::Address, letter: &Letter<'_>) -> Dropped {
        self.send_sealed(stranger, Some((letter.match_id, &Body::Full)));
        Dropped::Stranger
    }

    fn send_sealed(&mut self, to: &T::Address, contents: Option<(u64, &Body<'_>)>) {
        let packet = packet::seal(&mut self.buffer, contents).expect("every body is sized to fit a packet");
        self.meter.sent += packet.len() as u64;
        self.transport.send(to, packet);
    }

    pub(crate) fn open<'a>(&mut self, from: &T::Address, packet: &'a [u8]) -> Result<Letter<'a>, Dropped> {
        self.meter.received += packet.len() as u64;
        if packet.len() > MAX_PACKET_BYTES {
            return Err(Dropped::Oversized);
        }
        let sender = self.peers.iter().find(|peer| peer.address == *from).map(|peer| peer.player);
        let foreign = if sender.is_some() { Dropped::Stale } else { Dropped::Stranger };
        if sender.is_none() && !self.is_host() {
            return Err(foreign);
        }
        match packet::open(packet) {
            None => Err(sender.map_or(foreign, |_| Dropped::Damaged)),
            Some(Opened::OtherVersion { version, has_body }) => {
                if self.match_id == NO_MATCH {
                    self.host_version = Some(version);
                } else if self.is_host() && has_body {
                    self.send_sealed(from, None);
                }
                Err(foreign)
            }
            Some(Opened::Ours { match_id, body }) => {
                if self.match_id == NO_MATCH && matches!(body, Body::Chunk(_)) {
                    self.match_id = match_id;
                }
                let is_first_call =
                    match_id == NO_MATCH && matches!(body, Body::Fetch(Fetch { position: 0, .. }));
                (match_id == self.match_id || is_first_call)
                    .then_some(Letter { sender, match_id, body })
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
pub(crate) struct Every {
    next: Duration,
}

impl Every {
    pub(crate) fn is_due(&mut self, now: Duration) -> bool {
        let due = now >= self.next;
        if due {
            self.next = now + Duration::from_millis(100);
        }
        due
    }
}
