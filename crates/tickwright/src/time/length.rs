//! A step's length as an exact fraction of a second, because 1/60 s has none in nanoseconds.

use std::time::Duration;

const NANOS_PER_SECOND: u64 = 1_000_000_000;
const MICROS_PER_SECOND: u32 = 1_000_000;

/// `parts / per_second` seconds. Both are from 1 to 1,000,000.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StepLength {
    pub(crate) parts: u32,
    pub(crate) per_second: u32,
}

impl StepLength {
    /// Held to 1 µs..=1 s, and left unreduced, so that the parts of every variable step are microseconds.
    pub(crate) const fn from_micros(micros: u64) -> Self {
        let parts = match micros {
            0 => 1,
            1..1_000_000 => micros as u32,
            _ => MICROS_PER_SECOND,
        };
        Self { parts, per_second: MICROS_PER_SECOND }
    }

    /// How long `count` such steps take, rounded down to a nanosecond only once.
    pub(crate) fn times(self, count: u64) -> Duration {
        let nanos = u128::from(count) * u128::from(self.units()) / u128::from(self.per_second);
        Duration::from_nanos_u128(nanos.min(Duration::MAX.as_nanos()))
    }

    /// The length of step `number` in whole nanoseconds, such that those of a row of steps sum exactly.
    #[inline]
    pub(crate) fn duration_of(self, number: u64) -> Duration {
        let per_second = u64::from(self.per_second);
        let whole = self.units() / per_second;
        let rest = self.units() % per_second;
        // Each step leaves `rest` over, and takes a nanosecond more whenever those come to a whole one.
        let carries = number % per_second * rest % per_second < rest;
        Duration::from_nanos(whole + u64::from(carries))
    }

    /// In seconds. Both terms are exact in an `f32`, so this rounds once.
    #[inline]
    pub(crate) fn dt(self) -> f32 {
        self.parts as f32 / self.per_second as f32
    }

    /// In ns × `per_second`, which is a whole number.
    pub(crate) fn units(self) -> u64 {
        u64::from(self.parts) * NANOS_PER_SECOND
    }
}
