//! Turns elapsed time into whole steps. No nanosecond is created or lost: it is stepped, banked, held or dropped.
//!
//! Real time waits in the reserve and becomes game time only as steps are pulled, so a hit stop or slow motion
//! that a step asks for applies from that very step, even in the middle of a long frame.

mod capped;
mod control;
mod fixed;
mod reserve;
mod shortcut;
mod smoothing;

use std::time::Duration;

use super::overload::Overload;
use super::{Rate, Span, Speed, StepTime, Timestep, nanos};
use crate::pacing::Smoother;
use crate::{Error, Result};
use reserve::Reserve;
use shortcut::Shortcut;

/// The longest clamp, hit stop or slow motion. Twice this, in the clock's units, fits in 64 bits.
const LONGEST_SPAN: Duration = Duration::from_secs(3600);

/// Long frames take real time no further than this, 292 years. That leaves as much again for the shortcut.
const LAST_REAL_NANOS: u64 = i64::MAX as u64;

/// The time-keeping of a game loop, for any loop: tell it how much time has passed and pull the steps due.
///
/// ```
/// use std::time::Duration;
/// use tickwright::{Clock, Rate, Timestep};
///
/// let mut clock = Clock::new(Timestep::fixed(Rate::hz(50)?));
/// let mut x = 0.0;
///
/// clock.advance(Duration::from_millis(50));
/// while let Some(step) = clock.next_step() {
///     x += 100.0 * step.dt();
/// }
/// assert_eq!((x, clock.steps(), clock.alpha()), (4.0, 2, 0.5));
/// # Ok::<(), tickwright::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Clock {
    timestep: Timestep,
    // Times marked "units" are in ns × `units_per_nano`, so that a step of 1/60 s never rounds.
    units_per_nano: u64,
    /// A fixed step, or the cap, in units.
    step_units: u64,
    reserve: Reserve,
    /// What scaling by the speed left over, in parts of a unit.
    banked_parts: u64,
    shortcut: Shortcut,

    clamp_nanos: u64,
    is_smoothing: bool,
    smoother: Smoother,
    max_steps: u32,
    overload: Overload,
    /// The lower of `max_steps` and the overload's limit.
    step_limit: u32,

    speed: Speed,
    slow_speed: Speed,
    /// Real time that slow motion has yet to last, in units.
    slow_left: u64,
    /// Real time that a hit stop has yet to hold, in units.
    hold_left: u64,
    paused: bool,
    single_step_due: bool,
    /// No further step runs in this frame.
    halted: bool,

    steps: u64,
    frame_steps: u32,
    /// The step count and game time from which fixed steps are counted.
    epoch: (u64, Duration),
    elapsed_nanos: u64,
    real_nanos: u64,
    dropped_nanos: u64,
    total_dropped_nanos: u64,
    last_timestamp: Option<Duration>,
}

impl Clock {
    /// A running clock at speed 1, with a clamp of 0.25 s and at most 1,024 steps a frame.
    pub fn new(timestep: Timestep) -> Self {
        let mut clock = Self {
            timestep,
            units_per_nano: timestep.longest.steps().into(),
            step_units: timestep.longest.cycle_nanos(),
            reserve: Reserve::default(),
            banked_parts: 0,
            shortcut: Shortcut::SHUT,
            clamp_nanos: 250_000_000,
            is_smoothing: false,
            smoother: Smoother::NEW,
            max_steps: 1024,
            overload: Overload::default(),
            step_limit: 1024,
            speed: Speed::NORMAL,
            slow_speed: Speed::NORMAL,
            slow_left: 0,
            hold_left: 0,
            paused: false,
            single_step_due: false,
            halted: false,
            steps: 0,
            frame_steps: 0,
            epoch: (0, Duration::ZERO),
            elapsed_nanos: 0,
            real_nanos: 0,
            dropped_nanos: 0,
            total_dropped_nanos: 0,
            last_timestamp: None,
        };
        clock.choose_path();
        clock
    }

    /// Begins a frame, `elapsed` after the last one.
    #[inline]
    pub fn advance(&mut self, elapsed: Duration) {
        let short = u64::from(elapsed.subsec_nanos());
        let total = self.reserve.total + short * self.units_per_nano;
        if elapsed.as_secs() == 0 && total < self.shortcut.reserve_below {
            self.begin_frame(short);
            self.real_nanos = self.real_nanos.wrapping_add(short);
            self.reserve.total = total;
        } else {
            self.admit(elapsed);
        }
    }

