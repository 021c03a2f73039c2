//! Whole matches in virtual time.

mod comings;
mod copies;
mod corrections;
mod crashes;
mod crowd;
mod desyncs;
mod downloads;
mod effects;
mod encryption;
mod endings;
mod evenings;
mod handshake;
mod inputs;
mod lobby;
mod matches;
mod migration;
mod packets;
mod raid;
mod run_ahead;
mod runner;
mod server;
mod sixteen;
mod smoothness;
mod table;
mod udp;
mod worlds;
