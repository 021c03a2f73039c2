//! Turns elapsed time into whole steps. No nanosecond is created or lost: it is stepped, banked, held or dropped.
//!
//! Real time waits in the reserve and becomes game time only as steps are pulled, so a hit stop or slow motion
//! that a step asks for applies from that very step, even in the middle of a long frame.

mod capped;
mod control;
mod fixed;
mod reserve;
mod smoothing;

use std::time::Duration;

use super::overload::Overload;
use super::smoothing::Smoother;
use super::{Span, Speed, StepTime, Timestep, nanos};
use crate::{Error, Result};
use reserve::Reserve;

/// The longest clamp, hit stop or slow motion. Twice this, in the clock's units, fits in 64 bits.
const LONGEST_SPAN: Duration = Duration::from_secs(3600);

/// Long frames take real time no further than this, 292 years. That leaves as much again for short ones.
const LAST_REAL_NANOS: u64 = i64::MAX as u64;

/// How real time becomes steps. Whatever changes its causes must call [`Clock::choose_flow`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flow {
    /// Fixed steps, a second in a second.
    Steady,
    /// Fixed steps at another speed, in slow motion, or held up by a hit stop or a stall, or timed.
    Bent,
    Capped,
    Paused,
}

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
    /// What the picture is blended across, in units: a fixed step, or nothing.
    blended_units: f32,
    flow: Flow,
    reserve: Reserve,
    /// What scaling by the speed left over, in parts of a unit.
    banked_parts: u64,

    clamp_nanos: u64,
    is_smoothing: bool,
    smoother: Smoother,
    max_steps: u32,
    overload: Overload,
    stopwatch: Option<fn() -> Duration>,
    /// The stopwatch's time when this frame's first step was pulled, until the last has run.
    first_step_at: Option<Duration>,
    /// The lower of `max_steps` and the overload's limit.
    step_limit: u32,

    speed: Speed,
    slow_speed: Speed,
    /// Real time that slow motion has yet to last, in units.
    slow_left: u64,
    /// Real time that a hit stop has yet to hold, in units.
    hold_left: u64,
    is_online: bool,
    paused: bool,
    single_step_due: bool,
    /// No further step runs in this frame.
    halted: bool,

    /// The number of the last step, and the length of that or, if steps are fixed, of any.
    step: StepTime,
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
        Self {
            timestep,
            units_per_nano: timestep.longest.per_second.into(),
            step_units: timestep.longest.units(),
            blended_units: blended_units(timestep),
            flow: if timestep.capped { Flow::Capped } else { Flow::Steady },
            reserve: Reserve::default(),
            banked_parts: 0,
            clamp_nanos: 250_000_000,
            is_smoothing: false,
            smoother: Smoother::NEW,
            max_steps: 1024,
            overload: Overload::default(),
            stopwatch: None,
            first_step_at: None,
            step_limit: 1024,
            speed: Speed::NORMAL,
            slow_speed: Speed::NORMAL,
            slow_left: 0,
            hold_left: 0,
            is_online: false,
            paused: false,
            single_step_due: false,
            halted: false,
            step: StepTime::new(0, timestep.longest),
            frame_steps: 0,
            epoch: (0, Duration::ZERO),
            elapsed_nanos: 0,
            real_nanos: 0,
            dropped_nanos: 0,
            total_dropped_nanos: 0,
            last_timestamp: None,
        }
    }

    /// Begins a frame, `elapsed` after the last one.
    #[inline]
    pub fn advance(&mut self, elapsed: Duration) {
        self.dropped_nanos = 0;
        self.frame_steps = 0;
        self.note_real_time(elapsed);
        match self.flow {
            Flow::Steady => self.admit(),
            _ => self.admit_unsteadily(),
        }
    }

    #[inline]
    fn note_real_time(&mut self, elapsed: Duration) {
        if elapsed.as_secs() == 0 {
            self.elapsed_nanos = elapsed.subsec_nanos().into();
            self.real_nanos = self.real_nanos.wrapping_add(self.elapsed_nanos);
        } else {
            self.elapsed_nanos = nanos(elapsed);
            self.real_nanos += self.elapsed_nanos.min(LAST_REAL_NANOS.saturating_sub(self.real_nanos));
        }
    }

    /// Puts the frame's time in the reserve.
    #[inline]
    fn admit(&mut self) {
        let mut time = self.elapsed_nanos;
        if time > self.clamp_nanos {
            self.drop_nanos(time - self.clamp_nanos);
            time = self.clamp_nanos;
        }
        self.reserve.total += self.smooth(time) * self.units_per_nano;
        // A frame that was halted or abandoned leaves time over, which must not pile up.
        self.drop_pending_beyond(self.clamp_nanos * self.units_per_nano);
    }

    #[cold]
    fn admit_unsteadily(&mut self) {
        self.halted = false;
        self.first_step_at = None;
        self.choose_flow();
        if !self.paused {
            self.admit();
        }
        if self.flow == Flow::Capped {
            self.bank_capped_frame();
        }
    }

    /// Begins a frame at a timestamp from any origin. The first counts as no time, as does one that goes back.
    pub fn advance_to(&mut self, timestamp: Duration) {
        let last = self.last_timestamp.replace(timestamp).unwrap_or(timestamp);
        self.advance(timestamp.saturating_sub(last));
    }

    /// The next step of this frame, or `None` when all have run. You may stop pulling at any point; the time
    /// left over, up to the clamp, waits for the next frame.
    #[inline]
    pub fn next_step(&mut self) -> Option<StepTime> {
        let is_due = match self.flow {
            Flow::Steady => self.take_steady_step(),
            _ => self.take_unsteady_step(),
        };
        is_due.then(|| {
            self.step.number += 1;
            self.frame_steps += 1;
            self.step
        })
    }

    #[cold]
    fn take_unsteady_step(&mut self) -> bool {
        let is_due = match self.flow {
            Flow::Paused => self.take_single_step(),
            Flow::Capped => self.take_capped_step(),
            _ => self.take_bent_step(),
        };
        if let Some(now) = self.stopwatch {
            if is_due {
                self.first_step_at.get_or_insert_with(now);
            } else if let Some(start) = self.first_step_at.take() {
                self.report_update_time(now().saturating_sub(start));
            }
        }
        is_due
    }

    /// How many more steps this frame will run, unless one of them changes the pace.
    pub fn steps_due(&self) -> u32 {
        let due = match self.flow {
            Flow::Paused => return self.single_step_due.into(),
            _ if self.halted => 0,
            Flow::Capped => self.capped_steps_due(),
            Flow::Steady | Flow::Bent => self.fixed_steps_due(),
        };
        due.min(self.step_limit.saturating_sub(self.frame_steps).into()) as u32
    }

    /// How far to blend from the previous world (0) to the current one (1). Always 1 under the variable step.
    #[inline]
    pub fn alpha(&self) -> f32 {
        // It is far below 2^63, and signed conversion is the cheaper one.
        let alpha = self.reserve.banked() as i64 as f32 / self.blended_units;
        // Under the variable step that was a division by 0, whose NaN or infinity is not below 1 either.
        if alpha < 1.0 { alpha } else { 1.0 }
    }

    /// How many steps have been pulled.
    pub fn steps(&self) -> u64 {
        self.step.number
    }

    /// How many steps have been pulled in this frame.
    #[inline]
    pub fn frame_steps(&self) -> u32 {
        self.frame_steps
    }

    /// The length of all steps so far.
    pub fn game_time(&self) -> Duration {
        self.epoch.1.saturating_add(self.timestep.longest.times(self.steps() - self.epoch.0))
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
        let units_per_nano = timestep.longest.per_second.into();
        let step_units = timestep.longest.units();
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
        self.epoch = (self.steps(), self.game_time());
        self.timestep = timestep;
        self.units_per_nano = units_per_nano;
        self.step_units = step_units;
        self.step = StepTime::new(self.steps(), timestep.longest);
        self.blended_units = blended_units(timestep);
        self.choose_flow();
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
        Ok(())
    }

    /// Sets the most steps that one frame may run, at least 1. Whole steps beyond that are dropped.
    pub fn set_max_steps(&mut self, max_steps: u32) -> Result<()> {
        if max_steps == 0 {
            return Err(Error::invalid("a frame must be allowed at least 1 step"));
        }
        self.max_steps = max_steps;
        self.step_limit = max_steps.min(self.overload.limit());
        Ok(())
    }

    /// Says how long this frame's steps took to run. If updates keep costing more than the loop can afford,
    /// later frames run only about 40 ms' worth: the game slows down, but stays responsive.
    pub fn report_update_time(&mut self, spent: Duration) {
        let interval = self.step_units as f64 / self.units_per_nano as f64 / self.current_speed().as_f64();
        self.overload.observe(nanos(spent), self.frame_steps, interval);
        self.step_limit = self.max_steps.min(self.overload.limit());
    }

    /// Gives the clock a way to read the time, from any origin, so that it times the steps and
    /// [reports](Self::report_update_time) their cost by itself. That leaves out whatever else a frame does, also
    /// when a [`Runner`](crate::Runner) pulls the steps.
    pub fn set_stopwatch(&mut self, now: Option<fn() -> Duration>) {
        self.stopwatch = now;
        self.choose_flow();
    }

    /// The real time at which the step just pulled fell due, in ns.
    pub(crate) fn step_due_at(&self) -> u64 {
        if self.paused {
            self.real_nanos
        } else {
            self.real_nanos.saturating_sub(self.reserve.pending() / self.units_per_nano)
        }
    }

    fn choose_flow(&mut self) {
        self.flow = match (self.paused, self.timestep.capped) {
            (true, _) => Flow::Paused,
            (false, true) => Flow::Capped,
            _ if self.speed != Speed::NORMAL || self.slow_left > 0 || self.hold_left > 0 => Flow::Bent,
            _ if self.halted || self.stopwatch.is_some() => Flow::Bent,
            _ => Flow::Steady,
        };
    }

    #[inline]
    fn at_step_limit(&self) -> bool {
        self.frame_steps >= self.step_limit
    }

    #[inline]
    fn drop_pending_beyond(&mut self, most: u64) {
        if self.reserve.pending() > most {
            self.drop_nanos((self.reserve.pending() - most) / self.units_per_nano);
            self.reserve.set_pending(most);
        }
    }

    #[cold]
    fn drop_nanos(&mut self, dropped: u64) {
        self.dropped_nanos = self.dropped_nanos.saturating_add(dropped);
        self.total_dropped_nanos = self.total_dropped_nanos.saturating_add(dropped);
    }
}

fn blended_units(timestep: Timestep) -> f32 {
    if timestep.capped { 0.0 } else { timestep.longest.units() as f32 }
}
