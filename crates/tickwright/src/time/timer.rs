//! Timers as plain data that end on the exact step.

use std::time::Duration;

use super::{Span, nanos};

/// Counts seconds of game time, once or over and over. Keep it in the world and advance it in update.
///
/// ```
/// use tickwright::{Clock, Timer, Timestep};
///
/// let mut respawn = Timer::once(1.2);
/// let mut clock = Clock::new(Timestep::default());
/// while !respawn.is_finished() {
///     clock.advance(std::time::Duration::from_millis(5));
///     while let Some(step) = clock.next_step() {
///         respawn.advance(step.duration());
///     }
/// }
/// assert_eq!(clock.steps(), 72);
/// ```
///
/// The default timer has already finished.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Timer {
    /// In nanoseconds, as is `left`.
    length: u64,
    left: u64,
    state: State,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
enum State {
    Once,
    Repeat,
    #[default]
    Done,
}

impl Timer {
    /// Fires once, on the step in which `length` is reached.
    pub fn once(length: impl Span) -> Self {
        let length = nanos(length.to_duration());
        Self { length, left: length, state: State::Once }
    }

    /// Fires every `period`, without drift. With a period of zero it fires once a step.
    pub fn repeating(period: impl Span) -> Self {
        Self { state: State::Repeat, ..Self::once(period) }
    }

    /// Lets a step's [`duration`](crate::Step::duration) pass, and returns how often the timer fired in it.
    pub fn advance(&mut self, duration: Duration) -> u32 {
        // Steps are rounded down to a nanosecond or a microsecond, and a length such as 1/60 s may be rounded
        // up. Without this slack, that would end a timer a whole step late. The shortfall is carried.
        let slack = (self.length / 1000).min(999);
        let passed = nanos(duration);
        let Some(beyond) = passed.saturating_add(slack).checked_sub(self.left) else {
            self.left -= passed;
            return 0;
        };
        match self.state {
            State::Done => 0,
            State::Once => {
                self.left = 0;
                self.state = State::Done;
                1
            }
            State::Repeat if self.length == 0 => 1,
            State::Repeat => {
                self.left = (self.length - beyond % self.length).saturating_add(slack);
                u32::try_from(beyond / self.length).unwrap_or(u32::MAX).saturating_add(1)
            }
        }
    }

    /// Starts again from the beginning.
    pub fn restart(&mut self) {
        self.left = self.length;
        if self.state == State::Done {
            self.state = State::Once;
        }
    }

    /// Changes its length or period, and keeps the time that has passed. If that is already more, it fires in the
    /// next step. A timer that has finished stays so.
    pub fn set_length(&mut self, length: impl Span) {
        let length = nanos(length.to_duration());
        if !self.is_finished() {
            self.left = self.left.saturating_add(length).saturating_sub(self.length);
        }
        self.length = length;
    }

    /// Whether it has fired for the last time. A repeating timer never has.
    pub fn is_finished(&self) -> bool {
        self.state == State::Done
    }

    /// The time until it fires.
    pub fn remaining(&self) -> Duration {
        Duration::from_nanos(self.left.min(self.length))
    }

    /// The time since it started or last repeated.
    pub fn elapsed(&self) -> Duration {
        Duration::from_nanos(self.length.saturating_sub(self.left))
    }

    /// From 0 at the start to 1 at the end. Always 1 for a length of zero.
    pub fn progress(&self) -> f32 {
        match self.length {
            0 => 1.0,
            length => (length.saturating_sub(self.left) as f64 / length as f64) as f32,
        }
    }
}
