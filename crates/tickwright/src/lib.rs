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
//! 3. [`Runner`]: elapsed time and input go in, and a read-only [`Frame`] comes out.

mod error;
#[cfg(feature = "serde")]
pub mod file;
mod frame;
mod game;
mod input;
pub mod math;
pub mod pacing;
mod random;
mod runner;
mod sim;
mod snapshot;
#[cfg(feature = "serde")]
mod state;
mod step;
mod time;
#[cfg(feature = "serde")]
mod timeline;

pub use error::{Error, ErrorKind, Result};
pub use frame::{Blend, Frame, Pair, Presenter};
pub use game::Game;
pub use input::{
    Action, Bindings, Control, Controls, Event, GamepadButton, InputSource, Key, Latch, MAX_PLAYERS,
    MouseButton, Pad, Stick,
};
pub use random::Rng;
pub use runner::Runner;
pub use sim::Sim;
pub use snapshot::Snapshot;
#[cfg(feature = "serde")]
pub use state::{Checksum, Difference, Storable, Stored, check_determinism};
pub use step::{Requests, Step};
pub use time::{Clock, Rate, Span, StepTime, Timer, Timestep};
#[cfg(feature = "serde")]
pub use timeline::Playback;
