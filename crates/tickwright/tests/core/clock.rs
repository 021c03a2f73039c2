use std::time::Duration;

use proptest::prelude::*;
use tickwright::{Clock, Rate, Timestep};

use crate::{fixed, ms, seeded, steps_after};

fn lengths(clock: &mut Clock, elapsed: Duration) -> Vec<u128> {
    clock.advance(elapsed);
    std::iter::from_fn(|| clock.next_step()).map(|step| step.duration().as_micros()).collect()
}

#[test]
fn half_a_second_is_thirty_steps() {
    let mut clock = Clock::new(fixed(60));
    clock.set_clamp(1.0).unwrap();
    assert_eq!(steps_after(&mut clock, ms(500)), 30);
    assert_eq!((clock.alpha(), clock.game_time()), (0.0, ms(500)));
}

#[test]
fn a_rate_may_be_any_ratio() {
    let mut clock = Clock::new(Timestep::fixed("60000/1001".parse().unwrap()));
    assert_eq!((0..10_010).map(|_| steps_after(&mut clock, ms(100))).sum::<usize>(), 60_000);
    assert_eq!(clock.alpha(), 0.0);
}

#[test]
fn rates_are_read_and_written_in_lowest_terms() {
    for (text, expected) in
        [("60", "60"), (" 59.94 ", "2997/50"), ("120/2", "60"), (".5", "1/2"), ("60.", "60")]
    {
        assert_eq!(text.parse::<Rate>().unwrap().to_string(), expected);
    }
    for text in
        ["", "0", "-60", "60/0", "NaN", "1e3", "1000001", "60 Hz", "59.9400599", "1.00000000000000000000001"]
    {
        assert!(text.parse::<Rate>().is_err(), "{text}");
    }
}

#[test]
fn a_stall_is_clamped_to_fifteen_steps() {
    let mut clock = Clock::new(fixed(60));
    assert_eq!((steps_after(&mut clock, ms(1000)), clock.dropped()), (15, ms(750)));
}

#[test]
fn an_hour_of_suspend_is_dropped_and_reported() {
    let mut clock = Clock::new(fixed(50));
    assert_eq!(steps_after(&mut clock, ms(3_600_000)), 12);
    assert_eq!((clock.alpha(), clock.dropped(), clock.elapsed()), (0.5, ms(3_599_750), ms(3_600_000)));
    assert_eq!(steps_after(&mut clock, ms(20)), 1);
    assert_eq!((clock.dropped(), clock.total_dropped()), (ms(0), ms(3_599_750)));
}

#[test]
fn the_step_limit_drops_whole_steps_and_keeps_the_fraction() {
    let mut clock = Clock::new(fixed(50));
    clock.set_max_steps(3).unwrap();
    assert_eq!((steps_after(&mut clock, ms(105)), clock.alpha(), clock.dropped()), (3, 0.25, ms(40)));
    clock.set_speed(2.0).unwrap();
    assert_eq!((steps_after(&mut clock, ms(50)), clock.alpha(), clock.dropped()), (3, 0.25, ms(20)));
}

#[test]
fn a_timestamp_that_goes_back_is_a_frame_of_no_time() {
    let mut clock = Clock::new(fixed(50));
    let frames = [1000, 1020, 400, 420].map(|timestamp| {
        clock.advance_to(ms(timestamp));
        (std::iter::from_fn(|| clock.next_step()).count(), clock.elapsed())
    });
    assert_eq!(frames, [(0, ms(0)), (1, ms(20)), (0, ms(0)), (1, ms(20))]);
}

#[test]
fn seven_days_at_30_hz_are_exactly_18_144_000_steps() {
    let mut clock = Clock::new(fixed(30));
    for _ in 0..7 * 86_400 * 4 {
        steps_after(&mut clock, ms(250));
    }
    assert_eq!((clock.steps(), clock.game_time()), (18_144_000, ms(7 * 86_400_000)));
    steps_after(&mut clock, ms(34));
    assert_eq!(clock.game_time() - ms(7 * 86_400_000), Duration::from_nanos(33_333_333));
}

#[test]
fn a_change_of_rate_keeps_alpha_and_game_time() {
    let mut clock = Clock::new(fixed(50));
    steps_after(&mut clock, ms(35));
    clock.set_timestep(fixed(100));
    assert_eq!((clock.alpha(), clock.game_time()), (0.75, ms(20)));
    assert_eq!((steps_after(&mut clock, ms(5)), clock.alpha(), clock.game_time()), (1, 0.25, ms(30)));
    clock.set_timestep(Timestep::CAPPED);
    assert_eq!((lengths(&mut clock, ms(7)), clock.game_time()), (vec![7000], ms(37)));
    clock.set_timestep(fixed(50));
    assert_eq!(clock.alpha(), 1.0);
}

