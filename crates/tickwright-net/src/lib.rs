//! Lockstep and rollback netplay for any [`Game`](tickwright::Game), with no change to its update or draw.
//!
//! [`Netplay`] puts a [`Runner`](tickwright::Runner) online. Its match is a [`Session`], which can also be used alone:
//! elapsed time and input go in, and a frame comes out. It reads no clock and reaches its peers through a [`Transport`]: [`Udp`], `WebRtc` with the feature
//! `webrtc`, or a [`SimulatedLink`] on which a whole match runs in virtual time.
//!
//! A [`Server`] hosts with no player and no window.
//!
//! UDP and WebRTC are both encrypted, and a guest needs the host's code. Peers are trusted not to cheat.

mod ending;
mod error;
mod lobby;
mod options;
mod party;
mod play;
mod random;
#[cfg(not(target_arch = "wasm32"))]
mod server;
mod session;
mod status;
mod transport;
mod wire;

pub use lobby::{Member, Message};
pub use options::Options;
pub use party::Party;
pub use play::Desync;
#[cfg(not(target_arch = "wasm32"))]
pub use server::{Server, ServerEvent};
pub use session::{Netplay, Session};
pub use status::{Stats, Status};
pub use transport::{Conditions, Encrypted, LinkEnd, MAX_PACKET_BYTES, SimulatedLink, Transport, Udp};
#[cfg(feature = "webrtc")]
pub use transport::{Room, WebRtc};
