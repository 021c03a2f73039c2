//! Decides what holds the frame rate. Vsync should, but on virtual displays, remote desktops and with some
//! driver settings it does not block, and the loop would spin.

use std::time::Duration;

use tickwright::Rate;

/// More than a swap chain can queue, so that filling one is not taken for spinning.
const FRAMES_JUDGED: u32 = 30;

/// Notices when frames come faster than the display can show them.
#[derive(Debug, Default)]
pub(crate) struct VsyncWatch {
    frames: u32,
    time: Duration,
    has_failed: bool,
}

impl VsyncWatch {
    /// Takes note of a frame that vsync should have held to `refresh`.
    pub(crate) fn observe(&mut self, elapsed: Duration, refresh: Rate) {
        self.frames += 1;
        self.time += elapsed;
        if self.frames == FRAMES_JUDGED {
            self.has_failed |= self.time < refresh.time_of(FRAMES_JUDGED.into()) * 3 / 4;
            (self.frames, self.time) = (0, Duration::ZERO);
        }
    }

    /// Once it has, this stays true: under the limiter, frames say nothing more about vsync.
    pub(crate) fn has_failed(&self) -> bool {
        self.has_failed
    }
}

/// The lower of two limits.
pub(crate) fn slower(a: Option<Rate>, b: Option<Rate>) -> Option<Rate> {
    a.into_iter().chain(b).min_by(|a, b| a.as_hz().total_cmp(&b.as_hz()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fails(frames_micros: impl IntoIterator<Item = u64>) -> bool {
        let mut watch = VsyncWatch::default();
        frames_micros
            .into_iter()
            .for_each(|micros| watch.observe(Duration::from_micros(micros), Rate::HZ_60));
        watch.has_failed()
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
}
