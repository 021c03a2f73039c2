//! The speaker of a Linux build without the feature `sound`.

use super::Sound;

pub(super) type Frame = [f32; 2];

pub(super) fn frame(left: f32, right: f32) -> Frame {
    [left, right]
}

pub(crate) struct Speaker;

impl Speaker {
    pub(crate) fn open() -> Self {
        Self
    }

    pub(crate) fn play(&mut self, _: &Sound, _volume: f32) {}
}
