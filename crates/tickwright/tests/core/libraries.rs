//! Worlds made of the collections, vectors and entity systems that games use.

use std::fmt::Debug;

use glam::{Quat, Vec2, Vec3A};
use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use slab::Slab;
use slotmap::{DefaultKey, SlotMap};
use tickwright::file::GameFile;
use tickwright::{Checksum, Playback, Rng, Sim, check_determinism};

use crate::arena::{Rules, no_input, record, rules};

/// A collection of enemies, whose order after spawns and removals is its own affair.
trait Enemies: Clone + Default + Serialize + DeserializeOwned + 'static {
    type Id: Copy + Debug + PartialEq;
    fn spawn(&mut self, number: u64, position: Vec2);
    fn remove(&mut self, id: Self::Id);
    fn all(&self) -> Vec<(Self::Id, Vec2)>;
}

impl Enemies for SlotMap<DefaultKey, Vec2> {
    type Id = DefaultKey;
    fn spawn(&mut self, _: u64, position: Vec2) {
        self.insert(position);
    }
    fn remove(&mut self, id: DefaultKey) {
        self.remove(id);
    }
    fn all(&self) -> Vec<(DefaultKey, Vec2)> {
        self.iter().map(|(id, position)| (id, *position)).collect()
    }
}

impl Enemies for Slab<Vec2> {
    type Id = usize;
    fn spawn(&mut self, _: u64, position: Vec2) {
        self.insert(position);
    }
    fn remove(&mut self, id: usize) {
        self.remove(id);
    }
    fn all(&self) -> Vec<(usize, Vec2)> {
        self.iter().map(|(id, position)| (id, *position)).collect()
    }
}

impl Enemies for IndexMap<u64, Vec2> {
    type Id = u64;
    fn spawn(&mut self, number: u64, position: Vec2) {
        self.insert(number, position);
    }
    fn remove(&mut self, id: u64) {
        self.swap_remove(&id);
    }
    fn all(&self) -> Vec<(u64, Vec2)> {
        self.iter().map(|(id, position)| (*id, *position)).collect()
    }
}

/// hecs has neither `Clone` nor serde's traits. Its free list is cloned here, but not stored.
#[derive(Default, Serialize, Deserialize)]
#[serde(into = "Rows", from = "Rows")]
struct Ecs(hecs::World);

type Rows = Vec<(hecs::Entity, Vec2)>;

impl Clone for Ecs {
    fn clone(&self) -> Self {
        let mut copy = Self::from(self.all());
        copy.0.set_freelist(&self.0.freelist().collect::<Vec<_>>());
        copy
    }
}

impl From<Rows> for Ecs {
    fn from(rows: Rows) -> Self {
        let mut world = hecs::World::new();
        rows.into_iter().for_each(|(entity, position)| world.spawn_at(entity, (position,)));
        Self(world)
    }
}

impl From<Ecs> for Rows {
    fn from(ecs: Ecs) -> Self {
        ecs.all()
    }
}

