//! The tickwright crate as WebAssembly exports. It adds no behaviour of its own.
//!
//! An object crosses to JavaScript as its address. None is ever freed: the module lives for one run.

#![allow(unsafe_code, reason = "naming exports and imports is unsafe")]

use tickwright::pacing::{FrameStats, FrameTiming};
use tickwright::{Clock, Latch, Rate, Result, Rng, Span, StepTime, Timer, Timestep, actions, math};

actions! { enum Button { Only } }

#[link(wasm_import_module = "toolkit")]
unsafe extern "C" {
    /// Throws a JavaScript error with this UTF-8 message.
    safe fn refuse(message: *const u8, length: usize) -> !;
    /// Hands over the step that `clock_next_step` has pulled.
    safe fn deliver(number: f64, dt: f32, duration: f64);
}

fn or_refuse<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| {
        let message = error.to_string();
        refuse(message.as_ptr(), message.len())
    })
}

fn hand_over(step: StepTime) {
    deliver(step.number() as f64, step.dt(), step.duration().as_secs_f64());
}

macro_rules! exports {
    ($($name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)? = $body:expr;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: $type),*) $(-> $result)? {
            $body
        }
    )*};
}

exports! {
    clock_fixed(hz: u32) -> Box<Clock> = Clock::new(Timestep::fixed(or_refuse(Rate::hz(hz)))).into();
    clock_capped(cap: f64) -> Box<Clock> = Clock::new(or_refuse(Timestep::capped(cap))).into();
    clock_advance(clock: &mut Clock, seconds: f64) = clock.advance(seconds.to_duration());
    clock_next_step(clock: &mut Clock) -> bool = clock.next_step().map(hand_over).is_some();
    clock_alpha(clock: &Clock) -> f32 = clock.alpha();
    clock_dropped(clock: &Clock) -> f64 = clock.total_dropped().as_secs_f64();
    clock_set_paused(clock: &mut Clock, paused: bool) = clock.set_paused(paused);
    clock_set_speed(clock: &mut Clock, speed: f64) = or_refuse(clock.set_speed(speed));
    clock_set_clamp(clock: &mut Clock, seconds: f64) = or_refuse(clock.set_clamp(seconds));
    clock_hit_stop(clock: &mut Clock, seconds: f64) = clock.hit_stop(seconds);
    clock_report(clock: &mut Clock, seconds: f64) = clock.report_update_time(seconds.to_duration());

    latch_new() -> Box<Latch> = Latch::new().into();
    latch_set(latch: &mut Latch, down: bool) = latch.set_button(Button::Only, down, None);
    latch_take(latch: &mut Latch, clock: &Clock) -> bool = latch.take(clock).held(Button::Only);

    timer_once(seconds: f64) -> Box<Timer> = Timer::once(seconds).into();
    timer_repeating(seconds: f64) -> Box<Timer> = Timer::repeating(seconds).into();
    timer_advance(timer: &mut Timer, seconds: f64) -> f64 = timer.advance(seconds.to_duration()).into();
    timer_progress(timer: &Timer) -> f32 = timer.progress();
    timer_finished(timer: &Timer) -> bool = timer.is_finished();

    stats_new(frames: usize) -> Box<FrameStats> = FrameStats::new(frames).into();
    stats_record(stats: &mut FrameStats, seconds: f64) = stats.record(FrameTiming::new(seconds.to_duration()));
    stats_fps(stats: &mut FrameStats) -> f64 = stats.summary(Rate::HZ_60).map_or(0.0, |s| s.average_fps());
    stats_uneven(stats: &mut FrameStats) -> bool = stats.summary(Rate::HZ_60).is_some_and(|s| s.is_uneven());

    rng_new(seed: u32) -> Box<Rng> = Rng::new(seed.into()).into();
    rng_below(rng: &mut Rng, bound: u32) -> f64 = rng.below(bound).into();
    rng_unit(rng: &mut Rng) -> f32 = rng.unit();

    math_sin(angle: f32) -> f32 = math::sin(angle);
    math_cos(angle: f32) -> f32 = math::cos(angle);
    math_atan2(y: f32, x: f32) -> f32 = math::atan2(y, x);
}
