//! Encryption for a transport that has none. `docs/reference/netplay-protocol.md` specifies its datagrams.

mod channel;
mod datagram;
mod guest;
mod handshake;
mod host;

use std::fmt;
use std::hash::{BuildHasher, Hash, RandomState};
use std::time::Duration;

use tickwright::{Error, Result};

use self::datagram::FIRST_ID;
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

/// The host, and the guests who are called in its place. The one that has been left alone for longest gives way.
const MOST_CALLS: usize = 6;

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
    /// The connections that others have made, once it has hosted.
    host: Option<Box<Host<T::Address>>>,
    /// Those that it has made itself. The last is the one that it has last sent on.
    calls: Vec<Guest<T::Address>>,
    sender_of: fn(&RandomState, &T::Address) -> u64,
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
        let mut encrypted = Self::new(inner, Some(Code::random()));
        encrypted.set_hosting(true);
        encrypted
    }

    /// For a guest of the `host` at this address. Give it the host's code, unless that has none.
    pub fn join(inner: T, host: T::Address) -> Self {
        Self { calls: vec![Guest::new(Self::HOST, host)], ..Self::new(inner, None) }
    }

    fn new(inner: T, code: Option<Code>) -> Self {
        Self {
            inner,
            code,
            host: None,
            calls: Vec::new(),
            sender_of: |hasher, address| hasher.hash_one(address),
            now: Duration::ZERO,
            datagram: Vec::new(),
        }
    }

    /// Addresses for which `sender_of` gives the same hash share one limit on handshakes.
    pub(super) fn with_senders(mut self, sender_of: fn(&RandomState, &T::Address) -> u64) -> Self {
        self.sender_of = sender_of;
        if let Some(host) = &mut self.host {
            host.sender_of = sender_of;
        }
        self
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
        if let Some(index) = self.calls.iter().position(|call| call.name == *to) {
            self.calls[index].send(packet, self.code.as_ref(), self.now, &mut self.inner);
            self.calls[index..].rotate_left(1);
        } else if let Some(host) = &mut self.host {
            host.send(*to, packet, &mut self.inner);
        }
    }

    fn receive(&mut self, packet: &mut Vec<u8>) -> Option<u32> {
        let Self { inner, code, host, calls, now, datagram, .. } = self;
        datagram.clear();
        let from = inner.receive(datagram)?;
        let received = match (calls.iter_mut().find(|call| call.owns(&from, datagram)), host) {
            (Some(call), _) => call.receive(datagram, packet, *now, inner),
            (None, Some(host)) => host.receive(&from, datagram, packet, code.as_ref(), *now, inner),
            (None, None) => Received::Junk,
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
        let is_host = self.host.as_ref().is_some_and(|host| host.takes_callers);
        let call = self.calls.last().filter(|_| !is_host);
        call.and_then(|call| call.failure(self.code.is_some())).or_else(|| self.inner.failure())
    }

    fn take_warning(&mut self) -> Option<Error> {
        self.inner.take_warning()
    }

    fn is_host_expected(&self) -> bool {
        self.inner.is_host_expected()
    }

    fn reconnect(&mut self) {
        self.inner.reconnect();
        for call in &mut self.calls {
            call.forget_failure();
        }
    }

    fn contact(&self, guest: &u32) -> Option<Vec<u8>> {
        self.inner.contact(self.host.as_ref()?.address_of(*guest)?)
    }

    fn dial(&mut self, contact: &[u8]) -> Option<u32> {
        let address = self.inner.dial(contact)?;
        if let Some(call) = self.calls.iter_mut().find(|call| call.host == address) {
            call.forget_failure();
            return Some(call.name);
        }
        let name =
            (Self::HOST + 1..FIRST_ID).find(|name| self.calls.iter().all(|call| call.name != *name))?;
        if self.calls.len() == MOST_CALLS {
            self.calls.remove(0);
        }
        self.calls.push(Guest::new(name, address));
        Some(name)
    }

    fn set_hosting(&mut self, is_hosting: bool) {
        self.inner.set_hosting(is_hosting);
        match &mut self.host {
            Some(host) => host.takes_callers = is_hosting,
            None if is_hosting => self.host = Some(Box::new(Host::new(self.sender_of))),
            None => {}
        }
    }

    fn is_sole_host(&self) -> bool {
        self.inner.is_sole_host()
    }
}

impl<T: Transport> fmt::Debug for Encrypted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encrypted").field("has_code", &self.code.is_some()).finish_non_exhaustive()
    }
}
