//! The determinism check against planted bugs.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tickwright::{Error, ErrorKind, Game, Result, Sim, Step, Timestep, check_determinism};

use crate::arena::{self, Rules, no_input, rules, script};
use crate::fixed;

#[derive(Clone, Default, Serialize, Deserialize)]
struct World {
    health: HashMap<u32, u32>,
    last_hit: u32,
    #[serde(skip)]
    combo: u32,
    #[serde(skip_deserializing)]
    shown: u64,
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
        verdict.starts_with("step 40 differs after save and load: last_hit: ")
            && verdict.contains("HashMap")
            && !verdict.contains("skip"),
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

#[test]
fn iterating_a_hash_set_is_caught() {
    let world = ((0..64).collect::<HashSet<u32>>(), 0);
    let verdict = verdict(world, |(set, first), _| {
        *first = set.iter().fold(0_u32, |mix, id| mix.wrapping_mul(31) ^ id)
    });
    assert!(
        verdict.starts_with("step 1 differs after save and load: [1]: ") && verdict.contains("`HashSet`"),
        "{verdict}"
    );
}

#[test]
fn a_clone_that_shares_its_original_is_caught() {
    #[derive(Clone, Default)]
    struct Shared(Rc<Cell<u32>>);
    impl Serialize for Shared {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            self.0.serialize(serializer)
        }
    }
    impl<'de> Deserialize<'de> for Shared {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            Cell::deserialize(deserializer).map(|cell| Self(cell.into()))
        }
    }
    assert!(verdict(Shared::default(), |score, _| score.0.set(score.0.get() + 1)).contains("`Rc<RefCell>`"));
}

#[test]
fn a_skipped_field_is_caught_where_it_matters_only_a_while_after_a_load() {
    let verdict = verdict(World { combo: 1000, ..World::default() }, |world, _| {
        world.combo += 1;
        world.last_hit += u32::from(world.combo == 50);
    });
    assert!(
        verdict.contains("after save and load: last_hit: 0 != 1. Look for a `#[serde(skip)]`"),
        "{verdict}"
    );
}

#[test]
fn a_skipped_field_that_decides_only_the_end_is_caught() {
    let verdict = verdict(World::default(), |world, step| {
        world.combo += 1;
        if world.combo == 30 {
            step.quit();
        }
    });
    assert!(verdict.starts_with("step 30 differs after save and load: only one of them quits"), "{verdict}");
}

#[test]
fn a_skipped_field_that_changes_only_the_show_passes() {
    let game = rules(|world: &mut World, step| {
        world.combo += 1;
        world.shown = step.number();
        step.emit(world.combo.into());
    });
    check_determinism(Sim::new(game, World::default()), 100, no_input).unwrap();
}

#[test]
fn a_skipped_field_of_the_input_is_caught() {
    #[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
    struct Input {
        #[serde(skip)]
        boost: u32,
    }
    let sim = Sim::new(rules::<u32, Input>(|sum, step| *sum += step.input(0).boost), 0);
    let verdict = check_determinism(sim, 10, |_, _| Input { boost: 1 }).unwrap_err().to_string();
    assert!(verdict.ends_with("Look for a `#[serde(skip)]` field in the input"), "{verdict}");
}

/// Has no target until step 30, and allows only so many steps.
struct Turret(u64);

#[derive(Clone, Serialize, Deserialize)]
struct Aim {
    target: f32,
    steps: u64,
    #[serde(skip)]
    kills: u64,
}

impl Game for Turret {
    type World = Aim;
    type Input = ();
    type Effect = u64;

    fn update(&self, aim: &mut Aim, step: &mut Step<Self>) {
        (aim.steps, aim.kills) = (step.number(), aim.kills + 1);
        aim.target = if aim.steps < 30 { f32::NAN } else { 1.0 };
        if aim.steps == 200 {
            step.emit(aim.kills);
        }
    }

    fn validate(&self, aim: &Aim) -> Result<()> {
        if aim.steps <= self.0 { Ok(()) } else { Err(Error::new(ErrorKind::Invalid, "too late")) }
    }

    fn allows_nan(&self, field: &str) -> bool {
        field == "target"
    }

    fn is_irreversible(&self, _: &u64) -> bool {
        true
    }
}

#[test]
fn the_game_has_its_say_on_nans_valid_worlds_and_effects_that_count() {
    let check = |limit, steps| {
        let sim = Sim::new(Turret(limit), Aim { target: f32::NAN, steps: 0, kills: 0 });
        check_determinism(sim, steps, no_input).map_err(|error| error.to_string())
    };
    assert_eq!(check(100, 100), Ok(()));
    let refusal = "after step 51: the world cannot be stored: `validate` would refuse to load it: too late";
    assert_eq!([check(50, 100), check(50, 51)], [Err(refusal.into()), Err(refusal.into())]);
    assert!(
        check(300, 300)
            .unwrap_err()
            .starts_with("step 200 differs after save and load: its irreversible effects")
    );
}
