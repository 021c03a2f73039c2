//! WebRTC, through matchbox. `caller.rs` talks to the room server, and starts a `link.rs` for each peer. Both run
//! in the background, and meet the game's frames at the `exchange.rs`.

mod caller;
mod exchange;
mod link;
#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "desktop.rs")]
mod platform;
mod room;
mod server;

use std::fmt;

use futures::channel::oneshot;
use tickwright::Error;

use super::Transport;
use exchange::Exchange;
pub use room::Room;

/// Reaches the others in a [`Room`], from a desktop or a browser, with no open port. Its traffic is encrypted.
///
/// It connects in the background. If it cannot, the session ends with an [`error`](crate::Session::error) that says
/// why. It contacts the room server, the STUN and TURN servers that this names, and the peers.
///
/// ```no_run
/// # use tickwright::{Game, Rate, Sim, Step};
/// # struct Tug;
/// # impl Game for Tug {
/// #     type World = i32;
/// #     type Input = i32;
/// #     type Effect = ();
/// #     fn update(&self, _: &mut i32, _: &mut Step<Self>) {}
/// # }
/// # let sim = Sim::new(Tug, 0).with_players(2)?;
/// use tickwright_net::{Options, Room, Session, WebRtc};
///
/// let room = Room::new("wss://example.org/rooms")?;
/// let host = Session::host(sim, Options::rollback(), WebRtc::host(&room))?;
/// let code = room.code();
///
/// // On a friend's machine:
/// let room = Room::new("wss://example.org/rooms")?.with_code(&code)?;
/// let guest = Session::join([Tug], Rate::HZ_60, WebRtc::join(&room), WebRtc::HOST);
/// # Ok::<(), tickwright::Error>(())
/// ```
pub struct WebRtc {
    room: Room,
    is_host: bool,
    exchange: Exchange,
    /// Dropping it ends the background's work.
    open: Option<oneshot::Sender<()>>,
}

impl WebRtc {
    /// The host's address, for [`Session::join`](crate::Session::join).
    pub const HOST: usize = caller::HOST;

    /// Opens the room, and keeps it open until this is dropped. If the server restarts, it opens it again. After a
    /// crash, and always in a browser, the room then waits three minutes for a host.
    pub fn host(room: &Room) -> Self {
        Self::start(room.clone(), true)
    }

    /// Calls the room's host.
    pub fn join(room: &Room) -> Self {
        Self::start(room.clone(), false)
    }

    fn start(room: Room, is_host: bool) -> Self {
        let (exchange, open) = Exchange::open();
        caller::start(room.clone(), is_host, exchange.clone());
        Self { room, is_host, exchange, open: Some(open) }
    }
}

// A runner takes only such a transport, in a browser too.
const _: () = {
    const fn is_send_and_sync<T: Send + Sync>() {}
    is_send_and_sync::<WebRtc>();
};

impl Transport for WebRtc {
    type Address = usize;

    fn send(&mut self, to: &usize, packet: &[u8]) {
        self.exchange.send(*to, packet);
    }

    fn receive(&mut self, packet: &mut Vec<u8>) -> Option<usize> {
        self.exchange.receive(packet)
    }

    fn code(&self) -> Option<String> {
        Some(self.room.code())
    }

    fn is_host_expected(&self) -> bool {
        !self.is_host && !self.exchange.has_peers() && self.failure().is_none()
    }

    fn failure(&self) -> Option<Error> {
        self.exchange.failure()
    }

    fn take_warning(&mut self) -> Option<Error> {
        self.exchange.take_warning()
    }

    fn reconnect(&mut self) {
        if self.failure().is_some() || !(self.is_host || self.exchange.hears(Self::HOST)) {
            *self = Self::start(self.room.clone(), self.is_host);
        }
    }
}

/// On a desktop it waits a tenth of a second, so that its goodbyes get out before the program ends.
impl Drop for WebRtc {
    fn drop(&mut self) {
        self.open = None;
        if self.is_host || self.exchange.has_peers() {
            platform::wait_for_last_packets();
        }
    }
}

impl fmt::Debug for WebRtc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WebRtc").field("is_host", &self.is_host).finish_non_exhaustive()
    }
}
