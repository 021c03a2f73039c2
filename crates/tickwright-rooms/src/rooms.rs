//! Who is in which room. Guests hear only from the host, and a room outlasts its host's connection for a while.

use std::collections::HashMap;
use std::time::SystemTime;

use matchbox_protocol::{JsonPeerEvent, PeerId};
use serde::Serialize;
use serde_json::Value;
use tokio::sync::mpsc;
use tokio::time::Instant;

use crate::ice::{Ice, IceServers};
use crate::limits;

/// Why a caller is sent away.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) enum Refusal {
    NoRoom,
    RoomFull,
    CodeTaken,
    ServerFull,
    OtherVersion,
    TooLarge,
    TooFast,
    Malformed,
}

/// What is said besides matchbox's own events.
#[derive(Serialize)]
pub(crate) enum Event<'a> {
    Welcome {
        host: PeerId,
        ice: Ice<'a>,
    },
    /// A new login for the host, whose first may have expired by the time that a guest calls.
    Ice(Ice<'a>),
    Refused(Refusal),
    /// It is answered. A hidden tab's timers are too slow to send one unasked.
    KeepAlive,
}

/// The way to one connection.
#[derive(Clone)]
pub(crate) struct Outbox(pub(crate) mpsc::UnboundedSender<String>);

impl Outbox {
    /// One who has gone needs no telling.
    pub(crate) fn tell(&self, event: impl Serialize) {
        self.0.send(serde_json::to_string(&event).expect("every event is JSON")).ok();
    }

    fn is(&self, other: &Self) -> bool {
        self.0.same_channel(&other.0)
    }
}

struct Guest {
    id: PeerId,
    outbox: Outbox,
    /// Whether the host has yet to send it anything.
    is_waiting: bool,
}

enum Host {
    Here(Outbox),
    AwaySince(Instant),
}

struct Room {
    /// It stays the same when the host comes back, for the guests who have waited.
    host_id: PeerId,
    host: Host,
    /// Lets a host whose connection has broken take over from it, before the server has noticed.
    key: String,
    /// When the host was asked whether it is there, until it answers.
    asked: Option<Instant>,
    /// When it may next be asked. Its answers count against its limit on messages.
    may_ask: Instant,
    guests: Vec<Guest>,
}

impl Room {
    fn away_since(&self) -> Option<Instant> {
        if let Host::AwaySince(then) = self.host { Some(then) } else { None }
    }

    fn is_hosted_by(&self, outbox: &Outbox) -> bool {
        matches!(&self.host, Host::Here(host) if host.is(outbox))
    }

    fn tell_host(&self, event: impl Serialize) {
        if let Host::Here(host) = &self.host {
            host.tell(event);
        }
    }

    /// A handshake that has begun cannot go on over another connection.
    fn end_handshakes(&self) {
        for guest in self.guests.iter().filter(|guest| !guest.is_waiting) {
            guest.outbox.tell(JsonPeerEvent::PeerLeft(self.host_id));
        }
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        for guest in &self.guests {
            guest.outbox.tell(JsonPeerEvent::PeerLeft(self.host_id));
        }
    }
}

pub(crate) struct Rooms {
    by_code: HashMap<String, Room>,
    ice: IceServers,
}

fn new_id() -> PeerId {
    PeerId(uuid::Uuid::new_v4())
}

impl Rooms {
    pub(crate) fn new(ice: IceServers) -> Self {
        Self { by_code: HashMap::new(), ice }
    }

    /// Welcomes a host. While a room's host is away any key takes it, since a page that was reloaded has a new one.
    pub(crate) fn open(&mut self, code: &str, key: &str, host: &Outbox) -> Result<(), Refusal> {
        match self.by_code.get(code) {
            Some(room) if room.away_since().is_some() => {}
            Some(room) if room.key == key => room.end_handshakes(),
            Some(_) => return Err(Refusal::CodeTaken),
            None => self.make_space()?,
        }
        let room = self.by_code.entry(code.into()).or_insert_with(|| Room {
            host_id: new_id(),
            host: Host::Here(host.clone()),
            key: String::new(),
            asked: None,
            may_ask: Instant::now(),
            guests: Vec::new(),
        });
        room.host = Host::Here(host.clone());
        room.key = key.into();
        room.asked = None;
        welcome(host, room.host_id, room.host_id, &self.ice);
        for guest in room.guests.iter().filter(|guest| guest.is_waiting) {
            host.tell(JsonPeerEvent::NewPeer(guest.id));
        }
        Ok(())
    }

