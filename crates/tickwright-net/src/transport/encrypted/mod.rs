//! Encryption for a transport that has none. `docs/netplay-protocol.md` specifies its datagrams.

mod channel;
mod datagram;
mod guest;
mod handshake;
mod host;

use std::fmt;
use std::hash::{BuildHasher, Hash, RandomState};
use std::time::Duration;

use tickwright::{Error, Result};

use self::guest::Guest;
use self::host::Host;
use super::Transport;
use super::code::Code;

/// What a datagram was.
enum Received {
    /// A packet of the session's, from this connection.
    Packet(u32),
    /// A part of a handshake, or a copy.
    Used,
    /// Not of any connection.
    Junk,
}

enum Role<A> {
    Host(Box<Host<A>>),
    Guest(Box<Guest<A>>),
}

/// Encrypts and authenticates the packets of another transport, with a join code. [`Udp`](crate::Udp) is always
/// wrapped in it. Use it yourself for a transport of your own, or to test on a simulated link.
///
/// A caller without the code learns only that a host is there. Each guess at the code takes a handshake with the
/// host, and recorded traffic does not help. A guest whose address changes keeps its connection.
///
/// ```
/// use tickwright_net::{Conditions, Encrypted, SimulatedLink};
///
/// let link = SimulatedLink::new(7, Conditions::perfect());
/// let host = Encrypted::host(link.add_end());
/// let guest = Encrypted::join(link.add_end(), host.inner().address()).with_code(&host.code().unwrap())?;
/// # Ok::<(), tickwright::Error>(())
/// ```
pub struct Encrypted<T: Transport> {
    inner: T,
    code: Option<Code>,
    role: Role<T::Address>,
    now: Duration,
    datagram: Vec<u8>,
}

impl<T: Transport<Address: Hash>> Encrypted<T> {
    /// The host's address, for [`Session::join`](crate::Session::join).
    pub const HOST: u32 = 0;
    /// Stands for the sender of a datagram that is of no connection.
    const STRANGER: u32 = u32::MAX;

    /// For a host. It makes a new [`code`](Self::code).
    pub fn host(inner: T) -> Self {
        Self::host_of_senders(inner, |hasher, address| hasher.hash_one(address))
    }

    /// Addresses for which `sender_of` gives the same hash share one limit on handshakes.
    pub(super) fn host_of_senders(inner: T, sender_of: fn(&RandomState, &T::Address) -> u64) -> Self {
        Self::new(inner, Some(Code::random()), Role::Host(Box::new(Host::new(sender_of))))
    }

    /// For a guest of the `host` at this address. Give it the host's code, unless that has none.
    pub fn join(inner: T, host: T::Address) -> Self {
        Self::new(inner, None, Role::Guest(Box::new(Guest::new(host))))
    }

    fn new(inner: T, code: Option<Code>, role: Role<T::Address>) -> Self {
        Self { inner, code, role, now: Duration::ZERO, datagram: Vec::new() }
    }

    /// Sets the code: 8 to 32 letters and digits. Case, spaces and dashes do not count.
    pub fn with_code(self, code: &str) -> Result<Self> {
        Ok(Self { code: Some(Code::read(code)?), ..self })
    }

    /// Makes a host open to anyone who reaches it. Its traffic is still hidden from those who only listen.
    #[must_use]
    pub fn without_code(self) -> Self {
        Self { code: None, ..self }
    }

    /// The code to tell a friend, such as `K7QM-2XRD`.
    pub fn code(&self) -> Option<String> {
        self.code.as_ref().map(Code::to_string)
    }

    /// The transport that carries its datagrams.
    pub fn inner(&self) -> &T {
        &self.inner
    }
}

impl<T: Transport<Address: Hash>> Transport for Encrypted<T> {
    /// The number of a connection.
    type Address = u32;

    fn send(&mut self, to: &u32, packet: &[u8]) {
        match &mut self.role {
            Role::Host(host) => host.send(*to, packet, &mut self.inner),
            Role::Guest(guest) => guest.send(packet, self.code.as_ref(), self.now, &mut self.inner),
        }
    }

    fn receive(&mut self, packet: &mut Vec<u8>) -> Option<u32> {
        let Self { inner, code, role, now, datagram } = self;
        datagram.clear();
        let from = inner.receive(datagram)?;
        let received = match role {
            Role::Host(host) => host.receive(&from, datagram, packet, code.as_ref(), *now, inner),
            Role::Guest(guest) => guest.receive(&from, datagram, packet, *now, inner),
        };
        // The session reads so many packets a frame, which bounds the work here too. It counts junk as a stranger's.
        match received {
            Received::Packet(connection) => return Some(connection),
            Received::Used => packet.clear(),
            Received::Junk => {
                packet.clear();
                packet.push(0);
            }
        }
        Some(Self::STRANGER)
    }

    fn advance(&mut self, elapsed: Duration) {
        self.now = self.now.saturating_add(elapsed);
        self.inner.advance(elapsed);
    }

    fn code(&self) -> Option<String> {
        self.code()
    }

    fn failure(&self) -> Option<Error> {
        let own = match &self.role {
            Role::Host(_) => None,
            Role::Guest(guest) => guest.failure(self.code.is_some()),
        };
        own.or_else(|| self.inner.failure())
    }

    fn take_warning(&mut self) -> Option<Error> {
        self.inner.take_warning()
    }

    fn is_host_expected(&self) -> bool {
        self.inner.is_host_expected()
    }

    fn reconnect(&mut self) {
        self.inner.reconnect();
        if let Role::Guest(guest) = &mut self.role {
            guest.forget_failure();
        }
    }
}

impl<T: Transport> fmt::Debug for Encrypted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encrypted").field("has_code", &self.code.is_some()).finish_non_exhaustive()
    }
}
