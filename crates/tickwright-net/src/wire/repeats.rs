//! How often the host repeats the logs to a guest.
//!
//! To put all that a guest lacks into every packet mends a loss at once, but sends each entry for a whole round trip.
//! So when that is much, most packets repeat only the one before.

use super::Progress;

/// Up to so many bytes of the logs go into every packet.
const ALWAYS_BYTES: usize = 256;
/// Beyond that, one send in so many has all that the guest lacks.
const WHOLE_EVERY: u32 = 4;

#[derive(Default)]
pub(crate) struct Repeats {
    /// How far the logs went at the last send, and at the one before.
    last: Progress,
    before_last: Progress,
    /// How many of the next sends are short.
    short_sends: u32,
}

impl Repeats {
    /// The position after which the next send carries a log, to a guest who has it up to `has`.
    pub(crate) fn start(&self, log: usize, has: u32) -> u32 {
        if self.short_sends == 0 { has } else { has.max(self.before_last[log]) }
    }

    /// Notes a send of so many `bytes`, from logs that went this far.
    pub(crate) fn note(&mut self, through: Progress, bytes: usize) {
        self.before_last = std::mem::replace(&mut self.last, through);
        if self.short_sends > 0 {
            self.short_sends -= 1;
        } else if bytes > ALWAYS_BYTES {
            self.short_sends = WHOLE_EVERY - 1;
        }
    }
}