    /// Asks a room's host whether it is there, and returns when its time to answer is up. `None` if there is no need to wait.
    pub(crate) fn ask_host(&mut self, code: &str) -> Option<Instant> {
        let room = self.by_code.get_mut(code).filter(|room| room.away_since().is_none())?;
        let now = Instant::now();
        if room.asked.is_none() && now >= room.may_ask {
            room.asked = Some(now);
            room.may_ask = now + limits::HOST_ANSWER;
            room.tell_host(Event::KeepAlive);
        }
        room.asked.map(|asked| asked + limits::HOST_ANSWER)
    }

    pub(crate) fn note_answer(&mut self, code: &str, from: &Outbox) {
        if let Some(room) = self.by_code.get_mut(code).filter(|room| room.is_hosted_by(from)) {
            room.asked = None;
        }
    }

    /// Welcomes a guest as the host, if the room has none or its host has not answered in time.
    pub(crate) fn succeed(&mut self, code: &str, key: &str, host: &Outbox) -> Result<(), Refusal> {
        let is_overdue =
            |room: &&mut Room| room.asked.is_some_and(|asked| asked.elapsed() >= limits::HOST_ANSWER);
        if let Some(room) = self.by_code.get_mut(code).filter(is_overdue) {
            room.tell_host(Event::Refused(Refusal::CodeTaken));
            room.host = Host::AwaySince(Instant::now());
            room.end_handshakes();
        }
        self.open(code, key, host)
    }

    /// Rooms with no host must not keep out those who are there.
    fn make_space(&mut self) -> Result<(), Refusal> {
        if self.by_code.len() >= limits::ROOMS {
            let away = self.by_code.iter().filter_map(|(code, room)| Some((room.away_since()?, code)));
            let longest_away = away.min().ok_or(Refusal::ServerFull)?.1.clone();
            self.by_code.remove(&longest_away);
        }
        Ok(())
    }

    /// Welcomes a guest.
    pub(crate) fn join(&mut self, code: &str, guest: &Outbox) -> Result<(), Refusal> {
        let room = self.by_code.get_mut(code).ok_or(Refusal::NoRoom)?;
        if room.guests.len() >= limits::GUESTS_PER_ROOM {
            return Err(Refusal::RoomFull);
        }
        let id = new_id();
        room.guests.push(Guest { id, outbox: guest.clone(), is_waiting: true });
        welcome(guest, id, room.host_id, &self.ice);
        if self.ice.secret.is_some() {
            room.tell_host(Event::Ice(self.ice.ice_for(room.host_id, SystemTime::now())));
        }
        room.tell_host(JsonPeerEvent::NewPeer(id));
        Ok(())
    }

    pub(crate) fn pass_on(&mut self, code: &str, from: &Outbox, receiver: PeerId, data: Value) {
        let Some(room) = self.by_code.get_mut(code) else { return };
        if room.is_hosted_by(from) {
            if let Some(guest) = room.guests.iter_mut().find(|guest| guest.id == receiver) {
                guest.is_waiting = false;
                guest.outbox.tell(JsonPeerEvent::Signal { sender: room.host_id, data });
            }
        } else if let Some(guest) = room.guests.iter().find(|guest| guest.outbox.is(from))
            && receiver == room.host_id
        {
            room.tell_host(JsonPeerEvent::Signal { sender: guest.id, data });
        }
    }

    /// A host who `has_said_goodbye` closes the room.
    pub(crate) fn leave(&mut self, code: &str, outbox: &Outbox, has_said_goodbye: bool) {
        let Some(room) = self.by_code.get_mut(code) else { return };
        if let Some(index) = room.guests.iter().position(|guest| guest.outbox.is(outbox)) {
            let guest = room.guests.remove(index);
            room.tell_host(JsonPeerEvent::PeerLeft(guest.id));
        } else if room.is_hosted_by(outbox) && has_said_goodbye {
            self.by_code.remove(code);
        } else if room.is_hosted_by(outbox) {
            room.host = Host::AwaySince(Instant::now());
            room.end_handshakes();
        }
    }

    pub(crate) fn close_abandoned(&mut self) {
        self.by_code
            .retain(|_, room| room.away_since().is_none_or(|then| then.elapsed() < limits::HOST_AWAY));
    }
}

fn welcome(caller: &Outbox, id: PeerId, host: PeerId, ice: &IceServers) {
    caller.tell(JsonPeerEvent::IdAssigned(id));
    caller.tell(Event::Welcome { host, ice: ice.ice_for(id, SystemTime::now()) });
}
