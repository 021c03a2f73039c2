//! Bevy's time-keeping without its scheduler.

use std::time::Duration;

use bevy::time::{Fixed, Real, Time, Virtual, update_virtual_time};

/// What Bevy's `time_system` and `run_fixed_main_schedule` do to its clocks, at 60 steps a second.
pub struct BevyClocks {
    real: Time<Real>,
    game: Time<Virtual>,
    fixed: Time<Fixed>,
    current: Time,
}

impl BevyClocks {
    pub fn new() -> Self {
        let mut real = Time::<Real>::default();
        // Its first update counts as no time.
        real.update_with_duration(Duration::ZERO);
        Self { real, game: Time::default(), fixed: Time::<Fixed>::from_hz(60.0), current: Time::default() }
    }

    /// Calls `update` with the `dt` of each step due, and returns how far to blend.
    #[inline]
    pub fn frame(&mut self, elapsed: Duration, mut update: impl FnMut(f32)) -> f32 {
        self.real.update_with_duration(elapsed);
        update_virtual_time(&mut self.current, &mut self.game, &self.real);
        self.fixed.accumulate_overstep(self.game.delta());
        let step = self.fixed.timestep();
        while self.fixed.overstep() >= step {
            self.fixed.discard_overstep(step);
            self.fixed.advance_by(step);
            self.current = self.fixed.as_generic();
            update(self.current.delta_secs());
        }
        self.current = self.game.as_generic();
        self.fixed.overstep_fraction()
    }
}
