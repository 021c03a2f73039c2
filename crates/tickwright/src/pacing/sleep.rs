//! The limiter joined to the system clock: the one place in this crate that reads it.

use std::time::{Duration, Instant};

use super::Limiter;
use crate::Rate;

/// A [`Limiter`] that waits: it sleeps for most of the time and spins for the last moment.
///
/// ```no_run
/// use tickwright::{Rate, pacing::SleepingLimiter};
///
/// let mut limiter = SleepingLimiter::new(Rate::HZ_60);
/// loop {
///     let elapsed = limiter.wait();
///     // Advance the clock by `elapsed`, update, draw.
/// }
/// ```
#[derive(Clone, Debug)]
pub struct SleepingLimiter {
    limiter: Limiter,
    origin: Instant,
    frame_start: Option<Duration>,
}

impl SleepingLimiter {
    /// A limiter for `rate` frames a second.
    pub fn new(rate: Rate) -> Self {
        Self { limiter: Limiter::new(rate), origin: Instant::now(), frame_start: None }
    }

    /// Changes the rate. The wait already planned stands.
    pub fn set_rate(&mut self, rate: Rate) {
        self.limiter.set_rate(rate);
    }

    /// Blocks until the next frame is due, and returns the time since the last call returned.
    /// The first call returns zero, at once.
    pub fn wait(&mut self) -> Duration {
        spin_sleep::sleep_until(self.origin + self.limiter.deadline());
        let now = self.origin.elapsed();
        self.limiter.begin_frame(now);
        self.frame_start.replace(now).map_or(Duration::ZERO, |before| now.saturating_sub(before))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // Only a lower bound is certain on a busy machine.
    #[test]
    fn five_frames_at_500_fps_never_take_less_than_ten_milliseconds() {
        let mut limiter = SleepingLimiter::new(Rate::hz(500).unwrap());
        assert_eq!(limiter.wait(), Duration::ZERO);
        assert!((0..5).map(|_| limiter.wait()).sum::<Duration>() >= Duration::from_millis(10));
    }
}
