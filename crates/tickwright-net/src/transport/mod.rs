//! The ways in which packets travel.

mod code;
mod encrypted;
mod simulated;
mod socket;
mod udp;
#[cfg(feature = "webrtc")]
mod webrtc;

use std::time::Duration;

use tickwright::Error;

pub use encrypted::Encrypted;
pub use simulated::{Conditions, LinkEnd, SimulatedLink};
pub use udp::Udp;
#[cfg(feature = "webrtc")]
pub use webrtc::{Room, WebRtc};

/// The longest packet that is sent or read. With its encryption, it crosses the internet in one piece.
pub const MAX_PACKET_BYTES: usize = 1200;

/// Carries packets of up to [`MAX_PACKET_BYTES`]. It may lose, repeat, reorder or
/// damage them, and must never block.
pub trait Transport {
    /// Names a peer. A session sends only to the host, to addresses that it has heard from, and to those that it has
    /// [dialled](Self::dial).
    type Address: Clone + PartialEq;

    /// Sends a packet, or loses it.
    fn send(&mut self, to: &Self::Address, packet: &[u8]);

    /// Appends the next packet that has arrived to `packet`, which is empty, and returns its sender. A session passes
    /// over a packet that is left empty.
    fn receive(&mut self, packet: &mut Vec<u8>) -> Option<Self::Address>;

    /// Lets time pass. A session calls it at the start of each frame.
    fn advance(&mut self, _elapsed: Duration) {}

    /// The code that guests need, if there is one. A lobby shows it to the host.
    fn code(&self) -> Option<String> {
        None
    }

    /// Whether the host is known to be coming, though it cannot be reached yet. A guest does not give up meanwhile.
    fn is_host_expected(&self) -> bool {
        false
    }

    /// Why no peer can be reached, if that is known. It ends a session whose match has not begun.
    fn failure(&self) -> Option<Error> {
        None
    }

    /// Trouble that ends nothing, such as a guest who could not connect. Each is given once.
    fn take_warning(&mut self) -> Option<Error> {
        None
    }

    /// Mends a connection that is broken. A session calls it for a rematch or a rejoin, and when the host falls silent
    /// before a match.
    fn reconnect(&mut self) {}

    /// On a host: up to 128 bytes with which other guests can [`dial`](Self::dial) this one, should it take the host's
    /// place. The others are told them. With `None`, a match does not outlive its host.
    fn contact(&self, _guest: &Self::Address) -> Option<Vec<u8>> {
        None
    }

    /// Makes a way to the guest who has this [`contact`](Self::contact), and returns its address. The contact comes from
    /// another machine, so it may be anything.
    fn dial(&mut self, _contact: &[u8]) -> Option<Self::Address> {
        None
    }

    /// Begins or ceases to take callers, as a host does. Connections that are made stay.
    fn set_hosting(&mut self, _is_hosting: bool) {}

    /// Whether a third party, such as a room server, has found that no other machine is the host. Without that, a lone
    /// guest cannot tell a host that has crashed from its own lost link.
    fn is_sole_host(&self) -> bool {
        false
    }
}
