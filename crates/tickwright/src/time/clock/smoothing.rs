//! Where smoothing joins the clock: after the clamp, before hit stop and speed.

use super::Clock;
use crate::time::smoothing::StepGrid;
use crate::time::{Rate, Speed};

impl Clock {
    /// Takes timer noise out of frame times. It is off in a new clock.
    ///
    /// While frames keep to a display's beat, each counts as whole refresh periods, so the picture moves
    /// evenly and a 60 Hz game on a 60 Hz display runs one step a frame. Other frames count as they come,
    /// unless they average a refresh rate and are taken for a beat. Either way the time counted stays within two steps of the time given.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwright::{Clock, Rate, Timestep};
    ///
    /// let mut clock = Clock::new(Timestep::fixed(Rate::HZ_60));
    /// clock.set_smoothing(true);
    /// // A browser that rounds its timestamps to whole milliseconds.
    /// for (frame, ms) in [16, 17, 17].repeat(200).into_iter().enumerate() {
    ///     clock.advance(Duration::from_millis(ms));
    ///     while clock.next_step().is_some() {}
    ///     assert!(frame < 120 || clock.frame_steps() == 1);
    /// }
    /// ```
    pub fn set_smoothing(&mut self, on: bool) {
        if on != self.is_smoothing {
            self.is_smoothing = on;
            self.smoother.restart();
        }
    }

    /// Tells smoothing the display's refresh rate, if it is known. Smoothing then takes hold sooner.
    /// The hint is checked against the frames, so it may be rounded or wrong.
    pub fn set_refresh_hint(&mut self, refresh: Option<Rate>) {
        self.smoother.set_hint(refresh);
    }

    #[inline]
    pub(super) fn smooth(&mut self, clamped: u64) -> u64 {
        if !self.is_smoothing {
            return clamped;
        }
        let nanos = |units: u64| units as i64 as f64 / self.units_per_nano as i64 as f64;
        let speed = self.current_speed();
        let grid = StepGrid {
            step: nanos(self.step_units) / speed.as_f64().max(1.0),
            phase: (speed == Speed::NORMAL && !self.timestep.capped).then(|| nanos(self.reserve.total)),
        };
        self.smoother.smooth(clamped, grid)
    }
}