impl Enemies for Ecs {
    type Id = hecs::Entity;
    fn spawn(&mut self, _: u64, position: Vec2) {
        self.0.spawn((position,));
    }
    fn remove(&mut self, id: hecs::Entity) {
        self.0.despawn(id).unwrap();
    }
    fn all(&self) -> Rows {
        self.0.query::<(hecs::Entity, &Vec2)>().iter().map(|(id, position)| (id, *position)).collect()
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct World<E> {
    enemies: E,
    aim: Vec3A,
    turn: Quat,
    rng: Rng,
}

fn game<E: Enemies>() -> Rules<World<E>> {
    rules(|World { enemies, aim, turn, rng }: &mut World<E>, step| {
        let all = enemies.all();
        match rng.pick(&all) {
            Some((id, position)) if rng.chance(all.len() as f32 / 24.0) => {
                *aim = *turn * (*aim * 0.5 + Vec3A::from(position.extend(1.0)));
                enemies.remove(*id);
            }
            _ => enemies.spawn(step.number(), Vec2::new(rng.unit(), rng.unit())),
        }
    })
}

fn in_mid_game<E: Enemies>(seed: u64) -> Sim<Rules<World<E>>> {
    let turn = Quat::from_xyzw(0.0, 0.6, 0.0, 0.8);
    let mut sim = Sim::new(game(), World { enemies: E::default(), aim: Vec3A::X, turn, rng: Rng::new(seed) });
    play(&mut sim, 100);
    sim
}

/// Returns each step's enemies, in their order, and checksum.
fn play<E: Enemies>(sim: &mut Sim<Rules<World<E>>>, steps: u64) -> Vec<Seen<E>> {
    let step = |_| {
        sim.step(&[]);
        seen(sim)
    };
    (0..steps).map(step).collect()
}

type Seen<E> = (Vec<(<E as Enemies>::Id, Vec2)>, Checksum);

fn seen<E: Enemies>(sim: &Sim<Rules<World<E>>>) -> Seen<E> {
    (sim.world().enemies.all(), Checksum::of(sim.world()).unwrap())
}

fn seeks_are_exact<E: Enemies>() {
    let (mut sim, mut dice) = (in_mid_game::<E>(0), Rng::new(1));
    sim.keep_history(60_000).unwrap();
    let played = play(&mut sim, 2000);
    for index in (0..100).map(|_| dice.below(2000)) {
        sim.seek(101 + u64::from(index)).unwrap();
        assert_eq!(seen(&sim), played[index as usize]);
    }
}

/// How many of ten recordings verify, each begun in mid-game and going through rewinds and a restore.
fn replays_that_verify<E: Enemies>() -> usize {
    let verifies = |seed: &u64| {
        let (mut sim, mut played) = (in_mid_game::<E>(*seed), Vec::new());
        sim.keep_history(1 << 20).unwrap();
        play(&mut sim, 100);
        let bytes = record(&mut sim, |sim| {
            // The fourth leads to the recording's start, and the last to before it.
            for back in [0, 7, 130, 163, 150] {
                sim.seek(sim.steps() - back).unwrap();
                played.extend(play(sim, 100));
            }
            sim.restore(in_mid_game::<E>(seed + 10).snapshot());
            played.extend(play(sim, 100));
        });
        let mut playback = Playback::new(game::<E>(), GameFile::from_bytes(&bytes).unwrap()).unwrap();
        playback.verify().is_ok()
            && (1..=600).rev().all(|position| {
                playback.seek(position);
                seen(playback.sim()) == played[position as usize - 1]
            })
    };
    (0..10).filter(verifies).count()
}

type Slots = SlotMap<DefaultKey, Vec2>;

#[test]
fn every_seek_gives_the_world_that_was_played() {
    seeks_are_exact::<Slots>();
    seeks_are_exact::<IndexMap<u64, Vec2>>();
    seeks_are_exact::<Ecs>();
}

#[test]
fn an_index_map_keeps_its_order_in_files() {
    assert_eq!(replays_that_verify::<IndexMap<u64, Vec2>>(), 10);
    check_determinism(in_mid_game::<IndexMap<u64, Vec2>>(0), 300, no_input).unwrap();
}

#[test]
fn a_world_that_a_load_rebuilds_is_replayed_from_mid_game() {
    assert_eq!(replays_that_verify::<Slots>(), 10);
    assert_eq!(replays_that_verify::<Slab<Vec2>>(), 10);
    assert_eq!(replays_that_verify::<Ecs>(), 10);
}

#[test]
fn sharing_a_world_keeps_the_history_and_every_world_in_it() {
    let mut sim = in_mid_game::<Slots>(0);
    sim.keep_history(60_000).unwrap();
    let mut played = Vec::new();
    for _ in 0..40 {
        played.extend(play(&mut sim, 50));
        sim.share().unwrap();
    }
    assert_eq!(sim.history(), 100..=2100);
    for index in (0..2000).rev().step_by(7) {
        sim.seek(101 + index).unwrap();
        assert_eq!(seen(&sim), played[index as usize], "{index}");
    }
}

#[test]
fn the_determinism_check_passes_a_world_that_a_load_rebuilds() {
    for seed in 0..3 {
        check_determinism(in_mid_game::<Slots>(seed), 600, no_input).unwrap();
        check_determinism(in_mid_game::<Slab<Vec2>>(seed), 600, no_input).unwrap();
        check_determinism(in_mid_game::<Ecs>(seed), 600, no_input).unwrap();
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Hive {
    bees: SlotMap<DefaultKey, Bee>,
    honey: u32,
    #[serde(skip)]
    streak: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Bee {
    age: u32,
    load: u32,
    #[serde(skip)]
    trips: u32,
}

/// Bees hatch in twos and threes, and die in another order.
fn check_hive(fault: fn(&mut Hive, u64)) -> Result<(), String> {
    let game = rules(move |hive: &mut Hive, step| {
        let number = step.number();
        hive.streak += 1;
        hive.bees.retain(|_, bee| {
            bee.age += 1;
            bee.trips += 1;
            bee.age < 20 + bee.load
        });
        for bee in 0..if number % 5 == 0 { 2 + number % 2 } else { 0 } {
            hive.bees.insert(Bee { load: Rng::new(number + bee).below(30), ..Bee::default() });
        }
        fault(hive, number);
    });
    check_determinism(Sim::new(game, Hive::default()), 600, no_input).map_err(|error| error.to_string())
}

#[test]
fn the_determinism_check_finds_a_skipped_field_beside_or_inside_a_slot_map() {
    assert_eq!(check_hive(|_, _| {}), Ok(()));
    let faults: [fn(&mut Hive, u64); 4] = [
        |hive, number| hive.honey += u32::from(number == 303) * hive.streak,
        |hive, _| hive.bees.values_mut().filter(|bee| bee.trips == 15).for_each(|bee| bee.load += 1),
        |hive, number| {
            if number > 200 && hive.streak % 7 == 0 {
                hive.bees.insert(Bee::default());
            }
        },
        |hive, number| {
            if number > 200 && number % 7 == 0 {
                hive.bees.insert(Bee { load: hive.streak % 30, ..Bee::default() });
            }
        },
    ];
    for (index, fault) in faults.into_iter().enumerate() {
        let why = check_hive(fault).expect_err(&index.to_string());
        assert!(why.contains("`#[serde(skip)]`"), "{why}");
    }
}

#[test]
fn entities_of_a_slot_map_and_an_ecs_are_paired_and_their_vectors_blended() {
    use glam::Vec2;
    use tickwright::Presenter;

    type Ships = slotmap::SlotMap<slotmap::DefaultKey, Vec2>;
    let mut ships = Ships::new();
    let [sunk, sailing] = [Vec2::ZERO, Vec2::X].map(|position| ships.insert(position));
    let presenter = Presenter::<crate::arena::Rules<Ships, ()>>::new(&ships);
    ships.remove(sunk);
    ships[sailing].y = 8.0;
    // It takes the sunk ship's slot.
    ships.insert(Vec2::splat(50.0));
    let frame = presenter.frame(&ships, 0.25);
    let expected = [Vec2::splat(50.0), Vec2::new(1.0, 2.0)];
    let by_slot = frame.keyed(|ships| ships);
    assert!(by_slot.pairs().map(|(_, ship)| ship.blend_with(|at| **at, Vec2::lerp)).eq(expected));

    // A query borrows from a guard of its own, so its rows are handed over by value.
    let by_query = frame.keyed(|ships| {
        let mut ecs = hecs::World::new();
        ships.iter().for_each(|(key, position)| _ = ecs.spawn((key, *position)));
        ecs.query::<(&slotmap::DefaultKey, &Vec2)>().iter().map(|(key, at)| (*key, *at)).collect::<Vec<_>>()
    });
    assert!(by_query.pairs().map(|(_, ship)| ship.blend_with(|at| *at, Vec2::lerp)).eq(expected));
}

#[test]
fn a_game_can_carry_what_only_its_view_needs_over_to_the_copy() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Stage {
        steps: u32,
        #[serde(skip)]
        texture: u32,
    }
    struct Show;
    impl tickwright::Game for Show {
        type World = Stage;
        type Input = ();
        type Effect = ();

        fn update(&self, stage: &mut Stage, _: &mut tickwright::Step<Self>) {
            stage.steps += 1;
        }

        fn carry_over(&self, original: &Stage, copy: &mut Stage) {
            copy.texture = original.texture;
        }
    }
    let mut sim = Sim::new(Show, Stage { steps: 0, texture: 7 });
    sim.keep_history(1 << 20).unwrap();
    record(&mut sim, |sim| (0..9).for_each(|_| _ = sim.step(&[])));
    sim.seek(5).unwrap();
    assert_eq!((sim.world().steps, sim.world().texture), (5, 7));
}
