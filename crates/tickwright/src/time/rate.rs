//! A rate as an exact ratio, because 1/60 s has no exact length in nanoseconds.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::StepLength;
use crate::{Error, Result};

/// Keeps an hour in ns × steps within 64 bits.
const MAX_TERM: u64 = 1_000_000;

/// So many steps (or frames) in so many seconds, exactly.
///
/// ```
/// use std::time::Duration;
/// use tickwright::Rate;
///
/// assert_eq!(Rate::HZ_60.time_of(30), Duration::from_millis(500));
/// assert_eq!("60000/1001".parse::<Rate>()?, Rate::ratio(60_000, 1001)?);
/// assert!(Rate::hz(0).is_err());
/// # Ok::<(), tickwright::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rate {
    steps: u32,
    seconds: u32,
}

impl Rate {
    /// Sixty a second.
    pub const HZ_60: Self = Self { steps: 60, seconds: 1 };

    /// `steps` a second, from 1 to 1,000,000.
    pub fn hz(steps: u32) -> Result<Self> {
        Self::ratio(steps, 1)
    }

    /// `steps` every `seconds`. In lowest terms, each must be from 1 to 1,000,000.
    pub fn ratio(steps: u32, seconds: u32) -> Result<Self> {
        Self::reduced(steps.into(), seconds.into())
    }

    fn reduced(steps: u64, seconds: u64) -> Result<Self> {
        let common = greatest_common_divisor(steps, seconds).max(1);
        let terms = [steps / common, seconds / common];
        if terms.iter().any(|term| !(1..=MAX_TERM).contains(term)) {
            return Err(Error::invalid(format!(
                "a rate of {steps} in {seconds} s is out of range: both numbers must be from 1 to 1,000,000"
            )));
        }
        Ok(Self { steps: terms[0] as u32, seconds: terms[1] as u32 })
    }

    /// The rate of steps of this length.
    pub(super) fn of(StepLength { parts, per_second }: StepLength) -> Self {
        let common = greatest_common_divisor(per_second.into(), parts.into()) as u32;
        Self { steps: per_second / common, seconds: parts / common }
    }

    pub(crate) const fn step_length(self) -> StepLength {
        StepLength { parts: self.seconds, per_second: self.steps }
    }

    /// The ratio's numerator.
    pub const fn steps(self) -> u32 {
        self.steps
    }

    /// The ratio's denominator.
    pub const fn seconds(self) -> u32 {
        self.seconds
    }

    /// Steps a second, rounded to a float.
    pub fn as_hz(self) -> f64 {
        f64::from(self.steps) / f64::from(self.seconds)
    }

    /// How long `count` steps take, rounded down to a nanosecond only once.
    pub fn time_of(self, count: u64) -> Duration {
        self.step_length().times(count)
    }
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// Reads `60`, `59.94` or `60000/1001`.
impl FromStr for Rate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |digits: &str| digits.trim().parse::<u64>().ok();
        let terms = match (text.split_once('/'), text.trim().split_once('.')) {
            (Some((steps, seconds)), _) => number(steps).zip(number(seconds)),
            (None, Some((whole, fraction))) => {
                let scale = u32::try_from(fraction.len()).ok().and_then(|places| 10_u64.checked_pow(places));
                number(&format!("{whole}{fraction}")).zip(scale)
            }
            (None, None) => number(text).zip(Some(1)),
        };
        let (steps, seconds) = terms.ok_or_else(|| {
            Error::invalid(format!("{text:?} is not a rate: write it like 60, 59.94 or 60000/1001"))
        })?;
        Self::reduced(steps, seconds)
    }
}

/// Writes `60` or `60000/1001`, which parse back to the same rate.
impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.seconds {
            1 => write!(f, "{}", self.steps),
            seconds => write!(f, "{}/{seconds}", self.steps),
        }
    }
}
