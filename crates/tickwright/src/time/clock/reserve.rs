//! The time that has come in and has not yet become a step.

/// Two amounts in the clock's units, kept as their sum and one part, because banking at speed 1 leaves the sum as it is.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reserve {
    pub(super) total: u64,
    banked: u64,
}

impl Reserve {
    #[inline]
    pub(super) fn new(banked: u64, pending: u64) -> Self {
        Self { total: banked + pending, banked }
    }

    /// Game time towards the next step.
    #[inline]
    pub(super) fn banked(self) -> u64 {
        self.banked
    }

    /// Real time not yet turned into game time.
    #[inline]
    pub(super) fn pending(self) -> u64 {
        self.total - self.banked
    }

    /// Banks pending time one for one, until `goal` is banked or none is pending.
    #[inline]
    pub(super) fn bank_until(&mut self, goal: u64) {
        self.banked = self.total.min(goal);
    }

    #[inline]
    pub(super) fn withdraw(&mut self, banked: u64) {
        self.total -= banked;
        self.banked -= banked;
    }

    pub(super) fn set_banked(&mut self, banked: u64) {
        *self = Self::new(banked, self.pending());
    }

    pub(super) fn set_pending(&mut self, pending: u64) {
        *self = Self::new(self.banked, pending);
    }
}
