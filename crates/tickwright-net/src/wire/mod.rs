//! Packets: their format, who may send them, and how a save crosses in many.

mod link;
mod packet;
mod peer;
mod post;
mod spans;
mod transfer;

pub(crate) use link::Link;
pub(crate) use packet::{Body, Chunk, Dropped, Fetch, Goodbye, News, Play, Ready, Reason, Report, Seat};
pub(crate) use peer::{Peer, Stage};
pub(crate) use post::{Every, HOST, Letter, Post};
pub(crate) use spans::{Item, SpanReader, SpanWriter};
pub(crate) use transfer::{Download, check_size, serve};
