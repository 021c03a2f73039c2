use std::time::Duration;

use tickwright::{Clock, Runner, Sim, Step, Timestep};

use crate::arena::{Rules, no_input, rules};
use crate::{fixed, ms, steps_after};

/// A runner at 50 Hz whose world is the step's number, and whose first step does `ask`.
fn asking(ask: impl Fn(&mut Step<Rules<f32>>) + 'static) -> Runner<Rules<f32>> {
    let game = rules(move |world: &mut f32, step| {
        *world = step.number() as f32;
        if step.number() == 1 {
            ask(step);
        }
    });
    Runner::new(Sim::new(game, 0.0).with_timestep(fixed(50)))
}

fn drawn(runner: &mut Runner<Rules<f32>>, millis: u64) -> f32 {
    runner.frame(ms(millis), &mut no_input).blend(|world| *world)
}

#[test]
fn nothing_moves_while_paused() {
    let mut clock = Clock::new(fixed(50));
    steps_after(&mut clock, ms(25));
    clock.set_paused(true);
    assert_eq!((steps_after(&mut clock, ms(5000)), clock.alpha(), clock.dropped()), (0, 0.25, ms(0)));
    clock.set_paused(false);
    assert_eq!((steps_after(&mut clock, ms(15)), clock.alpha()), (1, 0.0));
}

#[test]
fn a_single_step_runs_once_and_is_shown() {
    let mut runner = asking(|_| {});
    runner.clock_mut().single_step();
    assert_eq!([100, 100].map(|millis| drawn(&mut runner, millis)), [1.0, 1.0]);
    assert!(runner.clock().is_paused());
    runner.clock_mut().set_paused(false);
    assert_eq!(drawn(&mut runner, 5), 1.25);
}

#[test]
fn a_single_variable_step_lasts_a_sixtieth() {
    let mut clock = Clock::new(Timestep::CAPPED);
    clock.single_step();
    assert_eq!((clock.steps_due(), steps_after(&mut clock, ms(3)), clock.steps_due()), (1, 1, 0));
    assert_eq!(clock.game_time(), Duration::from_micros(16_667));
}

#[test]
fn at_speed_zero_there_are_no_steps_and_the_picture_is_still() {
    for timestep in [fixed(50), Timestep::CAPPED] {
        let mut clock = Clock::new(timestep);
        steps_after(&mut clock, ms(25));
        let alpha = clock.alpha();
        clock.set_speed(0.0).unwrap();
        assert_eq!(
            (steps_after(&mut clock, ms(200)), clock.alpha(), clock.dropped() < ms(200)),
            (0, alpha, true)
        );
    }
}

#[test]
fn bad_speeds_are_refused_and_change_nothing() {
    let mut clock = Clock::new(fixed(50));
    for speed in [-1.0, f64::NAN, f64::INFINITY, 1e7] {
        assert!(clock.set_speed(speed).is_err() && clock.slow_motion(speed, 1.0).is_err());
    }
    assert_eq!((clock.speed(), steps_after(&mut clock, ms(100))), (1.0, 5));
}

#[test]
fn speed_1000_keeps_steps_per_frame_bounded() {
    let mut clock = Clock::new(fixed(60));
    clock.set_speed(1000.0).unwrap();
    assert_eq!(steps_after(&mut clock, ms(250)), 1024);
}

#[test]
fn slow_motion_makes_steps_rarer_not_shorter() {
    for (speed, seconds) in [(1.0 / 16.0, 16), (1.0 / 3.0, 3), (0.1, 10)] {
        let mut clock = Clock::new(fixed(60));
        clock.set_speed(speed).unwrap();
        let mut lengths = Vec::new();
        for _ in 0..seconds * 1000 {
            clock.advance(ms(1));
            lengths.extend(std::iter::from_fn(|| clock.next_step()).map(|step| step.dt()));
        }
        assert_eq!(lengths, [1.0 / 60.0; 60]);
    }
}

#[test]
fn slow_motion_starts_at_its_step_and_ends_on_time_within_one_frame() {
    // 20 ms to step 1, 80 ms at a quarter speed to step 2, then 110 ms at full speed.
    let mut runner = asking(|step| step.slow_motion(0.25, 0.08));
    assert_eq!(drawn(&mut runner, 210), 6.5);
}

#[test]
fn slow_motion_multiplies_the_speed() {
    let mut clock = Clock::new(fixed(50));
    clock.set_speed(4.0).unwrap();
    clock.slow_motion(0.5, 0.05).unwrap();
    clock.advance(ms(60));
    assert_eq!((clock.steps_due(), steps_after(&mut clock, ms(0)), clock.speed()), (7, 7, 4.0));
}

#[test]
fn a_quit_ends_a_long_frame_and_shows_its_step() {
    let mut runner = asking(|step| step.quit());
    assert_eq!([250, 250].map(|millis| drawn(&mut runner, millis)), [1.0, 1.0]);
    assert!(runner.has_quit());
}

