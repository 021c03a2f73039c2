//! The same jump under each time step.

use std::time::Duration;

use tickwright::{Clock, Timestep};

use crate::{fixed, ms};

fn peak_of_jump(timestep: Timestep, fps: f64) -> f32 {
    let (mut clock, mut height, mut speed, mut peak) = (Clock::new(timestep), 0.0_f32, 300.0, 0.0_f32);
    while height >= 0.0 {
        clock.advance(Duration::from_secs_f64(1.0 / fps));
        while let Some(step) = clock.next_step() {
            height += speed * step.dt();
            speed -= 900.0 * step.dt();
            peak = peak.max(height);
        }
    }
    (peak * 100.0).round() / 100.0
}

#[test]
fn a_jump_depends_on_the_frame_rate_only_under_the_variable_step() {
    let peaks = |timestep| [15.0, 30.0, 60.0, 144.0].map(|fps| peak_of_jump(timestep, fps));
    assert_eq!(peaks(Timestep::capped(1.0).unwrap()), [60.0, 55.0, 52.5, 51.04]);
    assert_eq!(peaks(fixed(60)), [52.5; 4]);
}

#[test]
fn the_cap_keeps_a_stall_from_moving_things_far() {
    let mut clock = Clock::new(Timestep::CAPPED);
    let moves = [Duration::from_micros(16_667), ms(100)].map(|frame| {
        clock.advance(frame);
        (50.0 * clock.next_step().unwrap().dt() * 100.0).round() / 100.0
    });
    assert_eq!(moves, [0.83, 1.67]);
}

#[test]
fn rounding_the_speed_each_step_makes_height_depend_on_the_rate() {
    let heights = [10, 8, 7, 3].map(|millis| {
        let mut clock = Clock::new(Timestep::CAPPED);
        let (mut height, mut speed, mut peak) = (0.0_f32, 270.0_f32, 0.0_f32);
        while height >= 0.0 {
            clock.advance(ms(millis));
            let dt = clock.next_step().unwrap().dt();
            height += (speed - 400.0 * dt) * dt;
            speed = (speed - 800.0 * dt).round();
            peak = peak.max(height);
        }
        (peak * 100.0).round() / 100.0
    });
    assert_eq!(heights, [45.56, 48.53, 42.59, 54.59]);
}
