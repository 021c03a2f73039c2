//! The explorer on the planted bugs. With `--nocapture`, this prints the table in `docs/reference/debugger.md`.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU32, Ordering};

use planted::{Button, duel, levers, shop, tower, wall};
use tickwright::file::GameFile;
use tickwright::{
    Action, Error, ErrorKind, Explorer, Finding, Game, Pad, Playback, Rng, Sim, Step, Storable,
};

const BUDGET: u64 = 1_000_000;

fn any_pad(rng: &mut Rng) -> Pad {
    (0..rng.below(4)).fold(Pad::default(), |pad, _| pad.with(*rng.pick(Button::ALL).unwrap()))
}

/// Holds inputs as the explorer does, and starts anew after a while.
fn random_play_finds<G: Game>(
    start: &impl Fn() -> Sim<G>,
    input: fn(&mut Rng) -> G::Input,
    holds: fn(&G::World) -> bool,
    seed: u64,
) -> bool {
    let (mut rng, mut spent) = (Rng::new(seed), 0);
    let play = || {
        while spent < BUDGET {
            let (mut sim, length, longest) = (start(), 256 << rng.below(8), 1 + rng.below(8));
            'game: while sim.steps() < length && spent < BUDGET {
                let inputs = [input(&mut rng), input(&mut rng)];
                let most = 1 << rng.below(longest);
                for _ in 0..=rng.below(most) {
                    spent += 1;
                    if sim.step(&inputs).quit() {
                        break 'game;
                    }
                    if !holds(sim.world()) {
                        return true;
                    }
                }
            }
        }
        false
    };
    catch_unwind(AssertUnwindSafe(play)).unwrap_or(true)
}

fn replay_shows<G: Storable>(game: G, finding: &Finding, holds: fn(&G::World) -> bool) {
    let mut playback = Playback::new(game, GameFile::from_bytes(finding.replay()).unwrap()).unwrap();
    assert_eq!(playback.file().end(), finding.step());
    playback.seek(finding.step() - 1);
    assert!(holds(playback.sim().world()));
    let verified = catch_unwind(AssertUnwindSafe(|| playback.verify()));
    assert!(verified.is_err() || verified.unwrap().is_ok() && !holds(playback.sim().world()));
}

fn input_changes(finding: &Finding) -> usize {
    finding.to_string().matches("\n  step ").count()
}

fn score<G: Storable + Clone>(
    name: &str,
    start: impl Fn() -> Sim<G>,
    explorer: fn(Sim<G>) -> Explorer<G>,
    input: fn(&mut Rng) -> G::Input,
    holds: fn(&G::World) -> bool,
    most_changes: usize,
) where
    G::World: 'static,
{
    let explore = |seed| explorer(start()).invariant(name, holds).seed(seed).budget(BUDGET).run().unwrap();
    let findings: Vec<_> = (0..10).filter_map(explore).collect();
    for finding in findings.iter() {
        replay_shows(start().game().clone(), finding, holds);
    }
    let mut changes: Vec<_> = findings.iter().map(input_changes).collect();
    changes.sort_unstable();
    let random = (0..10).filter(|seed| random_play_finds(&start, input, holds, *seed)).count();
    println!("| {name} | {} | {random} | {changes:?} |", findings.len());
    assert!(findings.len() >= 8 && changes[changes.len() / 2] <= most_changes, "{changes:?}");
}

fn on_pad<G: Storable<Input = Pad>>(sim: Sim<G>) -> Explorer<G> {
    Explorer::pad(sim, Button::ALL)
}

fn start<G: Game<World: Default> + Clone>(game: G) -> impl Fn() -> Sim<G> {
    move || Sim::new(game.clone(), Default::default())
}

#[test]
fn the_wall() {
    score("wall", start(wall::Wall), on_pad, any_pad, |world| !world.runner.is_outside, 3);
}

#[test]
fn the_levers() {
    score("levers", start(levers::Levers), on_pad, any_pad, |_| true, 13);
}

#[test]
fn the_shop() {
    let explorer = |sim| Explorer::new(sim, |rng, _, _| shop::Command::any(rng));
    score("shop", start(shop::Shop), explorer, shop::Command::any, |_| true, 10);
}

#[test]
fn the_tower() {
    score("tower", start(tower::Tower), on_pad, any_pad, |_| true, 24);
}

#[test]
fn the_duel() {
    let start = || start(duel::Duel)().with_players(2).unwrap();
    score("duel", start, on_pad, any_pad, |world| !world.fencers.iter().all(|fencer| fencer.has_won), 15);
}

/// Its rules are a function of the world and the input.
struct Rules<W>(fn(&mut W, u8));

impl<W: Clone> Game for Rules<W> {
    type World = W;
    type Input = u8;
    type Effect = ();

    fn update(&self, world: &mut W, step: &mut Step<Self>) {
        self.0(world, *step.input(0));
        if step.number() == 500 {
            step.quit();
        }
    }
}

fn on_digits<W: Clone + serde::Serialize + serde::de::DeserializeOwned>(
    world: W,
    rules: fn(&mut W, u8),
) -> Explorer<Rules<W>> {
    Explorer::new(Sim::new(Rules(rules), world), |rng, _, _| rng.below(10) as u8)
}

