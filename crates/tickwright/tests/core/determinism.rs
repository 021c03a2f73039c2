//! The determinism check against planted bugs.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::{Deserialize, Serialize};
use tickwright::{ErrorKind, Sim, Step, Timestep, check_determinism};

use crate::arena::{self, Rules, no_input, rules, script};
use crate::fixed;

#[derive(Clone, Default, Serialize, Deserialize)]
struct World {
    health: HashMap<u32, u32>,
    last_hit: u32,
    #[serde(skip)]
    combo: u32,
    speed: [f32; 2],
}

fn verdict<W>(world: W, update: impl Fn(&mut W, &mut Step<Rules<W>>) + 'static) -> String
where
    W: Clone + Serialize + for<'de> Deserialize<'de>,
{
    let error = check_determinism(Sim::new(rules(update), world), 300, no_input).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Diverged && error.to_string().contains(&error.step().unwrap().to_string())
    );
    error.to_string()
}

#[test]
fn a_sound_game_passes_under_both_time_steps() {
    for timestep in [fixed(60), Timestep::CAPPED] {
        let mut asked = 0;
        let bot = |player: usize, _: &arena::World| {
            asked += 1;
            script(player, asked / 2)
        };
        check_determinism(arena::sim(timestep, 2), 1001, bot).unwrap();
        assert_eq!(asked, 2002);
    }
}

#[test]
fn a_game_that_quits_ends_the_check() {
    check_determinism(Sim::new(rules(|_: &mut (), step| step.quit()), ()), u64::MAX, no_input).unwrap();
}

#[test]
fn iterating_a_hash_map_is_caught() {
    let world = World { health: (0..64).map(|id| (id, 100)).collect(), ..World::default() };
    let verdict = verdict(world, |world, step| {
        if step.number() == 40 {
            world.last_hit = world.health.keys().fold(0, |mix, id| mix.wrapping_mul(31) ^ id);
        }
    });
    assert!(
        verdict.starts_with("step 40 differs after save and load: last_hit: ") && verdict.contains("HashMap"),
        "{verdict}"
    );
}

#[test]
fn a_skipped_field_is_caught_when_it_first_matters() {
    let verdict = verdict(World::default(), |world, step| {
        world.combo += u32::from(step.number() == 20);
        world.last_hit = if step.number() == 77 { world.combo } else { 0 };
    });
    assert!(
        verdict.starts_with(
            "step 77 differs after save and load: last_hit: 1 != 0. Look for a `#[serde(skip)]`"
        ),
        "{verdict}"
    );
}

#[test]
fn a_global_counter_is_caught() {
    static NEXT_ID: AtomicU32 = AtomicU32::new(1);
    let verdict = verdict(World::default(), |world, step| {
        if step.number() == 13 {
            world.last_hit = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        }
    });
    assert!(
        verdict.starts_with("step 13 differs when played again: last_hit: 1 != 2. Look for a global"),
        "{verdict}"
    );
}

#[test]
fn a_nan_is_caught() {
    let verdict =
        verdict(World::default(), |world, step| world.speed[1] = 0.0 / (step.number() as f32 - 50.0));
    assert!(verdict.starts_with("step 50: speed[1] is NaN"), "{verdict}");
}

#[test]
fn a_clone_from_that_misses_a_field_is_caught() {
    #[derive(Serialize, Deserialize)]
    struct Score(u32);
    impl Clone for Score {
        fn clone(&self) -> Self {
            Self(self.0)
        }
        fn clone_from(&mut self, _: &Self) {}
    }
    assert!(
        verdict(Score(0), |score, _| score.0 += 1).starts_with("step 1 differs after a rollback: 1 != 9")
    );
}
