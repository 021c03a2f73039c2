//! Smoothing's promises, held against simulated displays whose true refresh times are known.

mod displays;
mod table;

use std::time::Duration;

use displays::Timer::{Browser, Late, Noisy};
use displays::{Footage, Frame};
use proptest::prelude::*;
use tickwright::{Clock, Rate, Timestep};

const STEP_MS: f64 = 1000.0 / 60.0;
const SEEDS: [u64; 3] = [1, 2, 3];

fn smooth_clock(steps_hz: u32, hint: Option<u32>) -> Clock {
    let mut clock = Clock::new(Timestep::fixed(Rate::hz(steps_hz).unwrap()));
    clock.set_smoothing(true);
    clock.set_refresh_hint(hint.map(|hz| Rate::hz(hz).unwrap()));
    clock
}

/// Runs a frame and returns the game time that is drawn, in ms.
fn draw(clock: &mut Clock, ms: f64) -> f64 {
    clock.advance(Duration::from_secs_f64(ms / 1000.0));
    while clock.next_step().is_some() {}
    clock.game_time().as_secs_f64() * 1000.0 + f64::from(clock.alpha()) * step_ms(clock)
}

fn step_ms(clock: &Clock) -> f64 {
    1000.0 / clock.timestep().rate().unwrap().as_hz()
}

/// What a player saw, once `settle` seconds had passed.
#[derive(Debug)]
struct Seen {
    /// The 95th percentile of the difference between how far the picture moved and how long it stayed.
    judder_us: f64,
    /// Frames where that is over 1 ms.
    jolts: usize,
    /// Frames that ran another number of steps than sixtieths of a second went by.
    irregular: usize,
}

fn watch(clock: &mut Clock, frames: &[Frame], settle: f64) -> Seen {
    let (mut now, mut drawn, mut irregular, mut errors) = (0.0, 0.0, 0, Vec::new());
    for frame in frames {
        let before = std::mem::replace(&mut drawn, draw(clock, frame.measured));
        now += frame.shown;
        if now > settle * 1000.0 {
            errors.push((drawn - before - frame.shown).abs());
            irregular += usize::from(f64::from(clock.frame_steps()) != (frame.shown / STEP_MS).round());
        }
    }
    errors.sort_by(f64::total_cmp);
    let jolts = errors.iter().filter(|&&error| error > 1.0).count();
    Seen { judder_us: errors[errors.len() * 95 / 100] * 1000.0, jolts, irregular }
}

#[track_caller]
fn check(hint: Option<u32>, settle: f64, record: impl Fn(Footage) -> Footage, holds: impl Fn(&Seen) -> bool) {
    for seed in SEEDS {
        let seen = watch(&mut smooth_clock(60, hint), &record(Footage::new(seed)).frames, settle);
        assert!(holds(&seen), "seed {seed}, hint {hint:?}: {seen:?}");
    }
}

fn flawless(seen: &Seen) -> bool {
    seen.judder_us < 15.0 && seen.jolts == 0
}

fn one_step_a_refresh(seen: &Seen) -> bool {
    flawless(seen) && seen.irregular == 0
}

#[test]
fn without_smoothing_a_millisecond_of_noise_spoils_thousands_of_frames() {
    let frames = Footage::new(1).vsync(120.0, 60.0, Noisy(1.0)).frames;
    let seen = watch(&mut Clock::new(Timestep::fixed(Rate::HZ_60)), &frames, 5.0);
    assert!(seen.judder_us > 2500.0 && seen.jolts > 3000 && seen.irregular > 3000, "{seen:?}");
}

#[test]
fn a_60_hz_display_gets_one_step_a_refresh_whatever_the_timer() {
    for hint in [Some(60), None] {
        for timer in [Noisy(1.0), Browser, Late] {
            check(hint, 5.0, |r| r.vsync(120.0, 60.0, timer), one_step_a_refresh);
        }
    }
}

#[test]
fn at_59_94_hz_only_the_steps_that_must_be_extra_are() {
    // 195 s at 59.94 Hz hold 11.7 fewer refreshes than steps.
    check(
        Some(60),
        5.0,
        |r| r.vsync(200.0, 59.94, Noisy(1.0)),
        |seen| flawless(seen) && seen.irregular <= 12,
    );
}

