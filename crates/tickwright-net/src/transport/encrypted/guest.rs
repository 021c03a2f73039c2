//! A connection to a host, or to a guest who may become one. It makes a handshake whenever it has something to send and no keys.

use std::time::Duration;

use tickwright::{Error, ErrorKind};

use super::Received;
use super::channel::{Channel, Unread};
use super::datagram::{self, FIRST_ID, Kind, VERSION};
use super::handshake::Calling;
use crate::Transport;
use crate::random::random;
use crate::transport::code::Code;

const REPEAT_EVERY: Duration = Duration::from_millis(90);
/// Anyone on the way can say that the host has forgotten a connection, so that counts only after this much silence.
const DOUBTFUL_SILENCE: Duration = Duration::from_secs(1);
/// A damaged datagram looks like a wrong code, but not this many times in a row.
const TRIES: u32 = 3;

enum State {
    Idle,
    Calling {
        calling: Calling,
        share: Vec<u8>,
        cookie: [u8; 8],
    },
    /// The confirmation is repeated until the host has sent something.
    Connected {
        channel: Channel,
        confirmation: Option<Vec<u8>>,
        heard: Duration,
    },
}

pub(super) struct Guest<A> {
    /// The address by which the session knows it.
    pub(super) name: u32,
    pub(super) host: A,
    id: u32,
    state: State,
    next_repeat: Duration,
    /// The last packet that could not be sent yet.
    waiting: Vec<u8>,
    failed_tries: u32,
    hosts_version: Option<u8>,
}

impl<A: Clone + PartialEq> Guest<A> {
    pub(super) fn new(name: u32, host: A) -> Self {
        Self {
            name,
            host,
            id: 0,
            state: State::Idle,
            next_repeat: Duration::ZERO,
            waiting: Vec::new(),
            failed_tries: 0,
            hosts_version: None,
        }
    }

    pub(super) fn failure(&self, has_code: bool) -> Option<Error> {
        if let Some(theirs) = self.hosts_version {
            let message = format!(
                "the host has encryption version {theirs} and this game has {VERSION}: both need the same"
            );
            return Some(Error::new(ErrorKind::WrongVersion, message));
        }
        let message =
            if has_code { "that is not the host's join code" } else { "the host asks for a join code" };
        (self.failed_tries >= TRIES).then(|| Error::new(ErrorKind::Invalid, message))
    }

    pub(super) fn forget_failure(&mut self) {
        self.failed_tries = 0;
        self.hosts_version = None;
    }

    pub(super) fn send(
        &mut self,
        packet: &[u8],
        code: Option<&Code>,
        now: Duration,
        inner: &mut impl Transport<Address = A>,
    ) {
        if matches!(self.state, State::Idle) && self.failed_tries < TRIES {
            let (calling, share) = Calling::new(code);
            self.id = (random() as u32).clamp(FIRST_ID, u32::MAX - 1);
            self.state = State::Calling { calling, share, cookie: [0; 8] };
            self.next_repeat = now;
        }
        if now >= self.next_repeat {
            self.send_handshake(now, inner);
        }
        match &mut self.state {
            State::Connected { channel, .. } => {
                if let Some(datagram) = channel.encrypt(Kind::Data, packet) {
                    inner.send(&self.host, datagram);
                }
            }
            _ => packet.clone_into(&mut self.waiting),
        }
    }

    fn send_handshake(&mut self, now: Duration, inner: &mut impl Transport<Address = A>) {
        self.next_repeat = now + REPEAT_EVERY;
        match &self.state {
            State::Calling { share, cookie, .. } => {
                let hello = [&[VERSION][..], cookie, share].concat();
                inner.send(&self.host, &datagram::write(Kind::Hello, self.id, &hello));
            }
            State::Connected { confirmation: Some(confirmation), .. } => inner.send(&self.host, confirmation),
            _ => {}
        }
    }

    pub(super) fn owns(&self, from: &A, datagram: &[u8]) -> bool {
        *from == self.host && datagram::read(datagram).is_some_and(|(_, id, _)| id == self.id)
    }

    /// Takes a datagram that it [owns](Self::owns).
    pub(super) fn receive(
        &mut self,
        datagram: &[u8],
        packet: &mut Vec<u8>,
        now: Duration,
        inner: &mut impl Transport<Address = A>,
    ) -> Received {
        let Some((kind, _, body)) = datagram::read(datagram) else { return Received::Junk };
        match (kind, &mut self.state) {
            // A longer one is a challenge whose kind was damaged.
            (Kind::OtherVersion, State::Calling { .. }) if body.len() == 1 => {
                self.hosts_version = body.first().copied().filter(|version| *version != VERSION);
            }
            (Kind::Cookie, State::Calling { cookie, .. }) if body.len() == cookie.len() && body != cookie => {
                cookie.copy_from_slice(body);
                self.send_handshake(now, inner);
            }
            (Kind::Challenge, State::Calling { .. }) => self.answer(body, now, inner),
            // Before the host's first packet, it means that the confirmation was damaged.
            (Kind::Unknown, State::Connected { heard, confirmation, .. })
                if confirmation.is_some() || now - *heard >= DOUBTFUL_SILENCE =>
            {
                self.state = State::Idle
            }
            (Kind::Data | Kind::Probe, State::Connected { channel, confirmation, heard }) => {
                match channel.decrypt(kind, body, packet) {
                    Ok(()) => *heard = now,
                    Err(Unread::Copy) => return Received::Used,
                    Err(Unread::Forged) => return Received::Junk,
                }
                *confirmation = None;
                if kind == Kind::Data {
                    return Received::Packet(self.name);
                }
                if let Some(echo) = channel.encrypt(Kind::Echo, packet) {
                    inner.send(&self.host, echo);
                }
            }
            // Answers to what was sent twice.
            _ => {}
        }
        Received::Used
    }

    fn answer(&mut self, challenge: &[u8], now: Duration, inner: &mut impl Transport<Address = A>) {
        let State::Calling { calling, .. } = std::mem::replace(&mut self.state, State::Idle) else { return };
        let Some((mut channel, confirmation)) = calling.answer(self.id, challenge) else {
            self.failed_tries += 1;
            return;
        };
        let confirmation = datagram::write(Kind::Confirm, self.id, &confirmation);
        inner.send(&self.host, &confirmation);
        if let Some(first) = channel.encrypt(Kind::Data, &self.waiting) {
            inner.send(&self.host, first);
        }
        self.failed_tries = 0;
        self.state = State::Connected { channel, confirmation: Some(confirmation), heard: now };
    }
}
