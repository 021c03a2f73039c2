//! The only place where this crate touches a socket.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};

use tickwright::{Error, ErrorKind, Result};

use super::Transport;

/// Windows fails to read a datagram that is longer than the buffer, and an oversized one should be counted.
const LONGEST_DATAGRAM: usize = 1 << 16;
/// Windows reports each earlier send to a closed port as a failed read.
const READ_ATTEMPTS: usize = 64;

pub(super) struct Socket {
    socket: UdpSocket,
    address: SocketAddr,
    buffer: Box<[u8]>,
    /// For a guest of a host with several addresses: the one that names it, and the one that this socket calls.
    alias: Option<[SocketAddr; 2]>,
    /// Sockets that call its other addresses, until one is answered.
    other_sockets: Vec<Self>,
}

impl Socket {
    pub(super) fn bind(address: SocketAddr) -> Result<Self> {
        let open = || -> io::Result<Self> {
            let socket = UdpSocket::bind(address)?;
            socket.set_nonblocking(true)?;
            let buffer = vec![0; LONGEST_DATAGRAM].into();
            Ok(Self { address: socket.local_addr()?, socket, buffer, alias: None, other_sockets: Vec::new() })
        };
        open().map_err(|error| Error::new(ErrorKind::Io, format!("cannot listen on {address}: {error}")))
    }

    /// With the first of the host's addresses, which stands for whichever of them answers.
    pub(super) fn toward(host: impl ToSocketAddrs) -> Result<(Self, SocketAddr)> {
        let addresses: Vec<SocketAddr> = host
            .to_socket_addrs()
            .map_err(|error| Error::new(ErrorKind::Io, format!("cannot find the host: {error}")))?
            .collect();
        let Some(&first) = addresses.first() else {
            return Err(Error::new(ErrorKind::Invalid, "the host has no address"));
        };
        let mut sockets = addresses.iter().filter_map(|&address| {
            Some(Self { alias: Some([first, address]), ..Self::for_address(address).ok()? })
        });
        match sockets.next() {
            Some(socket) => Ok((Self { other_sockets: sockets.collect(), ..socket }, first)),
            // It fails again, and says why.
            None => Ok((Self::for_address(first)?, first)),
        }
    }

    fn for_address(host: SocketAddr) -> Result<Self> {
        if host.ip().is_unspecified() || host.port() == 0 {
            let message = format!("{host} names no host: give the address and port at which it is reached");
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        let ip: IpAddr = match (host.ip(), host.ip().to_canonical().is_loopback()) {
            (IpAddr::V4(_), true) => Ipv4Addr::LOCALHOST.into(),
            (IpAddr::V4(_), false) => Ipv4Addr::UNSPECIFIED.into(),
            (loopback @ IpAddr::V6(_), true) => loopback,
            (IpAddr::V6(_), false) => Ipv6Addr::UNSPECIFIED.into(),
        };
        Self::bind(SocketAddr::new(ip, 0))
    }

    pub(super) fn address(&self) -> SocketAddr {
        self.address
    }
}

impl Transport for Socket {
    type Address = SocketAddr;

    fn send(&mut self, to: &SocketAddr, packet: &[u8]) {
        for socket in &mut self.other_sockets {
            socket.send(to, packet);
        }
        let to = self.alias.filter(|[name, _]| name == to).map_or(*to, |[_, real]| real);
        // A network that is down for a moment is an outage like any other.
        self.socket.send_to(packet, to).ok();
    }

    fn receive(&mut self, packet: &mut Vec<u8>) -> Option<SocketAddr> {
        for index in 0..self.other_sockets.len() {
            if let Some(from) = self.other_sockets[index].receive(packet) {
                if self.alias.is_some_and(|[name, _]| name == from) {
                    *self = self.other_sockets.swap_remove(index);
                }
                return Some(from);
            }
        }
        for _ in 0..READ_ATTEMPTS {
            match self.socket.recv_from(&mut self.buffer) {
                Ok((length, from)) => {
                    packet.extend_from_slice(&self.buffer[..length]);
                    let name = self.alias.filter(|[_, real]| *real == from).map(|[name, _]| name);
                    return Some(name.inspect(|_| self.other_sockets.clear()).unwrap_or(from));
                }
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                Err(_) => {}
            }
        }
        None
    }

    fn contact(&self, guest: &SocketAddr) -> Option<Vec<u8>> {
        Some(SocketAddr::new(guest.ip().to_canonical(), guest.port()).to_string().into())
    }

    fn dial(&mut self, contact: &[u8]) -> Option<SocketAddr> {
        let guest: SocketAddr = str::from_utf8(contact).ok()?.parse().ok()?;
        let ip = guest.ip().to_canonical();
        // A host elsewhere must not aim this machine at its own services.
        let is_host_remote = self.alias.is_some_and(|[_, host]| !host.ip().to_canonical().is_loopback());
        if ip.is_unspecified()
            || ip.is_multicast()
            || guest.port() == 0
            || (ip.is_loopback() && is_host_remote)
        {
            return None;
        }
        match (ip, self.address) {
            (IpAddr::V4(ip), SocketAddr::V6(_)) => {
                Some(SocketAddr::new(ip.to_ipv6_mapped().into(), guest.port()))
            }
            (IpAddr::V6(_), SocketAddr::V4(_)) => None,
            _ => Some(SocketAddr::new(ip, guest.port())),
        }
    }
}
