//! Hash sets, whose order changes from run to run.

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasherDefault, DefaultHasher};

use serde::{Deserialize, Serialize, Serializer};
use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Checksum, Difference, Playback, Sim, Stored, check_determinism};

use crate::arena::{Rules, no_input, record, rules};

#[derive(Clone, Default, Serialize, Deserialize)]
struct World {
    visited: HashSet<(i32, i32)>,
    names: hashbrown::HashSet<String>,
    revisits: u32,
}

fn walker() -> Rules<World> {
    rules(|world: &mut World, step| {
        let place = (step.number() as i32 * 7 % 31, step.number() as i32 % 5);
        world.revisits += u32::from(!world.visited.insert(place));
        world.names.insert(format!("{place:?}"));
    })
}

#[test]
fn a_game_that_only_looks_things_up_in_a_set_replays_and_passes_the_check() {
    let mut sim = Sim::new(walker(), World::default());
    for _ in 0..2 {
        let replay = record(&mut sim, |sim| (0..200).for_each(|_| _ = sim.step(&[])));
        Playback::new(walker(), GameFile::from_bytes(&replay).unwrap()).unwrap().verify().unwrap();
    }
    check_determinism(Sim::new(walker(), World::default()), 200, no_input).unwrap();
}

#[test]
fn equal_sets_have_one_checksum_one_stored_form_and_no_difference() {
    let set = |items: std::ops::Range<u8>| items.collect::<HashSet<u8>>();
    let (one, other) = (set(0..100), set(0..100));
    assert_eq!(Checksum::of(&one).unwrap(), Checksum::of(&other).unwrap());
    assert_ne!(Checksum::of(&one).unwrap(), Checksum::of(&set(1..101)).unwrap());
    assert_eq!(Difference::first(&one, &other).unwrap(), None);
    let sorted = Stored::new(&BTreeSet::from_iter(0..100_u8)).unwrap();
    assert_eq!(Stored::new(&one).unwrap().as_bytes(), sorted.as_bytes());
}

#[test]
fn a_set_of_one_item_or_none_has_the_checksum_of_a_list() {
    for items in [vec![], vec![7]] {
        let set: HashSet<u8> = items.iter().copied().collect();
        assert_eq!(Checksum::of(&set).unwrap(), Checksum::of(&items).unwrap());
    }
}

/// A set that serde shows as it shows any list.
#[derive(Clone, Default, Deserialize)]
#[serde(transparent, bound = "S: std::hash::BuildHasher + Default")]
struct Listed<S>(HashSet<u64, S>);

impl<S> Serialize for Listed<S> {
    fn serialize<T: Serializer>(&self, serializer: T) -> Result<T::Ok, T::Error> {
        self.0.iter().collect::<Vec<_>>().serialize(serializer)
    }
}

#[test]
fn a_replay_whose_checksums_count_the_order_of_a_set_with_a_fixed_hasher_still_verifies() {
    type Fixed = BuildHasherDefault<DefaultHasher>;
    let old = rules::<_, ()>(|set: &mut Listed<Fixed>, step| _ = set.0.insert(step.number()));
    let replay =
        record(&mut Sim::new(old, Listed::default()), |sim| (0..200).for_each(|_| _ = sim.step(&[])));
    let new = rules::<_, ()>(|set: &mut HashSet<u64, Fixed>, step| _ = set.insert(step.number()));
    Playback::new(new, GameFile::from_bytes(&replay).unwrap()).unwrap().verify().unwrap();
}

#[test]
fn a_set_that_cannot_be_recognised_is_refused_by_name_for_a_recording_but_not_for_a_save() {
    #[derive(Clone, Serialize, Deserialize)]
    struct World {
        seen: Listed<std::hash::RandomState>,
    }
    let mut sim = Sim::new(rules::<World, ()>(|_, _| {}), World { seen: Listed((0..100).collect()) });
    let refusal = sim.record(MemoryFile::new()).unwrap_err().to_string();
    assert!(refusal.starts_with("the world cannot be shared: seen["), "{refusal}");
    sim.save().unwrap();
}
