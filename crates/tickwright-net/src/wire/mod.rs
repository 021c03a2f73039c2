//! Packets: their format, who may send them, and how a save crosses in many.

mod connections;
mod link;
mod packet;
mod peer;
mod spans;
mod transfer;

pub(crate) use connections::{Connections, HOST, Packet, Retry};
pub(crate) use link::Link;
pub(crate) use packet::{Body, Chunk, Dropped, Fetch, Goodbye, News, Play, Ready, Reason, Report, Seat};
pub(crate) use peer::{Peer, Stage};
pub(crate) use spans::{Item, SpanReader, SpanWriter};
pub(crate) use transfer::{Download, check_size, serve};
