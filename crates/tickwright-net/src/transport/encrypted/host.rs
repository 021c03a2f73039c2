//! A host's connections. A caller costs nothing until it has shown that it hears at its address, and then one of a
//! limited number of handshakes.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{BuildHasher, Hash, RandomState};
use std::time::Duration;

use super::Received;
use super::channel::{Channel, Unread};
use super::datagram::{self, FIRST_ID, Kind, VERSION};
use super::handshake::{Challenging, SHARE_BYTES};
use crate::Transport;
use crate::random::random;
use crate::transport::code::Code;

/// Enough for the handshakes of three seconds.
const MOST_HANDSHAKES: usize = 256;
const MOST_CONNECTIONS: usize = 256;
/// When there is no room, a connection that has been silent this long gives way.
const IDLE: Duration = Duration::from_secs(10);
const PROBE_EVERY: Duration = Duration::from_millis(100);
/// Handshakes for all senders together, and for one.
const ALL_SENDERS: Limit = Limit::new(64, Duration::from_millis(16));
const ONE_SENDER: Limit = Limit::new(16, Duration::from_millis(500));
/// Senders share this many limits, by their hash, so that their number costs no memory.
const SENDER_LIMITS: usize = 1024;

/// So many at once, and then one in each period.
#[derive(Clone, Copy)]
struct Limit {
    burst: u32,
    period: Duration,
    /// When all that has been used will have come back.
    whole_at: Duration,
}

impl Limit {
    const fn new(burst: u32, period: Duration) -> Self {
        Self { burst, period, whole_at: Duration::ZERO }
    }

    fn has_room(&self, now: Duration) -> bool {
        self.whole_at.saturating_sub(now) + self.period <= self.period * self.burst
    }

    fn spend(&mut self, now: Duration) {
        self.whole_at = self.whole_at.max(now) + self.period;
    }
}

struct Handshake<A> {
    id: u32,
    address: A,
    challenge: Vec<u8>,
    challenging: Challenging,
}

struct Connection<A> {
    address: A,
    channel: Channel,
    heard: Duration,
    /// A new address that the guest has sent from, and the number that was sent there.
    probed: Option<(A, u64)>,
    next_probe: Duration,
}

pub(super) struct Host<A> {
    /// Its random key makes the cookies.
    hasher: RandomState,
    secret: u64,
    pub(super) sender_of: fn(&RandomState, &A) -> u64,
    pub(super) takes_callers: bool,
    all_senders: Limit,
    senders: Vec<Limit>,
    handshakes: VecDeque<Handshake<A>>,
    connections: BTreeMap<u32, Connection<A>>,
}

impl<A: Clone + PartialEq + Hash> Host<A> {
    pub(super) fn new(sender_of: fn(&RandomState, &A) -> u64) -> Self {
        Self {
            hasher: RandomState::new(),
            secret: random(),
            sender_of,
            takes_callers: true,
            all_senders: ALL_SENDERS,
            senders: vec![ONE_SENDER; SENDER_LIMITS],
            handshakes: VecDeque::new(),
            connections: BTreeMap::new(),
        }
    }

    pub(super) fn address_of(&self, id: u32) -> Option<&A> {
        self.connections.get(&id).map(|connection| &connection.address)
    }

    pub(super) fn send(&mut self, id: u32, packet: &[u8], inner: &mut impl Transport<Address = A>) {
        if let Some(connection) = self.connections.get_mut(&id)
            && let Some(datagram) = connection.channel.encrypt(Kind::Data, packet)
        {
            inner.send(&connection.address, datagram);
        }
    }

    pub(super) fn receive(
        &mut self,
        from: &A,
        datagram: &[u8],
        packet: &mut Vec<u8>,
        code: Option<&Code>,
        now: Duration,
        inner: &mut impl Transport<Address = A>,
    ) -> Received {
        let Some((kind, id, body)) =
            datagram::read(datagram).filter(|(_, id, _)| (FIRST_ID..u32::MAX).contains(id))
        else {
            return Received::Junk;
        };
        match (kind, self.connections.get_mut(&id)) {
            (Kind::Data | Kind::Echo, Some(connection)) => {
                match connection.channel.decrypt(kind, body, packet) {
                    Ok(()) => connection
                        .hear(from, kind, packet, now, inner)
                        .then_some(id)
                        .map_or(Received::Used, Received::Packet),
                    Err(Unread::Copy) => Received::Used,
                    Err(Unread::Forged) => Received::Junk,
                }
            }
            (Kind::Hello | Kind::Confirm, Some(_)) => Received::Used,
            (Kind::Hello, None) if self.takes_callers => match self.answer_hello(from, id, body, code, now) {
                Some(answer) => {
                    inner.send(from, &answer);
                    Received::Used
                }
                None => Received::Junk,
            },
            (Kind::Confirm, None) => {
                self.confirm(from, id, body, now).map_or(Received::Junk, |()| Received::Used)
            }
            // It has overtaken its confirmation.
            (Kind::Data, None) if self.handshakes.iter().any(|handshake| handshake.id == id) => {
                Received::Used
            }
            (Kind::Data, None) => {
                inner.send(from, &datagram::header(Kind::Unknown, id));
                Received::Junk
            }
            _ => Received::Junk,
        }
    }

