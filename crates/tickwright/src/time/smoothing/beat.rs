//! Finds a steady beat in noisy frame times. All times are nanoseconds.
//!
//! Under vsync, timestamps scatter about a straight line: a late one is followed by a short frame.
//! Without it, each frame's length is its own and timestamps wander off any line. That tells them apart.

use std::ops::RangeInclusive;

/// Frames taken in at a time. Among half as many, at least one is likely to be on time.
const STRETCH: usize = 32;
/// Stretches remembered. Over this many, 1 ms of noise leaves the period uncertain by 2.4 µs.
pub(super) const STRETCHES: usize = 4;
/// How much of a period a frame must be off before it counts as a refresh more or fewer. Over a half,
/// because a late timestamp is far more common than a missed refresh.
const MISS: f64 = 0.7;
/// How much of a timestamp's lateness is still expected to be made up a frame later.
const LATENESS_KEPT: f64 = 0.75;
/// Scatter below a microsecond is rounding.
const ROUNDING: f64 = 1e3;
/// What browsers round timestamps to.
const MILLISECOND: f64 = 1e6;
/// How much of the noise that was measured is remembered a frame later. It halves in 47 s at 60 Hz.
const NOISE_KEPT: f64 = 1.0 - 1.0 / 4096.0;
/// A timestamp that is off by more than this many times the noise is really off.
const NOISE_MARGIN: f64 = 4.0;
/// The share of the frames' variance that two lengths must explain. Of bell-shaped noise they explain 0.64.
const TWO_LENGTHS: f64 = 0.85;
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
    /// The most lateness that one frame has lately made up. Noise is paid back, and a slow frame is not.
    pub(super) noise: f64,
    /// How much longer than usual the latest frame was.
    excess: f64,
}

impl Beat {
    pub(super) fn with_period(self, period: f64) -> Self {
        Self { period, ..self }
    }

    /// How far noise alone could put a timestamp off the beat.
    pub(super) fn tolerance(&self) -> f64 {
        NOISE_MARGIN * self.noise + ROUNDING
    }

    /// Whether the latest frame really was off the beat. If so, the beat goes on from where it ended.
    pub(super) fn slip(&mut self) -> bool {
        let has_slipped = self.lateness.abs() > self.tolerance();
        if has_slipped {
            // Half stays, so that a run of such frames is seen as one.
            self.lateness = (self.tolerance() / 2.0).copysign(self.lateness);
        }
        has_slipped
    }

    /// The refreshes in a frame, and its stray: if that number is unusual, how many periods the frame
    /// is from spanning it exactly. A missed refresh strays by about 0.
    #[inline]
    pub(super) fn count(&mut self, elapsed: f64) -> (f64, f64) {
        let excess = elapsed - self.usual * self.period;
        self.noise = (self.noise * NOISE_KEPT).max(self.excess.min(-excess));
        self.excess = excess;
        self.lateness = self.lateness * LATENESS_KEPT + excess;
        if self.lateness.abs() < MISS * self.period {
            return (self.usual, 0.0);
        }
        let off = self.lateness / self.period + (1.0 - MISS).copysign(self.lateness);
        let extra = (off - fraction(off)).max(1.0 - self.usual);
        self.lateness -= extra * self.period;
        let refreshes = self.usual + extra;
        (refreshes, if extra == 0.0 { 0.0 } else { (elapsed / self.period - refreshes).abs() })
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
    /// The frames' mean stray.
    pub(super) stray: f64,
    /// How many stretches, of at most 3, have their earliest timestamp level with that of the one before.
    /// However rough a game is, vsync never lets it be early.
    pub(super) level_floors: usize,
    /// Whether the frames only average this beat, as under a cap of 60 on a 144 Hz display.
    pub(super) has_finer_beat: bool,
}

pub(super) fn is_whole(number: f64, tolerance: f64) -> bool {
    fraction(number.abs() + tolerance) < 2.0 * tolerance
}

/// `f64::fract`, without its call into the maths library on plain x86-64.
pub(super) fn fraction(number: f64) -> f64 {
    number - number as i64 as f64
}

/// The latest frame times, taken in a stretch at a time.
#[derive(Clone, Debug)]
pub(super) struct RecentFrames {
    /// Oldest first, and 0 where there has been no frame yet.
    stretches: [[f32; STRETCH]; STRETCHES],
    /// The frames in the last stretch.
    filled: usize,
}

impl RecentFrames {
    pub(super) const EMPTY: Self = Self { stretches: [[0.0; STRETCH]; STRETCHES], filled: 0 };

    /// Returns whether this frame completes a stretch. Only then can the frames be fitted.
    pub(super) fn push(&mut self, elapsed: f64) -> bool {
        if self.filled == STRETCH {
            self.stretches.copy_within(1.., 0);
            self.filled = 0;
        }
        self.stretches[STRETCHES - 1][self.filled] = elapsed as f32;
        self.filled += 1;
        self.filled == STRETCH
    }