#[test]
fn fast_displays_are_found_without_a_hint() {
    for hz in [75.0, 120.0, 144.0, 165.0, 240.0] {
        check(None, 3.0, |r| r.vsync(30.0, hz, Browser), flawless);
    }
}

#[test]
fn a_wrong_or_absurd_hint_does_no_harm() {
    for hint in [1, 30, 59, 75, 144, 1000, 1_000_000] {
        check(Some(hint), 5.0, |r| r.vsync(60.0, 60.0, Noisy(1.0)), one_step_a_refresh);
    }
}

#[test]
fn half_rate_and_mixed_rate_vsync_are_smoothed_too() {
    for missed in [1.0, 0.99, 0.4] {
        check(Some(60), 5.0, |r| r.missing(60.0, 60.0, Noisy(0.7), missed), one_step_a_refresh);
    }
}

#[test]
fn a_move_to_another_monitor_is_followed_within_three_seconds() {
    for (from, to) in [(60.0, 144.0), (144.0, 75.0), (75.0, 60.0), (144.0, 165.0)] {
        let record = |r: Footage| r.vsync(20.0, from, Noisy(0.5)).vsync(20.0, to, Noisy(0.5));
        // What the change left owing is still being repaid, by up to 1% of each frame.
        check(None, 23.0, record, |seen| seen.judder_us < 100.0 && seen.jolts == 0);
    }
}

#[test]
fn long_frames_and_the_short_ones_that_refill_a_swap_chain_are_seen_through() {
    let frames = Footage::new(1).spiky(120.0, 59.95).frames;
    assert!(watch(&mut Clock::new(Timestep::fixed(Rate::HZ_60)), &frames, 5.0).jolts > 500);
    for hint in [Some(60), None] {
        check(hint, 5.0, |r| r.spiky(120.0, 59.95), |seen| seen.judder_us < 100.0 && seen.jolts < 60);
    }
}

#[test]
fn turning_vsync_off_is_noticed_within_a_second() {
    for (hz, shortest, longest) in [(60, 11.0, 14.0), (60, 19.0, 23.0), (144, 10.0, 13.0)] {
        let record = |r: Footage| r.vsync(20.0, hz.into(), Noisy(0.3)).unsynced(60.0, shortest, longest);
        check(Some(hz), 21.0, record, |seen| seen.judder_us < 15.0 && seen.jolts == 0);
    }
}

#[test]
fn the_frame_after_a_hitch_is_smooth_again() {
    for ms in [41.0, 100.0, 333.0, 3_600_000.0] {
        let record = |r: Footage| r.vsync(10.0, 60.0, Noisy(0.5)).hitch(ms).vsync(20.0, 60.0, Noisy(0.5));
        let recovered = |seen: &Seen| seen.judder_us < 50.0 && seen.jolts == 0 && seen.irregular == 0;
        check(Some(60), 10.04 + ms / 1000.0, record, recovered);
    }
}

#[test]
fn a_pause_holds_the_picture_and_play_resumes_smoothly() {
    let mut clock = smooth_clock(60, None);
    let mut drawn = 0.0;
    for (number, frame) in Footage::new(1).vsync(30.0, 60.0, Noisy(1.0)).frames.iter().enumerate() {
        clock.set_paused(number > 300 && number % 200 < 50);
        let before = std::mem::replace(&mut drawn, draw(&mut clock, frame.measured));
        let expected = if clock.is_paused() { 0.0 } else { frame.shown };
        assert!(number < 300 || (drawn - before - expected).abs() < 0.05, "frame {number}");
    }
}

#[test]
fn refreshes_settle_as_late_in_a_step_as_the_noise_allows() {
    for (hz, noise, places) in
        [(60.0, 1.0, [0.5; 2]), (60.0, 0.05, [0.9; 2]), (30.0, 0.05, [0.9; 2]), (120.0, 0.02, [0.45, 0.95])]
    {
        let mut clock = smooth_clock(60, None);
        watch(&mut clock, &Footage::new(1).vsync(150.0, hz, Noisy(noise)).frames, 0.0);
        assert!(places.iter().any(|place| (clock.alpha() - place).abs() < 0.05), "{hz}: {}", clock.alpha());
    }
}

