//! Run-ahead shows a press sooner, and changes nothing else.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use proptest::prelude::*;
use tickwright::file::MemoryFile;
use tickwright::{Checksum, Clock, InputSource, Latch, Pad, Runner, Seat, Sim, Timestep};

use crate::arena::{self, Button, Rules, rules};
use crate::{fixed, ms, seeded};

const FRAME: Duration = Duration::from_nanos(6_944_444);

/// It walks one unit a second, and Fire stops the game for a tenth of a second.
struct Walker {
    runner: Runner<Rules<f32, Pad>>,
    latch: Latch,
    updates: Rc<Cell<u64>>,
}

impl Walker {
    fn new(timestep: Timestep, runs_ahead: bool) -> Self {
        let updates = Rc::new(Cell::new(0));
        let count = Rc::clone(&updates);
        let game = rules(move |x: &mut f32, step| {
            count.set(count.get() + 1);
            assert!(!step.held(0, Button::Start), "a bug");
            *x += f32::from(step.held(0, Button::Right)) * step.dt();
            if step.pressed(0, Button::Fire) {
                step.hit_stop(0.1);
            }
        });
        let mut runner = Runner::new(Sim::new(game, 0.0).with_timestep(timestep));
        runner.set_run_ahead(runs_ahead);
        Self { runner, latch: Latch::new(), updates }
    }

    fn set(&mut self, button: Button, is_down: bool) {
        self.latch.set_button(button, is_down, None);
    }

    /// Where each of so many frames draws it.
    fn draw(&mut self, frames: usize) -> Vec<f32> {
        (0..frames).map(|_| self.runner.frame(FRAME, &mut self.latch).blend(|x| *x)).collect()
    }
}

#[test]
fn a_press_moves_the_picture_in_the_frame_that_reads_it_and_never_backwards_while_it_is_held() {
    for hz in [20, 30, 60] {
        for phase in 1..30 {
            let mut walker = Walker::new(fixed(hz), true);
            walker.draw(phase);
            walker.set(Button::Right, true);
            let drawn = walker.draw(60);
            assert!(drawn[0] > 0.0 && drawn.is_sorted_by(|a, b| a < b), "{hz} Hz, {phase}: {drawn:?}");

            walker.set(Button::Right, false);
            assert_eq!(walker.draw(60)[59], *walker.runner.sim().world());
        }
    }
    let mut late = Walker::new(fixed(20), false);
    late.draw(1);
    late.set(Button::Right, true);
    assert_eq!(late.draw(6), [0.0; 6]);
}

#[test]
fn steady_input_costs_no_extra_update_and_changing_input_one_a_frame() {
    let mut walker = Walker::new(fixed(60), true);
    walker.set(Button::Right, true);
    walker.draw(500);
    assert_eq!(walker.updates.get(), walker.runner.steps() + 1);

    for frame in 0..500 {
        let before = (walker.updates.get(), walker.runner.steps());
        walker.latch.set_pointer([frame as f32, 0.0]);
        walker.draw(1);
        assert!(walker.updates.get() - before.0 <= walker.runner.steps() - before.1 + 1);
    }
}

#[test]
fn the_picture_is_still_in_a_pause_and_in_a_hit_stop() {
    for phase in 1..15 {
        let mut walker = Walker::new(fixed(20), true);
        walker.set(Button::Right, true);
        let last = walker.draw(phase)[phase - 1];
        walker.runner.clock_mut().set_paused(true);
        walker.set(Button::Right, false);
        assert_eq!(walker.draw(10), [last; 10]);

        walker.runner.clock_mut().set_paused(false);
        walker.set(Button::Right, true);
        walker.set(Button::Fire, true);
        while !walker.runner.clock().is_hit_stopped() {
            walker.draw(1);
        }
        assert_eq!(walker.draw(10), [*walker.runner.sim().world(); 10]);
    }
}

