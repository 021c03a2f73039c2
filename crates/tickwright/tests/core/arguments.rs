//! No argument causes a panic, an overflow or a value out of range.

use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;
use tickwright::{
    Bindings, Clock, Control, Controls, Event, GamepadButton, Key, Pad, Rate, Sim, Stick, Timer, Timestep,
};

use crate::arena::{self, Arena, Button};
use crate::seeded;

fn duration() -> impl Strategy<Value = Duration> {
    let edges = [0, 1, 999, 16_666_667, 3_600_000_000_000, u64::MAX].map(Duration::from_nanos);
    prop_oneof![5 => select(edges.to_vec()), 1 => Just(Duration::MAX), 2 => any::<u32>().prop_map(|n| Duration::from_nanos(n.into()))]
}

fn number() -> impl Strategy<Value = f64> {
    prop_oneof![
        select(vec![0.0, -1.0, 1e-12, 1e-9, 0.5, 1.0, 1e6, f64::MAX, f64::INFINITY, f64::NAN]),
        any::<f64>()
    ]
}

fn count() -> impl Strategy<Value = u32> {
    select(vec![0, 1, 3, 4, 60, 999_983, 1_000_000, u32::MAX])
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_clock_takes_anything(calls in prop::collection::vec((0..16, duration(), number(), count(), count()), 1..60)) {
        let mut clock = Clock::new(Timestep::default());
        for (call, duration, number, a, b) in calls {
            let game_time = clock.game_time();
            match call {
                0 => drop(clock.set_speed(number)),
                1 => drop(clock.slow_motion(number, duration)),
                2 => clock.hit_stop(number),
                3 => drop(clock.set_clamp(duration)),
                4 => drop(clock.set_max_steps(a)),
                5 => drop(Rate::ratio(a, b).map(|rate| clock.set_timestep(Timestep::fixed(rate)))),
                6 => drop(Timestep::capped(duration).map(|timestep| clock.set_timestep(timestep))),
                7 => clock.set_paused(a == 0),
                8 => clock.single_step(),
                9 => clock.report_update_time(duration),
                10 => clock.stall(),
                11 => clock.advance_to(duration),
                12 => clock.set_smoothing(a > 1),
                13 => clock.set_refresh_hint(Rate::ratio(a, b).ok()),
                _ => clock.advance(duration),
            }
            for _ in 0..b.min(100) {
                let due = clock.steps_due();
                let step = clock.next_step();
                prop_assert_eq!(step.is_some(), due > 0);
                prop_assert!(step.is_none_or(|step| step.dt() > 0.0 && !step.duration().is_zero()));
            }
            prop_assert!((0.0..=1.0).contains(&clock.alpha()) && clock.game_time() >= game_time);
        }
    }

    #[test]
    fn timers_take_anything(length in number(), repeats: bool, steps in prop::collection::vec(duration(), 1..10)) {
        let mut timer = if repeats { Timer::repeating(length as f32) } else { Timer::once(length) };
        for step in steps {
            timer.advance(step);
            prop_assert!((0.0..=1.0).contains(&timer.progress()));
        }
    }

    #[test]
    fn controls_take_anything(events in prop::collection::vec((0..7, number(), number(), count(), duration()), 1..40)) {
        let bindings = Bindings::new().bind(Button::Fire, Control::Touch(200)).bind_for(3, Button::Left, Key::A);
        let (mut controls, clock) = (Controls::new(bindings.bind_pointer(0)), Clock::new(Timestep::default()));
        for (kind, x, y, count, at) in events {
            let (point, index) = ([x as f32, y as f32], count as usize);
            controls.set_dead_zone(x as f32);
            let event = match kind {
                0 => Event::Pointer(point),
                1 => Event::Motion(point),
                2 => Event::Stick(index, Stick::Left, point),
                3 => Event::Gamepad(index, GamepadButton::South, true),
                4 => Event::GamepadLost(index),
                5 => Event::Key(Key::A, true),
                _ => Event::Touch { finger: x.to_bits(), zones: count },
            };
            controls.handle_at(event, at);
            let pad = controls.take(index, &clock);
            prop_assert!([pad.pointer(), pad.motion(), pad.stick(Stick::Left)].as_flattened().iter().all(|n| n.is_finite()));
        }
    }
}

#[test]
fn a_simulation_takes_any_number_of_inputs_and_any_length() {
    assert!(
        [0, 17]
            .map(|players| Sim::new(Arena, arena::world()).with_players(players))
            .iter()
            .all(Result::is_err)
    );
    let mut sim = arena::sim(Timestep::CAPPED, 2);
    sim.step_for(f64::NAN, &[Pad::default().with(Button::Right); 9]);
    sim.step_for(Duration::MAX, &[Pad::default().with(Button::Right)]);
    assert_eq!(sim.world().ships, [50.0 * 1e-6 + 50.0 * 0.033_333, 50.0 * 1e-6, 0.0, 0.0]);
}
