//! What a platform reports of its devices.

use super::{GamepadButton, Key, MouseButton, Stick};

/// Something a device did. Give each to [`Controls::handle`](super::Controls::handle) at the top of the frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A key went down (`true`) or up. Key repeat may be passed on: it changes nothing.
    Key(Key, bool),
    /// A mouse button went down (`true`) or up.
    Mouse(MouseButton, bool),
    /// The pointer moved to this position, in the game's units.
    Pointer([f32; 2]),
    /// The mouse moved this far.
    Motion([f32; 2]),
    /// A button went down (`true`) or up on the gamepad with this number, from 0 to 7.
    Gamepad(usize, GamepadButton, bool),
    /// A stick moved on the gamepad with this number; x runs right and y down, from -1 to 1.
    Stick(usize, Stick, [f32; 2]),
    /// The gamepad with this number was unplugged.
    GamepadLost(usize),
    /// A finger landed, moved or left.
    Touch {
        /// The platform's number for the finger.
        finger: u64,
        /// A bit for each [zone](super::Control::Touch) that it now presses: none once it is lifted or cancelled.
        zones: u32,
    },
    /// The window lost focus or was hidden, so releases will not be reported.
    FocusLost,
    /// A trigger of the gamepad with this number is pressed this far, from 0 to 1. Whether that counts as down is
    /// reported apart, by [`Gamepad`](Self::Gamepad).
    Trigger(usize, GamepadButton, f32),
    /// A character was typed, or `'\u{8}'` for Backspace. It counts only [while typing](super::Controls::set_typing).
    Text(char),
}