#[test]
fn a_world_that_is_set_is_not_replaced_by_the_early_step() {
    let mut walker = Walker::new(fixed(20), true);
    walker.draw(3);
    walker.runner.set_world(5.0);
    assert_eq!((walker.draw(20), *walker.runner.sim().world()), (vec![5.0; 20], 5.0));
}

#[test]
fn a_panic_in_a_step_that_never_comes_does_not_count() {
    struct Wavering;
    impl InputSource<Rules<f32, Pad>> for Wavering {
        fn input(&mut self, _: Seat, _: &f32, _: &Clock) -> Pad {
            Pad::default()
        }

        fn peek(&self, _: Seat, _: &f32) -> Option<Pad> {
            Some(Pad::default().with(Button::Start))
        }
    }
    let mut walker = Walker::new(fixed(20), true);
    for _ in 0..10 {
        walker.runner.frame(FRAME, &mut Wavering);
    }
    assert_eq!((walker.runner.steps(), walker.updates.get()), (1, 3));
}

#[test]
fn an_input_that_is_equal_but_not_the_same_is_not_taken_for_the_early_one() {
    let game = rules(|sign: &mut f32, step| *sign = f32::signum(*step.input(0)));
    let mut runner = Runner::new(Sim::new(game, 1.0).with_timestep(fixed(20)));
    runner.record(MemoryFile::new()).unwrap();
    runner.set_run_ahead(true);
    runner.frame(ms(10), &mut |_, _: &f32| 0.0);
    assert_eq!(*runner.frame(ms(50), &mut |_, _: &f32| -0.0).current(), -1.0);
}

#[derive(Clone, Debug)]
enum Happening {
    Frame(u64),
    Button(Button, bool),
    Paused(bool),
    SingleStep,
    Rewind(u64),
}

fn happening() -> impl Strategy<Value = Happening> {
    let button = prop::sample::select(vec![Button::Left, Button::Right, Button::Fire]);
    prop_oneof![
        20 => (0_u64..40).prop_map(Happening::Frame),
        12 => (button, any::<bool>()).prop_map(|(button, is_down)| Happening::Button(button, is_down)),
        2 => prop::bool::weighted(0.3).prop_map(Happening::Paused),
        1 => Just(Happening::SingleStep),
        1 => (0_u64..200).prop_map(Happening::Rewind),
    ]
}

/// Each frame's world, effects and hit stop, and the replay.
type Seen = (Vec<(Checksum, Vec<u64>, bool)>, Vec<u8>);

fn play(happenings: &[Happening], hz: u32, runs_ahead: bool) -> Seen {
    let (mut runner, mut latch) = (Runner::new(arena::sim(fixed(hz), 2)), Latch::new());
    let (file, mut frames) = (MemoryFile::new(), Vec::new());
    runner.set_run_ahead(runs_ahead);
    runner.keep_history(1 << 20).unwrap();
    runner.record(file.clone()).unwrap();
    for happening in happenings {
        match *happening {
            Happening::Frame(millis) => {
                let frame = runner.frame(ms(millis), &mut latch);
                let (world, effects) = (Checksum::of(frame.current()).unwrap(), frame.effects().to_vec());
                frames.push((world, effects, runner.clock().is_hit_stopped()));
            }
            Happening::Button(button, is_down) => latch.set_button(button, is_down, None),
            Happening::Paused(is_paused) => runner.clock_mut().set_paused(is_paused),
            Happening::SingleStep => runner.clock_mut().single_step(),
            Happening::Rewind(millis) => runner.rewind(ms(millis)).unwrap(),
        }
    }
    runner.stop_recording().unwrap();
    (frames, file.bytes())
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn worlds_effects_hit_stops_and_replays_are_as_without_it(
        happenings in prop::collection::vec(happening(), 1..400),
        hz in 15_u32..120,
    ) {
        let ahead = play(&happenings, hz, true);
        prop_assert_eq!(&ahead, &play(&happenings, hz, false));
        arena::playback(&ahead.1).verify().unwrap();
    }
}
