//! Which control means which action. Bindings stand in front of the latch and are never recorded.

mod text;

use std::io::Write;

use super::action::bit;
use super::pad::to_255ths;
use super::{Action, Control, Key, MAX_LOCAL_PLAYERS};
use crate::{Error, Result};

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
    /// Each analog action's button, and its dead zone in 255ths.
    pub(super) analog: Vec<(u32, u8)>,
    pub(super) labels: Vec<(Key, char)>,
    /// The first player who was given a control, but cannot exist.
    pub(super) stray_player: Option<usize>,
}

impl Bindings {
    /// Nothing is bound.
    pub fn new() -> Self {
        Self::default()
    }

    #[cfg(feature = "internals")]
    pub(crate) fn has(&self, control: Control) -> bool {
        self.all.iter().any(|bound| bound.control == control)
    }

    /// Binds a control for the first player, or a gamepad button for every player.
    #[must_use]
    pub fn bind(self, action: impl Action, control: impl Into<Control>) -> Self {
        let control = control.into();
        let players = if matches!(control, Control::Gamepad(_)) { MAX_LOCAL_PLAYERS } else { 1 };
        (0..players).fold(self, |bindings, player| bindings.bind_for(player, action, control))
    }

    /// Binds a control for one player, from 0 to 7. A higher number is a [mistake](Self::check).
    #[must_use]
    pub fn bind_for(mut self, player: usize, action: impl Action, control: impl Into<Control>) -> Self {
        let binding = Binding { player, button: bit(action), control: control.into() };
        if self.admits(player) && !self.all.contains(&binding) {
            self.all.push(binding);
        }
        self
    }

    /// Gives the pointer and the mouse's motion to a player. Without this no step sees them, which keeps the
    /// replays of a game that has no use for them small.
    #[must_use]
    pub fn bind_pointer(mut self, player: usize) -> Self {
        self.pointer_player = self.admits(player).then_some(player);
        self
    }

    /// Fails if a control or the pointer was bound for a player who cannot exist. A window does not open with such
    /// bindings, and [`Controls`](super::Controls) write the error to standard error.
    pub fn check(&self) -> Result<()> {
        let Some(player) = self.stray_player else { return Ok(()) };
        let last = MAX_LOCAL_PLAYERS - 1;
        Err(Error::invalid(format!(
            "a control is bound for player {player}, but players count from 0 to {last}"
        )))
    }

    /// Lets steps read [how far](crate::Pad::amount) an action's triggers and stick directions are pressed. Its own
    /// `dead_zone`, from 0 to 0.95, is cut out and the rest rescaled. A key counts as all the way.
    ///
    /// ```
    /// use tickwright::{Bindings, Clock, Controls, Event, GamepadButton, Timestep, actions};
    ///
    /// actions! { enum Pedal { Throttle } }
    /// let bindings = Bindings::new().bind(Pedal::Throttle, GamepadButton::RightTrigger);
    /// let mut controls = Controls::new(bindings.analog(Pedal::Throttle, 0.2));
    /// controls.handle(Event::Trigger(0, GamepadButton::RightTrigger, 0.52));
    /// assert_eq!(controls.take(0, &Clock::new(Timestep::default())).amount(Pedal::Throttle), 0.4);
    /// ```
    #[must_use]
    pub fn analog(mut self, action: impl Action, dead_zone: f32) -> Self {
        self.analog.retain(|&(button, _)| button != bit(action));
        self.analog.push((bit(action), to_255ths(dead_zone.clamp(0.0, 0.95))));
        self
    }

    /// A player's controls for an action, in the order in which they were bound.
    pub fn controls(&self, player: usize, action: impl Action) -> impl Iterator<Item = Control> {
        self.controls_of(player, bit(action))
    }

    /// Takes a control from a player's action.
    #[must_use]
    pub fn unbind(mut self, player: usize, action: impl Action, control: impl Into<Control>) -> Self {
        let binding = Binding { player, button: bit(action), control: control.into() };
        self.all.retain(|bound| *bound != binding);
        self
    }

    /// Gives a player's action this control in place of those on the same device. Keys and the mouse count as one.
    #[must_use]
    pub fn rebind(mut self, player: usize, action: impl Action, control: impl Into<Control>) -> Self {
        let control = control.into();
        let device = |control| (matches!(control, Control::Gamepad(_)), matches!(control, Control::Touch(_)));
        let replaced = (player, bit(action), device(control));
        self.all.retain(|bound| (bound.player, bound.button, device(bound.control)) != replaced);
        self.bind_for(player, action, control)
    }

    /// The other uses of the controls of a player's action: each as a player, an action and the shared control.
    /// Two players' gamepads never conflict.
    pub fn conflicts<A: Action>(
        &self,
        player: usize,
        action: A,
    ) -> impl Iterator<Item = (usize, A, Control)> {
        let own = bit(action);
        self.all.iter().filter_map(move |other| {
            let is_shared = (other.player, other.button) != (player, own)
                && (other.player == player || !matches!(other.control, Control::Gamepad(_)))
                && self.controls_of(player, own).any(|control| control == other.control);
            let action = A::ALL.iter().find(|&&action| is_shared && bit(action) == other.button)?;
            Some((other.player, *action, other.control))
        })
    }

    fn admits(&mut self, player: usize) -> bool {
        if player >= MAX_LOCAL_PLAYERS {
            self.stray_player.get_or_insert(player);
        }
        player < MAX_LOCAL_PLAYERS
    }

    /// Bindings are built in a chain, which has no place for a `Result`.
    pub(super) fn report_mistake(&self) {
        if let Err(error) = self.check() {
            writeln!(std::io::stderr(), "warning: {error}").ok();
        }
    }

    fn unbind_all(mut self, player: usize, action: impl Action) -> Self {
        self.all.retain(|bound| (bound.player, bound.button) != (player, bit(action)));
        self
    }

    pub(super) fn set_label(&mut self, key: Key, label: char) {
        self.labels.retain(|&(other, _)| other != key);
        self.labels.push((key, label));
    }

    pub(super) fn controls_of(&self, player: usize, button: u32) -> impl Iterator<Item = Control> {
        let matching = self.all.iter().filter(move |bound| (bound.player, bound.button) == (player, button));
        matching.map(|bound| bound.control)
    }
}
