//! Which keys and buttons work a menu.

use std::time::Duration;

use tickwright::{Control, Controls, GamepadButton, Key, MouseButton};

use super::repeat::Repeat;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Command {
    Up,
    Down,
    Left,
    Right,
    Choose,
    Back,
}

const USUAL: [(Command, Control); 21] = [
    (Command::Up, Control::Key(Key::Up)),
    (Command::Up, Control::Gamepad(GamepadButton::Up)),
    (Command::Up, Control::Gamepad(GamepadButton::StickUp)),
    (Command::Up, Control::Mouse(MouseButton::WheelUp)),
    (Command::Down, Control::Key(Key::Down)),
    (Command::Down, Control::Gamepad(GamepadButton::Down)),
    (Command::Down, Control::Gamepad(GamepadButton::StickDown)),
    (Command::Down, Control::Mouse(MouseButton::WheelDown)),
    (Command::Left, Control::Key(Key::Left)),
    (Command::Left, Control::Gamepad(GamepadButton::Left)),
    (Command::Left, Control::Gamepad(GamepadButton::StickLeft)),
    (Command::Right, Control::Key(Key::Right)),
    (Command::Right, Control::Gamepad(GamepadButton::Right)),
    (Command::Right, Control::Gamepad(GamepadButton::StickRight)),
    (Command::Choose, Control::Key(Key::Enter)),
    (Command::Choose, Control::Key(Key::NumpadEnter)),
    (Command::Choose, Control::Key(Key::Space)),
    (Command::Choose, Control::Gamepad(GamepadButton::South)),
    (Command::Back, Control::Key(Key::Escape)),
    (Command::Back, Control::Gamepad(GamepadButton::East)),
    (Command::Back, Control::Gamepad(GamepadButton::Start)),
];

/// These end the typing in a field.
pub(super) const ENTERS: [Control; 3] =
    [Control::Key(Key::Enter), Control::Key(Key::NumpadEnter), Control::Gamepad(GamepadButton::South)];
pub(super) const CANCELS: [Control; 3] = [
    Control::Key(Key::Escape),
    Control::Gamepad(GamepadButton::East),
    Control::Gamepad(GamepadButton::Start),
];

#[derive(Debug, Default)]
pub(super) struct MenuInput {
    own_controls: Vec<(Command, Control)>,
    /// Only this repeats, so that a key which was held in the game does not run through the menu.
    last_pressed: Option<Command>,
    repeat: Repeat,
}

impl MenuInput {
    /// The usual controls keep their meaning, so that no binding can lock a player out of the menu. A player who fires
    /// with the mouse still means what they click on.
    pub(super) fn set_own_controls(&mut self, mut controls: Vec<(Command, Control)>) {
        let is_usual = |control| USUAL.iter().any(|&(_, usual)| usual == control);
        controls.retain(|&(_, control)| !is_usual(control) && control != MouseButton::Left.into());
        self.own_controls = controls;
    }

    /// Up and down repeat while they are held. Left and right do only on a slider, since a switch must not flicker.
    pub(super) fn command(
        &mut self,
        controls: &Controls,
        elapsed: Duration,
        is_on_slider: bool,
    ) -> Option<Command> {
        let all = || USUAL.iter().chain(&self.own_controls);
        if let Some(&(pressed, _)) = all().find(|(_, control)| controls.pressed(*control)) {
            self.last_pressed = Some(pressed);
            self.repeat = Repeat::PRESSED;
            return Some(pressed);
        }
        let repeats = |command| match command {
            Command::Up | Command::Down => true,
            Command::Left | Command::Right => is_on_slider,
            Command::Choose | Command::Back => false,
        };
        let last = self.last_pressed.filter(|&command| repeats(command))?;
        let is_held = all().any(|&(command, control)| command == last && controls.held(control));
        (is_held && self.repeat.is_due(elapsed)).then_some(last)
    }
}
