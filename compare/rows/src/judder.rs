//! How evenly a 60 Hz game moves on displays whose timer has 1 ms of noise.

use std::time::Duration;

use anyhow::Result;
use bevy::prelude::{App, Fixed, Time};
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_tickwright::{GameLoop, TickwrightPlugin};
use tickwright::{Clock, Timestep};

use crate::bevy_clocks::BevyClocks;
use crate::display::noisy_frames;
use crate::table::{Line, Target};

const STEP: f64 = 1.0 / 60.0;
/// An accumulator's luck depends on where in a step the refreshes fall, so each run starts at another place.
const RUNS: u32 = 60;
const SETTLING_FRAMES: usize = 300;
const SCORED_FRAMES: usize = 3600;

pub fn row() -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for hz in [60.0, 59.94, 144.0] {
        let ours = score(ours, hz);
        let peers =
            [("textbook", score(textbook, hz)), ("Bevy", score(bevy, hz)), ("snapping", score(snapping, hz))];
        // At any other rate, some frames have to be irregular.
        let figures = if hz == 60.0 { 2 } else { 1 };
        for (figure, what) in ["Judder, RMS µs", "Irregular frames an hour"].iter().enumerate().take(figures)
        {
            for (peer, theirs) in peers {
                let work = format!("{what}, {hz} Hz");
                lines.push(Line::new(work, peer, [ours[figure], theirs[figure]], Target::Ratio(1.0 / 50.0)));
            }
        }
        let in_apps = [score(bevy_app::<true>, hz)[0], score(bevy_app::<false>, hz)[0]];
        let work = format!("Judder of a Bevy app with our plugin, RMS µs, {hz} Hz");
        lines.push(Line::new(work, "the app without", in_apps, Target::Ratio(1.0 / 50.0)));
    }
    Ok(lines)
}

/// Takes a frame's time, and gives the steps that ran and how far to blend.
trait Loop: FnMut(Duration) -> (u32, f64) {}
impl<F: FnMut(Duration) -> (u32, f64)> Loop for F {}

/// Judder, which is how far the picture moved less how long it stayed, and frames that ran no step or several.
fn score<L: Loop>(start: fn() -> L, hz: f64) -> [f64; 2] {
    let mut squares = 0.0;
    let mut irregular = 0.0;
    for run in 0..RUNS {
        let mut frame = start();
        let (_, mut alpha) = frame(Duration::from_secs_f64(STEP * f64::from(run) / f64::from(RUNS)));
        for (number, elapsed) in
            noisy_frames(run.into(), hz).take(SETTLING_FRAMES + SCORED_FRAMES).enumerate()
        {
            let (steps, next_alpha) = frame(elapsed);
            let moved = f64::from(steps) + next_alpha - std::mem::replace(&mut alpha, next_alpha);
            if number >= SETTLING_FRAMES {
                squares += ((moved * STEP - 1.0 / hz) * 1e6).powi(2);
                irregular += f64::from(steps != 1);
            }
        }
    }
    [(squares / f64::from(RUNS) / SCORED_FRAMES as f64).sqrt(), irregular]
}

/// With no hint of the display's rate.
fn ours() -> impl Loop {
    let mut clock = Clock::new(Timestep::default());
    clock.set_smoothing(true);
    move |elapsed| {
        clock.advance(elapsed);
        while clock.next_step().is_some() {}
        (clock.frame_steps(), clock.alpha().into())
    }
}

fn textbook() -> impl Loop {
    let mut banked = 0.0;
    move |elapsed: Duration| {
        banked += elapsed.as_secs_f64() / STEP;
        let steps = banked.floor();
        banked -= steps;
        (steps as u32, banked)
    }
}

fn bevy() -> impl Loop {
    let mut clocks = BevyClocks::new();
    move |elapsed| {
        let mut steps = 0;
        let alpha = clocks.frame(elapsed, |_| steps += 1);
        (steps, alpha.into())
    }
}

/// Read from `Time<Fixed>`, as any plugin that blends would.
fn bevy_app<const HAS_PLUGIN: bool>() -> impl Loop {
    let mut app = App::new();
    app.add_plugins(TimePlugin).insert_resource(Time::<Fixed>::from_hz(60.0));
    if HAS_PLUGIN {
        app.add_plugins(TickwrightPlugin).world_mut().resource_mut::<GameLoop>().set_smoothing(true);
    }
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO)).update();
    move |elapsed| {
        let before = app.world().resource::<Time<Fixed>>().elapsed();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(elapsed)).update();
        let fixed = app.world().resource::<Time<Fixed>>();
        (((fixed.elapsed() - before).as_secs_f64() / STEP).round() as u32, fixed.overstep_fraction_f64())
    }
}

/// A frame within 0.2 ms of a common rate counts as that rate, and the last four are averaged.
fn snapping() -> impl Loop {
    let mut accumulate = textbook();
    let mut recent = [STEP; 4];
    move |elapsed: Duration| {
        let seconds = elapsed.as_secs_f64();
        let mut periods = [144.0, 120.0, 60.0, 30.0, 20.0, 15.0].into_iter().map(f64::recip);
        recent.rotate_left(1);
        recent[3] = periods.find(|period| (period - seconds).abs() < 0.0002).unwrap_or(seconds);
        accumulate(Duration::from_secs_f64(recent.iter().sum::<f64>() / 4.0))
    }
}
