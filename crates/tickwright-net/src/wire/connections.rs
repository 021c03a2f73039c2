//! Sends packets, and decides whose are read. For as long as there is a host, guests talk only to that, so they need
//! no open port.

use std::collections::VecDeque;
use std::time::Duration;

use tickwright::{Error, MAX_PLAYERS};

use super::packet::{self, Body, Dropped, Goodbye, Opened, Reason};
use super::{Chunk, HostStage, Peer, Refusal, Seat};
use crate::options::Terms;
use crate::party::Seats;
use crate::random::random;
use crate::status::Meter;
use crate::{MAX_PACKET_BYTES, Options, Party, Transport};

/// The host's place among a guest's peers.
pub(crate) const HOST: usize = 0;
/// The match id of a guest that has not yet heard from the host.
const NO_MATCH: u64 = 0;
/// Stands in a goodbye for its receiver alone, or for a sender with no player in the match.
pub(crate) const NO_PLAYER: u8 = MAX_PLAYERS as u8;
/// Stands in a goodbye for the host, whichever seats it has.
pub(crate) const THE_HOST: u8 = NO_PLAYER + 1;
/// Of guests who were sent away.
const MOST_REMEMBERED: usize = 64;
/// For all downloads together, so that no guest can keep a frame from ending.
const CHUNKS_PER_FRAME: usize = 512;

/// A sound packet. Only a hello, a call and an offer may be of another match.
pub(crate) struct Packet<'a> {
    /// Its place among the peers; `None` for someone who has none yet.
    pub(crate) sender: Option<usize>,
    pub(crate) match_id: u64,
    pub(crate) is_of_this_match: bool,
    pub(crate) body: Body<'a>,
}

