//! One column of an interval as runs of equal values. A run is a varint, `(steps - 1) × 16 + slot`: a slot from
//! 0 to 14 repeats a recent value, and 15 brings a new one. So a change between a few buttons costs one byte.

use super::MAX_INPUT_BYTES;
use super::wire::{Bytes, put_sized, put_varint};

pub(super) const SLOTS: usize = 15;
const NEW_VALUE: usize = SLOTS;

/// The last 15 new values of a column. Each new one replaces the oldest.
#[derive(Debug, Default)]
struct Recent<T> {
    slots: [T; SLOTS],
    seen: usize,
}

impl<T> Recent<T> {
    fn filled(&self) -> &[T] {
        &self.slots[..self.seen.min(SLOTS)]
    }

    fn next_slot(&mut self) -> &mut T {
        self.seen += 1;
        &mut self.slots[(self.seen - 1) % SLOTS]
    }
}

#[derive(Debug, Default)]
pub(super) struct RunWriter {
    recent: Recent<Vec<u8>>,
    value: Vec<u8>,
    run: u64,
    bytes: Vec<u8>,
}

impl RunWriter {
    /// Adds a step.
    pub(super) fn push(&mut self, value: &[u8]) {
        if self.value != value {
            self.end_run();
            value.clone_into(&mut self.value);
        }
        self.run += 1;
    }

    /// The bytes that the finished runs take.
    pub(super) fn size(&self) -> usize {
        self.bytes.len()
    }

    pub(super) fn drain_into(&mut self, payload: &mut Vec<u8>) {
        self.end_run();
        payload.append(&mut self.bytes);
    }

    fn end_run(&mut self) {
        let Some(repeats) = std::mem::take(&mut self.run).checked_sub(1) else { return };
        let slot = self.recent.filled().iter().position(|known| *known == self.value);
        put_varint(&mut self.bytes, repeats * 16 + slot.unwrap_or(NEW_VALUE) as u64);
        if slot.is_none() {
            put_sized(&mut self.bytes, &self.value);
            self.recent.next_slot().clone_from(&self.value);
        }
    }
}

/// Remembers recent values by the handles that the caller gave them.
#[derive(Debug, Default)]
pub(super) struct RunReader<T = u32>(Recent<T>);

impl<T: Clone> RunReader<T> {
    /// The next run's length, its value, and its slot unless the value is new. `keep` stores a new value and returns its handle, or refuses it.
    pub(super) fn read(
        &mut self,
        bytes: &mut Bytes<'_>,
        keep: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Option<(u32, T, Option<u8>)> {
        let token: u32 = bytes.varint()?;
        let (steps, slot) = (token / 16 + 1, token as usize % 16);
        if slot != NEW_VALUE {
            return Some((steps, self.0.filled().get(slot)?.clone(), Some(slot as u8)));
        }
        let value = keep(bytes.sized(MAX_INPUT_BYTES)?)?;
        self.0.next_slot().clone_from(&value);
        Some((steps, value, None))
    }
}
