//! The speaker of a Linux build without the feature `sound`.

use std::time::Duration;

use super::Sound;

pub(super) type Frame = [f32; 2];

pub(super) fn frame(left: f32, right: f32) -> Frame {
    [left, right]
}

pub(crate) struct Speaker;

impl Speaker {
    pub(crate) fn open(_now: Duration) -> Self {
        Self
    }

    pub(crate) fn play<'a>(&mut self, _: impl Iterator<Item = (&'a Sound, f32)>, _now: Duration) {}
}