    /// Until the cookie is right, no answer is longer than the hello. So a forged sender gains nothing by aiming a
    /// host at a victim.
    fn answer_hello(
        &mut self,
        from: &A,
        id: u32,
        hello: &[u8],
        code: Option<&Code>,
        now: Duration,
    ) -> Option<Vec<u8>> {
        let (&version, hello) = hello.split_first()?;
        if version != VERSION {
            return Some(datagram::write(Kind::OtherVersion, id, &[VERSION]));
        }
        let (cookie, share) = hello.split_first_chunk().filter(|(_, share)| share.len() == SHARE_BYTES)?;
        let right_cookie = self.hasher.hash_one((self.secret, from, id)).to_le_bytes();
        if *cookie != right_cookie {
            return Some(datagram::write(Kind::Cookie, id, &right_cookie));
        }
        if let Some(begun) = self.handshakes.iter().find(|begun| begun.id == id && begun.address == *from) {
            return Some(begun.challenge.clone());
        }

        let sender = &mut self.senders[(self.sender_of)(&self.hasher, from) as usize % SENDER_LIMITS];
        if !sender.has_room(now) || !self.all_senders.has_room(now) {
            return None;
        }
        sender.spend(now);
        self.all_senders.spend(now);
        let (challenging, challenge) = Challenging::new(code, id, share)?;
        let challenge = datagram::write(Kind::Challenge, id, &challenge);
        if self.handshakes.len() == MOST_HANDSHAKES {
            self.handshakes.pop_front();
        }
        self.handshakes.push_back(Handshake {
            id,
            address: from.clone(),
            challenge: challenge.clone(),
            challenging,
        });
        Some(challenge)
    }

    fn confirm(&mut self, from: &A, id: u32, confirmation: &[u8], now: Duration) -> Option<()> {
        let index = self.handshakes.iter().position(|begun| begun.id == id)?;
        // A guest whose address has changed meanwhile begins again.
        let handshake = self.handshakes.remove(index).filter(|begun| begun.address == *from)?;
        let channel = handshake.challenging.finish(id, confirmation)?;
        if self.connections.len() == MOST_CONNECTIONS {
            let (&quietest, connection) =
                self.connections.iter().min_by_key(|(_, connection)| connection.heard)?;
            if now - connection.heard < IDLE {
                return None;
            }
            self.connections.remove(&quietest);
        }
        let connection =
            Connection { address: from.clone(), channel, heard: now, probed: None, next_probe: now };
        self.connections.insert(id, connection);
        Some(())
    }
}

impl<A: Clone + PartialEq> Connection<A> {
    /// Notes a datagram that is the guest's own, and returns whether it is for the session. The host moves to a new
    /// address only once the guest has answered there, or a guest could aim a download at anyone.
    fn hear(
        &mut self,
        from: &A,
        kind: Kind,
        contents: &[u8],
        now: Duration,
        inner: &mut impl Transport<Address = A>,
    ) -> bool {
        self.heard = now;
        if kind == Kind::Echo {
            if let Some((address, _)) = self.probed.take_if(|(_, number)| contents == number.to_le_bytes()) {
                self.address = address;
            }
            return false;
        }
        if *from != self.address && now >= self.next_probe {
            self.next_probe = now + PROBE_EVERY;
            self.probed.take_if(|(address, _)| address != from);
            let (_, number) = self.probed.get_or_insert_with(|| (from.clone(), random()));
            if let Some(probe) = self.channel.encrypt(Kind::Probe, &number.to_le_bytes()) {
                inner.send(from, probe);
            }
        }
        true
    }
}
