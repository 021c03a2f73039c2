//! A page is not told its display's rate, so that is measured from its animation frames.

use std::time::Duration;

use tickwright::Rate;

const FRAMES: usize = 64;
/// Timestamps may be rounded to a millisecond.
const SAME_LENGTH: Duration = Duration::from_micros(1100);
/// Below this a slow game is far likelier than a slow display.
const LEAST_HZ: f64 = 48.0;
const SAME_RATE: f64 = 0.03;

#[derive(Default)]
pub(crate) struct RefreshMeter {
    last: Duration,
    lengths: Vec<Duration>,
    pub(crate) rate: Option<Rate>,
}

impl RefreshMeter {
    pub(crate) fn observe(&mut self, timestamp: Duration) {
        self.lengths.push(timestamp.saturating_sub(std::mem::replace(&mut self.last, timestamp)));
        if self.lengths.len() < FRAMES {
            return;
        }
        // The short frames are those that missed no refresh.
        let short = *self.lengths.select_nth_unstable(FRAMES / 4).1;
        self.lengths.retain(|length| length.abs_diff(short) <= SAME_LENGTH);
        let hz = self.lengths.len() as f64 / self.lengths.drain(..).sum::<Duration>().as_secs_f64();
        if hz >= LEAST_HZ && self.rate.is_none_or(|rate| (rate.as_hz() / hz - 1.0).abs() > SAME_RATE) {
            self.rate = Rate::hz(hz.round() as u32).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_is_found_through_rounding_and_missed_refreshes_and_a_slow_game_is_no_slow_display() {
        let (mut meter, mut ms) = (RefreshMeter::default(), 0.0);
        for (hz, found) in [(60.0, 60.0), (144.0, 144.0), (120.0, 120.0), (20.0, 120.0), (75.0, 75.0)] {
            for frame in 0..4 * FRAMES {
                ms += if frame % 7 == 0 { 2000.0 } else { 1000.0 } / hz;
                meter.observe(Duration::from_millis(ms as u64));
            }
            assert!((meter.rate.unwrap().as_hz() - found).abs() <= 1.0, "{hz}: {:?}", meter.rate);
        }
    }
}
