//! Plays sounds through kira.

pub(super) use kira::Frame;
use kira::sound::static_sound::{StaticSoundData, StaticSoundSettings};
use kira::{AudioManager, Decibels};

use super::Sound;

pub(super) fn frame(left: f32, right: f32) -> Frame {
    Frame::new(left, right)
}

/// The default sound device, or silence if there is none.
pub(crate) struct Speaker(Option<AudioManager>);

impl Speaker {
    pub(crate) fn open() -> Self {
        Self(AudioManager::new(Default::default()).ok())
    }

    pub(crate) fn play(&mut self, sound: &Sound, volume: f32) {
        let Some(mixer) = &mut self.0 else { return };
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
