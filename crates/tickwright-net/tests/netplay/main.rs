//! Whole matches in virtual time.

mod comings;
mod corrections;
mod desyncs;
mod effects;
mod endings;
mod handshake;
mod inputs;
mod matches;
mod packets;
mod raid;
mod runner;
mod table;
mod udp;
mod worlds;
