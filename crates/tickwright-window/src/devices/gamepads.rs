//! Gamepads. Each takes the lowest free player number when it is plugged in, and keeps it until unplugged.

use std::time::Duration;

use gilrs::ev::filter::{Jitter, axis_dpad_to_button};
use gilrs::{Axis, Button, EventType, Filter, Gilrs, GilrsBuilder};
use tickwright::{Event, GamepadButton, MAX_LOCAL_PLAYERS, Stick};

/// A trigger presses at the first share of its travel and lets go at the second, so it does not chatter.
const TRIGGER_PRESS: f32 = 0.25;
const TRIGGER_RELEASE: f32 = 0.15;

pub(super) struct Gamepads {
    /// `None` where the system offers no gamepads.
    gilrs: Option<Gilrs>,
    seats: Seats,
}

impl Default for Gamepads {
    fn default() -> Self {
        // A browser maps pads itself.
        let builder = GilrsBuilder::new().add_included_mappings(cfg!(not(target_arch = "wasm32")));
        // Among the default filters is a dead zone, on top of which the latch would cut its own.
        let builder = builder.with_default_filters(false).set_axis_to_btn(TRIGGER_PRESS, TRIGGER_RELEASE);
        let gilrs = builder.set_update_state(false).with_force_feedback(false).build().ok();
        let mut seats = Seats::default();
        // Pads that were there from the start are never announced.
        for (id, _) in gilrs.iter().flat_map(Gilrs::gamepads) {
            seats.take(id.into());
        }
        Self { gilrs, seats }
    }
}

impl Gamepads {
    /// Gives each event with its age, if that is known.
    pub(super) fn poll(&mut self, mut handle: impl FnMut(Event, Option<Duration>)) {
        let Some(gilrs) = &mut self.gilrs else { return };
        while let Some(event) =
            gilrs.next_event().filter_ev(&axis_dpad_to_button, gilrs).filter_ev(&Jitter::new(), gilrs)
        {
            // The filters compare with the state before the event.
            gilrs.update(&event);
            let change = match event.event {
                EventType::Connected => Change::Plugged,
                EventType::Disconnected => Change::Unplugged,
                EventType::ButtonPressed(button, _) => Change::Button(button, true),
                EventType::ButtonReleased(button, _) => Change::Button(button, false),
                EventType::ButtonChanged(button, depth, _) => Change::Depth(button, depth),
                EventType::AxisChanged(axis, lean, _) => Change::Axis(axis, lean),
                _ => continue,
            };
            // In a browser gilrs only knows when it asked.
            let age = if cfg!(target_arch = "wasm32") { None } else { event.time.elapsed().ok() };
            if let Some(event) = self.seats.translate(event.id.into(), change) {
                handle(event, age);
            }
        }
    }

    pub(super) fn set_focused(&mut self, is_focused: bool, mut handle: impl FnMut(Event)) {
        for event in self.seats.set_focused(is_focused) {
            handle(event);
        }
    }
}

/// A gilrs event without the parts that only gilrs can make.
enum Change {
    Plugged,
    Unplugged,
    Button(Button, bool),
    Depth(Button, f32),
    Axis(Axis, f32),
}

#[derive(Default)]
struct Seats {
    pads: [Option<usize>; MAX_LOCAL_PLAYERS],
    /// Left and right for each player, since a stick is reported an axis at a time.
    sticks: [[[f32; 2]; 2]; MAX_LOCAL_PLAYERS],
    /// The system gives a pad's events to every window, also while the player is in another.
    is_unfocused: bool,
}

impl Seats {
    /// On regaining focus, tells of the sticks that lean. Like a key, a button has to be pressed anew.
    fn set_focused(&mut self, is_focused: bool) -> impl Iterator<Item = Event> {
        self.is_unfocused = !is_focused;
        let sticks =
            self.sticks.into_iter().enumerate().flat_map(|(player, [left, right])| {
                [(player, Stick::Left, left), (player, Stick::Right, right)]
            });
        sticks
            .filter(move |&(.., position)| is_focused && position != [0.0; 2])
            .map(|(player, stick, position)| Event::Stick(player, stick, position))
    }

