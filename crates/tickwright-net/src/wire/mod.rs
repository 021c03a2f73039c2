//! Packets: their format, who may send them, and how a save crosses in many.

mod packet;
mod post;
mod transfer;

pub use packet::MAX_PACKET_BYTES;

pub(crate) use packet::{Body, Check, Chunk, Fetch, Goodbye, Play, Reason, Seat, items, put_item};
pub(crate) use post::{Dropped, Every, HOST, Letter, Post};
pub(crate) use transfer::{Download, check_size, serve};
