//! The ways in which packets travel.

mod simulated;
mod udp;

pub use simulated::{Conditions, LinkEnd, SimulatedLink};
pub use udp::Udp;

/// Carries packets of up to [`MAX_PACKET_BYTES`](crate::MAX_PACKET_BYTES). It may lose, repeat, reorder or
/// damage them, and must never block.
pub trait Transport {
    /// Names a peer. A guest only ever sends to the host, and the host only to addresses that it heard from.
    type Address: Clone + PartialEq;

    /// Sends a packet, or loses it.
    fn send(&mut self, to: &Self::Address, packet: &[u8]);

    /// Appends the next packet that has arrived to `packet`, which is empty, and returns its sender.
    fn receive(&mut self, packet: &mut Vec<u8>) -> Option<Self::Address>;
}
