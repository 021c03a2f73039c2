//! Frame deadlines. Each follows from the one before, not from when the loop woke, so a sleep that
//! overshoots does not lower the rate.

use std::time::Duration;

use crate::Rate;

/// Says when the next frame is due. It never sleeps, so it suits any loop and any clock.
///
/// Timestamps count from any fixed moment. A frame that begins up to one period late is made up for
/// by the next. After a longer stall the schedule starts afresh, with no burst of short frames.
///
/// ```
/// use std::time::Duration;
/// use tickwright::{Rate, pacing::Limiter};
///
/// let mut limiter = Limiter::new(Rate::HZ_60);
/// let mut now = Duration::ZERO;
/// for _ in 0..600 {
///     let due = limiter.begin_frame(now);
///     // Update, draw, then sleep until `due`. This sleep always overshoots.
///     now = due + Duration::from_micros(900);
/// }
/// assert_eq!(limiter.deadline(), Duration::from_secs(10));
/// ```
#[derive(Clone, Debug)]
pub struct Limiter {
    rate: Rate,
    deadline: Option<Duration>,
    /// What `deadline` lacks of the exact time, in nanoseconds × the rate's numerator.
    remainder: u64,
}

impl Limiter {
    /// A limiter for `rate` frames a second. The first frame is due at once.
    pub fn new(rate: Rate) -> Self {
        Self { rate, deadline: None, remainder: 0 }
    }

    /// Changes the rate. The deadline already given stands.
    pub fn set_rate(&mut self, rate: Rate) {
        if rate != self.rate {
            self.rate = rate;
            self.remainder = 0;
        }
    }

    /// When the next frame is due: what [`begin_frame`](Self::begin_frame) last returned, or zero.
    pub fn deadline(&self) -> Duration {
        self.deadline.unwrap_or_default()
    }

    /// Notes that a frame begins at `now`, and returns when the next one is due.
    pub fn begin_frame(&mut self, now: Duration) -> Duration {
        let frames = u64::from(self.rate.steps());
        let span = u64::from(self.rate.seconds()) * 1_000_000_000;
        let period = Duration::from_nanos(span / frames);

        // Far too early means a redraw out of turn, or a clock that went backwards.
        let start = match self.deadline {
            Some(due) if due.abs_diff(now) < period => due,
            _ => {
                self.remainder = 0;
                now
            }
        };
        let exact = span + self.remainder;
        self.remainder = exact % frames;
        *self.deadline.insert(start.saturating_add(Duration::from_nanos(exact / frames)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORK: Duration = Duration::from_millis(2);
    const OVERSHOOT: Duration = Duration::from_micros(900);

    /// The times at which frames begin, when frame `n` takes `work(n)` and every sleep overshoots.
    fn starts(rate: Rate, frames: usize, work: impl Fn(usize) -> Duration) -> Vec<Duration> {
        let mut limiter = Limiter::new(rate);
        let mut starts = vec![Duration::ZERO];
        for frame in 0..frames {
            let due = limiter.begin_frame(starts[frame]);
            let done = starts[frame] + work(frame);
            starts.push(if done < due { due + OVERSHOOT } else { done });
        }
        starts
    }

    #[test]
    fn six_hundred_frames_take_ten_seconds_though_every_sleep_overshoots() {
        assert_eq!(starts(Rate::HZ_60, 600, |_| WORK)[600], Duration::from_secs(10) + OVERSHOOT);
    }

    #[test]
    fn sixty_thousand_frames_at_59_94_take_exactly_1001_seconds() {
        let rate = Rate::ratio(60_000, 1001).unwrap();
        assert_eq!(starts(rate, 60_000, |_| WORK)[60_000], Duration::from_secs(1001) + OVERSHOOT);
    }

    #[test]
    fn no_short_frame_follows_a_stall() {
        let starts = starts(Rate::HZ_60, 60, |n| if n == 10 { Duration::from_millis(200) } else { WORK });
        let shortest = starts.windows(2).map(|pair| pair[1] - pair[0]).min();
        assert_eq!(shortest, Some(Duration::from_nanos(16_666_666)));
    }

    #[test]
    fn a_slightly_late_frame_is_made_up_for() {
        let starts = starts(Rate::HZ_60, 60, |n| if n == 10 { Duration::from_millis(20) } else { WORK });
        assert_eq!(starts[60], Duration::from_secs(1) + OVERSHOOT);
    }

    #[test]
    fn frames_out_of_turn_never_push_the_deadline_two_periods_ahead() {
        let mut limiter = Limiter::new(Rate::hz(50).unwrap());
        for now in (0..100).map(Duration::from_millis) {
            assert!(limiter.begin_frame(now) < now + Duration::from_millis(40));
        }
    }

    #[test]
    fn a_clock_that_goes_backwards_causes_no_long_wait() {
        let mut limiter = Limiter::new(Rate::hz(50).unwrap());
        limiter.begin_frame(Duration::from_millis(1000));
        assert_eq!(limiter.begin_frame(Duration::from_millis(400)), Duration::from_millis(420));
    }

    #[test]
    fn a_new_rate_counts_from_the_standing_deadline() {
        let mut limiter = Limiter::new(Rate::hz(50).unwrap());
        limiter.begin_frame(Duration::ZERO);
        limiter.set_rate(Rate::hz(100).unwrap());
        assert_eq!(limiter.begin_frame(Duration::from_millis(21)), Duration::from_millis(30));
    }
}
