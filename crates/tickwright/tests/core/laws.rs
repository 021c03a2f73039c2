//! The two laws: every press reaches exactly one step, and pacing never changes results.

use std::time::Duration;

use proptest::prelude::*;
use tickwright::{Checksum, Clock, InputSource, Latch, Pad, Rng, Runner, Seat, Sim, Timestep};

use crate::arena::{self, Arena, Button, World, rules, script};
use crate::{fixed, ms, seeded};

/// Taps of 5 to 40 ms, about five a second, against frames from `frame_time`. Returns the presses that steps saw.
fn presses_seen(
    taps: usize,
    timestep: Timestep,
    stamped: bool,
    mut frame_time: impl FnMut() -> Duration,
) -> usize {
    let game = rules(|presses: &mut usize, step| *presses += usize::from(step.pressed(0, Button::Fire)));
    let (mut runner, mut latch) = (Runner::new(Sim::new(game, 0).with_timestep(timestep)), Latch::new());
    let (mut dice, mut time) = (Rng::new(3), Duration::ZERO);
    let edges = (0..2 * taps).map(|edge| {
        time += ms(dice.range(if edge % 2 == 0 { 5..350 } else { 5..41 }) as u64);
        (time, edge % 2 == 0)
    });
    let (mut edges, mut idle_steps) = (edges.peekable(), 0);
    while idle_steps < 64 {
        let elapsed = frame_time();
        while let Some((at, down)) = edges.next_if(|(at, _)| *at <= runner.clock().real_time() + elapsed) {
            latch.set_button(Button::Fire, down, stamped.then_some(at));
        }
        runner.frame(elapsed, &mut latch);
        idle_steps += if edges.peek().is_none() { runner.clock().frame_steps() } else { 0 };
    }
    *runner.sim().world()
}

#[test]
fn of_10_000_taps_none_is_lost_or_doubled_at_any_frame_rate() {
    for fps in [15, 24, 30, 50, 60, 75, 120, 144, 165, 240] {
        for (timestep, stamped) in [(fixed(60), false), (fixed(60), true), (Timestep::CAPPED, false)] {
            assert_eq!(
                presses_seen(10_000, timestep, stamped, || ms(1000) / fps),
                10_000,
                "{fps} fps, {timestep}"
            );
        }
    }
}

#[derive(Clone, Debug)]
enum Pacing {
    Frame(u64),
    Paused(bool),
    Speed(f64),
    HitStop(u64),
    SlowMotion(f64, u64),
    SingleStep,
    MaxSteps(u32),
    Smoothing(bool),
}

fn pacing() -> impl Strategy<Value = Pacing> {
    prop_oneof![
        20 => (0_u64..40_000_000).prop_map(Pacing::Frame),
        2 => (0_u64..2_000_000_000).prop_map(Pacing::Frame),
        2 => prop::bool::weighted(0.3).prop_map(Pacing::Paused),
        1 => (0.0..8.0).prop_map(Pacing::Speed),
        1 => (0_u64..100).prop_map(Pacing::HitStop),
        1 => (0.0..1.0, 0_u64..500).prop_map(|(speed, millis)| Pacing::SlowMotion(speed, millis)),
        1 => Just(Pacing::SingleStep),
        1 => (1_u32..9).prop_map(Pacing::MaxSteps),
        1 => any::<bool>().prop_map(Pacing::Smoothing),
    ]
}

struct Script;

impl InputSource<Arena> for Script {
    fn input(&mut self, seat: Seat, _: &World, clock: &Clock) -> Pad {
        script(seat.player, clock.steps())
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_press_reaches_exactly_one_step_under_any_frame_times(
        frames in prop::collection::vec(0_u64..250_000, 1..40),
        hz in 30_u32..200,
        stamped: bool,
    ) {
        let mut frames = frames.into_iter().chain([16_000]).map(Duration::from_micros).cycle();
        prop_assert_eq!(presses_seen(200, fixed(hz), stamped, || frames.next().unwrap()), 200);
    }

    #[test]
    fn pacing_changes_no_world_and_no_effect_and_never_draws_backwards(
        schedule in prop::collection::vec(pacing(), 1..400),
    ) {
        let (mut runner, mut plain) = (Runner::new(arena::sim(fixed(60), 2)), arena::sim(fixed(60), 2));
        let mut drawn = 0.0;
        for pacing in schedule {
            let clock = runner.clock_mut();
            match pacing {
                Pacing::Paused(paused) => clock.set_paused(paused),
                Pacing::Speed(speed) => clock.set_speed(speed).unwrap(),
                Pacing::HitStop(millis) => clock.hit_stop(ms(millis)),
                Pacing::SlowMotion(speed, millis) => clock.slow_motion(speed, ms(millis)).unwrap(),
                Pacing::SingleStep => clock.single_step(),
                Pacing::MaxSteps(steps) => clock.set_max_steps(steps).unwrap(),
                Pacing::Smoothing(on) => clock.set_smoothing(on),
                Pacing::Frame(nanos) => {
                    let delivered = runner.frame(Duration::from_nanos(nanos), &mut Script).effects().to_vec();
                    let mut emitted = Vec::new();
                    while plain.steps() < runner.sim().steps() {
                        arena::play(&mut plain, 1);
                        emitted.extend_from_slice(plain.effects());
                    }
                    prop_assert_eq!(Checksum::of(runner.sim().world()).unwrap(), Checksum::of(plain.world()).unwrap());
                    prop_assert_eq!(delivered, emitted);

                    let alpha = runner.latest_frame().alpha();
                    let now = plain.steps() as f64 + f64::from(alpha);
                    prop_assert!((0.0..=1.0).contains(&alpha) && now >= drawn, "{now} after {drawn}");
                    drawn = now;
                }
            }
        }
    }
}
