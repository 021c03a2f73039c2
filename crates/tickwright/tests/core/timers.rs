use std::time::Duration;

use tickwright::{Sim, Timer, Timestep};

use crate::arena::rules;
use crate::{fixed, ms};

/// The steps on which a timer fires, counted from its start after `delay` steps.
fn firings(timer: Timer, timestep: Timestep, delay: u64, steps: u64) -> Vec<u64> {
    let game = rules::<_, ()>(move |(timer, fired): &mut (Timer, Vec<u64>), step| {
        if step.number() > delay {
            fired.extend((0..timer.advance(step.duration())).map(|_| step.number() - delay));
        }
    });
    let mut sim = Sim::new(game, (timer, Vec::new())).with_timestep(timestep);
    for _ in 0..delay + steps {
        sim.step(&[]);
    }
    sim.world().1.clone()
}

#[test]
fn timers_last_the_same_seconds_at_any_rate() {
    for (hz, expected) in [(60, [72, 156, 480]), (35, [42, 91, 280])] {
        assert_eq!(
            [1.2, 2.6, 8.0].map(|seconds| firings(Timer::once(seconds), fixed(hz), 0, 500)),
            expected.map(|n| [n])
        );
    }
}

#[test]
fn every_tenth_of_a_second_ends_on_its_exact_step_from_any_start() {
    for (hz, tenths) in [30, 35, 60, 120].into_iter().flat_map(|hz| (1..=100).map(move |tenths| (hz, tenths)))
    {
        let expected = u64::from(hz * tenths).div_ceil(10);
        let timers = [
            Timer::once(ms(u64::from(tenths) * 100)),
            Timer::once(tenths as f32 / 10.0),
            Timer::once(f64::from(tenths) * 0.1),
        ];
        for (delay, timer) in (0..).zip(timers) {
            assert_eq!(
                firings(timer, fixed(hz), delay, expected + 2),
                [expected],
                "{tenths} tenths at {hz} Hz"
            );
        }
    }
}

#[test]
fn a_timer_of_one_step_takes_one_step() {
    assert_eq!([0, 1, 2].map(|delay| firings(Timer::once(1.0_f32 / 60.0), fixed(60), delay, 3)), [[1]; 3]);
}

#[test]
fn a_repeating_timer_does_not_drift() {
    let fired = firings(Timer::repeating(0.125), fixed(60), 0, 3600);
    assert_eq!((fired[79], fired[479], fired.len()), (600, 3600, 480));
    assert_eq!(firings(Timer::repeating(0.1_f32), fixed(60), 0, 216_000).last(), Some(&216_000));
}

#[test]
fn a_short_timer_fires_many_times_in_a_step() {
    for hz in [1, 7, 60, 100, 1000] {
        assert_eq!(firings(Timer::repeating(0.01), fixed(hz), 0, u64::from(hz) * 5).len(), 500);
    }
}

#[test]
fn a_timer_of_no_length_is_complete_and_fires_on_its_first_step() {
    assert_eq!(Timer::once(0.0).progress(), 1.0);
    assert_eq!(firings(Timer::once(0.0), fixed(60), 0, 3), [1]);
    assert_eq!(firings(Timer::repeating(f32::NAN), fixed(60), 0, 3), [1, 2, 3]);
    assert_eq!(firings(Timer::default(), fixed(60), 0, 3), [0; 0]);
}

#[test]
fn a_timer_tells_its_progress_and_can_restart() {
    let mut timer = Timer::once(2.0);
    timer.advance(ms(500));
    assert_eq!((timer.progress(), timer.elapsed(), timer.remaining()), (0.25, ms(500), ms(1500)));
    assert_eq!((timer.advance(Duration::MAX), timer.is_finished(), timer.progress()), (1, true, 1.0));
    timer.restart();
    assert_eq!(timer, Timer::once(2.0));
}

#[test]
fn seconds_as_f32_mean_whole_milliseconds_where_they_can() {
    let spans = [100.1_f32, 0.035, 1.0 / 64.0, 1.0 / 1024.0, -1.0].map(tickwright::Span::to_duration);
    assert_eq!(spans.map(|span| span.as_nanos()), [100_100_000_000, 35_000_000, 15_625_000, 976_562, 0]);
    assert_eq!(tickwright::Span::to_duration(f32::INFINITY), Duration::MAX);
}

#[test]
fn a_timer_forgives_under_a_microsecond_and_a_thousandth_of_its_length() {
    let fires = |length: u64, short: u64| {
        Timer::once(Duration::from_nanos(length)).advance(Duration::from_nanos(length - short))
    };
    assert_eq!([fires(5_000_000, 999), fires(5_000_000, 1000), fires(5000, 5), fires(5000, 6)], [1, 0, 1, 0]);
}

#[test]
fn only_a_timer_that_fires_once_ever_finishes() {
    for (mut timer, finishes) in [(Timer::once(1.0), true), (Timer::repeating(1.0), false)] {
        assert!(!timer.is_finished());
        assert_eq!((timer.advance(ms(1000)), timer.is_finished()), (1, finishes));
    }
}

#[test]
fn a_new_length_keeps_the_time_that_has_passed() {
    let fires_after = |mut timer: Timer, length| {
        timer.advance(ms(300));
        timer.set_length(ms(length));
        (1..=20).filter(|_| timer.advance(ms(100)) > 0).take(2).collect::<Vec<_>>()
    };
    assert_eq!(fires_after(Timer::once(1.0), 500), [2]);
    assert_eq!(fires_after(Timer::once(1.0), 100), [1]);
    assert_eq!(fires_after(Timer::repeating(0.5), 800), [5, 13]);
    assert_eq!(fires_after(Timer::once(0.2), 900), [0; 0]);
}
