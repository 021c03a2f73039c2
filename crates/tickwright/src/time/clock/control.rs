//! Pause, speed, slow motion and hit stop. They decide when a step runs, never what it does.

use super::{Clock, LONGEST_SPAN, Reserve};
use crate::Result;
use crate::time::{Span, Speed, nanos};

/// A single variable step has no frame to take its length from.
const SINGLE_STEP_MICROS: u64 = 16_667;

impl Clock {
    /// Stops or resumes the steps. While paused, time is ignored and the picture, hit stop and slow motion hold.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
        self.single_step_due &= paused;
        self.choose_flow();
    }

    /// Whether the clock is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Marks it as the clock of an online match, as netplay does. It changes no step. A window that is given such a
    /// clock keeps running while it is hidden, and ignores its debug keys.
    #[doc(hidden)]
    pub fn set_online(&mut self, is_online: bool) {
        self.is_online = is_online;
    }

    /// Whether it is the clock of an online match.
    pub fn is_online(&self) -> bool {
        self.is_online
    }

    /// Pauses, and lets exactly one more step run and be shown. A variable step lasts 1/60 s, or the cap.
    pub fn single_step(&mut self) {
        self.set_paused(true);
        self.single_step_due = true;
    }

    /// Sets game time per real time, from 0 to 1,000,000. Fixed steps come more or less often; their length,
    /// and so the physics, stays the same.
    pub fn set_speed(&mut self, speed: f64) -> Result<()> {
        self.speed = Speed::new(speed)?;
        self.choose_flow();
        Ok(())
    }

    /// The speed that was set, without any slow motion.
    pub fn speed(&self) -> f64 {
        self.speed.as_f64()
    }

    /// Multiplies the speed by `speed` for a `span` of real time (an hour at most), in place of any earlier
    /// slow motion. The span does not run out during a hit stop.
    pub fn slow_motion(&mut self, speed: f64, span: impl Span) -> Result<()> {
        self.slow_down(Speed::new(speed)?, span);
        Ok(())
    }

    pub(crate) fn slow_down(&mut self, speed: Speed, span: impl Span) {
        self.slow_left = self.units_of(span);
        self.slow_speed = speed;
        self.choose_flow();
    }

    /// Lets the picture reach the latest step, then holds it for a `span` of real time (an hour at most).
    /// No further step runs in this frame, and none is skipped. Overlapping stops end at the latest end.
    pub fn hit_stop(&mut self, span: impl Span) {
        let hold = self.units_of(span);
        if hold > 0 {
            self.hold_left = self.hold_left.max(hold);
            self.halted = true;
            self.choose_flow();
        }
    }

    /// Ends any hit stop now, as when a rollback has taken back its hit.
    pub fn cancel_hit_stop(&mut self) {
        self.hold_left = 0;
        self.choose_flow();
    }

    /// Whether a hit stop is under way.
    pub fn is_hit_stopped(&self) -> bool {
        self.hold_left > 0
    }

    /// Ends this frame because the next step cannot run yet, as when a peer's input is missing. The picture
    /// goes as far as the latest step, and the rest of the frame's time is dropped.
    pub fn stall(&mut self) {
        if self.timestep.capped {
            self.drop_banked_beyond(0);
        } else if !self.paused {
            self.approach_fixed_step();
            self.drop_pending_beyond(0);
        }
        self.halted = true;
        self.single_step_due = false;
        self.choose_flow();
    }

    /// Forgets the hit stop and slow motion of a timeline that has been left.
    pub(crate) fn cancel_requests(&mut self) {
        self.hold_left = 0;
        self.slow_left = 0;
        self.choose_flow();
    }

    pub(super) fn take_single_step(&mut self) -> bool {
        if !std::mem::take(&mut self.single_step_due) {
            return false;
        }
        self.hold_left = 0;
        if self.timestep.capped {
            self.begin_capped_step(SINGLE_STEP_MICROS.min(self.timestep.longest.parts.into()));
        } else {
            self.reserve.set_banked(self.step_units);
        }
        true
    }

    /// Game time for each second of real time, with any slow motion.
    pub(crate) fn pace(&self) -> f64 {
        self.current_speed().as_f64()
    }

    pub(super) fn current_speed(&self) -> Speed {
        if self.slow_left > 0 { self.speed.times(self.slow_speed) } else { self.speed }
    }

    /// Turns pending real time into game time, until `goal` units are banked or none is pending.
    pub(super) fn bank_until(&mut self, goal: u64) {
        let parts_per_unit = Speed::NORMAL.parts();
        while self.reserve.pending() > 0 && self.reserve.banked() < goal {
            let speed = self.current_speed().parts();
            let at_this_speed = if self.slow_left > 0 {
                self.reserve.pending().min(self.slow_left)
            } else {
                self.reserve.pending()
            };
            let missing =
                u128::from(goal - self.reserve.banked()) * parts_per_unit - u128::from(self.banked_parts);
            let needed = if speed == 0 { u128::MAX } else { missing.div_ceil(speed) };
            let spent = needed.min(at_this_speed.into()) as u64;

            let gained = u128::from(spent) * speed + u128::from(self.banked_parts);
            let banked = self.reserve.banked() + (gained / parts_per_unit) as u64;
            self.reserve = Reserve::new(banked, self.reserve.pending() - spent);
            self.banked_parts = (gained % parts_per_unit) as u64;
            self.slow_left = self.slow_left.saturating_sub(spent);
        }
    }

    /// Spends pending real time on the hit stop.
    pub(super) fn hold(&mut self) {
        let held = self.reserve.pending().min(self.hold_left);
        self.reserve.total -= held;
        self.hold_left -= held;
    }

    /// Drops `game_parts` of game time, and reports the real time that they stood for.
    pub(super) fn drop_game_time(&mut self, game_parts: u128) {
        let real = game_parts.checked_div(self.current_speed().parts() * u128::from(self.units_per_nano));
        self.drop_nanos(real.map_or(0, |real| u64::try_from(real).unwrap_or(u64::MAX)));
    }

    fn units_of(&self, span: impl Span) -> u64 {
        nanos(span.to_duration().min(LONGEST_SPAN)) * self.units_per_nano
    }
}
