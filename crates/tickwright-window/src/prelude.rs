//! All that most games use, so that a game needs one dependency and one `use`.
//!
//! ```no_run
//! use tickwright_window::prelude::*;
//!
//! actions! { enum Button { Grow } }
//!
//! struct Balloon;
//!
//! impl Game for Balloon {
//!     type World = f32;
//!     type Input = Pad;
//!     type Effect = ();
//!
//!     fn update(&self, radius: &mut f32, step: &mut Step<Self>) {
//!         if step.held(0, Button::Grow) {
//!             *radius += 20.0 * step.dt();
//!         }
//!     }
//! }
//!
//! fn main() -> Result<(), tickwright_window::Error> {
//!     let window = Window::new("Balloon", [320.0, 180.0]).bindings(Bindings::new().bind(Button::Grow, Key::Space));
//!     window.play(Runner::new(Sim::new(Balloon, 8.0)), |frame, canvas| {
//!         canvas.circle([160.0, 90.0], frame.blend(|radius| *radius), Color::WHITE);
//!     })
//! }
//! ```
//!
//! It also has the names `tickwright` and `tickwright_canvas`, through which everything else in those crates is reached.

pub use tickwright::{
    self, Action, Bindings, Clip, Frame, Game, GamepadButton, Key, MouseButton, Pad, Rate, Rng, Runner, Sim,
    Step, Stick, Timer, actions, math,
};
pub use tickwright_canvas::{self, Atlas, Camera, Canvas, Color, Image, Sprite, Text};
#[cfg(feature = "net")]
pub use tickwright_net::{self, Netplay, Options, Session, Udp};

pub use crate::shell::Menu;
pub use crate::{App, Cursor, Host, Menus, Play, Screen, Shell, Sound, Storage, View, Window};