    /// Begins a frame at a timestamp from any origin. The first counts as no time, as does one that goes back.
    pub fn advance_to(&mut self, timestamp: Duration) {
        let last = self.last_timestamp.replace(timestamp).unwrap_or(timestamp);
        self.advance(timestamp.saturating_sub(last));
    }

    #[inline]
    fn begin_frame(&mut self, elapsed: u64) {
        self.elapsed_nanos = elapsed;
        self.frame_steps = 0;
    }

    /// Takes in a frame's real time, by the full rules.
    fn admit(&mut self, elapsed: Duration) {
        let elapsed = nanos(elapsed);
        self.begin_frame(elapsed);
        self.real_nanos += elapsed.min(LAST_REAL_NANOS.saturating_sub(self.real_nanos));
        (self.dropped_nanos, self.halted) = (0, false);
        if !self.paused {
            let clamped = elapsed.min(self.clamp_nanos);
            self.drop_nanos(elapsed - clamped);
            self.reserve.total += self.smooth(clamped) * self.units_per_nano;
            // A frame that was halted or abandoned leaves time over, which must not pile up.
            self.drop_pending_beyond(self.clamp_nanos * self.units_per_nano);
            if self.timestep.capped {
                self.bank_capped_frame();
            }
        }
        if !(self.shortcut.is_open && self.is_frame_plain()) {
            self.choose_path();
        }
    }

    /// The next step of this frame, or `None` when all have run. You may stop pulling at any point; the time
    /// left over, up to the clamp, waits for the next frame.
    #[inline]
    pub fn next_step(&mut self) -> Option<StepTime> {
        let total = self.reserve.total;
        if total >= self.shortcut.step_units {
            self.reserve = Reserve::new(0, total - self.shortcut.step_units);
            Some(self.count_step(self.timestep.longest, self.shortcut.dt))
        } else if self.shortcut.is_open {
            self.reserve = Reserve::new(total, 0);
            None
        } else {
            self.take_step_by_full_rules()
        }
    }

    #[inline]
    fn count_step(&mut self, length: Rate, dt: f32) -> StepTime {
        self.steps += 1;
        self.frame_steps += 1;
        StepTime { number: self.steps, length, dt }
    }

    #[cold]
    fn take_step_by_full_rules(&mut self) -> Option<StepTime> {
        let length = match (self.paused, self.timestep.capped) {
            (true, _) => self.take_single_step(),
            (false, true) => self.take_capped_step(),
            (false, false) => self.take_fixed_step(),
        }?;
        if self.timestep.capped {
            self.epoch = (self.steps + 1, self.epoch.1.saturating_add(length.time_of(1)));
        }
        Some(self.count_step(length, length.dt()))
    }

    /// How many more steps this frame will run, unless one of them changes the pace.
    pub fn steps_due(&self) -> u32 {
        let due = match (self.paused, self.timestep.capped) {
            (true, _) => return self.single_step_due.into(),
            _ if self.halted => 0,
            (false, true) => self.capped_steps_due(),
            (false, false) => self.fixed_steps_due(),
        };
        due.min(self.step_limit.saturating_sub(self.frame_steps).into()) as u32
    }

    /// How far to blend from the previous world (0) to the current one (1). Always 1 under the variable step.
    #[inline]
    pub fn alpha(&self) -> f32 {
        // It is far below 2^63, and signed conversion is the cheaper one.
        let alpha = self.reserve.banked() as i64 as f32 / self.shortcut.whole_step;
        // Under the variable step that was a division by 0, whose NaN or infinity is not below 1 either.
        if alpha < 1.0 { alpha } else { 1.0 }
    }

    /// How many steps have been pulled.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// How many steps have been pulled in this frame.
    #[inline]
    pub fn frame_steps(&self) -> u32 {
        self.frame_steps
    }

    /// The length of all steps so far.
    pub fn game_time(&self) -> Duration {
        self.epoch.1.saturating_add(self.timestep.longest.time_of(self.steps - self.epoch.0))
    }

