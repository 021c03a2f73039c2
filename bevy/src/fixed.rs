//! Runs `FixedMain` on a tickwright clock, and keeps Bevy's own clocks true.

use std::sync::LazyLock;
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use tickwright::pacing::FrameTiming;
use tickwright::{Clock, Rate, Timestep};

use crate::game_loop::Asked;
use crate::{Effect, GameLoop, Mode, blend, frame_log};

/// Runs `work` as one step, and returns what it asked for.
pub(crate) fn run_step(
    world: &mut World,
    number: u64,
    length: Duration,
    work: impl FnOnce(&mut World),
) -> Asked {
    let mut game_loop = world.resource_mut::<GameLoop>();
    game_loop.step = number;
    let from_outside = std::mem::take(&mut game_loop.asked);
    let mut fixed = world.resource_mut::<Time<Fixed>>();
    fixed.discard_overstep(Duration::MAX);
    fixed.advance_by(length);
    let in_step = fixed.as_generic();
    let in_frame = std::mem::replace(&mut *world.resource_mut::<Time>(), in_step);

    blend::begin_step(world);
    work(world);

    *world.resource_mut::<Time>() = in_frame;
    std::mem::replace(&mut world.resource_mut::<GameLoop>().asked, from_outside)
}

/// The time that this frame's steps have.
pub(crate) struct FrameTime {
    pub(crate) elapsed: Duration,
    /// What was emitted outside the steps.
    pub(crate) effects: Vec<Effect>,
    stopwatch: Option<(fn() -> Duration, Duration)>,
}

impl FrameTime {
    /// Passes on to a clock whatever the game has set or asked for since the last frame.
    pub(crate) fn begin(world: &mut World, clock: &mut Clock) -> Self {
        let is_real = matches!(world.resource::<TimeUpdateStrategy>(), TimeUpdateStrategy::Automatic);
        let mut game_loop = world.resource_mut::<GameLoop>();
        let stopwatch = game_loop.stopwatch.or(is_real.then_some(system_time));
        clock.set_smoothing(game_loop.smoothing.unwrap_or(is_real));
        clock.set_stopwatch(stopwatch);
        let asked = std::mem::take(&mut game_loop.asked);
        let mode = game_loop.mode;
        let is_single_step_due = std::mem::take(&mut game_loop.is_single_step_due);
        asked.pace(clock);

        let rate = rate(world);
        if mode == Mode::Live {
            clock.set_timestep(Timestep::fixed(rate));
        }
        if !matches!(mode, Mode::Online(_)) {
            let mut time = world.resource_mut::<Time<Virtual>>();
            if is_single_step_due {
                time.pause();
                clock.single_step();
            }
            clock.set_paused(time.is_paused());
            // Bevy sets no upper limits. Past ours, the clock's stand.
            _ = clock.set_speed(time.relative_speed_f64().min(1e6));
            _ = clock.set_clamp(time.max_delta().min(Duration::from_secs(3600)));
        }

        let mut elapsed = world.resource::<Time<Real>>().delta();
        if !is_real {
            elapsed += rounding_loss(elapsed, world.resource::<Time<Fixed>>().timestep(), rate);
        }
        Self { elapsed, effects: asked.effects, stopwatch: stopwatch.map(|now| (now, now())) }
    }

    /// Tells Bevy how far the picture stands between two steps, and logs the frame.
    pub(crate) fn end(self, world: &mut World, clock: &Clock, alpha: f32) {
        let mut fixed = world.resource_mut::<Time<Fixed>>();
        let overstep = fixed.timestep().mul_f64(alpha.into());
        fixed.discard_overstep(Duration::MAX);
        fixed.accumulate_overstep(overstep);

        let update = self.stopwatch.map(|(now, start)| now().saturating_sub(start)).unwrap_or_default();
        let timing = FrameTiming::new(self.elapsed).with_work(Duration::ZERO, update, Duration::ZERO);
        frame_log::record(world, timing.with_steps(clock.frame_steps()).with_dropped(clock.dropped()));
    }
}

fn system_time() -> Duration {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed()
}

/// The exact rate that `Time<Fixed>`'s step, in whole nanoseconds, stands for.
pub(crate) fn rate(world: &World) -> Rate {
    // A step that came from an `f32` is off by up to this part.
    const ROUNDING: f64 = 2e-7;
    let seconds = world.resource::<Time<Fixed>>().timestep().as_secs_f64();
    let whole = |number: f64| number.round().max(1.0) as u32;
    let rates = [1, 1000].map(|span| Rate::ratio(whole(f64::from(span) / seconds), span));
    let lengths = [1_000_000, 1000].map(|parts| Rate::ratio(parts, whole(f64::from(parts) * seconds)));
    let error = |rate: &Rate| (rate.as_hz() * seconds - 1.0).abs().max(ROUNDING);
    let candidates = rates.into_iter().chain(lengths).flatten();
    candidates.min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or(Rate::HZ_60)
}

/// A test that advances by whole timesteps expects as many steps, also where Bevy has rounded theirs down.
fn rounding_loss(elapsed: Duration, timestep: Duration, rate: Rate) -> Duration {
    let steps = (elapsed.as_nanos() / timestep.as_nanos()) as u32;
    let is_short = timestep.saturating_mul(rate.steps()) < Duration::from_secs(rate.seconds().into());
    match is_short && elapsed == timestep.saturating_mul(steps) {
        true => {
            (rate.time_of(steps.into()) + Duration::from_nanos(steps.min(1).into())).saturating_sub(elapsed)
        }
        false => Duration::ZERO,
    }
}
