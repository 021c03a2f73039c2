//! Finds a steady beat in noisy frame times. All times are nanoseconds.
//!
//! Under vsync, timestamps scatter about a straight line: a late one is followed by a short frame.
//! Without it, each frame's length is its own and timestamps wander off any line. That tells them apart.

use std::ops::RangeInclusive;

/// Frames remembered. Over this many, 1 ms of noise leaves the period uncertain by 2.4 µs.
pub(super) const HISTORY: usize = 128;
/// How much of a period a frame must be off before it counts as a refresh more or fewer. Over a half,
/// because a late timestamp is far more common than a missed refresh.
const MISS: f64 = 0.7;
/// How much of a timestamp's lateness is still expected to be made up a frame later.
const LATENESS_KEPT: f64 = 0.75;
/// Scatter below a microsecond is rounding.
const ROUNDING: f64 = 1e3;
/// Frames among half of which at least one is likely to be on time.
const STRETCH: usize = 32;
/// How closely, in periods, the earliest timestamps of two stretches agree under vsync.
const LEVEL: f64 = 0.04;
/// A period this much finer than the frames would fit anything.
const MOST_REFRESHES: f64 = 4.0;

/// Displays outside 19 to 1,100 Hz do not exist, though drivers do report 0 and 1.
pub(super) const LIKELY_PERIODS: RangeInclusive<f64> = 0.9e6..=52e6;

/// Counts the refreshes that each frame spans.
#[derive(Clone, Copy, Debug)]
pub(super) struct Beat {
    pub(super) period: f64,
    /// The refreshes in most frames: 2 at half rate.
    pub(super) usual: f64,
    /// How late the latest timestamp was, next to the few before it.
    pub(super) lateness: f64,
}

impl Beat {
    pub(super) fn count(&mut self, elapsed: f64) -> f64 {
        let span = self.lateness * LATENESS_KEPT + elapsed;
        let off = span / self.period - self.usual;
        let refreshes = if off.abs() < MISS {
            self.usual
        } else {
            (self.usual + (off + (1.0 - MISS).copysign(off)).trunc()).max(1.0)
        };
        self.lateness = span - refreshes * self.period;
        refreshes
    }

    /// How far from any refresh a frame of unusual length ended, in periods. A missed refresh gives about 0.
    pub(super) fn stray(&self, elapsed: f64, refreshes: f64) -> f64 {
        if refreshes == self.usual { 0.0 } else { (elapsed / self.period - refreshes).abs() }
    }
}

/// The least-squares line through some timestamps, against the refreshes counted up to each.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    pub(super) beat: Beat,
    /// The timestamps' standard deviation about the line, in periods.
    pub(super) scatter: f64,
    /// Their variance over that of the frame times: 0.5 for pure noise, frames / 15 for a random walk.
    pub(super) wander: f64,
    /// The mean of [`Beat::stray`].
    pub(super) stray: f64,
    /// How many stretches, of at most 3, have their earliest timestamp level with that of the one before.
    /// However rough a game is, vsync never lets it be early.
    pub(super) level_floors: usize,
}

pub(super) fn is_whole(number: f64, tolerance: f64) -> bool {
    fraction(number.abs() + tolerance) < 2.0 * tolerance
}

/// `f64::fract`, without its call into the maths library on plain x86-64.
pub(super) fn fraction(number: f64) -> f64 {
    number - number as i64 as f64
}

/// The latest frame times.
#[derive(Clone, Debug)]
pub(super) struct History {
    ring: [f32; HISTORY],
    frames: u64,
}

impl History {
    pub(super) const EMPTY: Self = Self { ring: [0.0; HISTORY], frames: 0 };

    pub(super) fn push(&mut self, elapsed: f64) {
        self.ring[self.frames as usize % HISTORY] = elapsed as f32;
        self.frames += 1;
    }

    /// How many frames have ever been pushed.
    pub(super) fn frames(&self) -> u64 {
        self.frames
    }

    /// The latest `count` frames, oldest first.
    fn latest(&self, count: usize) -> impl Iterator<Item = f64> {
        let (newer, older) = self.ring.split_at(self.frames as usize % HISTORY);
        older.iter().chain(newer).skip(HISTORY - count).map(|&elapsed| elapsed.into())
    }

    /// The mean of the latest `count` frames, leaving out hitches.
    fn typical(&self, count: usize) -> f64 {
        let mean_below = |limit: f64| {
            let kept = self.latest(count).filter(|&elapsed| elapsed < limit);
            let (sum, frames) = kept.fold((0.0, 0.0), |(sum, frames), elapsed| (sum + elapsed, frames + 1.0));
            sum / frames
        };
        mean_below((1.0 + MISS) * mean_below(f64::INFINITY))
    }

    /// Fits the latest `count` frames, counting refreshes of about `period`, or else one a frame.
    pub(super) fn fit(&self, count: usize, period: Option<f64>) -> Option<Fit> {
        if self.frames < count as u64 {
            return None;
        }
        let typical = self.typical(count);
        let period = period.unwrap_or(typical);
        let usual = (typical / period).round();
        if !(1.0..=MOST_REFRESHES).contains(&usual) || !LIKELY_PERIODS.contains(&period) {
            return None;
        }
        let mut beat = Beat { period, usual, lateness: 0.0 };
        // x counts refreshes; y is how far the timestamp is from x periods.
        let [mut n, mut x, mut y, mut dd, mut stray] = [0.0; 5];
        let [mut sx, mut sy, mut sxx, mut sxy, mut syy] = [0.0; 5];
        let mut floors = [f64::INFINITY; HISTORY / STRETCH];
        for (frame, elapsed) in self.latest(count).enumerate() {
            let refreshes = beat.count(elapsed);
            let d = elapsed - refreshes * period;
            (n, x, y, dd) = (n + 1.0, x + refreshes, y + d, dd + d * d);
            (sx, sy, sxx, sxy, syy) = (sx + x, sy + y, sxx + x * x, sxy + x * y, syy + y * y);
            stray += beat.stray(elapsed, refreshes);
            // Half of each is skipped, or one dip across a border would make two stretches agree.
            if frame % STRETCH >= STRETCH / 2 {
                floors[frame / STRETCH] = floors[frame / STRETCH].min(y);
            }
        }
        let covariance = sxy - sx * sy / n;
        let slope = covariance / (sxx - sx * sx / n);
        let about_line = ((syy - sy * sy / n - slope * covariance) / n).max(0.0);
        let between_frames = (dd - y * y / n) / n + ROUNDING * ROUNDING;
        (slope.abs() < period / 4.0).then(|| Fit {
            beat: Beat { period: period + slope, ..beat },
            scatter: about_line.sqrt() / period,
            wander: about_line / between_frames,
            stray: stray / n,
            level_floors: floors
                .windows(2)
                .filter(|pair| is_whole((pair[1] - pair[0]) / period, LEVEL))
                .count(),
        })
    }
}