/// Runs frames of 20 ms, of which every fourth is timed this late, and returns the time that is drawn.
fn settle(clock: &mut Clock, frames: usize, late: f64) -> f64 {
    [20.0, 20.0, 20.0 + late, 20.0 - late].repeat(frames / 4).into_iter().fold(0.0, |_, ms| draw(clock, ms))
}

#[test]
fn a_late_frame_is_noise_only_on_a_timer_that_has_been_noisy() {
    let moved = |late| {
        let mut clock = smooth_clock(50, Some(50));
        let drawn = settle(&mut clock, 400, late);
        (draw(&mut clock, 23.0) - drawn).round()
    };
    assert_eq!([1.1, 0.1].map(moved), [20.0, 23.0]);
}

#[test]
fn elapsed_time_stays_raw_while_the_picture_moves_by_refreshes() {
    let mut clock = smooth_clock(50, Some(50));
    let mut drawn = settle(&mut clock, 3000, 3.1);
    let mut frame = |clock: &mut Clock, length| {
        let before = drawn;
        drawn = draw(clock, length);
        let ms = |time: Duration| time.as_secs_f64() * 1000.0;
        [ms(clock.elapsed()), drawn - before, ms(clock.dropped())].map(f64::round)
    };
    assert_eq!(frame(&mut clock, 23.0), [23.0, 20.0, 0.0]);
    assert_eq!(frame(&mut clock, 1000.0), [1000.0, 240.0, 750.0]);
    clock.set_smoothing(false);
    assert_eq!(frame(&mut clock, 23.0), [23.0, 23.0, 0.0]);
}

#[test]
fn a_hint_lets_smoothing_take_hold_sooner() {
    let moved_by_a_late_frame = |hint| {
        let mut clock = smooth_clock(50, hint);
        let drawn = settle(&mut clock, 40, 1.1);
        (draw(&mut clock, 23.0) - drawn).round()
    };
    assert_eq!([Some(50), None].map(moved_by_a_late_frame), [20.0, 23.0]);
}

#[test]
fn a_variable_step_has_no_boundary_to_be_steered_from() {
    let mut clock = Clock::new(Timestep::capped(0.04).unwrap());
    clock.set_smoothing(true);
    for _ in 0..300 {
        clock.advance(Duration::from_millis(20));
        assert_eq!(clock.next_step().map(|step| step.duration().as_micros()), Some(20_000));
    }
}

fn scene(recording: Footage, (kind, hz): (u8, f64)) -> Footage {
    let ms = 1000.0 / hz as f32;
    match kind {
        0 => recording.vsync(4.0, hz, Noisy(0.5)),
        1 => recording.vsync(4.0, 60.0, Late),
        2 => recording.queued(6.0, 60.0),
        3 => recording.unsynced(2.0, ms * 0.9, ms * 1.1),
        4 => recording.unsynced(2.0, 0.0, ms * 4.0),
        _ => recording.hitch(hz * 3.0),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_picture_never_goes_back_or_strays_two_steps_from_the_wall_clock(
        steps_hz in prop::sample::select(vec![1, 8, 30, 35, 60, 120, 240, 1000]),
        hint in prop::option::of(prop::sample::select(vec![1, 50, 60, 144, 100_000])),
        scenes in prop::collection::vec((0..6_u8, 20.0..250.0), 1..8),
    ) {
        let mut clock = smooth_clock(steps_hz, hint);
        let mut drawn = 0.0;
        for frame in scenes.into_iter().fold(Footage::new(7), scene).frames {
            let before = std::mem::replace(&mut drawn, draw(&mut clock, frame.measured));
            let wall = (clock.real_time() - clock.total_dropped()).as_secs_f64() * 1000.0;
            prop_assert!(drawn > before - 0.001);
            prop_assert!((drawn - wall).abs() < 2.0 * step_ms(&clock), "{drawn} drawn at {wall}");
        }
    }
}
