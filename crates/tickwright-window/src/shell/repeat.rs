//! When a control that is held acts again.

use std::time::Duration;

const DELAY: Duration = Duration::from_millis(400);
const PERIOD: Duration = Duration::from_millis(80);

#[derive(Debug)]
pub(crate) struct Repeat(Duration);

impl Default for Repeat {
    fn default() -> Self {
        Self::PRESSED
    }
}

impl Repeat {
    /// It has just been pressed.
    pub(crate) const PRESSED: Self = Self(DELAY);

    pub(crate) fn is_due(&mut self, elapsed: Duration) -> bool {
        // One slow frame must not turn a tap into a hold.
        self.0 = self.0.saturating_sub(elapsed.min(PERIOD));
        let is_due = self.0.is_zero();
        if is_due {
            self.0 = PERIOD;
        }
        is_due
    }
}
