//! The ways in which packets travel.

mod simulated;
mod udp;
#[cfg(feature = "webrtc")]
mod webrtc;

use tickwright::Error;

pub use simulated::{Conditions, LinkEnd, SimulatedLink};
pub use udp::Udp;
#[cfg(feature = "webrtc")]
pub use webrtc::{Room, WebRtc};

/// The longest packet that is sent or read. It crosses the internet in one piece.
pub const MAX_PACKET_BYTES: usize = 1200;

/// Carries packets of up to [`MAX_PACKET_BYTES`]. It may lose, repeat, reorder or
/// damage them, and must never block.
pub trait Transport {
    /// Names a peer. A guest only ever sends to the host, and the host only to addresses that it heard from.
    type Address: Clone + PartialEq;

    /// Sends a packet, or loses it.
    fn send(&mut self, to: &Self::Address, packet: &[u8]);

    /// Appends the next packet that has arrived to `packet`, which is empty, and returns its sender.
    fn receive(&mut self, packet: &mut Vec<u8>) -> Option<Self::Address>;

    /// Why no peer can be reached, if that is known. It ends a session whose match has not begun.
    fn failure(&self) -> Option<Error> {
        None
    }

    /// Trouble that ends nothing, such as a guest who could not connect. Each is given once.
    fn take_warning(&mut self) -> Option<Error> {
        None
    }

    /// Mends a connection that is broken. A session calls it for a rematch or a rejoin.
    fn reconnect(&mut self) {}
}
