//! Which control means which action. Bindings stand in front of the latch and are never recorded.

use super::action::bit;
use super::{Action, Control, MAX_PLAYERS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Binding {
    pub(super) player: usize,
    pub(super) button: u32,
    pub(super) control: Control,
}

/// Maps controls to each player's actions. An action may have many controls, and a control many actions.
///
/// Each player has the gamepad with their own number, sticks included.
///
/// ```
/// use tickwright::{Bindings, Controls, Event, GamepadButton, Key, actions};
///
/// actions! { enum Button { Jump } }
/// let bindings = Bindings::new()
///     .bind(Button::Jump, Key::Space)
///     .bind(Button::Jump, GamepadButton::South)
///     .bind_for(1, Button::Jump, Key::Enter);
///
/// let mut controls = Controls::new(bindings);
/// controls.handle(Event::Gamepad(1, GamepadButton::South, true));
/// assert!(controls.action_held(Button::Jump));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bindings {
    pub(super) all: Vec<Binding>,
    pub(super) pointer_player: Option<usize>,
}

impl Bindings {
    /// Nothing is bound.
    pub fn new() -> Self {
        Self::default()
    }

    /// Binds a control for the first player, or a gamepad button for every player.
    #[must_use]
    pub fn bind(self, action: impl Action, control: impl Into<Control>) -> Self {
        let control = control.into();
        let players = if matches!(control, Control::Gamepad(_)) { MAX_PLAYERS } else { 1 };
        (0..players).fold(self, |bindings, player| bindings.bind_for(player, action, control))
    }

    /// Binds a control for one player, from 0 to 3. There are no others, so a higher number binds nothing.
    #[must_use]
    pub fn bind_for(mut self, player: usize, action: impl Action, control: impl Into<Control>) -> Self {
        let binding = Binding { player, button: bit(action), control: control.into() };
        if player < MAX_PLAYERS && !self.all.contains(&binding) {
            self.all.push(binding);
        }
        self
    }

    /// Gives the pointer and the mouse's motion to a player. Without this no step sees them, which keeps the
    /// replays of a game that has no use for them small.
    #[must_use]
    pub fn bind_pointer(self, player: usize) -> Self {
        Self { pointer_player: (player < MAX_PLAYERS).then_some(player), ..self }
    }

    pub(super) fn controls_of(&self, player: usize, button: u32) -> impl Iterator<Item = Control> {
        let matching = self.all.iter().filter(move |bound| (bound.player, bound.button) == (player, button));
        matching.map(|bound| bound.control)
    }
}
