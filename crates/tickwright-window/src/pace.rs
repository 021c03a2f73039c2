//! Decides when each frame starts. Vsync should hold the rate, but on virtual displays, remote desktops and with
//! some driver settings it does not block, and the loop would spin.

use std::time::Duration;

use tickwright::Rate;
use tickwright::pacing::{LateStart, Limiter};

use crate::Host;

/// More than a swap chain can queue, so that filling one is not taken for spinning.
const FRAMES_JUDGED: u32 = 30;

/// When a frame starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Start {
    pub(crate) at: Duration,
    /// When the display became ready, if the frame is put off from then. It keeps the beat, as `at` does not.
    pub(crate) refresh: Option<Duration>,
}

pub(crate) struct Pacer {
    vsync: VsyncWatch,
    limiter: Option<Limiter>,
    late_start: Option<LateStart>,
}

impl Pacer {
    pub(crate) fn new() -> Self {
        Self { vsync: VsyncWatch::default(), limiter: None, late_start: None }
    }

    /// Forgets what was learned of the display.
    pub(crate) fn reset(&mut self) {
        self.vsync = VsyncWatch::default();
        self.late_start = None;
    }

    /// The earliest that the limiter lets the next frame start.
    pub(crate) fn deadline(&self) -> Duration {
        self.limiter.as_ref().map_or(Duration::ZERO, Limiter::deadline)
    }

    /// Plans the frame that the display is ready for.
    pub(crate) fn plan(&mut self, now: Duration, host: &Host) -> Start {
        let display = display_rate(host);
        let is_held_by_vsync =
            self.trusts_vsync(host) && slower(Some(display), host.frame_cap) == Some(display);
        if host.low_latency && host.is_visible && is_held_by_vsync {
            let at = self.late_start.get_or_insert_with(|| LateStart::new(display)).begin_frame(now);
            return Start { at, refresh: Some(now) };
        }
        self.late_start = None;
        Start { at: self.deadline(), refresh: None }
    }

    /// Takes note of the length of a frame that was shown.
    pub(crate) fn observe(&mut self, elapsed: Duration, host: &Host) {
        if host.vsync {
            self.vsync.observe(elapsed, display_rate(host), self.limit(host).is_none());
        } else {
            self.vsync = VsyncWatch::default();
        }
    }

    pub(crate) fn end_frame(&mut self, began: Duration, now: Duration, was_shown: bool, host: &Host) {
        if let Some(late) = &mut self.late_start {
            late.end_frame(now);
        }
        // With nothing shown, nothing blocks.
        let Some(rate) = slower(self.limit(host), (!was_shown).then_some(Rate::HZ_60)) else {
            self.limiter = None;
            return;
        };
        let limiter = self.limiter.get_or_insert_with(|| Limiter::new(rate));
        limiter.set_rate(rate);
        limiter.begin_frame(began);
    }

    pub(crate) fn trusts_vsync(&self, host: &Host) -> bool {
        host.vsync && !self.vsync.has_failed
    }

    /// The rate that the limiter has to hold, if any.
    pub(crate) fn limit(&self, host: &Host) -> Option<Rate> {
        slower(host.frame_cap, self.vsync.has_failed.then(|| display_rate(host)))
    }

    /// The pictures that may wait for the display. A second costs a refresh of latency, but lets the CPU work on
    /// one while the GPU works on the other.
    pub(crate) fn queue(&self, host: &Host) -> u32 {
        // In fullscreen, macOS shows a buffer itself and not a copy, and keeps it so long that frames miss their refresh.
        let holds_buffers_long = cfg!(target_os = "macos") && host.fullscreen;
        if host.vsync && !self.vsync.is_strained && !holds_buffers_long { 1 } else { 2 }
    }
}

/// Only virtual displays keep their rate to themselves, and they are the ones whose vsync fails.
fn display_rate(host: &Host) -> Rate {
    host.refresh_rate.unwrap_or(Rate::HZ_60)
}

/// Notices when frames come faster than the display can show them, or much slower. Both verdicts stand, because
/// what is done about them hides their cause.
#[derive(Debug, Default)]
struct VsyncWatch {
    frames: u32,
    late_frames: u32,
    time: Duration,
    has_failed: bool,
    is_strained: bool,
}

impl VsyncWatch {
    /// Takes note of a frame that vsync should have held to `refresh`.
    fn observe(&mut self, elapsed: Duration, refresh: Rate, is_unlimited: bool) {
        self.frames += 1;
        self.late_frames += u32::from(is_unlimited && elapsed > refresh.time_of(3) / 2);
        self.time += elapsed;
        if self.frames == FRAMES_JUDGED {
            self.has_failed |= self.time < refresh.time_of(FRAMES_JUDGED.into()) * 3 / 4;
            self.is_strained |= self.late_frames > FRAMES_JUDGED / 2;
            self.frames = 0;
            self.late_frames = 0;
            self.time = Duration::ZERO;
        }
    }
}

/// The lower of two limits.
pub(crate) fn slower(a: Option<Rate>, b: Option<Rate>) -> Option<Rate> {
    a.into_iter().chain(b).min_by(|a, b| a.as_hz().total_cmp(&b.as_hz()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn host() -> Host {
        Host::new(String::new(), [1.0; 2])
    }

    fn after(frames_micros: impl IntoIterator<Item = u64>, host: &Host) -> Pacer {
        let mut pacer = Pacer::new();
        for micros in frames_micros {
            pacer.observe(Duration::from_micros(micros), host);
        }
        pacer
    }

    fn fails(frames_micros: impl IntoIterator<Item = u64>) -> bool {
        after(frames_micros, &host()).limit(&host()) == Some(Rate::HZ_60)
    }

    #[test]
    fn thirty_frames_of_spinning_are_noticed_and_remembered() {
        assert!(!fails([2_000; 29]));
        assert!(fails([2_000; 30]));
        assert!(fails([12_000; 30].into_iter().chain([16_667; 600])));
    }

    #[test]
    fn a_filling_queue_noise_and_a_slow_game_are_not_spinning() {
        assert!(!fails([0; 4].into_iter().chain([16_667; 600])));
        assert!(!fails([1_000, 32_333].repeat(300)));
        assert!(!fails([40_000; 600]));
    }

    #[test]
    fn only_a_game_that_cannot_keep_up_gets_a_longer_queue() {
        let mut host = host();
        assert_eq!(after([16_667, 16_667, 33_333].repeat(20), &host).queue(&host), 1);
        assert_eq!(after([33_333; 30], &host).queue(&host), 2);
        host.set_frame_cap(Rate::hz(30).ok());
        assert_eq!(after([33_333; 30], &host).queue(&host), 1);
    }

    #[test]
    fn frames_start_late_only_when_asked_and_held_by_vsync() {
        let is_late = |change: fn(&mut Host)| {
            let mut host = host();
            host.set_low_latency(true);
            change(&mut host);
            Pacer::new().plan(Duration::ZERO, &host).refresh.is_some()
        };
        assert!(is_late(|_| ()) && is_late(|host| host.set_frame_cap(Rate::hz(144).ok())));
        assert!(!is_late(|host| host.set_low_latency(false)) && !is_late(|host| host.set_vsync(false)));
        assert!(
            !is_late(|host| host.set_frame_cap(Rate::hz(30).ok()))
                && !is_late(|host| host.is_visible = false)
        );
    }
}
