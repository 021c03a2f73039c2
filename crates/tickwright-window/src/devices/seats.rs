//! Which gamepad is which player's. A pad takes a seat when somebody first uses it, so a wheel or a pedal that only lies
//! there takes none. A pad that is plugged in again gets its former seat, if that is still free.

use std::collections::BTreeMap;

use gilrs::{Axis, Button};
use tickwright::{Event, GamepadButton, MAX_LOCAL_PLAYERS, Stick};

/// A trigger presses at the first share of its travel and lets go at the second, so it does not chatter.
pub(super) const TRIGGER_PRESS: f32 = 0.25;
pub(super) const TRIGGER_RELEASE: f32 = 0.15;
/// A stick or a trigger has been used once it has been seen on both sides of this. A pedal may rest at either end.
const HALF_WAY: f32 = 0.5;

/// A gilrs event without the parts that only gilrs can make.
#[derive(Clone, Copy)]
pub(super) enum Change {
    Unplugged,
    Button(Button, bool),
    Depth(Button, f32),
    Axis(Axis, f32),
}

/// What a pad is known by when it comes back.
#[derive(Debug, PartialEq)]
pub(super) struct Identity {
    pub(super) model: String,
    /// Tells two of a model apart, as far as the system can.
    pub(super) unit: String,
}

#[derive(Default)]
pub(super) struct Seats {
    /// By gilrs's number.
    pads: BTreeMap<usize, Pad>,
    /// The pad that has each seat, or had it last.
    owners: [Option<Identity>; MAX_LOCAL_PLAYERS],
    /// The system gives a pad's events to every window, also while the player is in another.
    is_unfocused: bool,
}

#[derive(Default)]
struct Pad {
    seat: Option<usize>,
    /// Left and right, since a stick is reported an axis at a time.
    sticks: [[f32; 2]; 2],
    /// Whether each of the four axes and two triggers has been seen near its rest.
    has_rested: [bool; 6],
}

impl Pad {
    /// Takes note of a change, and returns whether only a person could have made it.
    fn is_used_by(&mut self, change: Change) -> bool {
        let (index, travel) = match change {
            Change::Button(button, is_down) => {
                return is_down && our_button(button).is_some() && our_trigger(button).is_none();
            }
            Change::Depth(Button::LeftTrigger2, depth) => (4, depth),
            Change::Depth(Button::RightTrigger2, depth) => (5, depth),
            Change::Axis(axis, lean) => {
                let Some((side, index, lean)) = our_axis(axis, lean) else { return false };
                self.sticks[side][index] = lean;
                (2 * side + index, lean.abs())
            }
            Change::Depth(..) | Change::Unplugged => return false,
        };
        self.has_rested[index] |= travel < TRIGGER_PRESS;
        self.has_rested[index] && travel > HALF_WAY
    }

    fn leaning_sticks(&self) -> impl Iterator<Item = Event> {
        let sticks = [Stick::Left, Stick::Right].into_iter().zip(self.sticks);
        let leaning = sticks.filter(|&(_, position)| position != [0.0; 2]);
        leaning.filter_map(|(stick, position)| Some(Event::Stick(self.seat?, stick, position)))
    }

    fn event(&self, change: Change) -> Option<Event> {
        let player = self.seat?;
        Some(match change {
            Change::Unplugged => Event::GamepadLost(player),
            Change::Button(button, is_down) => Event::Gamepad(player, our_button(button)?, is_down),
            Change::Depth(button, depth) => Event::Trigger(player, our_trigger(button)?, depth),
            Change::Axis(axis, lean) => {
                let (side, ..) = our_axis(axis, lean)?;
                Event::Stick(player, [Stick::Left, Stick::Right][side], self.sticks[side])
            }
        })
    }
}

impl Seats {
    /// On regaining focus, tells of the sticks that lean. Like a key, a button has to be pressed anew.
    pub(super) fn set_focused(&mut self, is_focused: bool) -> impl Iterator<Item = Event> {
        self.is_unfocused = !is_focused;
        self.pads.values().filter(move |_| is_focused).flat_map(Pad::leaning_sticks)
    }

    /// The number of a player's pad, while the window has focus.
    pub(super) fn pad_of(&self, player: usize) -> Option<usize> {
        let (number, _) = self.pads.iter().find(|(_, pad)| pad.seat == Some(player))?;
        (!self.is_unfocused).then_some(*number)
    }

    /// The events for a change of the pad with this number.
    pub(super) fn translate(
        &mut self,
        number: usize,
        change: Change,
        identify: impl FnOnce() -> Identity,
    ) -> impl Iterator<Item = Event> {
        let mut pad = self.pads.remove(&number).unwrap_or_default();
        let mut missed_press = None;
        if pad.is_used_by(change) && pad.seat.is_none() && !self.is_unfocused {
            pad.seat = self.take_seat(identify());
            if let Change::Depth(trigger, _) = change {
                missed_press = pad.event(Change::Button(trigger, true));
            }
        }
        let event = pad.event(change).filter(|_| !self.is_unfocused);
        if !matches!(change, Change::Unplugged) {
            self.pads.insert(number, pad);
        }
        missed_press.into_iter().chain(event)
    }

    fn take_seat(&mut self, identity: Identity) -> Option<usize> {
        let free =
            (0..MAX_LOCAL_PLAYERS).filter(|&seat| self.pads.values().all(|pad| pad.seat != Some(seat)));
        // Its own seat, or else that of its model, as after a change of port, or else the lowest.
        let seat = free.min_by_key(|&seat| match &self.owners[seat] {
            Some(owner) if *owner == identity => 0,
            Some(owner) if owner.model == identity.model => 1,
            _ => 2,
        })?;
        self.owners[seat] = Some(identity);
        Some(seat)
    }
}

