//! The fast path, for when nothing stands between real time and fixed steps.
//!
//! While it is shut its limits cannot be met, so the comparisons that a frame makes anyway lead to the full
//! rules. Whatever changes a setting must call [`Clock::choose_path`].

use super::Clock;
use crate::time::Speed;

#[derive(Clone, Debug)]
pub(super) struct Shortcut {
    pub(super) is_open: bool,
    /// A frame that leaves the reserve below this needs neither the clamp, smoothing nor the step limit.
    pub(super) reserve_below: u64,
    pub(super) step_units: u64,
    pub(super) dt: f32,
    /// A fixed step in units, open or shut; 0 under the variable step.
    pub(super) whole_step: f32,
}

impl Shortcut {
    pub(super) const SHUT: Self =
        Self { is_open: false, reserve_below: 0, step_units: u64::MAX, dt: 0.0, whole_step: 0.0 };
}

impl Clock {
    pub(super) fn choose_path(&mut self) {
        let whole_step = if self.timestep.capped { 0.0 } else { self.step_units as f32 };
        let plain = !(self.timestep.capped || self.paused || self.halted)
            && self.speed == Speed::NORMAL
            && (self.slow_left, self.hold_left) == (0, 0)
            && self.is_frame_plain();
        self.shortcut = if plain {
            let clamp = if self.is_smoothing { 0 } else { self.clamp_nanos * self.units_per_nano };
            Shortcut {
                is_open: true,
                reserve_below: clamp.min(self.units_beyond(self.step_limit)),
                step_units: self.step_units,
                dt: self.timestep.longest.dt(),
                whole_step,
            }
        } else {
            Shortcut { whole_step, ..Shortcut::SHUT }
        };
    }

    /// The shortcut neither counts steps against the limit, nor clears a frame's dropped time in the next.
    pub(super) fn is_frame_plain(&self) -> bool {
        let steps_left = self.step_limit.saturating_sub(self.frame_steps);
        self.dropped_nanos == 0 && self.reserve.total < self.units_beyond(steps_left)
    }

    /// The least time that holds more than `steps` steps.
    fn units_beyond(&self, steps: u32) -> u64 {
        self.step_units.saturating_mul(u64::from(steps) + 1)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{Rate, Rng, Timestep};

    fn change_a_setting(clock: &mut Clock, dice: &mut Rng) {
        let span = Duration::from_millis(dice.range(1..80) as u64);
        match dice.below(60) {
            0 => clock.set_paused(true),
            1..6 => clock.set_paused(false),
            6 => clock.set_speed(0.5).unwrap(),
            7..10 => clock.set_speed(1.0).unwrap(),
            10 => clock.hit_stop(span),
            11 => clock.slow_motion(0.25, span).unwrap(),
            12 => clock.stall(),
            13 => clock.set_clamp(span * 2).unwrap(),
            14 => clock.set_max_steps(1 + dice.below(5)).unwrap(),
            15 => clock.set_smoothing(dice.chance(0.3)),
            16 => clock.set_timestep(Timestep::fixed(Rate::hz(20 + dice.below(200)).unwrap())),
            17 => clock.report_update_time(span),
            _ => {}
        }
    }

    /// All that can be seen of a clock through some erratic frames, and how many of them took the shortcut.
    fn play(seed: u64, allows_shortcut: bool) -> (Vec<String>, u32) {
        let (mut clock, mut dice) = (Clock::new(Timestep::default()), Rng::new(seed));
        let (mut seen, mut short_frames) = (Vec::new(), 0);
        let shut = |clock: &mut Clock| {
            if !allows_shortcut {
                clock.shortcut = Shortcut { whole_step: clock.shortcut.whole_step, ..Shortcut::SHUT };
            }
        };
        for _ in 0..100 {
            change_a_setting(&mut clock, &mut dice);
            shut(&mut clock);
            let longest_micros = if dice.chance(0.1) { 1_200_000 } else { 40_000 };
            clock.advance(Duration::from_micros(dice.below(longest_micros).into()));
            short_frames += u32::from(clock.shortcut.is_open);
            while dice.chance(0.95) {
                shut(&mut clock);
                let (due, step) = (clock.steps_due(), clock.next_step());
                seen.push(format!("{due} {step:?} {} {:?}", clock.alpha(), clock.dropped()));
                if step.is_none() {
                    break;
                }
                change_a_setting(&mut clock, &mut dice);
            }
        }
        (seen, short_frames)
    }

    #[test]
    fn the_shortcut_is_open_up_to_the_clamp_or_the_first_step_too_many() {
        let mut clock = Clock::new(Timestep::default());
        assert_eq!(clock.shortcut.reserve_below, 15 * clock.step_units);
        clock.set_max_steps(2).unwrap();
        assert_eq!(clock.shortcut.reserve_below, 3 * clock.step_units);
    }

    #[test]
    fn the_shortcut_does_just_what_the_full_rules_do() {
        let mut all_short_frames = 0;
        for seed in 0..100 {
            let (seen, short_frames) = play(seed, true);
            assert_eq!(seen, play(seed, false).0, "seed {seed}");
            all_short_frames += short_frames;
        }
        assert!(all_short_frames > 2000, "only {all_short_frames} of 10,000 frames took the shortcut");
    }
}
