//! The figures that describe a run of frames. The overlay and the command both take them from here.

use std::fmt;
use std::time::Duration;

use super::hitches::{Kind, kinds};
use crate::Rate;

const UNEVEN_ABOVE: f64 = 0.25;
/// Within this share of the budget is a display that calls itself 60 Hz, or a missed refresh now and then.
const SLOW_BELOW: f64 = 0.98;
/// Captures round to a microsecond.
const ROUNDING_MS: f64 = 0.001;
/// Under vsync, timer noise puts about half of all frames over the budget, by up to the greater of these.
const NOISE_MS: f64 = 1.0;
const NOISE_SHARE: f64 = 0.1;

/// The figures that describe a run of frames. All are finite: a rate over no time at all is 0.
///
/// ```
/// use tickwright::{Rate, pacing::Summary};
///
/// let frames_ms = [16.5, 17.0, 16.5, 50.0, 16.0, 17.0, 16.5, 17.0, 16.5, 17.0];
/// let summary = Summary::of(&frames_ms, Rate::HZ_60).unwrap();
/// assert_eq!(summary.average_fps(), 50.0);
/// assert_eq!(summary.low_1_percent_fps(), 20.0);
/// assert_eq!(summary.hitches(), 1);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Summary {
    frames: usize,
    total_ms: f64,
    min_ms: f64,
    median_ms: f64,
    p95_ms: f64,
    p99_ms: f64,
    max_ms: f64,
    worst_1_percent_ms: f64,
    worst_0_1_percent_ms: f64,
    worst_by_time_ms: f64,
    unevenness: f64,
    hitches: usize,
    verdict: Verdict,
    is_slow: bool,
    over_budget: usize,
    late: usize,
    dropped: Duration,
}

/// The worst that can be said of how evenly frames came. It prints as one lower-case word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Even, at whatever rate, and with no hitches.
    Steady,
    /// Even, but for some [`hitches`](super::hitches).
    Hitches,
    /// [Uneven](Summary::is_uneven), and not only through spikes and runs of slow frames.
    Uneven,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Steady => "steady",
            Self::Hitches => "hitches",
            Self::Uneven => "uneven",
        })
    }
}

impl Summary {
    /// Sums up frame times in milliseconds, against a budget of `target` frames a second.
    /// `None` if there are none, or if one is negative or not finite.
    pub fn of(frames_ms: &[f64], target: Rate) -> Option<Self> {
        Self::sorting(&mut frames_ms.to_vec(), target, Duration::ZERO)
    }

    /// Takes the frames in order of time and leaves them in order of length.
    pub(super) fn sorting(ms: &mut [f64], target: Rate, dropped: Duration) -> Option<Self> {
        let (frames, total_ms) = (ms.len(), ms.iter().sum::<f64>());
        if frames == 0 || !total_ms.is_finite() || ms.iter().any(|&frame| frame < 0.0) {
            return None;
        }
        let mut hitches = 0;
        // One long hitch would raise the unevenness of all.
        let rest = kinds(ms).zip(&*ms).inspect(|(kind, _)| hitches += usize::from(*kind != Kind::Calm));
        let rest = unevenness(rest.filter(|(kind, _)| *kind != Kind::Slow).map(|(_, &frame)| frame));
        let unevenness = unevenness(ms.iter().copied());
        let verdict = match hitches {
            _ if unevenness.min(rest) > UNEVEN_ABOVE => Verdict::Uneven,
            0 => Verdict::Steady,
            _ => Verdict::Hitches,
        };

        ms.sort_unstable_by(f64::total_cmp);
        let budget_ms = 1000.0 / target.as_hz();
        let noise_ms = (NOISE_SHARE * budget_ms).max(NOISE_MS).min(0.5 * budget_ms);
        let longer_than = |limit: f64| frames - ms.partition_point(|&frame| frame <= limit + ROUNDING_MS);
        Some(Self {
            frames,
            total_ms,
            min_ms: ms[0],
            median_ms: percentile(ms, 0.5),
            p95_ms: percentile(ms, 0.95),
            p99_ms: percentile(ms, 0.99),
            max_ms: ms[frames - 1],
            worst_1_percent_ms: mean_of_slowest(ms, frames / 100 + 1),
            worst_0_1_percent_ms: mean_of_slowest(ms, frames / 1000 + 1),
            worst_by_time_ms: slowest_covering(ms, total_ms / 100.0),
            unevenness,
            hitches,
            verdict,
            is_slow: SLOW_BELOW * total_ms > budget_ms * frames as f64,
            over_budget: longer_than(budget_ms + noise_ms),
            late: longer_than(1.5 * budget_ms),
            dropped,
        })
    }

