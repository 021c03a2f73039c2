//! The fast path, for when nothing stands between real time and fixed steps.
//!
//! It has no flag to test. Its limits are all 0 while it is shut, so the comparisons that a frame makes anyway
//! lead to the full rules. Whatever changes a setting must call [`Clock::choose_path`].

use super::Clock;
use crate::time::Speed;

#[derive(Clone, Debug, Default)]
pub(super) struct Shortcut {
    /// Pending time below this, in units, needs neither the clamp nor smoothing.
    pub(super) pending_below: u64,
    pub(super) step_units: u64,
    pub(super) step_limit: u32,
    pub(super) dt: f32,
    /// A fixed step in units, open or shut; 0 under the variable step.
    pub(super) whole_step: f64,
}

impl Shortcut {
    pub(super) fn is_open(&self) -> bool {
        self.step_limit > 0
    }
}

impl Clock {
    pub(super) fn choose_path(&mut self) {
        let whole_step = if self.timestep.capped { 0.0 } else { self.step_units as f64 };
        let plain = !(self.timestep.capped || self.paused || self.halted)
            && self.speed == Speed::NORMAL
            && (self.slow_left, self.hold_left) == (0, 0);
        self.shortcut = if plain {
            Shortcut {
                pending_below: if self.is_smoothing() { 0 } else { self.clamp_nanos * self.units_per_nano },
                step_units: self.step_units,
                step_limit: self.step_limit,
                dt: self.timestep.longest.dt(),
                whole_step,
            }
        } else {
            Shortcut { whole_step, ..Shortcut::default() }
        };
    }
}
