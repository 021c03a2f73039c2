//! Starting worlds and inputs that serde does not give back as they were.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use slotmap::{DefaultKey, SlotMap};
use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Checksum, Game, Playback, Rng, Sim, Step};
use tickwright_net::{Options, Session, SimulatedLink, Status};

use crate::table::{Table, millis, one_way};

#[derive(Clone)]
struct Swarm;

#[derive(Clone, Serialize, Deserialize)]
struct World {
    enemies: SlotMap<DefaultKey, u64>,
    seen: HashSet<u32>,
    map: String,
    rng: Rng,
    shields: u32,
    bounty: Bounty,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Bounty {
    Small(u8),
    Large(u64),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Shield;

impl Game for Swarm {
    type World = World;
    type Input = Option<Shield>;
    type Effect = ();

    fn update(&self, World { enemies, seen, rng, shields, .. }: &mut World, step: &mut Step<Self>) {
        *shields += u32::from(step.input(1).is_some());
        seen.insert(rng.below(100));
        match enemies.keys().nth(rng.below(24) as usize) {
            Some(key) => drop(enemies.remove(key)),
            None => drop(enemies.insert(step.number())),
        }
    }
}

fn in_mid_game(seed: u64, bounty: Bounty) -> Sim<Swarm> {
    let world = World {
        enemies: SlotMap::new(),
        seen: HashSet::new(),
        map: String::new(),
        rng: Rng::new(seed),
        shields: 0,
        bounty,
    };
    let mut sim = Sim::new(Swarm, world).with_players(2).unwrap();
    for _ in 0..100 {
        sim.step(&[]);
    }
    sim
}

fn shield(_: usize, _: &World) -> Option<Shield> {
    Some(Shield)
}

fn verified(file: &MemoryFile) -> Playback<Swarm> {
    let mut playback = Playback::new(Swarm, GameFile::from_bytes(&file.bytes()).unwrap()).unwrap();
    playback.verify().unwrap();
    playback
}

#[test]
fn a_slot_map_and_a_hash_set_stay_in_step_and_replay_from_the_start_or_from_mid_match() {
    for seed in 0..10 {
        let mut table =
            Table::new(seed, one_way(30), in_mid_game(seed, Bounty::Small(1)), Options::rollback());
        let files = [(); 3].map(|()| MemoryFile::new());
        table.session(0).record(files[0].clone()).unwrap();
        table.set_last_step(500);
        for (peer, file) in [(1, &files[1]), (0, &files[2])] {
            table.run_for(millis(2000), &mut shield);
            table.session(peer).record(file.clone()).unwrap();
        }
        table.run_until_all(Status::Ended, &mut shield);
        assert_eq!(table.errors(), [None, None]);

        let [first, guests, last] = files.each_ref().map(verified);
        let world = table.session(0).confirmed().unwrap().world();
        assert!(world.shields > 390 && first.file().step_at(0) == 100);
        for replay in [guests, last] {
            assert!(replay.file().end() > 100 && replay.file().step_at(0) > 150);
            assert_eq!(Checksum::of(replay.sim().world()).unwrap(), Checksum::of(world).unwrap());
        }
    }
}

#[test]
fn a_recording_that_the_match_ends_before_it_can_begin_is_whole() {
    let mut table = Table::new(1, one_way(30), in_mid_game(1, Bounty::Small(1)), Options::rollback());
    let file = MemoryFile::new();
    table.run_for(millis(2000), &mut shield);
    table.session(1).record(file.clone()).unwrap();
    table.session(1).leave();
    assert_eq!(verified(&file).file().end(), 0);
}

#[test]
fn a_guests_visits_add_no_world_to_the_replay() {
    let mut sim = Sim::new(
        Swarm,
        World { map: "x".repeat(20_000), ..in_mid_game(1, Bounty::Small(1)).world().clone() },
    );
    sim = sim.with_players(2).unwrap();
    let options = Options::rollback().with_drop_in(1).unwrap();
    let (mut table, file) = (Table::of_host(1, one_way(10), sim, options), MemoryFile::new());
    table.session(0).record(file.clone()).unwrap();
    for _ in 0..10 {
        table.join(Swarm);
        table.run_until_all(Status::Playing, &mut shield);
        table.run_for(millis(300), &mut shield);
        table.peers.pop();
        table.run_for(millis(300), &mut shield);
    }
    table.session(0).stop_recording().unwrap();
    assert!(verified(&file).sim().world().shields > 100);
    assert_eq!(file.bytes().len() / 20_000, 1);
}

#[test]
fn a_world_that_guests_would_load_changed_cannot_be_hosted() {
    let end = SimulatedLink::new(0, one_way(30)).add_end();
    let error = Session::host(in_mid_game(0, Bounty::Large(1)), Options::rollback(), end).unwrap_err();
    assert!(error.to_string().starts_with("the world cannot be stored: bounty: "), "{error}");
}
