//! The things on a device that go down and up, and their names in settings files.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

macro_rules! named {
    ($(#[$meta:meta])* $name:ident as $control:ident: $($variant:ident)+) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[allow(missing_docs, reason = "each name is the label on the device")]
        pub enum $name { $($variant),+ }

        impl $name {
            const ALL: &[Self] = &[$(Self::$variant),+];
        }

        impl From<$name> for Control {
            fn from(button: $name) -> Self {
                Self::$control(button)
            }
        }
    };
}

named! {
    /// A key by its place, named as on a US keyboard, so that W, A, S and D stay together in every layout.
    /// `IntlBackslash` is the key between left Shift and Z on an ISO keyboard.
    Key as Key:
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
    Up Down Left Right Space Enter Escape Tab Backspace Insert Delete Home End PageUp PageDown Pause CapsLock
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight
    Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Backquote Comma Period Slash
    Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
    NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter
    IntlBackslash IntlRo IntlYen SuperLeft SuperRight ContextMenu PrintScreen ScrollLock NumLock NumpadEqual NumpadComma
}

named! {
    /// A mouse button. Each notch of the wheel is a tap of `WheelUp` or `WheelDown`.
    MouseButton as Mouse: Left Right Middle Back Forward WheelUp WheelDown
}

named! {
    /// A gamepad button by its place: `South` is A on one maker's pad and B on another's. `Up` to `Right` are
    /// the direction pad, and `StickUp` to `StickRight` the left stick leaning past half way. `RightStickUp` to
    /// `RightStickRight` are the same for the right one.
    GamepadButton as Gamepad:
    South East West North Up Down Left Right StickUp StickDown StickLeft StickRight
    LeftBumper RightBumper LeftTrigger RightTrigger LeftThumb RightThumb Start Select
    RightStickUp RightStickDown RightStickLeft RightStickRight
}

/// Anything that can be bound to an [`Action`](super::Action).
///
/// It reads and writes itself as text. Reading ignores letter case, spaces, `_` and `-`.
///
/// ```
/// use tickwright::{Control, GamepadButton, Key};
///
/// assert_eq!("shift left".parse::<Control>()?, Key::ShiftLeft.into());
/// assert_eq!(Control::from(GamepadButton::South).to_string(), "GamepadSouth");
/// # Ok::<(), tickwright::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Control {
    /// A key.
    Key(Key),
    /// A mouse button.
    Mouse(MouseButton),
    /// A button on a gamepad.
    Gamepad(GamepadButton),
    /// A zone of a touch screen, from 0 to 31. Whoever draws the zones numbers them.
    Touch(u8),
}

impl Control {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (Key::ALL.iter().copied().map(Self::Key))
            .chain(MouseButton::ALL.iter().copied().map(Self::Mouse))
            .chain(GamepadButton::ALL.iter().copied().map(Self::Gamepad))
            .chain((0..32).map(Self::Touch))
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => write!(f, "{key:?}"),
            Self::Mouse(button) => write!(f, "Mouse{button:?}"),
            Self::Gamepad(button) => write!(f, "Gamepad{button:?}"),
            Self::Touch(zone) => write!(f, "Touch{zone}"),
        }
    }
}

impl FromStr for Control {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.replace([' ', '_', '-'], "");
        let name = if matches!(name.as_bytes(), [b'0'..=b'9']) { format!("Digit{name}") } else { name };
        Self::all().find(|control| control.to_string().eq_ignore_ascii_case(&name)).ok_or_else(|| {
            Error::invalid(format!(
                "{text:?} is not a key or button: names look like W, 1, Up, Space, ShiftLeft, MouseLeft and \
                 GamepadSouth"
            ))
        })
    }
}
