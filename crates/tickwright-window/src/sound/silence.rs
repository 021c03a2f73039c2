//! The speaker of a Linux build without the feature `sound`.

use std::time::Duration;

use super::SoundRequests;

pub(crate) struct Speaker;

impl Speaker {
    pub(crate) fn open() -> Self {
        Self
    }

    pub(crate) fn is_stalled(&self) -> bool {
        false
    }

    pub(crate) fn play(&mut self, _: &SoundRequests, _elapsed: Duration) {}
}