    /// The number of frames.
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// The time that they took together.
    pub fn total_ms(&self) -> f64 {
        self.total_ms
    }

    /// Frames over time, not the mean of each frame's rate.
    pub fn average_fps(&self) -> f64 {
        ratio(1000.0 * self.frames as f64, self.total_ms)
    }

    /// The shortest frame.
    pub fn min_ms(&self) -> f64 {
        self.min_ms
    }

    /// The middle frame time.
    pub fn median_ms(&self) -> f64 {
        self.median_ms
    }

    /// The 95th percentile, interpolated between the two nearest frames.
    pub fn p95_ms(&self) -> f64 {
        self.p95_ms
    }

    /// The 99th percentile, interpolated between the two nearest frames.
    pub fn p99_ms(&self) -> f64 {
        self.p99_ms
    }

    /// The longest frame.
    pub fn max_ms(&self) -> f64 {
        self.max_ms
    }

    /// The "1% low" as FrameView means it: the rate of the slowest `frames / 100 + 1` frames.
    pub fn low_1_percent_fps(&self) -> f64 {
        ratio(1000.0, self.worst_1_percent_ms)
    }

    /// The rate of the slowest `frames / 1000 + 1` frames.
    pub fn low_0_1_percent_fps(&self) -> f64 {
        ratio(1000.0, self.worst_0_1_percent_ms)
    }

    /// The "1% low" as PresentMon and OCAT mean it: the rate of the 99th-percentile frame.
    pub fn low_1_percent_percentile_fps(&self) -> f64 {
        ratio(1000.0, self.p99_ms)
    }

    /// The "1% low" as CapFrameX's integral means it: the rate of the frame with which the slowest
    /// frames first cover 1% of the time.
    pub fn low_1_percent_by_time_fps(&self) -> f64 {
        ratio(1000.0, self.worst_by_time_ms)
    }

    /// The mean difference between neighbouring frames over the mean frame time: 0 when all are
    /// equal, 1 when they alternate between 8.33 and 25 ms.
    pub fn unevenness(&self) -> f64 {
        self.unevenness
    }

    /// Whether [`unevenness`](Self::unevenness) is above 0.25.
    pub fn is_uneven(&self) -> bool {
        self.unevenness > UNEVEN_ABOVE
    }

    /// How evenly the frames came.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Whether the average rate is over 2% short of the budget.
    pub fn is_slow(&self) -> bool {
        self.is_slow
    }

    /// The number of frames that are [`hitches`](super::hitches).
    pub fn hitches(&self) -> usize {
        self.hitches
    }

    /// Frames that are longer than the budget by more than timer noise: by over a tenth of it, and over 1 ms.
    /// Those that are [`late`](Self::late) always count.
    pub fn over_budget(&self) -> usize {
        self.over_budget
    }

    /// Frames longer than one and a half budgets: under vsync, those that missed a refresh.
    pub fn late(&self) -> usize {
        self.late
    }

    /// The time that the clock gave up on. It is zero for a bare list of frame times.
    pub fn dropped(&self) -> Duration {
        self.dropped
    }
}

