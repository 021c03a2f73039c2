//! From devices to steps: [`Event`]s pass through [`Bindings`] into a [`Latch`] per player, and each step
//! takes one [`Pad`]. [`Controls`] holds all of that together.

mod action;
mod bindings;
mod control;
mod controls;
mod event;
mod latch;
mod pad;

pub use action::Action;
pub use bindings::Bindings;
pub use control::{Control, GamepadButton, Key, MouseButton};
pub use controls::Controls;
pub use event::Event;
pub use latch::Latch;
pub use pad::{Pad, Stick};

/// The most players that a game can have.
pub const MAX_PLAYERS: usize = 16;
/// The most players at one machine, each with their own gamepad and bindings.
pub const MAX_LOCAL_PLAYERS: usize = 8;
