//! The one door for device events: it feeds each player's latch, and answers menus frame by frame.

use std::time::Duration;

use super::action::bit;
use super::latch::Stamp;
use super::{Action, Bindings, Control, Event, GamepadButton, Latch, MAX_PLAYERS, MouseButton, Pad, Stick};
use crate::Clock;
use crate::time::nanos;

const MAX_EVENTS_KEPT: usize = 256;
const MAX_FINGERS: usize = 10;
/// A stick presses a direction past the first lean and lets go below the second, so it does not chatter.
const STICK_PRESS: f32 = 0.5;
const STICK_RELEASE: f32 = 0.4;

/// A control, and the number of its gamepad (0 for any other device).
type Switch = (Control, usize);

fn switch(control: Control, player: usize) -> Switch {
    (control, if matches!(control, Control::Gamepad(_)) { player } else { 0 })
}

/// Devices, bindings and a [`Latch`] per player. It is the usual [`InputSource`](crate::InputSource).
///
/// Steps get their input through the latches. Menus ask [`pressed`](Self::pressed) and
/// [`action_pressed`](Self::action_pressed), which work by frames and so go on while the game is paused.
///
/// ```
/// use tickwright::{Bindings, Controls, Event, Key, actions};
///
/// actions! { enum Button { Start } }
/// let mut controls = Controls::new(Bindings::new().bind(Button::Start, Key::Enter));
/// controls.handle(Event::Key(Key::Enter, true));
/// controls.handle(Event::Key(Key::Enter, false));
/// assert!(controls.action_pressed(Button::Start) && !controls.held(Key::Enter));
///
/// controls.end_frame();
/// assert!(!controls.action_pressed(Button::Start));
/// ```
#[derive(Clone, Debug)]
pub struct Controls {
    bindings: Bindings,
    latches: [Latch; MAX_PLAYERS],
    held: Vec<Switch>,
    fingers: Vec<(u64, u32)>,
    pointer: [f32; 2],
    click_this_frame: Option<[f32; 2]>,
    pressed_this_frame: Vec<Switch>,
    events_this_frame: Vec<Event>,
}

impl Default for Controls {
    fn default() -> Self {
        Self::new(Bindings::new())
    }
}

impl Controls {
    /// Controls with nothing held.
    pub fn new(bindings: Bindings) -> Self {
        let switches = 2 * Control::all().count();
        Self {
            bindings,
            latches: Default::default(),
            held: Vec::with_capacity(switches),
            fingers: Vec::with_capacity(MAX_FINGERS),
            pointer: [0.0; 2],
            click_this_frame: None,
            pressed_this_frame: Vec::with_capacity(switches),
            events_this_frame: Vec::with_capacity(MAX_EVENTS_KEPT),
        }
    }

    /// The bindings in use.
    pub fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    /// Replaces the bindings, and releases all that was held under the old ones.
    pub fn set_bindings(&mut self, bindings: Bindings) {
        self.release_all();
        self.bindings = bindings;
    }

    /// Sets how far, from 0 to 0.95, every stick must lean before it counts.
    pub fn set_dead_zone(&mut self, dead_zone: f32) {
        self.latches.iter_mut().for_each(|latch| latch.set_dead_zone(dead_zone));
    }

    /// Takes in an event, for the next step.
    pub fn handle(&mut self, event: Event) {
        self.route(event, Stamp::Unknown);
    }

    /// Takes in an event, for the step that covers `at` on the line of [`Clock::real_time`].
    pub fn handle_at(&mut self, event: Event, at: Duration) {
        self.route(event, Stamp::at(Some(at)));
    }

    /// Takes in an event that happened this long after the last frame began, for the step of the next frame that
    /// covers that moment. Unlike [`handle_at`](Self::handle_at), it never keeps a press for a later frame than
    /// [`handle`](Self::handle) would.
    pub fn handle_after(&mut self, event: Event, since_last_frame: Duration) {
        self.route(event, Stamp::AfterLastFrame(nanos(since_last_frame)));
    }

    /// Forgets this frame's presses and events. What is waiting for a step stays.
    pub fn end_frame(&mut self) {
        self.click_this_frame = None;
        self.pressed_this_frame.clear();
        if !self.events_this_frame.is_empty() {
            self.events_this_frame.clear();
            self.latches.iter_mut().for_each(Latch::end_frame);
        }
    }

    /// A player's input for the step that was just pulled from `clock`. Call it once a step and player.
    pub fn take(&mut self, player: usize, clock: &Clock) -> Pad {
        self.latches.get_mut(player).map_or_else(Pad::default, |latch| latch.take(clock))
    }

    /// While paused, taps reach menus but no step. A [`Runner`](crate::Runner) sets this from its clock.
    pub fn set_paused(&mut self, paused: bool) {
        self.latches.iter_mut().for_each(|latch| latch.set_paused(paused));
    }

    /// Whether a control is down now, on any gamepad.
    pub fn held(&self, control: impl Into<Control>) -> bool {
        let control = control.into();
        self.held.iter().any(|&(held, _)| held == control)
    }

