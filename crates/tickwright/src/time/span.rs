//! Lengths of time, as game code likes to write them.

use std::time::Duration;

/// A length of time: a [`Duration`], or seconds as `f32` or `f64`.
///
/// Negative and NaN seconds are zero. An `f32` such as `1.2`, which only approximates a whole number of
/// milliseconds, means exactly that number.
pub trait Span: Copy {
    /// This length as a `Duration`.
    fn to_duration(self) -> Duration;
}

impl Span for Duration {
    fn to_duration(self) -> Duration {
        self
    }
}

impl Span for f64 {
    fn to_duration(self) -> Duration {
        Duration::try_from_secs_f64(self).unwrap_or(if self > 0.0 { Duration::MAX } else { Duration::ZERO })
    }
}

impl Span for f32 {
    fn to_duration(self) -> Duration {
        let whole_millis = libm::round(f64::from(self) * 1000.0) / 1000.0;
        if whole_millis as f32 == self { whole_millis } else { f64::from(self) }.to_duration()
    }
}

/// Saturates at 584 years.
#[inline]
pub(crate) fn nanos(duration: Duration) -> u64 {
    u64::try_from(duration.as_nanos()).unwrap_or(u64::MAX)
}
