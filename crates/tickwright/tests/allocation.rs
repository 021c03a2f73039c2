//! What the core allocates, seen through a counting allocator.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hint::black_box;
use std::time::Duration;

use allocation_counter::measure;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tickwright::file::{GameFile, MemoryFile};
use tickwright::pacing::{FrameStats, FrameTiming};
use tickwright::{
    Bindings, Controls, Event, Game, Key, Pad, Playback, Rate, Rng, Runner, Sim, Step, Timestep, actions,
};

actions! { enum Button { Fire } }

/// Shuffles its entities, so that pairing them needs its index.
struct Swarm;

impl Game for Swarm {
    type World = Vec<(u32, f32)>;
    type Input = Pad;
    type Effect = u64;

    fn update(&self, swarm: &mut Self::World, step: &mut Step<Self>) {
        swarm.rotate_left(7);
        swarm[0].1 += step.dt();
        if step.pressed(0, Button::Fire) {
            step.emit(step.number());
            step.hit_stop(0.035);
            step.slow_motion(0.5, 0.1);
        }
    }
}

fn sim(timestep: Timestep) -> Sim<Swarm> {
    Sim::new(Swarm, (0..100).map(|id| (id, 0.0)).collect()).with_timestep(timestep).with_players(4).unwrap()
}

#[test]
fn a_frame_allocates_nothing_after_warm_up_even_while_recording() {
    for timestep in [Timestep::default(), Timestep::CAPPED] {
        let mut runner = Runner::new(sim(timestep));
        runner.clock_mut().set_smoothing(true);
        runner.record(std::io::sink()).unwrap();
        let mut controls = Controls::new(Bindings::new().bind(Button::Fire, Key::Space));
        let (mut stats, mut dice, mut effects) = (FrameStats::new(240), Rng::new(1), 0);
        let mut play = |frames| {
            for _ in 0..frames {
                controls.handle(Event::Key(Key::Space, dice.chance(0.2)));
                let elapsed = Duration::from_millis(dice.range(1..60) as u64);
                let frame = runner.frame(elapsed, &mut controls);
                effects += frame.effects().len();
                black_box(
                    frame.pairs(|swarm| swarm, |bee| bee.0).map(|bee| bee.blend(|bee| bee.1)).sum::<f32>(),
                );
                controls.end_frame();
                stats.record(FrameTiming::new(elapsed));
                black_box(stats.summary(Rate::HZ_60).is_some());
            }
        };
        assert!(measure(|| play(5000)).count_total > 0);
        assert_eq!(measure(|| play(5000)).count_total, 0);
        assert!(effects > 1000);
    }
}

fn mash(sim: &mut Sim<Swarm>, steps: u32) {
    let mut dice = Rng::new(2);
    for _ in 0..steps {
        sim.step_for(dice.unit() / 30.0, &[Pad::default().with_pointer([dice.unit(), dice.unit()])]);
    }
}

#[test]
fn a_history_stays_under_its_budget_however_long_the_game() {
    for budget in [50_000, 1_000_000] {
        let mut sim = sim(Timestep::CAPPED);
        let peak = measure(|| {
            sim.keep_history(budget).unwrap();
            mash(&mut sim, 60_000);
        });
        assert!((budget / 3..budget).contains(&(peak.bytes_max as usize)), "{peak:?}");
        assert!(sim.history().contains(&(60_000 - budget as u64 / 1000)));
    }
}

#[test]
fn keyframes_of_a_playback_stay_under_their_budget() {
    let (mut sim, file) = (sim(Timestep::default()), MemoryFile::new());
    sim.record(file.clone()).unwrap();
    mash(&mut sim, 30_000);
    drop(sim);
    let mut playback = Playback::new(Swarm, GameFile::from_bytes(&file.bytes()).unwrap()).unwrap();
    playback.set_memory_budget(200_000);
    let peak = measure(|| playback.verify().unwrap()).bytes_max;
    assert!((100_000..200_000).contains(&peak), "{peak}");
}

/// The peak of a history that is played forwards and then rewound, as a share of its budget.
fn share_of_budget<W: Clone + Serialize + DeserializeOwned>(world: W) -> f64 {
    share_while(|_| {}, world)
}

fn share_while<W: Clone + Serialize + DeserializeOwned>(update: fn(&mut W), world: W) -> f64 {
    struct Change<W>(fn(&mut W));
    impl<W: Clone> Game for Change<W> {
        type World = W;
        type Input = ();
        type Effect = ();
        fn update(&self, world: &mut W, _: &mut Step<Self>) {
            self.0(world);
        }
    }
    let budget = 2_000_000;
    let mut runner = Runner::new(Sim::new(Change(update), world));
    let peak = measure(|| {
        runner.keep_history(budget).unwrap();
        (0..1000).for_each(|_| _ = runner.frame(Duration::from_millis(100), &mut |_, _: &W| ()));
        (0..1000).for_each(|_| runner.rewind(0.02).unwrap());
    });
    peak.bytes_max as f64 / budget as f64
}

#[test]
fn the_budget_holds_for_worlds_that_take_far_more_memory_than_their_bytes() {
    #[derive(Clone, Serialize, Deserialize)]
    enum Tile {
        Empty,
        Chest([u64; 24]),
    }
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Node {
        next: Option<Box<Node>>,
        #[serde(skip)]
        _scratch: [u64; 20],
    }
    let chain = (0..60).fold(Node::default(), |next, _| Node { next: Some(next.into()), ..Node::default() });
    let shares = [
        share_of_budget(vec![0_u64; 2000]),
        share_of_budget([vec![Tile::Empty; 60], vec![Tile::Chest([0; 24])]]),
        share_of_budget(vec![String::from("a"); 500]),
        share_of_budget(chain),
        share_of_budget(VecDeque::from([0_u8; 20_000])),
        share_of_budget((0..500).map(|key| (key, [0_u64; 3])).collect::<BTreeMap<u16, _>>()),
        share_of_budget((0..450).map(|key| (key, 0_u64)).collect::<HashMap<u16, _>>()),
        share_of_budget(vec![BTreeSet::from([0_u64]); 100]),
        share_of_budget((0..450).map(|key| (key, 0_u64)).collect::<indexmap::IndexMap<u16, _>>()),
        share_of_budget(vec![HashSet::from([0_u8]); 200]),
    ];
    assert!(shares.iter().all(|share| (0.4..1.0).contains(share)), "{shares:?}");
}

#[test]
fn the_budget_holds_for_a_world_that_gains_empty_slots() {
    type Slots = (Vec<u8>, Vec<Option<[u64; 32]>>);
    let grow = |(_, slots): &mut Slots| slots.resize((slots.len() + 1).min(200), None);
    // The game's own two worlds grow too, and are counted here.
    let share = share_while(grow, (vec![0; 5000], Vec::new()));
    assert!((0.8..1.1).contains(&share), "{share}");
}
