//! Plays voices through kira.

use std::time::Duration;

use kira::AudioManager;
use kira::clock::{ClockHandle, ClockSpeed, ClockTime};

use super::SoundRequests;
use super::player::Player;

/// A device that has taken no samples for this long is gone, and another is looked for.
const PATIENCE: Duration = Duration::from_secs(2);
/// A device takes samples far more often than this.
const STALL: Duration = Duration::from_millis(500);
/// A browser mixes on the game's own thread, so a long frame says nothing about the device.
const LONGEST_FRAME: Duration = Duration::from_millis(100);

/// The default sound device, or silence while there is none.
///
/// kira moves to another device by itself, but gives up for good if there is none at that moment. Safari stops a page's
/// sound when the screen is locked or another app comes up, and does not start it again.
pub(crate) struct Speaker {
    /// With a clock that runs while samples are taken.
    mixer: Option<(AudioManager, ClockHandle)>,
    mixed_until: Option<ClockTime>,
    silent_for: Duration,
    has_loops: bool,
}

impl Speaker {
    pub(crate) fn open() -> Self {
        Self { mixer: open_mixer(), mixed_until: None, silent_for: Duration::ZERO, has_loops: false }
    }

    /// Whether it has stopped taking samples.
    pub(crate) fn is_stalled(&self) -> bool {
        self.silent_for >= STALL
    }

    /// Call it after every update.
    pub(crate) fn play(&mut self, requests: &SoundRequests, elapsed: Duration) {
        let mixed_until = self.mixer.as_ref().map(|(_, clock)| clock.time());
        if std::mem::replace(&mut self.mixed_until, mixed_until) == mixed_until {
            self.silent_for += elapsed.min(LONGEST_FRAME);
        } else {
            self.silent_for = Duration::ZERO;
        }
        if self.silent_for > PATIENCE && !requests.voices.is_empty() {
            self.mixer = None;
            *self = Self::open();
        }
        let Some((mixer, _)) = &mut self.mixer else { return };
        let playing = if std::mem::replace(&mut self.has_loops, true) { requests.loops } else { 0 };
        for voice in &requests.voices[playing..] {
            // It fails when 128 sounds are playing, and then one more is not missed.
            mixer.play(Player::new(voice.clone())).ok();
        }
    }
}

fn open_mixer() -> Option<(AudioManager, ClockHandle)> {
    let mut mixer = AudioManager::new(Default::default()).ok()?;
    let mut clock = mixer.add_clock(ClockSpeed::TicksPerSecond(100.0)).ok()?;
    clock.start();
    Some((mixer, clock))
}