#[test]
fn one_seed_gives_one_result_on_any_number_of_threads_though_maps_have_no_order() {
    let find = |seed, threads| {
        let stock = |stock: &mut HashMap<u8, u32>, item| *stock.entry(item).or_default() += 1;
        let explorer = on_digits(HashMap::new(), stock)
            .invariant("few", |stock| stock.values().filter(|n| **n == 7).count() < 5);
        explorer.seed(seed).threads(threads).run().unwrap().map(|finding| finding.to_string()).unwrap()
    };
    assert_eq!([0, 2, 3, 100].map(|threads| find(1, threads)), [(); 4].map(|()| find(1, 1)));
    assert_ne!(find(1, 1), find(2, 1));
}

#[test]
fn it_runs_no_more_than_its_budget_and_never_past_a_quit() {
    static STEPS: AtomicU32 = AtomicU32::new(0);
    let count = |steps: &mut u32, _| {
        STEPS.fetch_add(1, Ordering::Relaxed);
        *steps += 1;
    };
    let explorer = on_digits(0, count).invariant("it has quit", |steps| *steps <= 500);
    assert_eq!((explorer.budget(54_321).run().unwrap(), STEPS.load(Ordering::Relaxed)), (None, 54_321));
}

#[test]
fn check_writes_the_replay_and_fails_with_the_account() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("fault.replay");
    let code = |typed: &mut [u8; 2], digit| {
        assert!(*typed != [4, 2] || digit != 7, "the safe is open");
        *typed = [typed[1], digit];
    };
    let error = on_digits([0; 2], code).check(&path).unwrap_err();
    let text = error.to_string();
    assert!(text.starts_with("At step 3, update panics: the safe is open.\n"), "{text}");
    assert!(text.contains("  step 1: 4\n  step 2: 2\n  step 3: 7\nThe replay is /"), "{text}");
    assert_eq!(
        (error.step(), GameFile::from_bytes(&std::fs::read(path).unwrap()).unwrap().end()),
        (Some(3), 3)
    );
    on_digits((), |(), _| {}).budget(1000).check(folder.path().join("none")).unwrap();
    assert!(!folder.path().join("none").exists());
}

#[test]
fn faults_that_need_no_input_are_found() {
    let at_once =
        on_digits(1, |_: &mut u8, _| {}).invariant("it is 0", |world| *world == 0).run().unwrap().unwrap();
    assert!(at_once.to_string().starts_with("At step 0, it is not true that it is 0."));
    let in_time = on_digits(0, |steps: &mut u32, _| *steps += 1)
        .invariant("early", |steps| *steps < 450)
        .run()
        .unwrap()
        .unwrap();
    assert_eq!((in_time.step(), input_changes(&in_time)), (450, 0));
}

#[test]
fn a_world_that_validate_refuses_is_a_fault() {
    struct Sum;
    impl Game for Sum {
        type World = u32;
        type Input = u32;
        type Effect = ();

        fn update(&self, sum: &mut u32, step: &mut Step<Self>) {
            *sum += step.input(0);
        }

        fn validate(&self, sum: &u32) -> tickwright::Result<()> {
            if *sum < 100 {
                Ok(())
            } else {
                Err(Error::new(ErrorKind::Invalid, format!("{sum} is too much")))
            }
        }
    }
    let finding = Explorer::new(Sim::new(Sum, 0), |rng, _, _| rng.below(11)).run().unwrap().unwrap();
    assert!(
        finding.to_string().starts_with("At step 10, `validate` refuses the world: 100 is too much."),
        "{finding}"
    );
}

#[test]
fn a_game_that_is_not_deterministic_is_told_so() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    let explorer = on_digits(0, |calls: &mut u32, _| *calls = CALLS.fetch_add(1, Ordering::Relaxed));
    assert_eq!(
        explorer.invariant("not now", |calls| *calls != 5000).run().unwrap_err().kind(),
        ErrorKind::Diverged
    );
}

/// A walk over a large map. It may be dug into, and then something goes wrong deep down.
struct Mine {
    can_dig: bool,
}

static TILES_SEEN: AtomicU32 = AtomicU32::new(0);

#[derive(Clone, serde::Deserialize)]
#[serde(transparent)]
struct Tile(u8);

impl serde::Serialize for Tile {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        TILES_SEEN.fetch_add(1, Ordering::Relaxed);
        serializer.serialize_u8(self.0)
    }
}

impl Game for Mine {
    type World = (u8, Vec<Tile>);
    type Input = u8;
    type Effect = ();

    fn update(&self, (place, map): &mut Self::World, step: &mut Step<Self>) {
        *place = place.wrapping_add(*step.input(0));
        // Each level needs another input, and any wrong one fills the hole again.
        let Tile(depth) = &mut map[7];
        if self.can_dig && step.input(0) != step.previous_input(0) {
            *depth = if *step.input(0) == (*depth * 3 + 1) % 8 { *depth + 1 } else { 0 };
        }
    }
}

#[test]
fn a_large_map_is_passed_over_until_play_changes_it() {
    let explore = |can_dig, budget| {
        let sim = Sim::new(Mine { can_dig }, (0, vec![Tile(0); 1100]));
        let explorer = Explorer::new(sim, |rng, _, _| rng.below(8) as u8).budget(budget);
        explorer.invariant("the hole is shallow", |(_, map)| map[7].0 < 7).run().unwrap()
    };
    assert!(explore(false, 20_000).is_none());
    let walks = TILES_SEEN.load(Ordering::Relaxed) / 1100;
    assert!(walks < 1000, "{walks}");
    assert!(explore(true, 300_000).is_some());
}
