//! A game loop: exact fixed steps, no lost presses, smooth drawing, saves, replays and rewind.
//!
//! **Pacing never changes results.** The next world follows from the rules, the world, the step's inputs and
//! its length. Frame rate, stalls, pause, slow motion and hit stop decide only *when* a step runs. This crate
//! reads no clock and has no global: time and input are arguments.
//!
//! There are three layers, each usable without the next:
//!
//! 1. [`Clock`] and [`Latch`], for a loop of your own.
//! 2. [`Game`] and [`Sim`]: rules that step without a clock or a picture.
//! 3. [`Runner`]: elapsed time and input go in, and a read-only [`Frame`] comes out. With the feature `serde` it
//!    also shows replays and plays online.

#[cfg(feature = "debugger")]
mod debugger;
#[cfg(feature = "serde")]
mod determinism;
#[cfg(feature = "internals")]
mod dev_link;
mod error;
#[cfg(feature = "explorer")]
mod explorer;
#[cfg(feature = "serde")]
pub mod file;
mod frame;
mod game;
mod input;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
#[cfg(feature = "serde")]
mod judge;
pub mod math;
pub mod pacing;
#[cfg(feature = "serde")]
mod playback;
#[cfg(feature = "serde")]
mod progress;
mod random;
#[cfg(all(feature = "fs", not(target_family = "wasm")))]
mod regression;
#[cfg(feature = "internals")]
mod report;
mod roster;
mod runner;
mod sim;
mod snapshot;
mod source;
#[cfg(feature = "serde")]
mod state;
mod step;
mod stepper;
mod time;
#[cfg(feature = "serde")]
mod timeline;
#[cfg(feature = "serde")]
mod trial;

#[cfg(feature = "serde")]
pub use determinism::check_determinism;
pub use error::{Error, ErrorKind, Result};
#[cfg(feature = "explorer")]
pub use explorer::{Explorer, Finding};
pub use frame::{Blend, Frame, Keyed, Pair, Presenter};
pub use game::Game;
#[cfg(feature = "serde")]
pub use game::Storable;
pub use input::{
    Action, Bindings, Control, Controls, Event, GamepadButton, Key, Latch, MAX_LOCAL_PLAYERS, MAX_PLAYERS,
    MouseButton, Pad, Stick,
};
#[cfg(feature = "serde")]
pub use judge::Refusal;
#[cfg(feature = "serde")]
pub use playback::Playback;
pub use random::Rng;
#[cfg(all(feature = "fs", not(target_family = "wasm")))]
pub use regression::check_replays;
pub use runner::Runner;
#[cfg(feature = "serde")]
pub use runner::{Mode, Online};
#[cfg(feature = "serde")]
pub use sim::Problem;
pub use sim::{RunAhead, Sim};
pub use snapshot::Snapshot;
pub use source::{InputSource, Seat};
#[cfg(feature = "serde")]
pub use state::{Checksum, Difference, Stored};
pub use step::{Requests, Step};
pub use time::{Clock, Rate, Span, StepTime, Timer, Timestep};
#[cfg(feature = "serde")]
pub use timeline::{Clip, RecordingId};
