//! A replay in memory: the recording under way, after what was played before it.

use tickwright::internals::Join;

use crate::platform::REPLAY_BYTES;

/// A replay that is kept short is made of recordings of this size, and loses the oldest first.
const PART_BYTES: usize = REPLAY_BYTES / 4;

#[derive(Default)]
pub(super) struct ReplayInMemory {
    /// What was played before the save that this game went on from.
    earlier: Vec<u8>,
    /// Takes that in once this game has begun its own recording.
    join: Option<Join>,
    recording: Vec<u8>,
    /// How many of the recording's bytes came before the first step.
    start_size: usize,
}

impl ReplayInMemory {
    pub(super) fn after(earlier: Vec<u8>) -> Self {
        Self { earlier, ..Self::default() }
    }

    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.recording.extend_from_slice(bytes);
    }

    /// A recorder's first flush comes after the world that it starts from.
    pub(super) fn note_flush(&mut self) {
        if self.start_size == 0 {
            self.start_size = self.recording.len();
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.recording.is_empty()
    }

    /// Whether it is time to begin another recording.
    pub(super) fn is_full(&self) -> bool {
        self.recording.len() - self.start_size >= PART_BYTES
    }

    pub(super) fn bytes(&mut self) -> &[u8] {
        if !self.earlier.is_empty() && !self.recording.is_empty() {
            let earlier = std::mem::take(&mut self.earlier);
            // Each recording stores a world, and a large one leaves no room for two.
            if self.start_size < PART_BYTES {
                let room = REPLAY_BYTES - PART_BYTES - self.start_size;
                self.join = Join::new(&earlier, &self.recording, room).ok();
            }
        }
        self.join.as_mut().and_then(|join| join.catch_up(&self.recording).ok()).unwrap_or(&self.recording)
    }
}