/// The mean difference between neighbouring frames over their mean length.
fn unevenness(ms: impl Iterator<Item = f64>) -> f64 {
    let mut frames = 0.0;
    let mut total = 0.0;
    let mut change = 0.0;
    let mut last = None::<f64>;
    for frame in ms {
        change += last.replace(frame).map_or(0.0, |last| (frame - last).abs());
        frames += 1.0;
        total += frame;
    }
    ratio(ratio(change, frames - 1.0), total / frames)
}

fn ratio(above: f64, below: f64) -> f64 {
    Some(above / below).filter(|ratio| ratio.is_finite()).unwrap_or(0.0)
}

fn percentile(sorted: &[f64], share: f64) -> f64 {
    let place = share * (sorted.len() - 1) as f64;
    let below = sorted[place as usize];
    let above = sorted[place.ceil() as usize];
    below + (above - below) * place.fract()
}

fn mean_of_slowest(sorted: &[f64], count: usize) -> f64 {
    sorted[sorted.len() - count..].iter().sum::<f64>() / count as f64
}

fn slowest_covering(sorted: &[f64], span_ms: f64) -> f64 {
    let mut covered = 0.0;
    let last = sorted.iter().rev().find(|&frame| {
        covered += frame;
        covered >= span_ms
    });
    *last.unwrap_or(&sorted[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(ms: &[f64]) -> Summary {
        Summary::of(ms, Rate::HZ_60).unwrap()
    }

    #[test]
    fn alternating_frames_average_sixty_and_are_uneven() {
        let summary = summary(&[8.33, 25.0].repeat(300));
        assert_eq!(summary.average_fps().round(), 60.0);
        assert!((summary.unevenness() - 1.0).abs() < 0.001 && summary.is_uneven());
        assert_eq!((summary.hitches(), summary.over_budget()), (0, 300));
    }

    #[test]
    fn the_three_lows_differ() {
        let mut ms = vec![10.0; 197];
        ms.extend([20.0, 30.0, 100.0]);
        let summary = summary(&ms);
        assert_eq!(summary.low_1_percent_fps(), 20.0);
        assert!((summary.p99_ms() - 20.1).abs() < 1e-9);
        assert_eq!(summary.low_1_percent_by_time_fps(), 10.0);
        assert_eq!(summary.low_0_1_percent_fps(), 10.0);
        assert_eq!((summary.over_budget(), summary.late()), (3, 2));
    }

    #[test]
    fn timer_noise_is_not_over_the_budget() {
        assert_eq!(summary(&[16.667, 16.0, 17.0, 15.4, 18.0, 18.5]).over_budget(), 1);
    }

    #[test]
    fn the_verdict_is_on_evenness_and_being_slow_is_apart_from_it() {
        let stall = [vec![16.6; 6000], vec![100.0; 12], vec![16.6; 600]].concat();
        let frames = [[16.0, 17.3].repeat(50), [33.0, 33.6].repeat(50), [8.3, 25.0].repeat(50), stall];
        let judged = frames.map(|ms| (summary(&ms).verdict().to_string(), summary(&ms).is_slow()));
        let expected = [("steady", false), ("steady", true), ("uneven", false), ("hitches", false)];
        assert_eq!(judged, expected.map(|(verdict, is_slow)| (verdict.to_owned(), is_slow)));
    }

    #[test]
    fn frames_of_no_length_keep_every_figure_finite() {
        for ms in [&[0.0][..], &[0.0, 0.0], &[1e-320]] {
            let summary = summary(ms);
            assert_eq!([summary.average_fps(), summary.low_1_percent_fps(), summary.unevenness()], [0.0; 3]);
        }
    }

    #[test]
    fn what_is_not_a_frame_time_has_no_summary() {
        for ms in [&[][..], &[-1.0], &[f64::NAN], &[1.0, f64::INFINITY]] {
            assert_eq!(Summary::of(ms, Rate::HZ_60), None);
        }
    }
}
