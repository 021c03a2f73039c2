//! Instructions in a frame of an empty game at 60 frames and 60 steps a second.
//!
//! Every side is handed its time, keeps its state in memory, and gives each step's `dt` and each frame's
//! blend to a black box.

use std::cell::Cell;
use std::hint::black_box;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use game_loop::{GameLoop, TimeTrait};
use tickwright::pacing::{FrameStats, FrameTiming};
use tickwright::{Clock, Game, Latch, Pad, Runner, Sim, Step, Timestep, actions};

use crate::bevy_clocks::BevyClocks;
use crate::display::noisy_frames;
use crate::measure::instructions;
use crate::table::{Line, Target};

pub fn bare() -> Result<Vec<Line>> {
    let ours = instructions("clock")?;
    let beside = |peer, work| {
        let counts = [ours, instructions(work)?];
        Ok(Line::new("Bare clock, instructions a frame", peer, counts, Target::Ratio(1.5)))
    };
    [beside("game-loop, given a Duration", "game-loop"), beside("game-loop, given an f64", "game-loop-f64")]
        .into_iter()
        .collect()
}

pub fn in_runner() -> Result<Vec<Line>> {
    let work = "Runner with smoothing, latch and statistics, instructions a frame";
    let counts = [instructions("runner")?, instructions("bevy")?];
    Ok(vec![Line::new(work, "Bevy's three clocks", counts, Target::Ratio(1.15))])
}

/// The part that runs under callgrind.
pub fn run(work: &str, frames: usize) -> Result<()> {
    let times: Vec<Duration> = noisy_frames(1, 60.0).take(10_000).collect();
    let seconds: Vec<f64> = times.iter().map(Duration::as_secs_f64).collect();
    let steps = match work {
        "clock" => clock(&times, frames),
        // Its own timer makes this very call, on the difference of two `Instant`s.
        "game-loop" => game_loop(&times, frames, |elapsed| elapsed.as_secs_f64()),
        "game-loop-f64" => game_loop(&seconds, frames, |elapsed| elapsed),
        "runner" => runner(&times, frames),
        "bevy" => bevy(&times, frames),
        _ => bail!("there is no work {work:?}"),
    };
    ensure!(steps.abs_diff(frames as u64) <= 2, "{work} ran {steps} steps in {frames} frames");
    Ok(())
}

#[inline(never)]
fn each_frame<S, T: Copy>(state: &mut S, times: &[T], frames: usize, mut frame: impl FnMut(&mut S, T)) {
    for _ in 0..frames / times.len() {
        for &time in times {
            frame(black_box(&mut *state), time);
        }
    }
}

fn clock(times: &[Duration], frames: usize) -> u64 {
    let mut clock = Clock::new(Timestep::default());
    each_frame(&mut clock, times, frames, |clock, elapsed| {
        clock.advance(elapsed);
        while let Some(step) = clock.next_step() {
            black_box(step.dt());
        }
        black_box(clock.alpha());
    });
    clock.steps()
}

/// game-loop reads its clock itself. This one costs it as little as a clock can: a number of seconds.
#[derive(Clone, Copy)]
struct FakeTime(f64);

thread_local!(static NOW: Cell<f64> = const { Cell::new(0.0) });

impl TimeTrait for FakeTime {
    fn now() -> Self {
        Self(NOW.get())
    }

    fn sub(&self, other: &Self) -> f64 {
        self.0 - other.0
    }

    fn supports_sleep() -> bool {
        false
    }

    fn sleep(_: f64) {}
}

fn game_loop<T: Copy>(times: &[T], frames: usize, seconds: impl Fn(T) -> f64) -> u64 {
    let mut game = GameLoop::<(), FakeTime, ()>::new((), 60, 0.25, ());
    each_frame(&mut game, times, frames, |game, elapsed| {
        NOW.set(NOW.get() + seconds(elapsed));
        game.next_frame(
            |game| _ = black_box(game.fixed_time_step()),
            |game| _ = black_box(game.blending_factor()),
        );
    });
    game.number_of_updates()
}

actions! { enum Button { Fire } }

struct Empty;

impl Game for Empty {
    type World = ();
    type Input = Pad;
    type Effect = ();

    fn update(&self, (): &mut (), step: &mut Step<Self>) {
        black_box((step.dt(), step.pressed(0, Button::Fire)));
    }
}

/// A button goes down or up four times a second.
fn runner(times: &[Duration], frames: usize) -> u64 {
    let mut runner = Runner::new(Sim::new(Empty, ()));
    runner.clock_mut().set_smoothing(true);
    let mut state = (runner, Latch::new(), FrameStats::new(240), 0_u32);
    each_frame(&mut state, times, frames, |(runner, latch, stats, frame), elapsed| {
        *frame += 1;
        if frame.is_multiple_of(15) {
            latch.set_button(Button::Fire, frame.is_multiple_of(30), None);
        }
        black_box(runner.frame(elapsed, latch).alpha());
        let clock = runner.clock();
        stats.record(FrameTiming::new(elapsed).with_steps(clock.frame_steps()).with_dropped(clock.dropped()));
    });
    state.0.sim().steps()
}

fn bevy(times: &[Duration], frames: usize) -> u64 {
    let mut steps = 0;
    each_frame(&mut BevyClocks::new(), times, frames, |clocks, elapsed| {
        black_box(clocks.frame(elapsed, |dt| {
            black_box(dt);
            steps += 1;
        }));
    });
    steps
}