#[test]
fn time_left_in_an_abandoned_frame_waits_but_does_not_pile_up() {
    let mut clock = Clock::new(fixed(50));
    clock.advance(ms(100));
    clock.next_step();
    assert_eq!((clock.steps_due(), steps_after(&mut clock, ms(20))), (4, 5));
    (0..10).for_each(|_| clock.advance(ms(200)));
    assert_eq!(steps_after(&mut clock, ms(0)), 12);
}

#[test]
fn a_stall_shows_the_latest_step_and_drops_the_rest() {
    let mut clock = Clock::new(fixed(50));
    clock.advance(ms(70));
    clock.next_step();
    clock.stall();
    assert!(clock.next_step().is_none());
    assert_eq!((clock.alpha(), clock.dropped()), (1.0, ms(30)));
    assert_eq!((steps_after(&mut clock, ms(5)), clock.alpha()), (1, 0.25));
}

#[test]
fn a_variable_step_is_the_frame_up_to_the_cap() {
    let mut clock = Clock::new(Timestep::CAPPED);
    assert_eq!(lengths(&mut clock, ms(7)), [7000]);
    assert_eq!(
        (lengths(&mut clock, ms(100)), clock.dropped()),
        (vec![33_333], Duration::from_micros(66_667))
    );
    assert_eq!((lengths(&mut clock, ms(0)), clock.alpha()), (vec![], 1.0));
}

#[test]
fn a_variable_step_carries_what_is_under_a_microsecond() {
    let mut clock = Clock::new(Timestep::CAPPED);
    let frames = [(); 4].map(|()| lengths(&mut clock, Duration::from_nanos(600)));
    assert_eq!(frames, [vec![], vec![1], vec![], vec![1]]);
}

#[test]
fn speed_splits_a_variable_step_evenly_under_the_cap() {
    let mut clock = Clock::new(Timestep::CAPPED);
    clock.set_speed(4.0).unwrap();
    assert_eq!(lengths(&mut clock, ms(20)), [26_666, 26_667, 26_667]);
    clock.set_max_steps(1).unwrap();
    assert_eq!((lengths(&mut clock, ms(10)), clock.dropped()), (vec![20_000], ms(5)));
}

/// The lengths of frames in which drawing takes `draw(frame)` and each step `update`.
fn frames_under_load(clock: &mut Clock, update: Duration, draw: impl Fn(usize) -> Duration) -> Vec<Duration> {
    let mut elapsed = ms(17);
    let frame = |number| {
        let spent = update * steps_after(clock, elapsed) as u32;
        clock.report_update_time(spent);
        elapsed = (spent + draw(number)).max(ms(17));
        elapsed
    };
    (0..300).map(frame).collect()
}

#[test]
fn an_update_slower_than_its_step_slows_the_game_but_keeps_20_fps() {
    let mut clock = Clock::new(fixed(60));
    let frames = frames_under_load(&mut clock, ms(20), |_| ms(2));
    assert_eq!(frames.iter().max(), Some(&ms(42)));
    let lost = clock.real_time() - clock.game_time();
    assert!(lost > ms(2000) && lost - clock.total_dropped() < ms(17));
}

#[test]
fn an_update_that_barely_fits_beside_a_slow_draw_is_limited_too() {
    let frames = frames_under_load(&mut Clock::new(fixed(60)), ms(16), |_| ms(9));
    assert_eq!(frames[20..].iter().max(), Some(&ms(41)));
}

#[test]
fn a_single_hitch_is_caught_up_in_full_even_after_an_overload() {
    let mut clock = Clock::new(fixed(60));
    frames_under_load(&mut clock, ms(20), |_| ms(2));
    let dropped = clock.total_dropped();
    frames_under_load(&mut clock, ms(10), |number| if number == 100 { ms(100) } else { ms(2) });
    assert_eq!(clock.total_dropped(), dropped);
}

#[test]
fn an_update_is_too_slow_by_the_time_that_the_speed_leaves_it() {
    for (speed, steps) in [(1.0, 15), (4.0, 8)] {
        let mut clock = Clock::new(fixed(60));
        clock.set_speed(speed).unwrap();
        for _ in 0..3 {
            let spent = ms(5) * steps_after(&mut clock, ms(17)) as u32;
            clock.report_update_time(spent);
        }
        assert_eq!(steps_after(&mut clock, ms(250)), steps, "at speed {speed}");
    }
}