#[test]
fn a_hit_stop_ends_a_long_frame_and_loses_no_time_but_its_own() {
    let mut runner = asking(|step| step.hit_stop(0.035));
    assert_eq!((drawn(&mut runner, 240), runner.sim().steps()), (1.0, 1));
    assert_eq!(drawn(&mut runner, 15), 10.0);
}

#[test]
fn a_hit_stop_glides_to_the_impact_and_holds_it_for_its_span() {
    let mut runner = asking(|step| step.hit_stop(0.035));
    drawn(&mut runner, 20);
    let pictures = [5; 13].map(|millis| drawn(&mut runner, millis));
    assert_eq!(pictures, [0.25, 0.5, 0.75, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.25, 1.5]);
}

fn millis_of_hold(clock: &mut Clock) -> usize {
    let mut millis = 0;
    while clock.is_hit_stopped() {
        steps_after(clock, ms(1));
        millis += 1;
    }
    millis
}

#[test]
fn overlapping_hit_stops_end_at_the_latest_end_and_the_speed_returns() {
    let mut clock = Clock::new(fixed(50));
    clock.set_speed(0.5).unwrap();
    clock.hit_stop(0.035);
    steps_after(&mut clock, ms(40 + 20));
    clock.hit_stop(0.035);
    clock.hit_stop(0.001);
    assert_eq!(20 + millis_of_hold(&mut clock), 55);
    assert_eq!((clock.steps(), steps_after(&mut clock, ms(200))), (1, 5));
}

#[test]
fn pause_holds_a_hit_stop() {
    let mut clock = Clock::new(Timestep::CAPPED);
    clock.hit_stop(0.035);
    steps_after(&mut clock, ms(10));
    clock.set_paused(true);
    steps_after(&mut clock, ms(1000));
    clock.set_paused(false);
    assert_eq!((millis_of_hold(&mut clock), clock.steps()), (25, 0));
}

#[test]
fn a_hit_stop_takes_its_span_out_of_a_variable_step_whatever_the_slow_motion() {
    let mut clock = Clock::new(Timestep::CAPPED);
    clock.slow_motion(0.5, 1.0).unwrap();
    clock.hit_stop(0.035);
    assert_eq!([20, 20].map(|millis| steps_after(&mut clock, ms(millis))), [0, 1]);
    assert_eq!(clock.game_time(), Duration::from_micros(2500));
}

#[test]
fn a_restore_cancels_what_the_abandoned_timeline_asked_for() {
    let mut runner = asking(|step| {
        step.hit_stop(10.0);
        step.quit();
    });
    let start = runner.sim().snapshot().clone();
    drawn(&mut runner, 20);
    runner.restore(&start);
    assert!(!runner.has_quit() && !runner.clock().is_hit_stopped());
}

#[test]
fn variable_steps_left_over_by_a_hit_stop_wait_for_its_end() {
    let mut clock = Clock::new(Timestep::CAPPED);
    clock.set_speed(2.0).unwrap();
    clock.advance(ms(30));
    clock.next_step();
    clock.hit_stop(0.02);
    assert_eq!([10, 10].map(|millis| steps_after(&mut clock, ms(millis))), [0, 1]);
    assert_eq!(clock.game_time(), ms(60));
}

#[test]
fn slow_motion_that_ends_between_two_steps_ends_on_time() {
    let mut clock = Clock::new(fixed(50));
    clock.slow_motion(0.5, 0.01).unwrap();
    assert_eq!((steps_after(&mut clock, ms(20)), clock.alpha()), (0, 0.75));
}

#[test]
fn slow_motion_starts_at_its_step_at_any_speed() {
    // At speed 2, step 1 falls due after 10 ms. The other 20 ms pass at half speed.
    let mut runner = asking(|step| step.slow_motion(0.25, 1.0));
    runner.clock_mut().set_speed(2.0).unwrap();
    assert_eq!([5, 25].map(|millis| drawn(&mut runner, millis)), [0.0, 0.5]);
}

#[test]
fn a_speed_loses_nothing_over_many_tiny_frames() {
    let mut clock = Clock::new(fixed(1));
    clock.set_speed(1.0 / 3.0).unwrap();
    let steps = |clock: &mut Clock, nanos| steps_after(clock, Duration::from_nanos(nanos));
    assert_eq!((0..3000).map(|_| steps(&mut clock, 999_999) + steps(&mut clock, 1)).sum::<usize>(), 1);
    assert_eq!(clock.alpha(), 0.0);
}

#[test]
fn a_hit_stop_of_no_length_does_not_end_the_frame() {
    let mut clock = Clock::new(fixed(50));
    clock.advance(ms(40));
    clock.hit_stop(0.0);
    assert_eq!(std::iter::from_fn(|| clock.next_step()).count(), 2);
}

#[test]
fn a_hit_stop_keeps_its_span_across_a_change_of_rate() {
    let mut clock = Clock::new(fixed(10));
    clock.hit_stop(ms(100));
    clock.set_timestep(fixed(50));
    // The picture reaches the step in 20 ms, and is then held.
    assert_eq!([119, 1].map(|millis| steps_after(&mut clock, ms(millis))), [0, 1]);
}
