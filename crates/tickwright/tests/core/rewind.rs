use std::cell::Cell;
use std::rc::Rc;

use proptest::prelude::*;
use tickwright::file::GameFile;
use tickwright::{Checksum, ErrorKind, Playback, Rng, Runner, Sim, Timestep};

use crate::arena::{self, no_input, play, record, rules};
use crate::{fixed, ms, seeded};

#[test]
fn after_a_first_pass_over_an_hour_no_seek_runs_one_percent_of_it() {
    let updates = Rc::new(Cell::new(0));
    let game = || {
        let updates = updates.clone();
        rules::<_, ()>(move |(steps, _): &mut (u64, String), _| {
            *steps += 1;
            updates.set(updates.get() + 1);
        })
    };
    let mut sim = Sim::new(game(), (0, "x".repeat(2000)));
    let bytes = record(&mut sim, |sim| (0..216_000).for_each(|_| _ = sim.step(&[])));
    for (budget, most_updates) in [(32 << 20, 15), (300_000, 2047)] {
        let mut playback = Playback::new(game(), GameFile::from_bytes(&bytes).unwrap()).unwrap();
        playback.set_memory_budget(budget);
        playback.verify().unwrap();
        let mut dice = Rng::new(5);
        for target in (0..300).map(|_| u64::from(dice.below(216_001))) {
            updates.set(0);
            playback.seek(target);
            assert!(playback.sim().world().0 == target && updates.get() <= most_updates, "{}", updates.get());
        }
    }
}

#[test]
fn a_seek_delivers_no_effects_and_tells_the_view_to_clear() {
    let mut playback = arena::playback(&arena::replay(fixed(60), 1, 600));
    playback.seek(500);
    assert!(
        playback.latest_frame().jumped()
            && playback.latest_frame().effects().is_empty()
            && !playback.clock().is_hit_stopped()
    );
    assert_eq!(playback.latest_frame().previous(), playback.latest_frame().current());
}

#[test]
fn holding_rewind_runs_backwards_and_play_goes_on_from_there() {
    let game = rules(|steps: &mut u64, _| *steps += 1);
    let mut runner = Runner::new(Sim::new(game, 0).with_timestep(fixed(50)));
    assert!(runner.rewind(1.0).is_err());
    runner.frame(ms(100), &mut no_input);
    runner.keep_history(1 << 20).unwrap();
    (0..10).for_each(|_| _ = runner.frame(ms(200), &mut no_input));

    let shown = [15, 15, 15, 15, 1000].map(|millis| {
        runner.rewind(ms(millis)).unwrap();
        *runner.latest_frame().current()
    });
    assert_eq!(shown, [105, 104, 103, 102, 52]);
    assert_eq!(*runner.frame(ms(20), &mut no_input).current(), 53);
    assert_eq!(runner.sim().history(), 5..=53);
    runner.rewind(60.0).unwrap();
    assert_eq!(runner.sim().steps(), 5);
}

#[test]
fn what_the_history_lacks_is_refused() {
    let mut sim = arena::sim(fixed(60), 1);
    assert_eq!(sim.keep_history(100).unwrap_err().kind(), ErrorKind::TooLarge);
    sim.keep_history(1 << 20).unwrap();
    let start = sim.snapshot().clone();
    play(&mut sim, 10);
    assert_eq!(
        sim.seek(11).unwrap_err().to_string(),
        "step 11 is not in the history, which holds steps 0 to 10"
    );
    sim.restore(&start);
    assert_eq!(sim.history(), 0..=0);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_step_in_the_history_is_found_again_as_it_was(
        capped: bool,
        budget in 2_000_usize..60_000,
        moves in prop::collection::vec((0_u64..300, any::<u64>(), 0_u64..3), 1..20),
    ) {
        let mut sim = arena::sim(if capped { Timestep::CAPPED } else { fixed(60) }, 2);
        sim.keep_history(budget).unwrap();
        let mut past = vec![Checksum::of(sim.world()).unwrap()];
        for (steps, choice, idle_steps) in moves {
            if steps + idle_steps > 0 {
                past.truncate(sim.steps() as usize + 1);
            }
            // Idle steps make each future differ from the one that it replaces.
            for _ in 0..idle_steps {
                sim.step(&[]);
                past.push(Checksum::of(sim.world()).unwrap());
            }
            past.extend(play(&mut sim, steps));

            let (first, last) = sim.history().into_inner();
            prop_assert_eq!(last as usize, past.len() - 1);
            for target in [first, last, first + choice % (last - first + 1)] {
                sim.seek(target).unwrap();
                prop_assert_eq!((sim.steps(), Checksum::of(sim.world()).unwrap()), (target, past[target as usize]));
            }
        }
    }
}