fn our_button(button: Button) -> Option<GamepadButton> {
    translate! { button: Button => GamepadButton,
        South East West North LeftThumb RightThumb Start Select;
        DPadUp=Up DPadDown=Down DPadLeft=Left DPadRight=Right
        LeftTrigger=LeftBumper RightTrigger=RightBumper LeftTrigger2=LeftTrigger RightTrigger2=RightTrigger
    }
}

fn our_trigger(button: Button) -> Option<GamepadButton> {
    translate! { button: Button => GamepadButton, ; LeftTrigger2=LeftTrigger RightTrigger2=RightTrigger }
}

/// The stick's side, the index of the axis in it, and the lean. gilrs has y pointing up.
fn our_axis(axis: Axis, lean: f32) -> Option<(usize, usize, f32)> {
    match axis {
        Axis::LeftStickX => Some((0, 0, lean)),
        Axis::LeftStickY => Some((0, 1, -lean)),
        Axis::RightStickX => Some((1, 0, lean)),
        Axis::RightStickY => Some((1, 1, -lean)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: Change = Change::Button(Button::Start, true);

    /// A device is written as its model and its unit, such as "pad a".
    fn send(seats: &mut Seats, number: usize, device: &str, change: Change) -> Vec<Event> {
        let (model, unit) = device.split_once(' ').unwrap();
        seats.translate(number, change, || Identity { model: model.into(), unit: unit.into() }).collect()
    }

    fn start_of(player: usize) -> [Event; 1] {
        [Event::Gamepad(player, GamepadButton::Start, true)]
    }

    #[test]
    fn a_wheel_and_pedals_that_are_listed_first_and_only_lie_there_take_no_seat() {
        let mut seats = Seats::default();
        for idle in [
            Change::Axis(Axis::LeftStickY, -1.0),
            Change::Axis(Axis::LeftStickY, -0.98),
            Change::Axis(Axis::LeftStickX, 0.03),
            Change::Button(Button::LeftTrigger2, true),
            Change::Depth(Button::LeftTrigger2, 1.0),
            Change::Button(Button::Unknown, true),
        ] {
            assert_eq!(send(&mut seats, 0, "wheel a", idle), []);
        }
        assert_eq!(send(&mut seats, 1, "pad a", START), start_of(0));
        assert_eq!((seats.pad_of(0), seats.pad_of(1)), (Some(1), None));
    }

    #[test]
    fn a_pushed_stick_or_a_pulled_trigger_takes_a_seat_and_is_not_lost() {
        let mut seats = Seats::default();
        send(&mut seats, 0, "pad a", Change::Axis(Axis::LeftStickX, 0.2));
        send(&mut seats, 0, "pad a", Change::Axis(Axis::LeftStickY, 0.1));
        let pushed = send(&mut seats, 0, "pad a", Change::Axis(Axis::LeftStickY, 1.0));
        assert_eq!(pushed, [Event::Stick(0, Stick::Left, [0.2, -1.0])]);

        send(&mut seats, 1, "pad b", Change::Depth(Button::RightTrigger2, 0.1));
        send(&mut seats, 1, "pad b", Change::Button(Button::RightTrigger2, true));
        let pulled = send(&mut seats, 1, "pad b", Change::Depth(Button::RightTrigger2, 0.6));
        let trigger = GamepadButton::RightTrigger;
        assert_eq!(pulled, [Event::Gamepad(1, trigger, true), Event::Trigger(1, trigger, 0.6)]);
    }

    #[test]
    fn pads_that_are_replugged_in_the_other_order_keep_their_players() {
        // Two of one model, and two models that also change ports.
        for (before, after) in [(["pad a", "pad b"], ["pad a", "pad b"]), (["x a", "y b"], ["x b", "y a"])] {
            let mut seats = Seats::default();
            assert_eq!(send(&mut seats, 0, before[0], START), start_of(0));
            assert_eq!(send(&mut seats, 1, before[1], START), start_of(1));
            assert_eq!(send(&mut seats, 0, before[0], Change::Unplugged), [Event::GamepadLost(0)]);
            assert_eq!(send(&mut seats, 1, before[1], Change::Unplugged), [Event::GamepadLost(1)]);
            assert_eq!(send(&mut seats, 0, after[1], START), start_of(1));
            assert_eq!(send(&mut seats, 1, after[0], START), start_of(0));
        }
    }

    #[test]
    fn a_ninth_pad_waits_and_then_takes_the_seat_of_an_unplugged_one() {
        let mut seats = Seats::default();
        for player in 0..8 {
            assert_eq!(send(&mut seats, player, &format!("{player} a"), START), start_of(player));
        }
        assert_eq!(send(&mut seats, 8, "ninth a", START), []);
        send(&mut seats, 1, "1 a", Change::Unplugged);
        assert_eq!(send(&mut seats, 8, "ninth a", START), start_of(1));
    }

    #[test]
    fn an_unfocused_window_hears_nothing_and_then_finds_the_stick_where_it_is() {
        let mut seats = Seats::default();
        send(&mut seats, 0, "pad a", START);
        assert_eq!(seats.set_focused(false).count(), 0);
        assert_eq!(send(&mut seats, 1, "pad b", START), []);
        assert_eq!(send(&mut seats, 0, "pad a", Change::Axis(Axis::RightStickX, 0.5)), []);
        assert_eq!(seats.pad_of(0), None);
        assert_eq!(seats.set_focused(true).collect::<Vec<_>>(), [Event::Stick(0, Stick::Right, [0.5, 0.0])]);
        assert_eq!(seats.pad_of(1), None);
    }
}
