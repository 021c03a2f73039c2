//! Worlds made of the collections, vectors and entity systems that games use.

use std::fmt::Debug;

use glam::{Quat, Vec2, Vec3A};
use indexmap::IndexMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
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
fn replays_that_verify<E: Enemies>(prepare: fn(&mut Sim<Rules<World<E>>>)) -> usize {
    let verifies = |seed: &u64| {
        let (mut sim, mut played) = (in_mid_game::<E>(*seed), Vec::new());
        prepare(&mut sim);
        sim.keep_history(1 << 20).unwrap();
        let bytes = record(&mut sim, |sim| {
            for back in [0, 7, 130, 1] {
                sim.seek(sim.steps() - back).unwrap();
                played.extend(play(sim, 100));
            }
            sim.restore(in_mid_game::<E>(seed + 10).snapshot());
            played.extend(play(sim, 100));
        });
        let mut playback = Playback::new(game::<E>(), GameFile::from_bytes(&bytes).unwrap()).unwrap();
        playback.verify().is_ok()
            && (1..=500).rev().all(|position| {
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
    assert_eq!(replays_that_verify::<IndexMap<u64, Vec2>>(|_| {}), 10);
    check_determinism(in_mid_game::<IndexMap<u64, Vec2>>(0), 300, no_input).unwrap();
}

#[test]
fn a_world_that_a_load_rebuilds_replays_once_the_game_adopts_what_it_shares() {
    assert!(replays_that_verify::<Slots>(|_| {}) < 10 && replays_that_verify::<Ecs>(|_| {}) < 10);
    assert_eq!(replays_that_verify::<Slots>(Sim::adopt_shared_worlds), 10);
    assert_eq!(replays_that_verify::<Ecs>(Sim::adopt_shared_worlds), 10);
}

#[test]
fn the_determinism_check_tells_a_slot_map_to_adopt_and_then_passes() {
    let why = check_determinism(in_mid_game::<Slots>(0), 300, no_input).unwrap_err().to_string();
    assert!(
        why.contains("slot map") && why.contains("adopt_shared_worlds") && !why.contains("HashMap"),
        "{why}"
    );
    let mut sim = in_mid_game::<Slots>(0);
    sim.adopt_shared_worlds();
    check_determinism(sim, 300, no_input).unwrap();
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
