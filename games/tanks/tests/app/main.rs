//! The app as a player uses it, with no display: events go in, on a clock that the tests turn.
#![cfg(feature = "window")]

mod continuing;
mod menu;
mod play;
mod replays;
mod rig;
mod scores;
mod settings;
mod watch;
