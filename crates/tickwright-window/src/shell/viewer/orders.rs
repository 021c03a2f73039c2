//! What a viewer can be told, and by which controls.

use tickwright::{Control, GamepadButton, Key, MouseButton};

use crate::TouchPad;

/// Something that a [`Viewer`](super::Viewer) does. Each has the controls named here, and most have a button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Esc, or East.
    Leave,
    /// Plays backwards: B, or West.
    Reverse,
    /// Comma, the left bumper or the wheel.
    StepBack,
    /// Period, the right bumper or the wheel.
    StepOn,
    /// Home.
    ToStart,
    /// End.
    ToEnd,
    /// By five seconds: left.
    SkipBack,
    /// By five seconds: right.
    SkipOn,
    /// Down to an eighth: down, or minus.
    Slower,
    /// Up to 16 times: up, or equals.
    Faster,
    /// Space, Enter, South or Start.
    PlayOrPause,
    /// Plays backwards while it is held. It has no control until one is bound.
    Rewind,
}

impl Order {
    pub(super) fn repeats(self) -> bool {
        matches!(self, Self::StepBack | Self::StepOn | Self::SkipBack | Self::SkipOn)
    }
}

/// Where two orders share a control, the earlier wins.
pub(super) fn defaults() -> Vec<(Order, Control)> {
    use Control::{Gamepad, Key as Press, Mouse};
    use GamepadButton::*;
    let table: [(Order, &[Control]); 11] = [
        (Order::Leave, &[Press(Key::Escape), Gamepad(East)]),
        (Order::Reverse, &[Press(Key::B), Gamepad(West)]),
        (Order::StepBack, &[Press(Key::Comma), Gamepad(LeftBumper), Mouse(MouseButton::WheelUp)]),
        (Order::StepOn, &[Press(Key::Period), Gamepad(RightBumper), Mouse(MouseButton::WheelDown)]),
        (Order::ToStart, &[Press(Key::Home)]),
        (Order::ToEnd, &[Press(Key::End)]),
        (Order::SkipBack, &[Press(Key::Left), Gamepad(Left), Gamepad(StickLeft), TouchPad::LEFT]),
        (Order::SkipOn, &[Press(Key::Right), Gamepad(Right), Gamepad(StickRight), TouchPad::RIGHT]),
        (
            Order::Slower,
            &[Press(Key::Down), Press(Key::Minus), Gamepad(Down), Gamepad(StickDown), TouchPad::DOWN],
        ),
        (Order::Faster, &[Press(Key::Up), Press(Key::Equal), Gamepad(Up), Gamepad(StickUp), TouchPad::UP]),
        (Order::PlayOrPause, &[Press(Key::Space), Press(Key::Enter), Gamepad(South), Gamepad(Start)]),
    ];
    table
        .iter()
        .flat_map(|&(order, controls)| controls.iter().map(move |&control| (order, control)))
        .collect()
}
