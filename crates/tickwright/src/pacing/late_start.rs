//! Starts each frame as late as still makes the next refresh, so that the input it reads is fresh.

use std::time::Duration;

use crate::Rate;

/// The frames whose work and length are remembered.
const REMEMBERED: usize = 128;
/// So many of them may have taken longer than the next is allowed.
const OUTLIERS: usize = 2;
/// Nothing is put off until this many frames are known.
const WARM_UP: usize = 16;
/// Left over for the GPU and the compositor before any refresh has been missed.
const LEAST_MARGIN: Duration = Duration::from_micros(1500);
/// The margin grows and shrinks in these parts of a refresh.
const NOTCHES: u32 = 16;
/// Frames with no miss after which the margin shrinks by a notch: at first, and at most.
const FIRST_PATIENCE: u32 = 120;
const MOST_PATIENCE: u32 = 1 << 16;
/// A miss within this many frames of shrinking the margin is blamed on that.
const TRIAL: u32 = 30;

/// Cuts input latency under vsync, in any loop. It never sleeps and reads no clock.
///
/// A frame that starts as soon as the display is ready holds its input for a whole refresh. This puts the start
/// off until the next refresh, less the time that nearly all recent frames took, less a margin. Each missed
/// refresh widens the margin, which narrows again ever more cautiously.
///
/// ```
/// use std::time::Duration;
/// use tickwright::{Rate, pacing::LateStart};
///
/// let ms = Duration::from_millis;
/// let mut late = LateStart::new(Rate::hz(50)?);
/// let mut start = Duration::ZERO;
/// for frame in 0..100 {
///     // Wait for the display, as by acquiring its next buffer.
///     start = late.begin_frame(ms(20 * frame));
///     // Sleep until `start`. Then read input, update, draw and present.
///     late.end_frame(start + ms(2));
/// }
/// assert_eq!(ms(2000) - start, Duration::from_micros(3500));
/// # Ok::<(), tickwright::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LateStart {
    nominal_period: Duration,
    /// Rings of the latest frames, in nanoseconds.
    lengths: [u32; REMEMBERED],
    works: [u32; REMEMBERED],
    frames: usize,
    latest: Option<Planned>,
    notches: u32,
    patience: u32,
    /// Frames since the margin last changed, and whether that made it narrower.
    calm: u32,
    is_on_trial: bool,
}

#[derive(Clone, Copy, Debug)]
struct Planned {
    ready: Duration,
    delay: Duration,
    work: Duration,
    period: Duration,
}

impl LateStart {
    /// For a display of about this rate. One that turns out faster is followed; a slower one gets no late start.
    pub fn new(refresh: Rate) -> Self {
        Self {
            nominal_period: refresh.time_of(1),
            lengths: [0; REMEMBERED],
            works: [0; REMEMBERED],
            frames: 0,
            latest: None,
            notches: 0,
            patience: FIRST_PATIENCE,
            calm: 0,
            is_on_trial: false,
        }
    }

    /// Notes that the display became ready for a frame at `now`, and returns when that frame should start.
    pub fn begin_frame(&mut self, now: Duration) -> Duration {
        if let Some(last) = self.latest {
            self.review(last, now.saturating_sub(last.ready));
        }
        let known = self.frames.min(REMEMBERED);
        let mut period = self.nominal_period;
        let mut delay = Duration::ZERO;
        if known >= WARM_UP {
            period = period.min(ranked(self.lengths, known, known / 2));
            let work = ranked(self.works, known, known - 1 - OUTLIERS);
            delay = period.saturating_sub(work + LEAST_MARGIN + period / NOTCHES * self.notches);
        }
        self.latest = Some(Planned { ready: now, delay, work: Duration::ZERO, period });
        now.saturating_add(delay)
    }

    /// Notes that the frame was presented at `now`. Waking late counts as part of its work.
    pub fn end_frame(&mut self, now: Duration) {
        if let Some(frame) = &mut self.latest {
            frame.work = now.saturating_sub(frame.ready).saturating_sub(frame.delay);
        }
    }

