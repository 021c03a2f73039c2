//! How long a step is.

use std::fmt;
use std::time::Duration;

use super::{Rate, Span, StepLength, nanos};
use crate::{Error, Result};

/// The rule that sets each step's length: fixed, or the frame's time up to a cap.
///
/// ```
/// use tickwright::{Rate, Timestep};
///
/// assert_eq!(Timestep::default(), Timestep::fixed(Rate::HZ_60));
/// assert_eq!(Timestep::capped(1.0 / 30.0)?, Timestep::CAPPED);
/// # Ok::<(), tickwright::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Timestep {
    /// The fixed step, or the cap.
    pub(crate) longest: StepLength,
    pub(crate) capped: bool,
}

impl Timestep {
    /// The variable step with the usual cap, 1/30 s.
    pub const CAPPED: Self = Self { longest: StepLength::from_micros(33_333), capped: true };

    /// Every step is equally long. The world is the same at any frame rate.
    pub const fn fixed(rate: Rate) -> Self {
        Self::every(rate.step_length())
    }

    pub(crate) const fn every(length: StepLength) -> Self {
        Self { longest: length, capped: false }
    }

    /// A step a frame, as long as the frame but at most `cap` (1 µs to 1 s), in whole microseconds.
    pub fn capped(cap: impl Span) -> Result<Self> {
        let cap = cap.to_duration();
        if !(Duration::from_micros(1)..=Duration::from_secs(1)).contains(&cap) {
            return Err(Error::invalid(format!("a step cannot be capped at {cap:?}: choose 1 µs to 1 s")));
        }
        Ok(Self { longest: StepLength::from_micros(nanos(cap) / 1000), capped: true })
    }

    /// The fixed step's rate; `None` for the variable step.
    pub fn rate(self) -> Option<Rate> {
        (!self.capped).then(|| Rate::of(self.longest))
    }

    /// The variable step's cap; `None` for the fixed step.
    pub fn cap(self) -> Option<Duration> {
        self.capped.then(|| self.longest.times(1))
    }

    /// The length of the step for a frame of this length.
    pub(crate) fn length_for(self, frame: Duration) -> StepLength {
        self.cap().map_or(self.longest, |cap| StepLength::from_micros(nanos(frame.min(cap)) / 1000))
    }
}

impl Default for Timestep {
    fn default() -> Self {
        Self::fixed(Rate::HZ_60)
    }
}

impl fmt::Display for Timestep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cap() {
            Some(cap) => write!(f, "variable, capped at {cap:?}"),
            None => write!(f, "fixed at {} Hz", Rate::of(self.longest)),
        }
    }
}

/// One step's number and length, as a [`Clock`](super::Clock) hands it out.
#[derive(Clone, Copy, Debug)]
pub struct StepTime {
    pub(super) number: u64,
    pub(crate) length: StepLength,
    pub(super) dt: f32,
}

impl StepTime {
    #[inline]
    pub(crate) fn new(number: u64, length: StepLength) -> Self {
        Self { number, length, dt: length.dt() }
    }

    /// Counts from 1.
    #[inline]
    pub fn number(self) -> u64 {
        self.number
    }

    /// The length in seconds, for movement. Never 0, and the same for every fixed step.
    #[inline]
    pub fn dt(self) -> f32 {
        self.dt
    }

    /// The length for [timers](super::Timer). It varies by a nanosecond so that it sums exactly: at 60 Hz,
    /// any 60 in a row make one second.
    #[inline]
    pub fn duration(self) -> Duration {
        self.length.duration_of(self.number)
    }
}
