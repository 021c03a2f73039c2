//! Plays voices through kira.

use std::time::Duration;

use kira::AudioManager;

use super::SoundRequests;
use super::player::Player;

/// A device that has taken no samples for this long is gone, and another is looked for.
const PATIENCE: Duration = Duration::from_secs(2);

/// The default sound device, or silence while there is none.
pub(crate) struct Speaker {
    mixer: Option<AudioManager>,
    /// When the device last took samples, or was last looked for.
    heard_at: Duration,
    has_loops: bool,
}

impl Speaker {
    pub(crate) fn open(now: Duration) -> Self {
        Self { mixer: AudioManager::new(Default::default()).ok(), heard_at: now, has_loops: false }
    }

    /// Call it after every update.
    pub(crate) fn play(&mut self, requests: &SoundRequests, now: Duration) {
        if self.mixer.as_mut().is_some_and(has_mixed) {
            self.heard_at = now;
        }
        // kira moves to another device by itself, but gives up for good if there is none at that moment.
        if now > self.heard_at + PATIENCE && !requests.voices.is_empty() {
            self.mixer = None;
            *self = Self::open(now);
        }
        let Some(mixer) = &mut self.mixer else { return };
        let playing = if std::mem::replace(&mut self.has_loops, true) { requests.loops } else { 0 };
        for voice in &requests.voices[playing..] {
            // It fails when 128 sounds are playing, and then one more is not missed.
            mixer.play(Player::new(voice.clone())).ok();
        }
    }
}

/// Whether samples were mixed since the last call.
#[cfg(not(target_arch = "wasm32"))]
fn has_mixed(mixer: &mut AudioManager) -> bool {
    std::iter::from_fn(|| mixer.backend_mut().pop_cpu_usage()).count() > 0
}

/// A browser looks after its devices.
#[cfg(target_arch = "wasm32")]
fn has_mixed(_: &mut AudioManager) -> bool {
    true
}
