//! The latest frames of a running game, in a ring that is allocated once.

use std::collections::VecDeque;
use std::time::Duration;

use super::Summary;
use crate::Rate;

/// Where one frame's time went. What input, update and draw leave of it counts as waiting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameTiming {
    elapsed: Duration,
    input: Duration,
    update: Duration,
    draw: Duration,
    dropped: Duration,
    latency: Option<Duration>,
    steps: u32,
}

impl FrameTiming {
    /// A frame that lasted `elapsed` from its start to the next frame's: as measured, before any
    /// clamp or smoothing.
    pub fn new(elapsed: Duration) -> Self {
        Self { elapsed, ..Self::default() }
    }

    /// Adds the time spent reading input, running steps and drawing.
    #[must_use]
    pub fn with_work(self, input: Duration, update: Duration, draw: Duration) -> Self {
        Self { input, update, draw, ..self }
    }

    /// Adds the number of steps that ran.
    #[must_use]
    pub fn with_steps(self, steps: u32) -> Self {
        Self { steps, ..self }
    }

    /// Adds the time that the clock gave up on.
    #[must_use]
    pub fn with_dropped(self, dropped: Duration) -> Self {
        Self { dropped, ..self }
    }

    /// Adds the time from a press to this frame's present, if this is the first frame to answer one.
    #[must_use]
    pub fn with_latency(self, latency: Option<Duration>) -> Self {
        Self { latency, ..self }
    }

    /// The whole frame.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The time spent reading input.
    pub fn input(&self) -> Duration {
        self.input
    }

    /// The time spent running steps.
    pub fn update(&self) -> Duration {
        self.update
    }

    /// The time spent drawing.
    pub fn draw(&self) -> Duration {
        self.draw
    }

    /// The rest of the frame: vsync, the limiter and the system.
    pub fn wait(&self) -> Duration {
        self.elapsed.saturating_sub(self.input).saturating_sub(self.update).saturating_sub(self.draw)
    }

    /// The number of steps that ran.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// The time that the clock gave up on.
    pub fn dropped(&self) -> Duration {
        self.dropped
    }

    /// The time from a press to this frame's present, if this is the first frame to answer one.
    pub fn latency(&self) -> Option<Duration> {
        self.latency
    }
}

/// Keeps the latest frames. Only [`new`](Self::new) allocates.
///
/// ```
/// use std::time::Duration;
/// use tickwright::{Rate, pacing::{FrameStats, FrameTiming}};
///
/// let mut stats = FrameStats::new(240);
/// for micros in [8_333, 25_000].repeat(100) {
///     stats.record(FrameTiming::new(Duration::from_micros(micros)));
/// }
/// let summary = stats.summary(Rate::HZ_60).unwrap();
/// assert_eq!(summary.average_fps().round(), 60.0);
/// assert!(summary.is_uneven());
/// ```
#[derive(Debug)]
pub struct FrameStats {
    frames: VecDeque<FrameTiming>,
    capacity: usize,
    /// Room for `summary` to sort in.
    scratch: Vec<f64>,
}

impl FrameStats {
    /// Keeps the latest `capacity` frames: at least one, and at most a million.
    pub fn new(capacity: usize) -> Self {
        let capacity = capacity.clamp(1, 1_000_000);
        Self { frames: VecDeque::with_capacity(capacity), capacity, scratch: Vec::with_capacity(capacity) }
    }

    /// Adds a frame, in place of the oldest once full.
    #[inline]
    pub fn record(&mut self, frame: FrameTiming) {
        if self.frames.len() == self.capacity {
            self.frames.pop_front();
        }
        self.frames.push_back(frame);
    }

    /// The frames kept, oldest first.
    pub fn frames(&self) -> impl DoubleEndedIterator<Item = &FrameTiming> + ExactSizeIterator + Clone {
        self.frames.iter()
    }

    /// Sums up the frames kept, against a budget of `target` frames a second; `None` if there are
    /// none. It sorts them, so ask a few times a second rather than every frame.
    pub fn summary(&mut self, target: Rate) -> Option<Summary> {
        self.scratch.clear();
        self.scratch.extend(self.frames.iter().map(|frame| frame.elapsed.as_secs_f64() * 1000.0));
        let dropped =
            self.frames.iter().map(|frame| frame.dropped).fold(Duration::ZERO, Duration::saturating_add);
        Summary::sorting(&mut self.scratch, target, dropped)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(ms: u64) -> Duration {
        Duration::from_millis(ms)
    }

    #[test]
    fn the_ring_keeps_the_latest_frames_and_never_grows() {
        let mut stats = FrameStats::new(3);
        let room = (stats.frames.capacity(), stats.scratch.capacity());
        for length in 1..=10 {
            stats.record(FrameTiming::new(ms(length)));
            stats.summary(Rate::HZ_60);
        }
        assert_eq!(stats.frames().map(FrameTiming::elapsed).collect::<Vec<_>>(), [ms(8), ms(9), ms(10)]);
        assert_eq!((stats.frames.capacity(), stats.scratch.capacity()), room);
    }

    #[test]
    fn waiting_is_what_the_work_leaves() {
        assert_eq!(FrameTiming::new(ms(16)).with_work(ms(1), ms(2), ms(3)).wait(), ms(10));
        assert_eq!(FrameTiming::new(ms(4)).with_work(ms(1), ms(2), ms(3)).wait(), Duration::ZERO);
    }

    #[test]
    fn an_hour_asleep_shows_as_an_hour_not_as_the_clamp() {
        let mut stats = FrameStats::new(8);
        stats.record(FrameTiming::new(ms(3_600_000)).with_steps(12).with_dropped(ms(3_599_750)));
        stats.record(FrameTiming::new(ms(20)).with_steps(1));
        let summary = stats.summary(Rate::HZ_60).unwrap();
        assert_eq!((summary.max_ms(), summary.dropped()), (3_600_000.0, ms(3_599_750)));
    }

    #[test]
    fn no_frames_have_no_summary() {
        let mut stats = FrameStats::new(0);
        assert!(stats.summary(Rate::HZ_60).is_none());
        stats.record(FrameTiming::new(ms(16)));
        assert!(stats.summary(Rate::HZ_60).is_some());
    }
}
