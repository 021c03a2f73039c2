//! Reboot and Zero Day: two games in which an antivirus tank guards a CPU core from malware.
//!
//! This package is a program, and has no API. It is built as a library because a browser needs one, and
//! because the repository's own tests and benchmarks look inside, through the feature `internals`.

#![doc(hidden)]
#![cfg_attr(not(feature = "internals"), allow(unreachable_pub, dead_code, unused_imports))]

#[cfg(feature = "window")]
mod app;
mod bot;
#[cfg(not(target_arch = "wasm32"))]
mod commands;
mod rules;
mod sounds;
mod view;
#[cfg(all(feature = "window", target_arch = "wasm32"))]
pub mod web;

#[cfg(not(target_arch = "wasm32"))]
pub use commands::main;

/// No promise covers any of this.
#[cfg(feature = "internals")]
pub mod internals {
    #[cfg(feature = "window")]
    pub use crate::app::*;
    pub use crate::bot::decide;
    pub use crate::rules::{Button, Edition, Effect, Malware, Power, Screen, Tanks, World};
    pub use crate::sounds::*;
    pub use crate::view::{HighScore, Palette, View};
}
