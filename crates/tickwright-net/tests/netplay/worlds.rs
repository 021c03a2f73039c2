//! Starting worlds and inputs that serde does not give back as they were.

use serde::{Deserialize, Serialize};
use slotmap::{DefaultKey, SlotMap};
use tickwright::{Game, Rng, Sim, Step};
use tickwright_net::{Options, Session, SimulatedLink, Status};

use crate::table::{Table, one_way};

#[derive(Clone)]
struct Swarm;

#[derive(Clone, Serialize, Deserialize)]
struct World {
    enemies: SlotMap<DefaultKey, u64>,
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

    fn update(&self, World { enemies, rng, shields, .. }: &mut World, step: &mut Step<Self>) {
        *shields += u32::from(step.input(1).is_some());
        match enemies.keys().nth(rng.below(24) as usize) {
            Some(key) => drop(enemies.remove(key)),
            None => drop(enemies.insert(step.number())),
        }
    }
}

fn in_mid_game(seed: u64, bounty: Bounty) -> Sim<Swarm> {
    let world = World { enemies: SlotMap::new(), rng: Rng::new(seed), shields: 0, bounty };
    let mut sim = Sim::new(Swarm, world).with_players(2).unwrap();
    (0..100).for_each(|_| _ = sim.step(&[]));
    sim
}

#[test]
fn a_slot_map_stays_in_step_once_the_host_adopts_the_world_that_it_shares() {
    let agreeing = [false, true].map(|adopts| {
        let agrees = |seed: &u64| {
            let mut sim = in_mid_game(*seed, Bounty::Small(1));
            if adopts {
                sim.adopt_shared_worlds();
            }
            let mut table = Table::new(*seed, one_way(30), sim, Options::rollback());
            table.set_last_step(200);
            table.run_until_all(Status::Ended, &mut |_, _: &World| Some(Shield));
            table.errors() == [None, None] && table.session(0).confirmed().unwrap().world().shields > 90
        };
        (0..10).filter(agrees).count()
    });
    assert!(agreeing[0] < 10 && agreeing[1] == 10, "{agreeing:?}");
}

#[test]
fn a_world_that_guests_would_load_changed_cannot_be_hosted() {
    let end = SimulatedLink::new(0, one_way(30)).add_end();
    let error = Session::host(in_mid_game(0, Bounty::Large(1)), Options::rollback(), end).unwrap_err();
    assert!(error.to_string().starts_with("the world cannot be stored: bounty: "), "{error}");
}
