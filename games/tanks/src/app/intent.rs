//! What a player means outside the fight, on any device. None of it reaches a step or a replay.

use tickwright::{Control, Controls, Event, GamepadButton, Key};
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
    Back,
}

impl Intent {
    pub(super) fn is_pressed(self, controls: &Controls) -> bool {
        self.controls().any(|control| controls.pressed(control))
            // A player who fires with the mouse still means what they click on.
            || controls.click().is_none() && self.button().is_some_and(|button| controls.action_pressed(button))
    }

    /// These work whatever the settings say, so that no settings file can lock a player out of the menu.
    fn controls(self) -> impl Iterator<Item = Control> {
        use GamepadButton as Pad;
        let (keys, buttons, zone): (&[Key], &[Pad], Control) = match self {
            Self::Up => (&[Key::Up], &[Pad::Up, Pad::StickUp], TouchPad::UP),
            Self::Down => (&[Key::Down], &[Pad::Down, Pad::StickDown], TouchPad::DOWN),
            Self::Left => (&[Key::Left], &[Pad::Left, Pad::StickLeft], TouchPad::LEFT),
            Self::Right => (&[Key::Right], &[Pad::Right, Pad::StickRight], TouchPad::RIGHT),
            Self::Confirm => (&[Key::Enter, Key::Space], &[Pad::South], Control::Touch(TOUCH_FIRE)),
            Self::Back => (&[Key::Escape], &[Pad::East], Control::Touch(TOUCH_MENU)),
        };
        keys.iter().map(|&key| key.into()).chain(buttons.iter().map(|&button| button.into())).chain([zone])
    }

    /// The players' own keys work too.
    fn button(self) -> Option<Button> {
        [Button::Up, Button::Down, Button::Left, Button::Right, Button::Fire].get(self as usize).copied()
    }
}

/// Where the pointer is, if it moved in this frame. One that lies still must not overrule the keys.
pub(super) fn hover(controls: &Controls) -> Option<[f32; 2]> {
    controls.events().iter().any(|event| matches!(event, Event::Pointer(_))).then(|| controls.pointer())
}
