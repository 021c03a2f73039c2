//! Packets: their format, who may send them, and how a save crosses in many.

mod congestion;
mod connections;
mod handshake;
mod link;
mod migration;
mod packet;
mod peer;
mod progress;
mod repeats;
mod spans;
mod transfer;

pub(crate) use connections::{Connections, HOST, NO_PLAYER, Packet, Retry, THE_HOST};
pub(crate) use handshake::{Call, ChatEntry, GameInfo, HostStage, MemberEntry, Offer, Refusal, Seat};
pub(crate) use link::Link;
pub(crate) use migration::{CandidateEntry, MAX_CONTACT_BYTES, MOST_CANDIDATES, SuccessorList, Vote};
pub(crate) use packet::{
    Body, Chunk, Dropped, Fetch, Goodbye, HELLO_PADDING, News, PauseRequest, Play, Reason, Report, Wishes,
};
pub(crate) use peer::{Peer, Stage};
pub(crate) use progress::{MOST_LOGS, Progress};
pub(crate) use spans::{Item, SpanReader, SpanWriter};
pub(crate) use transfer::{Download, check_size, serve};