    /// Whether a control went down in this frame, even if it is up again.
    pub fn pressed(&self, control: impl Into<Control>) -> bool {
        let control = control.into();
        self.pressed_this_frame.iter().any(|&(pressed, _)| pressed == control)
    }

    /// Whether any player holds an action now.
    pub fn action_held(&self, action: impl Action) -> bool {
        (0..MAX_PLAYERS).any(|player| self.any_bound(&self.held, player, bit(action)))
    }

    /// Whether any player pressed an action in this frame.
    pub fn action_pressed(&self, action: impl Action) -> bool {
        (0..MAX_PLAYERS).any(|player| self.any_bound(&self.pressed_this_frame, player, bit(action)))
    }

    /// Where the pointer is now.
    pub fn pointer(&self) -> [f32; 2] {
        self.pointer
    }

    /// Where the pointer was when the left mouse button went down in this frame, however far it has moved since.
    pub fn click(&self) -> Option<[f32; 2]> {
        self.click_this_frame
    }

    /// This frame's events in order: the first 256 of them.
    pub fn events(&self) -> &[Event] {
        &self.events_this_frame
    }

    /// How many presses the latches have dropped because too many were waiting.
    pub fn dropped_presses(&self) -> u64 {
        self.latches.iter().map(Latch::dropped_presses).sum()
    }

    fn route(&mut self, event: Event, at: Stamp) {
        if self.events_this_frame.len() < MAX_EVENTS_KEPT {
            self.events_this_frame.push(event);
        }
        let pointer_latch = self.bindings.pointer_player.map(|player| &mut self.latches[player]);
        match event {
            Event::Key(key, down) => self.set((key.into(), 0), down, at),
            Event::Mouse(button, down) => self.set((button.into(), 0), down, at),
            Event::Pointer(position) => {
                self.pointer = position;
                pointer_latch.into_iter().for_each(|latch| latch.set_pointer(position));
            }
            Event::Motion(motion) => pointer_latch.into_iter().for_each(|latch| latch.add_motion(motion)),
            Event::Gamepad(MAX_PLAYERS.., ..)
            | Event::Stick(MAX_PLAYERS.., ..)
            | Event::GamepadLost(MAX_PLAYERS..) => {}
            Event::Gamepad(gamepad, button, down) => self.set((button.into(), gamepad), down, at),
            Event::Stick(gamepad, stick, position) => self.move_stick(gamepad, stick, position, at),
            Event::GamepadLost(gamepad) => self.unplug(gamepad, at),
            Event::Touch { finger, zones } => self.touch(finger, zones, at),
            Event::FocusLost => self.release_all(),
        }
    }

    fn set(&mut self, changed: Switch, down: bool, at: Stamp) {
        if self.held.contains(&changed) == down {
            return;
        }
        if down {
            self.held.push(changed);
            if changed.0 == Control::Mouse(MouseButton::Left) {
                self.click_this_frame.get_or_insert(self.pointer);
            }
            if !self.pressed_this_frame.contains(&changed) {
                self.pressed_this_frame.push(changed);
            }
        } else {
            self.held.retain(|&held| held != changed);
        }
        for bound in self.bindings.all.iter().filter(|bound| switch(bound.control, bound.player) == changed) {
            let level = self.any_bound(&self.held, bound.player, bound.button);
            self.latches[bound.player].set_bit(
                bound.button,
                level,
                at,
                matches!(changed.0, Control::Mouse(_)),
            );
        }
    }

    fn any_bound(&self, among: &[Switch], player: usize, button: u32) -> bool {
        self.bindings.controls_of(player, button).any(|control| among.contains(&switch(control, player)))
    }

    fn move_stick(&mut self, gamepad: usize, stick: Stick, [x, y]: [f32; 2], at: Stamp) {
        use GamepadButton::{StickDown, StickLeft, StickRight, StickUp};
        self.latches[gamepad].set_stick(stick, [x, y]);
        if stick == Stick::Left {
            for (direction, lean) in [(StickLeft, -x), (StickRight, x), (StickUp, -y), (StickDown, y)] {
                let direction = (direction.into(), gamepad);
                let threshold = if self.held.contains(&direction) { STICK_RELEASE } else { STICK_PRESS };
                self.set(direction, lean > threshold, at);
            }
        }
    }

    fn unplug(&mut self, gamepad: usize, at: Stamp) {
        for control in Control::all().filter(|control| matches!(control, Control::Gamepad(_))) {
            self.set((control, gamepad), false, at);
        }
        for stick in [Stick::Left, Stick::Right] {
            self.latches[gamepad].set_stick(stick, [0.0; 2]);
        }
    }

    fn touch(&mut self, finger: u64, zones: u32, at: Stamp) {
        self.fingers.retain(|&(other, _)| other != finger);
        if zones != 0 && self.fingers.len() < MAX_FINGERS {
            self.fingers.push((finger, zones));
        }
        let touched = self.fingers.iter().fold(0, |all, (_, zones)| all | zones);
        for zone in 0..32 {
            self.set((Control::Touch(zone), 0), touched >> zone & 1 == 1, at);
        }
    }

    fn release_all(&mut self) {
        self.held.clear();
        self.fingers.clear();
        self.latches.iter_mut().for_each(Latch::release_all);
    }
}
