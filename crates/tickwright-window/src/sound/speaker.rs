//! Plays sounds through kira.

use std::time::Duration;

pub(super) use kira::Frame;
use kira::sound::static_sound::{StaticSoundData, StaticSoundSettings};
use kira::{AudioManager, Decibels};

use super::Sound;

/// A device that has taken no samples for this long is gone, and another is looked for.
const PATIENCE: Duration = Duration::from_secs(2);

pub(super) fn frame(left: f32, right: f32) -> Frame {
    Frame::new(left, right)
}

/// The default sound device, or silence while there is none.
pub(crate) struct Speaker {
    mixer: Option<AudioManager>,
    /// When the device last took samples, or was last looked for.
    heard_at: Duration,
}

impl Speaker {
    pub(crate) fn open(now: Duration) -> Self {
        Self { mixer: AudioManager::new(Default::default()).ok(), heard_at: now }
    }

    /// Call it in every frame.
    pub(crate) fn play<'a>(&mut self, sounds: impl Iterator<Item = (&'a Sound, f32)>, now: Duration) {
        if self.mixer.as_mut().is_some_and(has_mixed) {
            self.heard_at = now;
        }
        for (sound, volume) in sounds {
            // kira moves to another device by itself, but gives up for good if there is none at that moment.
            if now > self.heard_at + PATIENCE {
                self.mixer = None;
                *self = Self::open(now);
            }
            let Some(mixer) = &mut self.mixer else { return };
            let settings = StaticSoundSettings::new().volume(Decibels(20.0 * volume.log10()));
            let data = StaticSoundData {
                sample_rate: sound.sample_rate,
                frames: sound.frames.clone(),
                settings,
                slice: None,
            };
            // It fails when 128 sounds are playing, and then one more is not missed.
            mixer.play(data).ok();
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
