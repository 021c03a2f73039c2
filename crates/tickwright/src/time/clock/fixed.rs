//! The fixed step, when speed, a hit stop or the step limit has a say.

use super::{Clock, Reserve};
use crate::time::{Rate, Speed};

impl Clock {
    pub(super) fn take_fixed_step(&mut self) -> Option<Rate> {
        self.approach_fixed_step();
        let frozen = self.halted || self.hold_left > 0 || self.current_speed().parts() == 0;
        if frozen || self.reserve.banked() < self.step_units {
            return None;
        }
        if self.at_step_limit() {
            self.drop_whole_steps();
            return None;
        }
        self.reserve.set_banked(self.reserve.banked() - self.step_units);
        Some(self.timestep.longest)
    }

    /// Moves the picture on to the latest step, and only there starts to serve a hit stop.
    pub(super) fn approach_fixed_step(&mut self) {
        self.bank_until(self.step_units);
        self.hold();
    }

    pub(super) fn fixed_steps_due(&self) -> u64 {
        if self.shortcut.is_open {
            return self.reserve.total / self.step_units;
        }
        let mut ahead = self.clone();
        ahead.approach_fixed_step();
        if ahead.hold_left > 0 || ahead.current_speed().parts() == 0 {
            return 0;
        }
        u64::try_from(ahead.all_game_parts() / ahead.step_parts()).unwrap_or(u64::MAX)
    }

    /// Keeps the fraction of a step, so that the picture moves on evenly.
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