    fn of(&self, pad: Option<usize>) -> Option<usize> {
        self.pads.iter().position(|&seated| seated == pad)
    }

    fn take(&mut self, pad: usize) -> Option<usize> {
        let player = self.of(Some(pad)).or(self.of(None))?;
        self.pads[player] = Some(pad);
        Some(player)
    }

    fn translate(&mut self, pad: usize, change: Change) -> Option<Event> {
        let player = self.take(pad)?;
        let event = match change {
            Change::Plugged => None,
            Change::Unplugged => {
                self.pads[player] = Default::default();
                self.sticks[player] = Default::default();
                Some(Event::GamepadLost(player))
            }
            Change::Button(button, down) => {
                let button = translate! { button: Button => GamepadButton,
                    South East West North LeftThumb RightThumb Start Select;
                    DPadUp=Up DPadDown=Down DPadLeft=Left DPadRight=Right
                    LeftTrigger=LeftBumper RightTrigger=RightBumper LeftTrigger2=LeftTrigger RightTrigger2=RightTrigger
                };
                Some(Event::Gamepad(player, button?, down))
            }
            Change::Depth(button, depth) => {
                let trigger = translate! { button: Button => GamepadButton, ; LeftTrigger2=LeftTrigger RightTrigger2=RightTrigger };
                Some(Event::Trigger(player, trigger?, depth))
            }
            Change::Axis(axis, lean) => {
                // gilrs has y pointing up.
                let (stick, index, lean) = match axis {
                    Axis::LeftStickX => (Stick::Left, 0, lean),
                    Axis::LeftStickY => (Stick::Left, 1, -lean),
                    Axis::RightStickX => (Stick::Right, 0, lean),
                    Axis::RightStickY => (Stick::Right, 1, -lean),
                    _ => return None,
                };
                let position = &mut self.sticks[player][usize::from(stick == Stick::Right)];
                position[index] = lean;
                Some(Event::Stick(player, stick, *position))
            }
        };
        event.filter(|_| !self.is_unfocused)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_pad_takes_the_seat_of_an_unplugged_one_and_a_ninth_waits() {
        let mut seats = Seats::default();
        let start = || Change::Button(Button::Start, true);
        for pad in 10..19 {
            assert_eq!(seats.translate(pad, Change::Plugged), None);
        }
        assert_eq!(seats.translate(18, start()), None);
        assert_eq!(seats.translate(11, Change::Unplugged), Some(Event::GamepadLost(1)));
        assert_eq!(seats.translate(12, start()), Some(Event::Gamepad(2, GamepadButton::Start, true)));
        assert_eq!(seats.translate(18, start()), Some(Event::Gamepad(1, GamepadButton::Start, true)));
    }

    #[test]
    fn an_unfocused_window_hears_nothing_and_then_finds_the_stick_where_it_is() {
        let mut seats = Seats::default();
        assert_eq!(seats.set_focused(false).count(), 0);
        assert_eq!(seats.translate(0, Change::Button(Button::South, true)), None);
        assert_eq!(seats.translate(0, Change::Axis(Axis::RightStickX, 0.5)), None);
        assert_eq!(seats.set_focused(true).collect::<Vec<_>>(), [Event::Stick(0, Stick::Right, [0.5, 0.0])]);
    }

    #[test]
    fn axes_join_into_a_stick_with_y_down_that_unplugging_centres() {
        let mut seats = Seats::default();
        seats.translate(0, Change::Axis(Axis::LeftStickX, 0.5));
        let up = || Change::Axis(Axis::LeftStickY, 1.0);
        assert_eq!(seats.translate(0, up()), Some(Event::Stick(0, Stick::Left, [0.5, -1.0])));
        seats.translate(0, Change::Unplugged);
        assert_eq!(seats.translate(1, up()), Some(Event::Stick(0, Stick::Left, [0.0, -1.0])));
    }
}