    /// Fits the latest `count` stretches, counting refreshes of about `period`, or else one a frame.
    pub(super) fn fit(&self, count: usize, period: Option<f64>) -> Option<Fit> {
        let stretches = Some(&self.stretches[STRETCHES - count..]).filter(|latest| latest[0][0] > 0.0)?;
        let typical = typical(stretches);
        let period = period.unwrap_or(typical);
        let usual = (typical / period).round();
        if !(1.0..=MOST_REFRESHES).contains(&usual) || !LIKELY_PERIODS.contains(&period) {
            return None;
        }
        // Rounded timestamps can be exact for a while, and then be a whole millisecond out.
        let is_rounded =
            stretches.as_flattened().iter().all(|&ns| is_whole(f64::from(ns) / MILLISECOND, 0.002));
        let rounding = if is_rounded { MILLISECOND / 2.5 } else { ROUNDING };
        let mut beat = Beat { period, usual, lateness: 0.0, noise: rounding, excess: 0.0 };
        let mut all_ds = [[0.0; STRETCH]; STRETCHES];
        // x counts refreshes; y is how far the timestamp is from x periods, and d its change.
        let [mut x, mut y, mut stray] = [0.0; 3];
        let [mut sx, mut sy, mut sxx, mut sxy, mut syy, mut sdd] = [0.0; 6];
        let mut level_floors = 0;
        let mut last_floor = None;
        for (stretch, ds) in stretches.iter().zip(&mut all_ds) {
            let mut ys = [0.0; STRETCH];
            for ((&elapsed, kept_y), kept_d) in stretch.iter().zip(&mut ys).zip(ds) {
                let (refreshes, strayed) = beat.count(elapsed.into());
                let d = f64::from(elapsed) - refreshes * period;
                x += refreshes;
                y += d;
                stray += strayed;
                sx += x;
                sy += y;
                sxx += x * x;
                sxy += x * y;
                syy += y * y;
                sdd += d * d;
                *kept_y = y;
                *kept_d = d;
            }
            // Half is left out, or one dip across a border would make two stretches agree.
            let floor =
                ys[STRETCH / 2..].iter().fold(f64::MAX, |floor, &y| if y < floor { y } else { floor });
            let rise = last_floor.replace(floor).map(|last| (floor - last) / period);
            level_floors += usize::from(rise.is_some_and(|rise| is_whole(rise, LEVEL)));
        }
        let n = (count * STRETCH) as f64;
        let covariance = sxy - sx * sy / n;
        let slope = covariance / (sxx - sx * sx / n);
        let about_line = ((syy - sy * sy / n - slope * covariance) / n).max(0.0);
        let between_frames = ((sdd - y * y / n) / n).max(rounding * rounding);
        (slope.abs() < period / 4.0).then(|| Fit {
            beat: beat.with_period(period + slope),
            scatter: about_line.sqrt() / period,
            wander: about_line / between_frames,
            stray: stray / n,
            level_floors,
            has_finer_beat: has_finer_beat(all_ds[..count].as_flattened(), usual * period, between_frames),
        })
    }
}

/// Whether frames that differ from `usual` by `differences` come in two lengths, one refresh of a faster display apart.
fn has_finer_beat(differences: &[f64], usual: f64, variance: f64) -> bool {
    let split = |border: f64| {
        let [mut count, mut above, mut below] = [0.0; 3];
        for &d in differences {
            let is_above = f64::from(d > border);
            count += is_above;
            above += is_above * d;
            below += (1.0 - is_above) * d;
        }
        let all = differences.len() as f64;
        (count / all, below / (all - count), above / count)
    };
    // When one length is rare, the mean lies within the other's noise.
    let (_, short, long) = split(0.0);
    let (share, short, long) = split((short + long) / 2.0);
    let gap = long - short;
    let refreshes = (usual + short) / gap;
    gap > 1.5 * MILLISECOND
        && refreshes < MOST_REFRESHES + 1.5
        && share * (1.0 - share) * gap * gap > TWO_LENGTHS * variance
        && is_whole(refreshes, 0.1 + refreshes / 20.0)
}

/// The mean frame time, leaving out hitches.
fn typical(stretches: &[[f32; STRETCH]]) -> f64 {
    let mean_below = |limit: f32| {
        // Sums side by side, which compile to vector arithmetic.
        let mut sums = [0.0; 4];
        let mut counts = [0.0; 4];
        for frames in stretches.as_flattened().as_chunks::<4>().0 {
            for lane in 0..4 {
                let kept = if frames[lane] < limit { 1.0 } else { 0.0 };
                sums[lane] += kept * frames[lane];
                counts[lane] += kept;
            }
        }
        sums.iter().sum::<f32>() / counts.iter().sum::<f32>()
    };
    mean_below((1.0 + MISS as f32) * mean_below(f32::INFINITY)).into()
}