#[test]
fn a_stopwatch_limits_slow_steps_but_not_cheap_ones_in_a_slow_frame() {
    thread_local!(static NOW: std::cell::Cell<Duration> = Default::default());
    let steps_in_last_frame = |step: Duration| {
        let mut clock = Clock::new(fixed(50));
        clock.set_stopwatch(Some(|| NOW.get()));
        for _ in 0..10 {
            clock.advance(ms(100));
            NOW.set(NOW.get() + ms(50));
            while clock.next_step().is_some() {
                NOW.set(NOW.get() + step);
            }
            NOW.set(NOW.get() + ms(50));
        }
        clock.frame_steps()
    };
    assert_eq!([ms(1), ms(20)].map(steps_in_last_frame), [5, 2]);
}

#[test]
fn updates_that_take_just_their_budget_are_not_limited() {
    let mut clock = Clock::new(fixed(50));
    for _ in 0..5 {
        assert_eq!(steps_after(&mut clock, ms(80)), 4);
        clock.report_update_time(ms(40));
    }
    assert_eq!(steps_after(&mut clock, ms(200)), 10);
}

#[test]
fn a_variable_frame_that_runs_no_step_leaves_no_more_than_the_cap() {
    let mut clock = Clock::new(Timestep::capped(ms(40)).unwrap());
    [30, 30, 0].into_iter().for_each(|millis| clock.advance(ms(millis)));
    assert_eq!((clock.dropped(), lengths(&mut clock, ms(0))), (ms(20), vec![40_000]));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_nanosecond_is_stepped_banked_or_dropped(
        hz in prop::sample::select(vec![1_u32, 8, 50, 125, 1000]),
        max_steps in 1_u32..20,
        frames in prop::collection::vec(0_u64..400_000_000, 1..100),
    ) {
        let mut clock = Clock::new(fixed(hz));
        clock.set_max_steps(max_steps).unwrap();
        for elapsed in frames {
            clock.advance(Duration::from_nanos(elapsed));
            let due = clock.steps_due();
            prop_assert_eq!(std::iter::from_fn(|| clock.next_step()).count(), due as usize);
            let banked = clock.real_time() - clock.game_time() - clock.total_dropped();
            prop_assert!((banked.as_secs_f32() * hz as f32 - clock.alpha()).abs() < 1e-6);
        }
    }
}

#[test]
fn step_durations_are_the_differences_of_exact_times() {
    for rate in ["60", "35", "50", "60000/1001"].map(|text| text.parse::<Rate>().unwrap()) {
        let (mut clock, mut sum) = (Clock::new(Timestep::fixed(rate)), Duration::ZERO);
        while clock.steps() < 200 {
            clock.advance(ms(100));
            while let Some(step) = clock.next_step() {
                sum += step.duration();
                assert_eq!(sum, rate.time_of(step.number()));
            }
        }
    }
}

#[test]
fn rates_and_time_steps_tell_what_they_are() {
    let (rate, capped) = (Rate::ratio(25, 2).unwrap(), Timestep::capped(0.02).unwrap());
    assert_eq!((rate.as_hz(), rate.steps(), rate.seconds()), (12.5, 25, 2));
    assert_eq!([capped, Timestep::fixed(rate)].map(Timestep::cap), [Some(ms(20)), None]);
    assert_eq!([capped, Timestep::fixed(rate)].map(Timestep::rate), [None, Some(rate)]);
    assert_eq!(format!("{capped}; {}", fixed(60)), "variable, capped at 20ms; fixed at 60 Hz");
}

#[test]
fn limits_are_taken_up_to_their_edges_and_no_further() {
    let (mut clock, nanos) = (Clock::new(fixed(60)), Duration::from_nanos);
    let clamps =
        [0, 1, 3_600_000_000_000, 3_600_000_000_001].map(|clamp| clock.set_clamp(nanos(clamp)).is_ok());
    let caps = [999, 1000, 1_000_000_000, 1_000_000_001].map(|cap| Timestep::capped(nanos(cap)).is_ok());
    let rates = [0, 1, 1_000_000, 1_000_001].map(|hz| Rate::hz(hz).is_ok());
    assert_eq!([clamps, caps, rates], [[false, true, true, false]; 3]);
    assert_eq!([0, 1].map(|steps| clock.set_max_steps(steps).is_ok()), [false, true]);
}

#[test]
fn a_clock_tells_its_time_step_and_this_frames_steps() {
    let mut clock = Clock::new(fixed(50));
    steps_after(&mut clock, ms(60));
    assert_eq!((clock.timestep(), clock.frame_steps()), (fixed(50), 3));
}
