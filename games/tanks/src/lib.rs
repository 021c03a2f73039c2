//! Reboot and Zero Day: two games in which an antivirus tank guards a CPU core from malware.
//!
//! ```
//! use tanks::{Edition, Tanks, World, bot};
//! use tickwright::Sim;
//!
//! let mut sim = Sim::new(Tanks::new(Edition::ZeroDay), World::new(7, 1));
//! for _ in 0..1800 {
//!     sim.step(&[bot::decide(0, sim.world())]);
//! }
//! assert!(sim.world().score() > 0);
//! ```

#[cfg(feature = "window")]
pub mod app;
pub mod bot;
mod rules;
pub mod sounds;
mod view;
#[cfg(all(feature = "window", target_arch = "wasm32"))]
pub mod web;

pub use rules::{Button, Edition, Effect, Malware, Power, Screen, Tanks, World};
pub use view::{HighScore, Palette, View};
