//! The capped variable step. Its lengths are whole microseconds, so a replay stores exactly what ran.

use super::Clock;
use crate::time::{Speed, StepLength, StepTime};

/// Game time that one frame may bank: thousands of steps, yet far from overflow.
const MOST_BANKED: u64 = u64::MAX / 4;

impl Clock {
    pub(super) fn bank_capped_frame(&mut self) {
        self.drop_banked_beyond(self.step_units);
        self.hold();
        self.drop_pending_beyond(self.step_units);
        self.bank_until(MOST_BANKED);
        self.drop_pending_beyond(0);
    }

    pub(super) fn take_capped_step(&mut self) -> bool {
        let due = self.capped_steps_due();
        if self.halted || due == 0 {
            return false;
        }
        if self.at_step_limit() {
            self.drop_banked_beyond(self.reserve.banked() % self.units_per_micro());
            return false;
        }
        // Above speed 1 a frame can exceed the cap. Even shares spare the game a tiny last step.
        let micros = self.reserve.banked() / self.units_per_micro() / due;
        self.reserve.set_banked(self.reserve.banked() - micros * self.units_per_micro());
        self.begin_capped_step(micros);
        true
    }

    pub(super) fn begin_capped_step(&mut self, micros: u64) {
        let length = StepLength::from_micros(micros);
        self.epoch = (self.steps() + 1, self.epoch.1.saturating_add(length.times(1)));
        self.step = StepTime::new(self.steps(), length);
    }

    pub(super) fn capped_steps_due(&self) -> u64 {
        if self.hold_left > 0 {
            return 0;
        }
        (self.reserve.banked() / self.units_per_micro()).div_ceil(self.step_units / self.units_per_micro())
    }

    pub(super) fn drop_banked_beyond(&mut self, most: u64) {
        if self.reserve.banked() > most {
            self.drop_game_time(u128::from(self.reserve.banked() - most) * Speed::NORMAL.parts());
            self.reserve.set_banked(most);
        }
    }

    fn units_per_micro(&self) -> u64 {
        self.units_per_nano * 1000
    }
}
