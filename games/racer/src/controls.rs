//! The keys, buttons and touch zones that a player starts with.

use tickwright::{Bindings, Control, Controls, GamepadButton, Key, MouseButton};
use tickwright_window::TouchPad;

use crate::race::Act;

const TOUCH_THROTTLE: u8 = 4;
const TOUCH_BRAKE: u8 = 5;
const TOUCH_REWIND: u8 = 6;

pub const REBINDABLE: [Act; 5] = [Act::Throttle, Act::Brake, Act::Left, Act::Right, Act::Rewind];

pub fn bindings() -> Bindings {
    let controls = [
        (Act::Throttle, Key::Up, GamepadButton::RightTrigger, Control::Touch(TOUCH_THROTTLE), 0.02),
        (Act::Brake, Key::Down, GamepadButton::LeftTrigger, Control::Touch(TOUCH_BRAKE), 0.02),
        (Act::Left, Key::Left, GamepadButton::StickLeft, TouchPad::LEFT, 0.15),
        (Act::Right, Key::Right, GamepadButton::StickRight, TouchPad::RIGHT, 0.15),
        (Act::Rewind, Key::R, GamepadButton::West, Control::Touch(TOUCH_REWIND), 0.0),
    ];
    let mut bindings = Bindings::new().bind(Act::FollowPointer, MouseButton::Left).bind_pointer(0);
    for (act, key, button, zone, dead_zone) in controls {
        bindings = bindings.bind(act, key).bind_for(0, act, button).bind(act, zone).analog(act, dead_zone);
    }
    bindings.bind(Act::Throttle, TouchPad::UP).bind(Act::Brake, TouchPad::DOWN)
}

pub fn touch_pad() -> TouchPad {
    TouchPad::four_way()
        .button("GO", TOUCH_THROTTLE)
        .button("BRAKE", TOUCH_BRAKE)
        .small_button("<<", TOUCH_REWIND)
}

/// How to play, with the keys as the player has bound them.
pub fn hint(controls: &Controls) -> String {
    let key = |act| {
        let mut keys = controls.bindings().controls(0, act);
        let key = keys.find(|control| matches!(control, Control::Key(_) | Control::Mouse(_)));
        key.map_or("?".into(), |key| controls.label(key).to_uppercase())
    };
    let [throttle, brake, left, right, rewind] = REBINDABLE.map(key);
    format!(
        "{throttle}, {brake}, {left} AND {right} DRIVE\nAND SO DOES THE POINTER\n{rewind} REWINDS   ESC PAUSES"
    )
}
