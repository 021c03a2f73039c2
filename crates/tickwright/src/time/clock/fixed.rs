//! The fixed step.

use super::{Clock, Reserve};
use crate::time::Speed;

impl Clock {
    #[inline]
    pub(super) fn take_steady_step(&mut self) -> bool {
        self.reserve.bank_until(self.step_units);
        self.take_banked_step()
    }

    pub(super) fn take_bent_step(&mut self) -> bool {
        self.approach_fixed_step();
        let frozen = self.halted || self.hold_left > 0 || self.current_speed().parts() == 0;
        !frozen && self.take_banked_step()
    }

    #[inline]
    fn take_banked_step(&mut self) -> bool {
        if self.reserve.banked() < self.step_units {
            return false;
        }
        if self.at_step_limit() {
            self.drop_whole_steps();
            return false;
        }
        self.reserve.withdraw(self.step_units);
        true
    }

    /// Moves the picture on to the latest step, and only there starts to serve a hit stop.
    pub(super) fn approach_fixed_step(&mut self) {
        self.bank_until(self.step_units);
        self.hold();
    }

    pub(super) fn fixed_steps_due(&self) -> u64 {
        let mut ahead = self.clone();
        ahead.approach_fixed_step();
        if ahead.hold_left > 0 || ahead.current_speed().parts() == 0 {
            return 0;
        }
        u64::try_from(ahead.all_game_parts() / ahead.step_parts()).unwrap_or(u64::MAX)
    }

    /// Keeps the fraction of a step, so that the picture moves on evenly.
    #[cold]
    fn drop_whole_steps(&mut self) {
        let all = self.all_game_parts();
        let kept = all % self.step_parts();
        self.drop_game_time(all - kept);
        self.slow_left = self.slow_left.saturating_sub(self.reserve.pending());
        self.reserve = Reserve::new((kept / Speed::NORMAL.parts()) as u64, 0);
        self.banked_parts = (kept % Speed::NORMAL.parts()) as u64;
    }

    /// The game time that is banked or pending.
    fn all_game_parts(&self) -> u128 {
        let slowed = self.reserve.pending().min(self.slow_left);
        u128::from(self.reserve.banked()) * Speed::NORMAL.parts()
            + u128::from(self.banked_parts)
            + u128::from(slowed) * self.current_speed().parts()
            + u128::from(self.reserve.pending() - slowed) * self.speed.parts()
    }

    fn step_parts(&self) -> u128 {
        u128::from(self.step_units) * Speed::NORMAL.parts()
    }
}
