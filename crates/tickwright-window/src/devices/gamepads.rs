//! Gamepads. Each takes the lowest free player number when it is plugged in, and keeps it until unplugged.

use gilrs::{Axis, Button, EventType, Gilrs, GilrsBuilder};
use tickwright::{Event, GamepadButton, MAX_PLAYERS, Stick};

pub(super) struct Gamepads {
    /// `None` where the system offers no gamepads.
    gilrs: Option<Gilrs>,
    seats: Seats,
}

impl Default for Gamepads {
    fn default() -> Self {
        // A browser maps pads itself.
        let builder = GilrsBuilder::new().add_included_mappings(cfg!(not(target_arch = "wasm32")));
        let gilrs = builder.with_force_feedback(false).build().ok();
        let mut seats = Seats::default();
        // Pads that were there from the start are never announced.
        for (id, _) in gilrs.iter().flat_map(Gilrs::gamepads) {
            seats.take(id.into());
        }
        Self { gilrs, seats }
    }
}

impl Gamepads {
    pub(super) fn poll(&mut self, mut handle: impl FnMut(Event)) {
        while let Some(event) = self.gilrs.as_mut().and_then(Gilrs::next_event) {
            let change = match event.event {
                EventType::Connected => Change::Plugged,
                EventType::Disconnected => Change::Unplugged,
                EventType::ButtonPressed(button, _) => Change::Button(button, true),
                EventType::ButtonReleased(button, _) => Change::Button(button, false),
                EventType::AxisChanged(axis, lean, _) => Change::Axis(axis, lean),
                _ => continue,
            };
            self.seats.translate(event.id.into(), change).into_iter().for_each(&mut handle);
        }
    }
}

/// A gilrs event without the parts that only gilrs can make.
enum Change {
    Plugged,
    Unplugged,
    Button(Button, bool),
    Axis(Axis, f32),
}

#[derive(Default)]
struct Seats {
    pads: [Option<usize>; MAX_PLAYERS],
    /// Left and right for each player, since a stick is reported an axis at a time.
    sticks: [[[f32; 2]; 2]; MAX_PLAYERS],
}

impl Seats {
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
        match change {
            Change::Plugged => None,
            Change::Unplugged => {
                (self.pads[player], self.sticks[player]) = Default::default();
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
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_pad_takes_the_seat_of_an_unplugged_one_and_a_fifth_waits() {
        let mut seats = Seats::default();
        let start = || Change::Button(Button::Start, true);
        for pad in 10..15 {
            assert_eq!(seats.translate(pad, Change::Plugged), None);
        }
        assert_eq!(seats.translate(14, start()), None);
        assert_eq!(seats.translate(11, Change::Unplugged), Some(Event::GamepadLost(1)));
        assert_eq!(seats.translate(12, start()), Some(Event::Gamepad(2, GamepadButton::Start, true)));
        assert_eq!(seats.translate(14, start()), Some(Event::Gamepad(1, GamepadButton::Start, true)));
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