    fn review(&mut self, frame: Planned, length: Duration) {
        let nanos = |time: Duration| u32::try_from(time.as_nanos()).unwrap_or(u32::MAX);
        let slot = self.frames % REMEMBERED;
        self.lengths[slot] = nanos(length);
        self.works[slot] = nanos(frame.work);
        self.frames = self.frames.wrapping_add(1);
        self.calm = self.calm.saturating_add(1);

        let could_have_been_on_time = !frame.delay.is_zero() && frame.work < frame.period;
        if length > frame.period * 3 / 2 && could_have_been_on_time {
            if self.is_on_trial && self.calm <= TRIAL {
                self.patience = (self.patience * 4).min(MOST_PATIENCE);
            }
            self.notches += 1;
            self.calm = 0;
            self.is_on_trial = false;
        } else if self.calm >= self.patience && self.notches > 0 {
            self.notches -= 1;
            self.calm = 0;
            self.is_on_trial = true;
        }
    }
}

/// Among the first `known` times, the one that has `rank` shorter ones.
fn ranked(mut nanos: [u32; REMEMBERED], known: usize, rank: usize) -> Duration {
    Duration::from_nanos((*nanos[..known].select_nth_unstable(rank).1).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A display that takes the picture `lead` ms before each refresh. Gives each frame's ms from its start to
    /// the refresh that shows it, and whether it missed one.
    fn play(told: u32, hz: f64, lead: f64, frames: usize, work: impl Fn(usize) -> f64) -> Vec<(f64, bool)> {
        let (mut late, period, mut refresh) = (LateStart::new(Rate::hz(told).unwrap()), 1000.0 / hz, 0.0);
        let time = |ms: f64| Duration::from_secs_f64(ms / 1000.0);
        let frame = |number| {
            let start = late.begin_frame(time(refresh * period)).as_secs_f64() * 1000.0;
            late.end_frame(time(start + work(number)));
            let before = std::mem::replace(&mut refresh, ((start + work(number) + lead) / period).ceil());
            (refresh * period - start, refresh - before > 1.0)
        };
        (0..frames).map(frame).collect()
    }

    fn misses(frames: &[(f64, bool)]) -> usize {
        frames.iter().filter(|frame| frame.1).count()
    }

    #[test]
    fn a_light_frame_starts_just_before_the_refresh_even_if_the_display_is_faster_than_told() {
        for (told, hz) in [(60, 60.0), (60, 61.7), (60, 144.0), (144, 143.9)] {
            let frames = play(told, hz, 0.0, 1000, |_| 0.5);
            assert_eq!((misses(&frames), frames[999].0.round()), (0, 2.0), "{hz} Hz");
        }
    }

    #[test]
    fn work_that_often_spikes_is_allowed_for() {
        let frames = play(60, 60.0, 0.0, 2000, |number| if number % 20 == 0 { 8.0 } else { 1.0 });
        assert_eq!(misses(&frames[100..]), 0);
        assert!(frames[1999].0 < 10.0);
    }

    #[test]
    fn a_compositor_that_takes_the_picture_early_is_learned_and_seldom_tried_again() {
        let ten_minutes = play(60, 60.0, 7.0, 36_000, |_| 1.0);
        assert_eq!((misses(&ten_minutes[..60]), misses(&ten_minutes[60..])), (6, 4));
        assert!(ten_minutes[35_999].0 < 9.1);
    }

    #[test]
    fn a_heavy_scene_is_backed_off_from_within_three_frames_and_recovered_from() {
        let frames =
            play(60, 60.0, 0.0, 2000, |number| if (500..1000).contains(&number) { 12.0 } else { 1.0 });
        assert_eq!((misses(&frames), frames[1999].0), (3, frames[499].0.max(frames[1999].0)));
        assert!(frames[1999].0 < 3.0);
    }

    #[test]
    fn a_hitch_that_no_early_start_could_hide_costs_no_latency() {
        let frames = play(60, 60.0, 0.0, 110, |number| if number == 100 { 90.0 } else { 1.0 });
        assert!(frames[109].0 < 3.0);
    }

    #[test]
    fn where_vsync_does_not_block_the_delay_dies_away() {
        let (mut late, mut now) = (LateStart::new(Rate::HZ_60), Duration::ZERO);
        for _ in 0..1000 {
            now = late.begin_frame(now) + Duration::from_millis(1);
            late.end_frame(now);
        }
        assert_eq!(now, Duration::from_secs(1));
    }

    #[test]
    fn times_that_go_back_or_overflow_never_delay_a_frame_by_a_refresh() {
        let mut late = LateStart::new(Rate::HZ_60);
        for now in [Duration::MAX, Duration::ZERO, Duration::from_secs(9)].repeat(100) {
            assert!(late.begin_frame(now) - now < Duration::from_millis(17));
            late.end_frame(Duration::from_secs(5));
        }
    }
}