pub(crate) struct Connections<T: Transport> {
    pub(crate) transport: T,
    pub(crate) now: Duration,
    pub(crate) meter: Meter,
    pub(crate) is_host: bool,
    /// Whether the host is a dedicated server.
    pub(crate) is_dedicated: bool,
    /// Whether this guest has lost the host, and so reads what other guests send.
    pub(crate) is_electing: bool,
    /// On a host that has left its match to a guest: how to reach that one.
    pub(crate) successor: Option<Vec<u8>>,
    /// Trouble that the session has outlived.
    pub(crate) warnings: VecDeque<Error>,
    pub(crate) party: Party,
    /// A guest has none until the match starts.
    pub(crate) seats: Seats,
    /// The guests, or a guest's host.
    pub(crate) peers: Vec<Peer<T::Address>>,
    /// Set if the host answered in another version of the protocol.
    pub(crate) host_version: Option<u8>,
    /// Whether the host starts each match itself.
    pub(crate) has_lobby: bool,
    /// The secrets of guests whom the host has removed.
    pub(crate) removed: VecDeque<String>,
    /// Where guests were sent away from, and why. One who has missed that is told again.
    dismissed: VecDeque<(T::Address, Reason)>,
    pub(crate) match_id: u64,
    /// How the last match ended, for a guest who is still in it.
    last_goodbye: Option<(u64, Goodbye)>,
    /// The last match's id and its guests' addresses. They may not have come back yet when the host leaves.
    last_guests: Vec<(u64, T::Address)>,
    /// The packets of downloads, which wait for the end of the frame.
    chunks: Vec<(T::Address, Vec<u8>)>,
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
            is_dedicated: false,
            is_electing: false,
            successor: None,
            warnings: VecDeque::new(),
            party: Party::default(),
            seats: Seats::default(),
            peers: Vec::new(),
            host_version: None,
            has_lobby: false,
            removed: VecDeque::new(),
            dismissed: VecDeque::new(),
            match_id: NO_MATCH,
            last_goodbye: None,
            last_guests: Vec::new(),
            chunks: Vec::new(),
            buffer: Box::new([0; MAX_PACKET_BYTES]),
        }
    }

    pub(crate) fn begin_frame(&mut self, elapsed: Duration) {
        self.now += elapsed;
        self.meter.advance(elapsed);
        self.transport.advance(elapsed);
    }

    /// In milliseconds.
    pub(crate) fn time(&self) -> u64 {
        self.now.as_millis() as u64
    }

    /// Returns whether this frame has room for it.
    pub(crate) fn queue_chunk(&mut self, peer: usize, chunk: Chunk<'_>) -> bool {
        let has_room = self.chunks.len() < CHUNKS_PER_FRAME;
        if has_room {
            let packet = packet::seal(&mut self.buffer, Some((self.match_id, &Body::Chunk(chunk))));
            self.chunks
                .push((self.peers[peer].address.clone(), packet.expect("a chunk fits a packet").to_vec()));
        }
        has_room
    }

    /// They go last, so that a queue which they fill does not drop the match's packets.
    pub(crate) fn send_chunks(&mut self) {
        for (to, packet) in self.chunks.drain(..) {
            self.meter.sent += packet.len() as u64;
            self.transport.send(&to, &packet);
        }
    }

    pub(crate) fn host(&mut self) {
        self.is_host = true;
        if self.successor.take().is_some() {
            self.transport.set_hosting(true);
        }
        self.last_guests = self.peers.drain(..).map(|guest| (self.match_id, guest.address)).collect();
        self.match_id = random().max(NO_MATCH + 1);
        self.seats = (0..self.party.players).collect();
        self.dismissed.clear();
    }

    pub(crate) fn call(&mut self, host: T::Address) {
        let mut host = Peer::new(host, random() as u32, Party::default(), None);
        host.seats = Seats::from_iter([0]);
        self.is_host = false;
        self.successor = None;
        self.last_guests.clear();
        self.match_id = NO_MATCH;
        self.host_version = None;
        self.seats = Seats::default();
        self.peers = vec![host];
    }

    /// The host's first player. A dedicated server has none.
    pub(crate) fn hosts_player(&self) -> Option<usize> {
        if self.is_host { self.seats.first() } else { self.peers[HOST].seats.first() }
    }

    /// The peers whose pace matters here: a guest's host, or a host's players.
    pub(crate) fn partners(&self) -> impl Iterator<Item = &Peer<T::Address>> + Clone {
        self.peers.iter().filter(|peer| !self.is_host || peer.player().is_some())
    }

    pub(crate) fn send(&mut self, peer: usize, body: &Body<'_>) {
        self.reply(&self.peers[peer].address.clone(), body);
    }

    pub(crate) fn send_to_all(&mut self, body: &Body<'_>) {
        for peer in 0..self.peers.len() {
            self.send(peer, body);
        }
    }

    pub(crate) fn say_goodbye(&mut self, goodbye: Goodbye) {
        self.last_goodbye = Some((self.match_id, goodbye));
        self.send_to_all(&Body::Goodbye(goodbye));
        if goodbye.is_leaving_of_host() {
            for (match_id, address) in self.last_guests.clone() {
                self.send_sealed(&address, Some((match_id, &Body::Goodbye(goodbye))));
            }
        }
    }

    pub(crate) fn reply(&mut self, to: &T::Address, body: &Body<'_>) {
        self.send_sealed(to, Some((self.match_id, body)));
    }

    /// Tells a guest its seats, and the save that it starts from.
    pub(crate) fn send_seat(&mut self, guest: usize, options: Options, save: Option<u32>, stage: HostStage) {
        let Peer { call, seats, .. } = self.peers[guest];
        let (time, terms) = (self.time(), Terms::of(options));
        let (hosts_seats, has_lobby) = (self.seats, self.has_lobby);
        self.send(guest, &Body::Seat(Seat { call, time, seats, hosts_seats, terms, has_lobby, save, stage }));
    }

    pub(crate) fn refuse(&mut self, caller: &T::Address, call: u32, refusal: Refusal) -> Dropped {
        self.reply(caller, &Body::Refused { call, refusal });
        Dropped::Stranger
    }

    /// Sends a guest away, and returns what was known of it.
    pub(crate) fn dismiss(&mut self, guest: usize, reason: Reason) -> Peer<T::Address> {
        let peer = self.peers.remove(guest);
        if matches!(reason, Reason::Removed) {
            remember(&mut self.removed, peer.party.secret.clone());
        }
        self.tell_dismissed(peer.address.clone(), reason);
        peer
    }

    pub(crate) fn tell_dismissed(&mut self, address: T::Address, reason: Reason) {
        self.reply(&address, &dismissal(reason));
        remember(&mut self.dismissed, (address, reason));
    }

    pub(crate) fn has_dismissed(&self, address: &T::Address) -> bool {
        self.dismissed.iter().any(|(dismissed, _)| dismissed == address)
    }

    /// Answers the play of one who is not in the match.
    pub(crate) fn remind_dismissed(&mut self, address: &T::Address) -> Dropped {
        if let Some(&(_, reason)) = self.dismissed.iter().rfind(|(dismissed, _)| dismissed == address) {
            self.reply(address, &dismissal(reason));
        }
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
        if sender.is_none() && !self.is_host && !self.is_electing {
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
                let is_of_this_match = match_id == self.match_id;
                if let (Some((last, goodbye)), Body::Play(_)) = (self.last_goodbye, body)
                    && (self.is_host && match_id == last && !is_of_this_match)
                {
                    self.send_sealed(from, Some((last, &Body::Goodbye(goodbye))));
                }
                let is_between_matches = matches!(body, Body::Hello { .. } | Body::Call(_) | Body::Offer(_));
                (is_of_this_match || is_between_matches)
                    .then_some(Packet { sender, match_id, is_of_this_match, body })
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

fn dismissal(reason: Reason) -> Body<'static> {
    Body::Goodbye(Goodbye { agreed: 0, player: NO_PLAYER, reason })
}

fn remember<E>(list: &mut VecDeque<E>, entry: E) {
    if list.len() == MOST_REMEMBERED {
        list.pop_front();
    }
    list.push_back(entry);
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
