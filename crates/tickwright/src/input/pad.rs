//! All that a step learns of a player. It is integers only, so keyboard, replay and network give the same bits.

use super::Action;
use super::action::bit;

/// Pointer positions and motion are kept in these fractions of a unit.
pub(super) const SUBUNITS: f32 = 256.0;
const STICK_LEVELS: f32 = 127.0;
/// A gamepad has two triggers and four axes.
const PARTIALS: usize = 6;

/// One of a gamepad's two sticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stick {
    /// The left stick.
    Left,
    /// The right stick.
    Right,
}

/// The ready-made input: one player's buttons, sticks, pointer and motion in one step.
///
/// It holds levels only. A press is a button held now and not in the step before:
/// see [`Step::pressed`](crate::Step::pressed).
///
/// ```
/// use tickwright::{Pad, Stick, actions};
///
/// actions! { enum Button { Jump, Fire } }
/// let pad = Pad::default().with(Button::Fire).with_stick(Stick::Left, [1.0, 0.0]);
/// assert!(pad.held(Button::Fire) && !pad.held(Button::Jump));
/// assert_eq!(pad.stick(Stick::Left), [1.0, 0.0]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pad {
    pub(super) buttons: u32,
    pub(super) sticks: [[i8; 2]; 2],
    pub(super) pointer: [i32; 2],
    pub(super) motion: [i32; 2],
    /// The buttons that are pressed part way, from the highest: one more than the slot, then the 255ths. 0 is none.
    pub(super) partials: [[u8; 2]; PARTIALS],
}

impl Pad {
    /// Whether the action's button is down.
    #[inline]
    pub fn held(&self, action: impl Action) -> bool {
        self.buttons & bit(action) != 0
    }

    /// How far the action's button is pressed, from 0 to 1. It is between them only for an
    /// [analog](crate::Bindings::analog) action on a trigger or a stick's direction.
    pub fn amount(&self, action: impl Action) -> f32 {
        let partial = self.partials.iter().find(|[mark, _]| mark.checked_sub(1) == Some(action.slot()));
        partial.map_or(self.held(action).into(), |&[_, amount]| f32::from(amount) / f32::from(u8::MAX))
    }

    /// A stick's position, each axis from -1 to 1; x runs right and y down.
    pub fn stick(&self, stick: Stick) -> [f32; 2] {
        self.sticks[stick as usize].map(|level| (f32::from(level) / STICK_LEVELS).max(-1.0))
    }

    /// Where the pointer is, in the game's units. In the step of a click, where that click was made.
    pub fn pointer(&self) -> [f32; 2] {
        self.pointer.map(|value| value as f32 / SUBUNITS)
    }

    /// This step's share of the mouse's motion.
    pub fn motion(&self) -> [f32; 2] {
        self.motion.map(|value| value as f32 / SUBUNITS)
    }

    /// This pad with a button down, for bots and tests.
    #[must_use]
    pub fn with(self, action: impl Action) -> Self {
        Self { buttons: self.buttons | bit(action), ..self }
    }

    /// This pad with a button's [`amount`](Self::amount) set, rounded to 1/255. Six buttons can have one.
    #[must_use]
    pub fn with_amount(mut self, action: impl Action, amount: f32) -> Self {
        self.set_partial(bit(action), Some(amount));
        self
    }

    pub(super) fn set_partial(&mut self, button: u32, amount: Option<f32>) {
        let mark = button.trailing_zeros() as u8 + 1;
        let place = |mark| self.partials.iter().position(|partial| partial[0] == mark);
        if let Some(place) = place(mark).or(place(0)).filter(|_| button != 0) {
            self.partials[place] = amount.map_or([0; 2], |amount| [mark, to_255ths(amount)]);
            self.partials.sort_unstable_by(|a, b| b.cmp(a));
        }
    }

    /// This pad with a stick moved, rounded to 1/127.
    #[must_use]
    pub fn with_stick(mut self, stick: Stick, position: [f32; 2]) -> Self {
        self.sticks[stick as usize] =
            position.map(|axis| libm::roundf(axis.clamp(-1.0, 1.0) * STICK_LEVELS) as i8);
        self
    }

    /// This pad with the pointer moved, rounded to 1/256.
    #[must_use]
    pub fn with_pointer(self, position: [f32; 2]) -> Self {
        Self { pointer: to_subunits(position), ..self }
    }

    /// This pad with other motion, rounded to 1/256.
    #[must_use]
    pub fn with_motion(self, motion: [f32; 2]) -> Self {
        Self { motion: to_subunits(motion), ..self }
    }
}

pub(super) fn to_255ths(amount: f32) -> u8 {
    libm::roundf(amount * f32::from(u8::MAX)) as u8
}

fn to_subunits(point: [f32; 2]) -> [i32; 2] {
    point.map(|value| libm::roundf(value * SUBUNITS) as i32)
}

/// A pad is stored as a list of integers without its trailing zeros, so buttons alone take two bytes of CBOR.
#[cfg(feature = "serde")]
mod stored {
    use std::fmt;

    use serde::de::{Error as _, SeqAccess, Visitor};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{PARTIALS, Pad};

    const FIELDS: usize = 9 + PARTIALS;

    #[inline]
    fn fields(pad: &Pad) -> [i64; FIELDS] {
        let [[left_x, left_y], [right_x, right_y]] = pad.sticks.map(|stick| stick.map(i64::from));
        let [[x, y], [motion_x, motion_y]] = [pad.pointer, pad.motion].map(|point| point.map(i64::from));
        let [a, b, c, d, e, f] = pad.partials.map(|partial| u16::from_be_bytes(partial).into());
        [pad.buttons.into(), left_x, left_y, right_x, right_y, x, y, motion_x, motion_y, a, b, c, d, e, f]
    }

    impl Serialize for Pad {
        #[inline]
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let fields = fields(self);
            let used = fields.iter().rposition(|&field| field != 0).map_or(0, |last| last + 1);
            fields[..used].serialize(serializer)
        }
    }

    impl<'de> Deserialize<'de> for Pad {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            deserializer.deserialize_seq(Fields)
        }
    }

    /// A recording reads each new input back, and must not allocate for it.
    struct Fields;

    impl<'de> Visitor<'de> for Fields {
        type Value = Pad;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "a list of up to {FIELDS} integers")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Pad, A::Error> {
            let out_of_range = || A::Error::custom("a pad's value is out of range");
            let mut stored = [0; FIELDS];
            let mut places = stored.iter_mut();
            while let Some(field) = list.next_element()? {
                *places.next().ok_or_else(out_of_range)? = field;
            }
            let pair = |at: usize| [stored[at] as i32, stored[at + 1] as i32];
            let sticks = [pair(1), pair(3)].map(|stick| stick.map(|axis| axis as i8));
            let partials = std::array::from_fn(|place| (stored[9 + place] as u16).to_be_bytes());
            let pad = Pad { buttons: stored[0] as u32, sticks, pointer: pair(5), motion: pair(7), partials };
            (stored == fields(&pad)).then_some(pad).ok_or_else(out_of_range)
        }
    }
}
