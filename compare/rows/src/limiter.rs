//! How late a frame limiter wakes, and the CPU time that it spends on waiting.
//!
//! The sides take turns frame by frame, each on a new schedule, so that a stall spoils only one figure.

use std::time::{Duration, Instant};

use anyhow::Result;
use tickwright::Rate;
use tickwright::pacing::SleepingLimiter;

use crate::measure::{cpu_seconds, in_turns};
use crate::table::{Line, Target};

const FPS: u32 = 250;
const PERIOD: Duration = Duration::from_micros(1_000_000 / FPS as u64);
const ROUNDS: usize = 1001;

pub fn row() -> Result<Vec<Line>> {
    let sides = [ours, spin_sleep];
    let lateness = in_turns(ROUNDS, |side| Ok((sides[side]()? - PERIOD).as_secs_f64() * 1e6))?;
    let cpu = in_turns(ROUNDS, |side| Ok(cpu_seconds(sides[side])? * 1e6))?;
    Ok(vec![
        Line::new("Limiter lateness, µs", "spin_sleep", lateness.medians(), Target::Ratio(1.1)),
        Line::new("Limiter CPU time, µs a frame", "spin_sleep", cpu.medians(), Target::Ratio(1.1)),
    ])
}

/// How long a frame really lasted. Each side reads the clock once on waking.
fn ours() -> Result<Duration> {
    let mut limiter = SleepingLimiter::new(Rate::hz(FPS)?);
    limiter.wait();
    Ok(limiter.wait())
}

fn spin_sleep() -> Result<Duration> {
    let start = Instant::now();
    spin_sleep::sleep_until(start + PERIOD);
    Ok(start.elapsed())
}
