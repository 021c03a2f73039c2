//! What a player means on the title and after a run, on any device. None of it reaches a step or a replay.

use tickwright::{Control, Controls, GamepadButton, Key};
use tickwright_window::TouchPad;

use crate::rules::Button;

pub(super) const TOUCH_FIRE: u8 = 4;
pub(super) const TOUCH_MENU: u8 = 5;
pub(super) const TOUCH_REWIND: u8 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Intent {
    Up,
    Down,
    Left,
    Right,
    Confirm,
}

impl Intent {
    pub(super) fn is_pressed(self, controls: &Controls) -> bool {
        self.controls().any(|control| controls.pressed(control))
            // A player who fires with the mouse still means what they click on.
            || controls.click().is_none() && controls.action_pressed(self.button())
    }

    /// These work whatever the settings say, so that no settings file can lock a player out of the game.
    fn controls(self) -> impl Iterator<Item = Control> {
        use GamepadButton as Pad;
        let (keys, buttons, zone): (&[Key], &[Pad], Control) = match self {
            Self::Up => (&[Key::Up], &[Pad::Up, Pad::StickUp], TouchPad::UP),
            Self::Down => (&[Key::Down], &[Pad::Down, Pad::StickDown], TouchPad::DOWN),
            Self::Left => (&[Key::Left], &[Pad::Left, Pad::StickLeft], TouchPad::LEFT),
            Self::Right => (&[Key::Right], &[Pad::Right, Pad::StickRight], TouchPad::RIGHT),
            Self::Confirm => (&[Key::Enter, Key::Space], &[Pad::South], Control::Touch(TOUCH_FIRE)),
        };
        keys.iter().map(|&key| key.into()).chain(buttons.iter().map(|&button| button.into())).chain([zone])
    }

    /// The players' own keys work too.
    fn button(self) -> Button {
        match self {
            Self::Up => Button::Up,
            Self::Down => Button::Down,
            Self::Left => Button::Left,
            Self::Right => Button::Right,
            Self::Confirm => Button::Fire,
        }
    }
}
