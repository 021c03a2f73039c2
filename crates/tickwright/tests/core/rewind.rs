use std::cell::{Cell, RefCell};
use std::rc::Rc;

use proptest::prelude::*;
use tickwright::file::GameFile;
use tickwright::{Checksum, ErrorKind, Playback, Rng, Runner, Sim, Timestep};

use crate::arena::{self, Rules, no_input, play, record, rules};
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

type Ballast = Rules<(u64, String)>;

/// A game whose world is a step counter and so many bytes, and the number of updates that it has run.
fn ballast(bytes: usize) -> (Sim<Ballast>, Rc<Cell<u64>>) {
    let updates = Rc::new(Cell::new(0));
    let counter = updates.clone();
    let game = rules(move |(steps, _): &mut (u64, String), _| {
        *steps += 1;
        counter.set(counter.get() + 1);
    });
    (Sim::new(game, (0, "x".repeat(bytes))).with_timestep(fixed(50)), updates)
}

#[test]
fn rewinding_runs_few_updates_in_every_frame_at_any_age() {
    for steps in [3_600, 36_000, 216_000] {
        let (mut sim, updates) = ballast(101_000);
        sim.keep_history(16 << 20).unwrap();
        (0..steps).for_each(|_| _ = sim.step(&[]));
        let mut runner = Runner::new(sim);
        updates.set(0);
        let frames = (0..steps).rev().take(20_000).map(|step| {
            runner.rewind(ms(20)).unwrap();
            assert_eq!(runner.sim().world().0, step);
            updates.take()
        });
        let frames: Vec<u64> = frames.collect();
        let (mean, most) = (frames.iter().sum::<u64>() / frames.len() as u64, frames.iter().max().unwrap());
        assert!(mean <= 10 && *most <= 30, "{steps} steps: {mean} a frame, and at most {most}");
    }
}

#[test]
fn undoing_step_by_step_is_cheap_even_where_few_worlds_fit() {
    for (bytes, budget) in [(1000, 160_000), (10_000, 160_000)] {
        let (mut sim, updates) = ballast(bytes);
        sim.keep_history(budget).unwrap();
        (0..50_000).for_each(|_| _ = sim.step(&[]));
        updates.set(0);
        (0..50_000).rev().for_each(|step| sim.seek(step).unwrap());
        assert!(updates.get() <= 20 * 50_000, "{}", updates.get());
    }
}

#[test]
fn a_budget_for_only_two_worlds_keeps_the_latest_steps() {
    let mut sim = Sim::new(rules(|world: &mut Vec<u64>, step| world[0] += step.input(0)), vec![0; 5000]);
    sim.keep_history(100_000).unwrap();
    for step in 1..=5000 {
        sim.step(&[step]);
        assert!(sim.history().contains(&step.saturating_sub(400)));
    }
    let first = *sim.history().start();
    sim.seek(first).unwrap();
    assert!(first > 0 && sim.world()[0] == first * (first + 1) / 2);
}

#[test]
fn a_lost_history_says_why_and_is_kept_again_once_the_world_fits() {
    let game = rules(|world: &mut Vec<u64>, step| world.resize(*step.input(0), 0));
    let mut runner = Runner::new(Sim::new(game, vec![]).with_timestep(fixed(50)));
    runner.keep_history(100_000).unwrap();
    let play = |runner: &mut Runner<_>, length: usize| {
        (0..20).for_each(|_| _ = runner.frame(ms(20), &mut |_, _: &Vec<u64>| length));
    };
    play(&mut runner, 100);
    assert!(runner.sim().history_error().is_none());

    play(&mut runner, 10_000);
    let loss = runner.sim().history_error().unwrap().clone();
    assert_eq!((loss.kind(), loss.step(), runner.sim().history()), (ErrorKind::TooLarge, Some(32), 40..=40));
    for refusal in [runner.seek(10), runner.rewind(1.0)] {
        assert!(refusal.unwrap_err().to_string().ends_with(&loss.to_string()));
    }
    play(&mut runner, 100);
    assert_eq!(runner.sim().history(), 48..=60);
}

#[test]
fn a_world_that_stops_being_serializable_loses_the_history_with_its_field() {
    let game =
        rules::<_, ()>(|path: &mut Vec<RefCell<String>>, _| std::mem::forget(path[1].try_borrow_mut()));
    let mut sim = Sim::new(game, vec![RefCell::new(String::from("a")); 2]);
    sim.keep_history(100_000).unwrap();
    (0..16).for_each(|_| _ = sim.step(&[]));
    assert!(sim.history_error().unwrap().to_string().contains("[1]: cannot serialize"));
}

#[test]
fn an_undo_costs_the_replay_a_few_bytes_and_its_player_a_few_updates() {
    let (mut sim, updates) = ballast(20_000);
    sim.keep_history(1 << 20).unwrap();
    let bytes = record(&mut sim, |sim| {
        for _ in 0..1000 {
            (0..2).for_each(|_| _ = sim.step(&[]));
            sim.seek(sim.steps() - 1).unwrap();
        }
    });
    assert!(bytes.len() < 20_000 + 1000 * 30, "{}", bytes.len());

    let counter = updates.clone();
    let game = rules::<(u64, String), ()>(move |world, _| {
        (world.0, _) = (world.0 + 1, counter.replace(counter.get() + 1))
    });
    let mut playback = Playback::new(game, GameFile::from_bytes(&bytes).unwrap()).unwrap();
    playback.set_memory_budget(1 << 20);
    updates.set(0);
    playback.verify().unwrap();
    assert!(playback.sim().world().0 == 1001 && updates.get() < 10 * 2000, "{}", updates.get());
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
    fn a_replay_with_any_rewinds_shows_every_step_as_it_was_played(
        budget in 0_usize..20_000,
        moves in prop::collection::vec((0_u64..60, any::<u64>()), 1..25),
        visits in prop::collection::vec(any::<u64>(), 30),
    ) {
        let (mut sim, mut live) = (arena::sim(Timestep::CAPPED, 2), Vec::new());
        sim.keep_history(1 << 20).unwrap();
        // The recording begins with a past and a future that it lacks.
        play(&mut sim, 40);
        sim.seek(20).unwrap();
        let mut playback = arena::playback(&record(&mut sim, |sim| {
            for (steps, choice) in moves {
                sim.seek(sim.history().end().saturating_sub(choice % 70)).unwrap();
                sim.step(&[]);
                live.push(Checksum::of(sim.world()).unwrap());
                live.extend(play(sim, steps));
            }
        }));
        playback.set_memory_budget(budget);
        for index in visits.into_iter().map(|visit| visit % live.len() as u64) {
            playback.seek(index + 1);
            prop_assert_eq!(Checksum::of(playback.sim().world()).unwrap(), live[index as usize]);
        }
        playback.verify().unwrap();
    }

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
