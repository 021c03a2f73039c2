//! From an event to the switches that it moves, and from those to the latches.

use super::{Controls, MAX_FINGERS, Switch, switch};
use crate::input::latch::Stamp;
use crate::input::pad::to_255ths;
use crate::input::{Control, Event, GamepadButton, Latch, MAX_LOCAL_PLAYERS, MouseButton, Stick};

/// A stick presses a direction past the first lean and lets go below the second, so it does not chatter.
const STICK_PRESS: f32 = 0.5;
const STICK_RELEASE: f32 = 0.4;

/// A player's latch, which is made when it is first needed.
fn latch_of(latches: &mut Vec<Latch>, player: usize) -> &mut Latch {
    while latches.len() <= player {
        latches.push(latches[0].for_another_player());
    }
    &mut latches[player]
}

impl Controls {
    pub(super) fn route(&mut self, event: Event, at: Stamp) {
        if self.is_typing || !matches!(event, Event::Text(_)) {
            self.events_this_frame.push(event);
        }
        let pointer_latch = self.bindings.pointer_player.map(|player| latch_of(&mut self.latches, player));
        match event {
            Event::Key(key, down) => self.set((key.into(), 0), down, at),
            Event::Mouse(button, down) => self.set((button.into(), 0), down, at),
            Event::Pointer(position) => {
                self.pointer = position;
                if let Some(latch) = pointer_latch {
                    latch.set_pointer(position);
                }
            }
            Event::Motion(motion) => {
                if let Some(latch) = pointer_latch {
                    latch.add_motion(motion);
                }
            }
            Event::Text(_)
            | Event::Gamepad(MAX_LOCAL_PLAYERS.., ..)
            | Event::Stick(MAX_LOCAL_PLAYERS.., ..)
            | Event::Trigger(MAX_LOCAL_PLAYERS.., ..)
            | Event::GamepadLost(MAX_LOCAL_PLAYERS..) => {}
            Event::Gamepad(gamepad, button, down) => self.set((button.into(), gamepad), down, at),
            Event::Stick(gamepad, stick, position) => self.move_stick(gamepad, stick, position, at),
            Event::Trigger(gamepad, button, depth) => self.set_depth((button.into(), gamepad), depth),
            Event::GamepadLost(gamepad) => self.unplug(gamepad, at),
            Event::Touch { finger, zones } => self.touch(finger, zones, at),
            Event::FocusLost => {
                for latch in &mut self.latches {
                    latch.release_all();
                }
                // Their releases will not be reported.
                self.held.clear();
                self.fingers.clear();
                self.spent.clear();
                self.depths.clear();
            }
        }
        self.weigh_analog_actions();
    }

    fn set(&mut self, changed: Switch, down: bool, at: Stamp) {
        if self.spent.contains(&changed) {
            return self.spent.retain(|&spent| down || spent != changed);
        }
        if self.held.contains(&changed) == down || (down && self.intercept(changed)) {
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
        let is_click = matches!(changed.0, Control::Mouse(_));
        self.tell_latches(changed, |latch, button, level| latch.set_bit(button, level, at, is_click));
    }

    /// Gives the latch of each action that a switch is bound to its button and its level.
    pub(super) fn tell_latches(&mut self, changed: Switch, tell: impl Fn(&mut Latch, u32, bool)) {
        for bound in self.bindings.all.iter().filter(|bound| switch(bound.control, bound.player) == changed) {
            let level = self.any_bound(&self.held, bound.player, bound.button);
            tell(latch_of(&mut self.latches, bound.player), bound.button, level);
        }
    }

    pub(super) fn any_bound(&self, among: &[Switch], player: usize, button: u32) -> bool {
        self.bindings.controls_of(player, button).any(|control| among.contains(&switch(control, player)))
    }

    fn set_depth(&mut self, changed: Switch, depth: f32) {
        self.depths.retain(|&(other, _)| other != changed);
        if depth > 0.0 {
            latch_of(&mut self.latches, changed.1);
            self.depths.push((changed, depth.min(1.0)));
        }
    }

    /// A control that cannot be pressed part way is pressed all the way.
    fn depth(&self, of: Switch) -> f32 {
        match self.depths.iter().find(|&&(other, _)| other == of) {
            _ if self.spent.contains(&of) => 0.0,
            Some(&(_, depth)) => depth,
            None => self.held.contains(&of).into(),
        }
    }

    /// Gives each analog action the depth of its deepest control.
    #[inline]
    pub(super) fn weigh_analog_actions(&mut self) {
        for &(button, dead_zone) in &self.bindings.analog {
            let dead_zone = f32::from(dead_zone) / f32::from(u8::MAX);
            for player in 0..self.latches.len() {
                let controls = self.bindings.controls_of(player, button);
                let depth = controls.map(|control| self.depth(switch(control, player))).fold(0.0, f32::max);
                let amount = (depth - dead_zone) / (1.0 - dead_zone);
                // An amount that the button alone gives is left out, so that input which reads the same is the same.
                let plain =
                    if depth > 0.0 && self.any_bound(&self.held, player, button) { u8::MAX } else { 0 };
                self.latches[player].set_partial(button, (to_255ths(amount) != plain).then_some(amount));
            }
        }
    }

    fn move_stick(&mut self, gamepad: usize, stick: Stick, [x, y]: [f32; 2], at: Stamp) {
        use GamepadButton::*;
        latch_of(&mut self.latches, gamepad).set_stick(stick, [x, y]);
        let directions = match stick {
            Stick::Left => [StickLeft, StickRight, StickUp, StickDown],
            Stick::Right => [RightStickLeft, RightStickRight, RightStickUp, RightStickDown],
        };
        for (direction, lean) in directions.into_iter().zip([-x, x, -y, y]) {
            let direction = (direction.into(), gamepad);
            let is_down = self.held.contains(&direction) || self.spent.contains(&direction);
            self.set(direction, lean > if is_down { STICK_RELEASE } else { STICK_PRESS }, at);
            self.set_depth(direction, lean);
        }
    }

    fn unplug(&mut self, gamepad: usize, at: Stamp) {
        for control in Control::all().filter(|control| matches!(control, Control::Gamepad(_))) {
            self.set((control, gamepad), false, at);
            self.set_depth((control, gamepad), 0.0);
        }
        for stick in [Stick::Left, Stick::Right] {
            latch_of(&mut self.latches, gamepad).set_stick(stick, [0.0; 2]);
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

    /// Lets go of these controls, which then count as up until they are pressed anew.
    pub(super) fn release_where(&mut self, is_released: impl Fn(Switch) -> bool) {
        while let Some(index) = self.held.iter().position(|&held| is_released(held)) {
            let released = self.held.remove(index);
            self.spent.push(released);
            self.tell_latches(released, |latch, button, level| {
                latch.set_bit(button, level, Stamp::Found, false)
            });
        }
    }
}
