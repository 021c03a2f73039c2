//! A UDP socket with its encryption.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::net::{IpAddr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::time::Duration;

use tickwright::{Error, Result};

use super::socket::Socket;
use super::{Encrypted, Transport};

/// Addresses in this block lead nowhere (RFC 6666). Connections are named by them, since a guest's real one may change.
const NAMES: u128 = 0x100 << 112;

/// Reaches the others at an address. Its traffic is [encrypted](Encrypted), and a guest needs the host's code.
///
/// ```
/// use tickwright_net::Udp;
///
/// let host = Udp::bind("127.0.0.1:0".parse()?)?;
/// let code = host.code().unwrap();   // show it to the player
///
/// let guest = Udp::toward(host.address())?.with_code(&code)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Udp {
    encrypted: Encrypted<Socket>,
    /// For a guest: the address by which its session names the host.
    host: Option<SocketAddr>,
}

impl Udp {
    /// For a host: listens on this address and no other. Port 0 picks a free one. It makes a new [`code`](Self::code).
    pub fn bind(address: SocketAddr) -> Result<Self> {
        Ok(Self { encrypted: Encrypted::host(Socket::bind(address)?).with_senders(household), host: None })
    }

    /// For a guest: takes a free port from which to reach `host`, on loopback if the host is. Give it the host's
    /// code with [`with_code`](Self::with_code), unless that has none.
    ///
    /// A host may have several addresses, as `localhost` has. Join the first of them: all are called, and the first to
    /// answer stands for it.
    pub fn toward(host: impl ToSocketAddrs) -> Result<Self> {
        let (socket, host) = Socket::toward(host)?;
        Ok(Self { encrypted: Encrypted::join(socket, host).with_senders(household), host: Some(host) })
    }

    /// Sets the code: 8 to 32 letters and digits. Case, spaces and dashes do not count.
    pub fn with_code(self, code: &str) -> Result<Self> {
        Ok(Self { encrypted: self.encrypted.with_code(code)?, ..self })
    }

    /// Makes a host open to anyone who reaches it. They can fetch its world and take a seat.
    #[must_use]
    pub fn without_code(self) -> Self {
        Self { encrypted: self.encrypted.without_code(), ..self }
    }

    /// The code to tell a friend, such as `K7QM-2XRD`.
    pub fn code(&self) -> Option<String> {
        self.encrypted.code()
    }

    /// The address that it is bound to.
    pub fn address(&self) -> SocketAddr {
        self.encrypted.inner().address()
    }

    fn name_of(&self, connection: u32) -> SocketAddr {
        let name = SocketAddr::new(Ipv6Addr::from_bits(NAMES | u128::from(connection)).into(), 0);
        self.host.filter(|_| connection == Encrypted::<Socket>::HOST).unwrap_or(name)
    }
}

fn connection_of(name: &SocketAddr) -> Option<u32> {
    let IpAddr::V6(ip) = name.ip() else { return None };
    (ip.to_bits() ^ NAMES).try_into().ok()
}

/// One machine has many ports, and in IPv6 a whole /64.
fn household(hasher: &RandomState, address: &SocketAddr) -> u64 {
    match address.ip().to_canonical() {
        IpAddr::V4(ip) => hasher.hash_one(ip),
        IpAddr::V6(ip) => hasher.hash_one(ip.to_bits() >> 64),
    }
}

impl Transport for Udp {
    type Address = SocketAddr;

    fn send(&mut self, to: &SocketAddr, packet: &[u8]) {
        if let Some(connection) = connection_of(to) {
            self.encrypted.send(&connection, packet);
        } else if let Some(host) = &mut self.host {
            *host = *to;
            self.encrypted.send(&Encrypted::<Socket>::HOST, packet);
        }
    }

    fn receive(&mut self, packet: &mut Vec<u8>) -> Option<SocketAddr> {
        self.encrypted.receive(packet).map(|connection| self.name_of(connection))
    }

    fn advance(&mut self, elapsed: Duration) {
        self.encrypted.advance(elapsed);
    }

    fn code(&self) -> Option<String> {
        self.code()
    }

    fn failure(&self) -> Option<Error> {
        self.encrypted.failure()
    }

    fn reconnect(&mut self) {
        self.encrypted.reconnect();
    }

    fn contact(&self, guest: &SocketAddr) -> Option<Vec<u8>> {
        self.encrypted.contact(&connection_of(guest)?)
    }

    fn dial(&mut self, contact: &[u8]) -> Option<SocketAddr> {
        self.encrypted.dial(contact).map(|connection| self.name_of(connection))
    }

    fn set_hosting(&mut self, is_hosting: bool) {
        self.encrypted.set_hosting(is_hosting);
    }
}

impl fmt::Debug for Udp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Udp").field("address", &self.address()).finish_non_exhaustive()
    }
}
