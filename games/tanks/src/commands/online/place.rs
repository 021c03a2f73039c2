//! Where the players meet: at an address or in a room.

use std::net::{SocketAddr, ToSocketAddrs};

use anyhow::{Context, Result};
use clap::Args;
#[cfg(feature = "webrtc")]
use tickwright_net::Room;
use tickwright_net::Udp;

use super::HOST_ONLY;
use crate::commands::output::tell;
use crate::rules::Edition;

#[derive(Debug, Args)]
pub(super) struct Place {
    /// A name or IP address, and a UDP port
    #[arg(value_name = "ADDRESS", required_unless_present = "server")]
    pub(super) address: Option<String>,
    /// Meet at a room server in place of an address, with no open port: such as wss://example.org/rooms
    #[arg(long, value_name = "URL", conflicts_with = "address")]
    server: Option<String>,
    /// The join code [default: a new one for the host]
    #[arg(long, value_name = "CODE")]
    room: Option<String>,
    /// Let in anyone who reaches the address, with no code
    #[arg(long, conflicts_with_all = ["room", "server"], help_heading = HOST_ONLY)]
    open: bool,
}

impl Place {
    pub(super) fn bind(&self) -> Result<Udp> {
        self.with_code(Udp::bind(self.resolve()?[0])?)
    }

    /// A guest's socket, and the address that stands for the host.
    pub(super) fn toward(&self) -> Result<(Udp, SocketAddr)> {
        let addresses = self.resolve()?;
        Ok((self.with_code(Udp::toward(&addresses[..])?)?, addresses[0]))
    }

    fn with_code(&self, socket: Udp) -> Result<Udp> {
        Ok(match &self.room {
            Some(code) => socket.with_code(code)?,
            None if self.open => socket.without_code(),
            None => socket,
        })
    }

    /// There is at least one.
    fn resolve(&self) -> Result<Vec<SocketAddr>> {
        let address =
            self.address.as_deref().context("this build has no rooms: build it with `--features webrtc`")?;
        let problem = || format!("{address:?} is not an address such as 192.168.1.20:7777");
        let addresses: Vec<_> = address.to_socket_addrs().with_context(problem)?.collect();
        (!addresses.is_empty()).then_some(addresses).with_context(problem)
    }
}

#[cfg(feature = "webrtc")]
impl Place {
    pub(super) fn room(&self) -> Result<Option<Room>> {
        let Some(server) = &self.server else { return Ok(None) };
        let room = Room::new(server)?;
        Ok(Some(if let Some(code) = &self.room { room.with_code(code)? } else { room }))
    }

    pub(super) fn room_to_join(&self) -> Result<Option<Room>> {
        let room = self.room()?;
        anyhow::ensure!(
            room.is_none() || self.room.is_some(),
            "add --room CODE, with the code that the host was given"
        );
        Ok(room)
    }

    pub(super) fn announce_room(&self, edition: Edition, room: &Room) {
        let server = self.server.as_deref().unwrap_or_default();
        tell(format_args!("hosting {} at {server} in {room}", edition.name()));
        tell(format_args!("to join, run: tanks join --server {server} --room {}", room.code()));
    }
}

/// Prints the line to join with, and returns the address in it.
pub(super) fn announce_socket(edition: Edition, socket: &Udp) -> String {
    let address = socket.address();
    tell(format_args!("hosting {} on {address}", edition.name()));
    // A host that listens on all of its addresses cannot know which of them its guests reach.
    let place = match address.ip().is_unspecified() {
        true => format!("YOUR-IP-ADDRESS:{}", address.port()),
        false => address.to_string(),
    };
    let code = socket.code().map(|code| format!(" --room {code}")).unwrap_or_default();
    tell(format_args!("to join, run: tanks join {place}{code}"));
    place
}