    /// The sum of all elapsed time, paused and dropped time included. Input timestamps are on this line.
    pub fn real_time(&self) -> Duration {
        Duration::from_nanos(self.real_nanos)
    }

    /// This frame's time as it was given, before the clamp.
    pub fn elapsed(&self) -> Duration {
        Duration::from_nanos(self.elapsed_nanos)
    }

    /// The real time that this frame has lost to the clamp, the cap or the step limit.
    pub fn dropped(&self) -> Duration {
        Duration::from_nanos(self.dropped_nanos)
    }

    /// The real time that all frames have lost.
    pub fn total_dropped(&self) -> Duration {
        Duration::from_nanos(self.total_dropped_nanos)
    }

    /// The rule that sets each step's length.
    pub fn timestep(&self) -> Timestep {
        self.timestep
    }

    /// Changes the rate, or the kind of step, from the next step on. The picture does not jump.
    pub fn set_timestep(&mut self, timestep: Timestep) {
        if timestep == self.timestep {
            return;
        }
        let rescale =
            |time: u64, to: u64, from: u64| (u128::from(time) * u128::from(to) / u128::from(from)) as u64;
        let (units_per_nano, step_units) = (timestep.longest.steps().into(), timestep.longest.cycle_nanos());
        let mut pending = self.reserve.pending();
        for real in [&mut pending, &mut self.slow_left, &mut self.hold_left] {
            *real = rescale(*real, units_per_nano, self.units_per_nano);
        }
        let banked = match (self.timestep.capped, timestep.capped) {
            (false, false) => {
                rescale(self.reserve.banked().min(self.step_units), step_units, self.step_units)
            }
            (true, false) => step_units,
            (_, true) => 0,
        };
        self.reserve = Reserve::new(banked, pending);
        self.epoch = (self.steps, self.game_time());
        (self.timestep, self.units_per_nano, self.step_units) = (timestep, units_per_nano, step_units);
        self.choose_path();
    }

    /// Sets the most time that one frame may count, above zero and up to an hour. The rest is dropped, so
    /// that a stall is not followed by a flood of steps.
    pub fn set_clamp(&mut self, clamp: impl Span) -> Result<()> {
        let clamp = clamp.to_duration();
        if clamp.is_zero() || clamp > LONGEST_SPAN {
            return Err(Error::invalid(format!(
                "a clamp of {clamp:?} is out of range: choose 1 ns to 1 hour"
            )));
        }
        self.clamp_nanos = nanos(clamp);
        self.choose_path();
        Ok(())
    }

    /// Sets the most steps that one frame may run, at least 1. Whole steps beyond that are dropped.
    pub fn set_max_steps(&mut self, max_steps: u32) -> Result<()> {
        if max_steps == 0 {
            return Err(Error::invalid("a frame must be allowed at least 1 step"));
        }
        self.max_steps = max_steps;
        self.step_limit = max_steps.min(self.overload.limit());
        self.choose_path();
        Ok(())
    }

    /// Says how long this frame's steps took to run. If updates keep costing more than the loop can afford,
    /// later frames run only about 40 ms' worth: the game slows down, but stays responsive.
    pub fn report_update_time(&mut self, spent: Duration) {
        let interval = self.step_units as f64 / self.units_per_nano as f64 / self.current_speed().as_f64();
        self.overload.observe(nanos(spent), self.frame_steps, interval);
        self.step_limit = self.max_steps.min(self.overload.limit());
        self.choose_path();
    }

    /// The real time at which the step just pulled fell due, in ns.
    pub(crate) fn step_due_at(&self) -> u64 {
        if self.paused {
            self.real_nanos
        } else {
            self.real_nanos.saturating_sub(self.reserve.pending() / self.units_per_nano)
        }
    }

    fn at_step_limit(&self) -> bool {
        self.frame_steps >= self.step_limit
    }

    fn drop_pending_beyond(&mut self, most: u64) {
        if self.reserve.pending() > most {
            self.drop_nanos((self.reserve.pending() - most) / self.units_per_nano);
            self.reserve.set_pending(most);
        }
    }

    fn drop_nanos(&mut self, dropped: u64) {
        self.dropped_nanos = self.dropped_nanos.saturating_add(dropped);
        self.total_dropped_nanos = self.total_dropped_nanos.saturating_add(dropped);
    }
}
