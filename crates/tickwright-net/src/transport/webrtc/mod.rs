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
use std::time::Duration;

use futures::channel::oneshot;
use tickwright::Error;

use super::Transport;
use caller::{Role, Task};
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
    /// The task that keeps the room open, while this is the host or is trying to become it.
    hosting: Option<Task>,
    /// The task that calls the room's host.
    calling: Option<Task>,
    /// Where the last packet went. Between matches that is a guest's host.
    last_address: usize,
    exchange: Exchange,
    /// Dropping it ends the background's work.
    open: Option<oneshot::Sender<()>>,
}

impl WebRtc {
    /// The host's address, for [`Session::join`](crate::Session::join).
    pub const HOST: usize = 0;

    /// Opens the room, and keeps it open until this is dropped. If the server restarts, it opens it again. After a
    /// crash, and always in a browser, the room then waits three minutes for a host.
    pub fn host(room: &Room) -> Self {
        Self::start(room.clone(), true, Self::HOST)
    }

    /// Calls the room's host.
    pub fn join(room: &Room) -> Self {
        Self::start(room.clone(), false, Self::HOST)
    }

    /// A guest's host gets the `address`.
    fn start(room: Room, is_host: bool, address: usize) -> Self {
        let (exchange, open) = Exchange::open(address);
        let hosting = is_host.then(|| caller::start(&room, Role::Host, &exchange));
        let calling = (!is_host).then(|| caller::start(&room, Role::Guest(address), &exchange));
        Self { room, hosting, calling, last_address: address, exchange, open: Some(open) }
    }

    fn is_host(&self) -> bool {
        self.hosting.is_some()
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
        self.last_address = *to;
        self.exchange.send(*to, packet);
    }

    fn receive(&mut self, packet: &mut Vec<u8>) -> Option<usize> {
        self.exchange.receive(packet)
    }

    fn advance(&mut self, _: Duration) {
        if self.calling.is_some() && self.is_sole_host() {
            self.calling = None;
        }
    }

    fn code(&self) -> Option<String> {
        Some(self.room.code())
    }

    fn is_host_expected(&self) -> bool {
        !self.is_host() && !self.exchange.is_connected(self.last_address) && self.failure().is_none()
    }

    fn failure(&self) -> Option<Error> {
        self.exchange.failure()
    }

    fn take_warning(&mut self) -> Option<Error> {
        self.exchange.take_warning()
    }

    fn reconnect(&mut self) {
        if self.failure().is_some() || !(self.is_host() || self.exchange.hears(self.last_address)) {
            *self = Self::start(self.room.clone(), self.is_host(), self.last_address);
        }
    }

    /// Whoever becomes the host takes the room, so the others need to know nothing of it.
    fn contact(&self, _: &usize) -> Option<Vec<u8>> {
        Some(Vec::new())
    }

    fn dial(&mut self, _: &[u8]) -> Option<usize> {
        self.last_address = self.exchange.new_address();
        self.calling = Some(caller::start(&self.room, Role::Voter(self.last_address), &self.exchange));
        Some(self.last_address)
    }

    fn set_hosting(&mut self, is_hosting: bool) {
        if is_hosting != self.is_host() {
            self.exchange.set_room_held(false);
            self.exchange.set_failure(None);
            self.hosting = is_hosting.then(|| caller::start(&self.room, Role::Successor, &self.exchange));
        }
    }

    fn is_sole_host(&self) -> bool {
        self.is_host() && self.exchange.is_room_held()
    }
}

/// On a desktop it waits a tenth of a second, so that its goodbyes get out before the program ends.
impl Drop for WebRtc {
    fn drop(&mut self) {
        self.open = None;
        if self.is_host() || self.exchange.has_peers() {
            platform::wait_for_last_packets();
        }
    }
}

impl fmt::Debug for WebRtc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WebRtc").field("is_host", &self.is_host()).finish_non_exhaustive()
    }
}
