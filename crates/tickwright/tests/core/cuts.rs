//! Whatever is done to a game between its steps, its replay and its history have the worlds that were played, and
//! the replay stores no world twice.

use std::collections::HashMap;

use proptest::prelude::*;
use serde::{Deserialize, Serialize};
use slotmap::{DefaultKey, SlotMap};
use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Checksum, Playback, Rng, Sim};

use crate::arena::{Rules, record, rules};
use crate::{fixed, seeded};

/// A load changes it in two ways that show in every later step.
#[derive(Clone, Serialize, Deserialize)]
struct World {
    slots: SlotMap<DefaultKey, u32>,
    #[serde(skip)]
    since_load: u32,
    mix: u64,
    rng: Rng,
}

fn game() -> Rules<World, u8> {
    rules(|world: &mut World, step| {
        world.since_load += 1;
        match world.slots.keys().nth(world.rng.below(12) as usize) {
            Some(key) => drop(world.slots.remove(key)),
            None => drop(world.slots.insert(world.since_load)),
        }
        let seen = (world.mix, world.since_load, step.input(0), step.data(0), step.duration());
        world.mix = Checksum::of(&seen).unwrap().to_u64();
    })
}

#[derive(Clone, Debug)]
enum Deed {
    Play(u8),
    /// To this share of the history, in 255ths.
    Seek(u8),
    Share,
    Save,
    Load,
    KeepHistory,
    Record,
    SetRate(u32),
    Arrive(u8),
}

fn deeds() -> impl Strategy<Value = Vec<Deed>> {
    let deed = prop_oneof![
        8 => (1..40_u8).prop_map(Deed::Play),
        3 => any::<u8>().prop_map(Deed::Seek),
        2 => prop::sample::select(&[0, 255][..]).prop_map(Deed::Seek),
        4 => Just(Deed::Share),
        1 => prop::sample::select(&[Deed::Save, Deed::Load][..]),
        1 => (0..2_u8).prop_map(Deed::Arrive),
        1 => prop::sample::select(&[Deed::KeepHistory, Deed::Record][..]),
        1 => (50..52_u32).prop_map(Deed::SetRate),
    ];
    prop::collection::vec(deed, 1..40)
}

fn sum(sim: &Sim<Rules<World, u8>>) -> (Checksum, u32) {
    (Checksum::of(sim.world()).unwrap(), sim.world().since_load)
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_replay_and_the_history_have_the_worlds_that_were_played(deeds in deeds()) {
        let world = World { slots: SlotMap::new(), since_load: 0, mix: 0, rng: Rng::new(1) };
        let (mut sim, mut file) = (Sim::new(game(), world), MemoryFile::new());
        let (mut saved, mut recorded, mut by_step) = (sim.snapshot().clone(), Vec::new(), HashMap::new());
        sim.keep_history(1 << 20).unwrap();
        sim.record(file.clone()).unwrap();
        for deed in deeds {
            let (first, last) = sim.history().into_inner();
            match deed {
                Deed::Play(steps) => (0..steps).for_each(|input| {
                    sim.step(&[input / 4]);
                    recorded.push(sum(&sim));
                    by_step.insert(sim.steps(), sum(&sim));
                }),
                Deed::Seek(share) => {
                    let (from, to) = (sim.steps(), first + (last - first) * u64::from(share) / 255);
                    sim.seek(to).unwrap();
                    prop_assert!(to == first || to == from || sum(&sim) == by_step[&to]);
                }
                Deed::Share => drop(sim.share().unwrap()),
                Deed::Save => saved = sim.snapshot().clone(),
                Deed::Load => sim.restore(&saved),
                Deed::Arrive(data) => sim.set_presence(0, Some(&[data])),
                Deed::KeepHistory => sim.keep_history(1 << 20).unwrap(),
                Deed::SetRate(hz) => sim = sim.with_timestep(fixed(hz)),
                Deed::Record => {
                    file = MemoryFile::new();
                    recorded.clear();
                    sim.record(file.clone()).unwrap();
                    prop_assert_eq!(sim.history(), first..=last);
                }
            }
        }
        sim.stop_recording().unwrap();

        let mut playback = Playback::new(game(), GameFile::from_bytes(&file.bytes()).unwrap()).unwrap();
        playback.verify().unwrap();
        for rewrites in [false, true] {
            if rewrites {
                playback.rewrite().unwrap();
            }
            for (position, expected) in recorded.iter().enumerate().rev() {
                playback.seek(position as u64 + 1);
                prop_assert_eq!(sum(playback.sim()), *expected);
            }
        }
    }
}

type Atlas = HashMap<u32, String>;

/// Its save takes about 100 kB.
fn large_game() -> Sim<Rules<(Atlas, u32)>> {
    let atlas = (0..100).map(|page| (page, "x".repeat(1000))).collect();
    Sim::new(rules(|(_, steps): &mut (Atlas, u32), _| *steps += 1), (atlas, 0))
}

fn assert_worlds_stored(replay: &[u8], worlds: usize) {
    assert_eq!(replay.len() / 100_000, worlds);
    let game = rules::<_, ()>(|(_, steps): &mut (Atlas, u32), _| *steps += 1);
    Playback::new(game, GameFile::from_bytes(replay).unwrap()).unwrap().verify().unwrap();
}

#[test]
fn a_save_that_is_loaded_again_and_again_is_stored_once() {
    let replay = record(&mut large_game(), |sim| {
        sim.step(&[]);
        let save = GameFile::from_bytes(&sim.save().unwrap()).unwrap();
        for _ in 0..134 {
            sim.restore_save(&save).unwrap();
            sim.step(&[]);
        }
    });
    assert_worlds_stored(&replay, 2);
}

#[test]
fn no_world_is_stored_for_a_share_a_change_of_players_or_a_rewind_across_them() {
    let mut sim = large_game();
    sim.keep_history(16 << 20).unwrap();
    let replay = record(&mut sim, |sim| {
        for visit in 0..45 {
            sim.set_presence(0, (visit % 2 == 0).then_some(b"guest"));
            sim.step(&[]);
            sim.step(&[]);
            sim.share().unwrap();
            sim.step(&[]);
            sim.seek(sim.steps() - 2).unwrap();
            sim.step(&[]);
        }
    });
    assert_worlds_stored(&replay, 1);
}
