//! Worlds of other people's types. A save either loads equal, or is refused with the field and the cause.

use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet};
use std::fmt::{self, Debug};
use std::marker::PhantomData;

use serde::de::{DeserializeOwned, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use tickwright::file::{GameFile, MemoryFile};
use tickwright::{Checksum, ErrorKind, Playback, Result, Sim, check_determinism};

use crate::arena::{Rules, no_input, record, rules};

pub(crate) fn still<W: Clone>(world: W) -> Sim<Rules<W>> {
    Sim::new(rules(|_, _| {}), world)
}

pub(crate) fn save_and_load<W: Clone + Serialize + DeserializeOwned>(world: &W) -> Result<W> {
    let save = GameFile::from_bytes(&still(world.clone()).save()?).unwrap();
    Ok(Sim::load(rules::<W, ()>(|_, _| {}), &save)
        .expect("a save that was written must load")
        .world()
        .clone())
}

fn comes_back<W: Clone + Debug + PartialEq + Serialize + DeserializeOwned>(world: W) {
    assert_eq!(save_and_load(&world).unwrap(), world);
}

/// Also checks that a recording refuses it alike, and that a former save stays.
fn refusal<W: Clone + Serialize + DeserializeOwned>(world: W) -> String {
    let (folder, mut sim) = (tempfile::tempdir().unwrap(), still(world));
    let path = folder.path().join("quick.save");
    std::fs::write(&path, "former").unwrap();
    let error = sim.save_to(&path).unwrap_err().to_string();
    assert_eq!(std::fs::read(&path).unwrap(), b"former");
    assert_eq!(sim.record(MemoryFile::new()).unwrap_err().to_string(), error);
    error.strip_prefix("the world cannot be stored: ").unwrap().into()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shield;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Holder<T> {
    held: T,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Flat<T> {
    id: u128,
    #[serde(flatten)]
    rest: T,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Amount {
    #[default]
    Nothing,
    Few(u8),
    Many(u64),
}

#[test]
fn some_of_anything_comes_back() {
    comes_back(Holder { held: Some(Shield) });
    comes_back([None, Some(None), Some(Some(None)), Some(Some(Some(())))]);
    comes_back((Some(PhantomData::<u8>), Some(Amount::Nothing), Some(Box::new(None::<u8>))));
    comes_back(Flat { id: 1, rest: Holder { held: (Some(Shield), Some(None::<u8>), Shield) } });
    comes_back(BTreeMap::from([(None, 1), (Some(()), 2)]));
}

#[test]
fn some_of_anything_is_recorded_as_an_input() {
    let game = || rules(|shields: &mut u8, step| *shields += u8::from(*step.input(0) == Some(Shield)));
    let inputs = [Some(Shield), None, Some(Shield)];
    let bytes =
        record(&mut Sim::new(game(), 0), |sim| inputs.chunks(1).for_each(|input| _ = sim.step(input)));
    let mut playback = Playback::new(game(), GameFile::from_bytes(&bytes).unwrap()).unwrap();
    playback.verify().unwrap();
    assert_eq!(*playback.sim().world(), 2);
}

#[test]
fn a_marker_in_a_tagged_enum_loads() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Item {
        Key { door: PhantomData<u8>, shield: Shield },
    }
    comes_back(Item::Key { door: PhantomData, shield: Shield });
}

#[test]
fn a_long_text_that_is_read_without_a_copy_loads() {
    #[derive(Clone, Debug, PartialEq, Serialize)]
    struct Map(String);
    impl<'de> Deserialize<'de> for Map {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            struct Letters;
            impl Visitor<'_> for Letters {
                type Value = Map;
                fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    f.write_str("a map")
                }
                fn visit_str<E>(self, text: &str) -> Result<Map, E> {
                    Ok(Map(text.into()))
                }
            }
            deserializer.deserialize_str(Letters)
        }
    }
    comes_back(Map("#".repeat(5000)));
}

#[test]
fn a_wide_integer_that_serde_cannot_read_is_refused_by_name() {
    comes_back((u128::MAX, i128::MIN, Flat { id: u128::MAX, rest: Holder { held: 1_u8 } }));
    for gold in [5, u128::MAX] {
        let why = refusal(vec![Flat { id: 7, rest: Holder { held: gold } }]);
        assert!(why.starts_with("[0].held: serde cannot read a 128-bit integer under `flatten`"), "{why}");
    }
}

#[test]
fn a_variant_that_would_load_as_another_is_refused_by_name() {
    comes_back([Amount::Few(5), Amount::Many(300)]);
    // The set's order changes too, and must not take the blame.
    let tags: HashSet<u32> = (0..50).collect();
    let why = refusal((tags, HashMap::from([("gold".to_owned(), [Amount::Few(5), Amount::Many(5)])])));
    assert!(why.starts_with("[1].gold[1]: it would load as something else. Look for an `untagged`"), "{why}");
}

#[test]
fn a_value_that_would_load_changed_or_not_at_all_is_refused_by_name() {
    fn clamped<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
        u8::deserialize(deserializer).map(|health| health.min(100))
    }
    #[derive(Clone, Serialize, Deserialize)]
    struct Hero {
        #[serde(deserialize_with = "clamped")]
        health: u8,
    }
    assert!(
        refusal(Holder { held: Hero { health: 120 } }).starts_with("held.health: 120 would load as 100.")
    );

    #[derive(Clone, Serialize, Deserialize)]
    enum Mode {
        Idle(#[serde(skip_serializing_if = "Option::is_none")] Option<u8>, u8),
        #[serde(skip)]
        Loading,
    }
    let why = refusal(Holder { held: Mode::Idle(None, 3) });
    assert!(why.starts_with("held.Idle: it cannot be read back: invalid length 1"), "{why}");
    assert!(refusal(Holder { held: Mode::Loading }).starts_with("held: cannot serialize: "));
}

#[test]
fn an_input_that_would_not_come_back_ends_the_recording_with_its_name() {
    let (mut sim, file) = (Sim::new(rules::<(), Holder<Amount>>(|_, _| {}), ()), MemoryFile::new());
    sim.record(file.clone()).unwrap();
    // The two have the same bytes.
    [Amount::Few(5), Amount::Many(5)].into_iter().for_each(|held| _ = sim.step(&[Holder { held }]));
    let why = sim.recording_error().unwrap().to_string();
    assert!(why.starts_with("the recording stopped: an input cannot be stored: held: "), "{why}");
    assert_eq!(GameFile::from_bytes(&file.bytes()).unwrap().end(), 1);
}

#[test]
fn sets_skipped_fields_and_nans_are_saved() {
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Level {
        seen: HashSet<u32>,
        #[serde(skip)]
        cache: u32,
        #[serde(skip_deserializing)]
        shown: u32,
    }
    let level = Level { seen: (0..100).collect(), cache: 1, shown: 2 };
    assert_eq!(save_and_load(&level).unwrap(), Level { seen: level.seen, ..Level::default() });
    assert_eq!(save_and_load(&BinaryHeap::from([1, 5, 3, 9])).unwrap().into_sorted_vec(), [1, 3, 5, 9]);
    assert!(save_and_load(&f32::from_bits(0x7f80_0001)).unwrap().is_nan());
}

#[test]
fn a_field_that_its_type_does_not_read_is_saved_anywhere_and_hides_no_other() {
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Label {
        text: u8,
        #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
        held: Vec<Holder<u8>>,
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Shown {
        #[serde(skip_deserializing)]
        held: u8,
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Sign { label: Label },
    }
    let world = |count: u8, amount| {
        let label = Label { text: 1, held: vec![Holder { held: 2 }; count.into()] };
        (Tagged::Sign { label }, Flat { id: 1, rest: Shown { held: count } }, Holder { held: amount })
    };
    assert_eq!(save_and_load(&world(3, Amount::Few(5))).unwrap(), world(0, Amount::Few(5)));
    assert!(refusal(world(3, Amount::Many(5))).starts_with("[2].held: "));
    // Serde makes `None` of what it cannot read here.
    assert!(refusal(Flat { id: 1, rest: Some(Holder { held: 1_u128 }) }).contains("would load as"));
}

#[test]
fn tags_of_cbor_types_come_back() {
    use ciborium::tag::{Captured, Required};
    comes_back((Required::<u8, 7>(1), Captured(None, 2), ciborium::Value::Tag(9, Box::new(3.into()))));
}

#[test]
fn a_rewind_gives_the_world_that_was_played_where_serde_would_not() {
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    struct World {
        #[serde(skip)]
        combo: u64,
        gold: Amount,
        shield: Option<Shield>,
    }
    #[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
    struct Input(#[serde(skip)] u64, u8);
    let game = rules(|world: &mut World, step: &mut tickwright::Step<Rules<World, Input>>| {
        *world = World { combo: world.combo + step.input(0).0, gold: Amount::Many(5), shield: Some(Shield) };
    });
    let mut sim = Sim::new(game, World::default());
    sim.keep_history(1 << 20).unwrap();
    let mut played = vec![sim.world().clone()];
    for step in 1..100 {
        sim.step(&[Input(step, 0)]);
        played.push(sim.world().clone());
    }
    for step in (0..100).rev() {
        sim.seek(step).unwrap();
        assert_eq!(sim.world(), &played[step as usize]);
    }
}

#[test]
fn an_endless_chain_gives_the_nesting_error_wherever_it_is_met() {
    /// Shared, so that cloning it does not overflow the stack by itself.
    #[derive(Clone, Default, Serialize)]
    struct Link {
        name: String,
        next: Option<&'static Link>,
    }
    impl<'de> Deserialize<'de> for Link {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            serde::de::IgnoredAny::deserialize(deserializer).map(|_| Self::default())
        }
    }
    let chain = (0..20_000)
        .fold(Link::default(), |next, _| Link { name: String::new(), next: Some(Box::leak(Box::new(next))) });
    assert_eq!(refusal(chain.clone()), "the data nests more than 128 deep, in next.next.next.next…");
    let errors = [
        Checksum::of(&chain).unwrap_err(),
        tickwright::Difference::first(&chain, &chain).unwrap_err(),
        still(chain.clone()).keep_history(1 << 30).unwrap_err(),
        check_determinism(still(chain), 10, no_input).unwrap_err(),
    ];
    assert_eq!(errors.map(|error| error.kind()), [ErrorKind::TooLarge; 4]);

    // Options leave no trace in the bytes, and maps take the most stack.
    #[derive(Clone, Serialize, Deserialize)]
    struct Count(Option<Box<Count>>);
    #[derive(Serialize)]
    struct Tree(BTreeMap<u8, Tree>);
    let count = (0..600).fold(Count(None), |count, _| Count(Some(Box::new(count))));
    assert!(refusal(count).starts_with("the data nests more than 128 deep"));
    let tree = (0..600).fold(Tree(BTreeMap::new()), |tree, _| Tree(BTreeMap::from([(0, tree)])));
    assert_eq!(Checksum::of(&tree).unwrap_err().kind(), ErrorKind::TooLarge);
    let number = GameFile::from_bytes(&still(5).save().unwrap()).unwrap();
    assert_eq!(number.world().read::<Count>().err().map(|error| error.kind()), Some(ErrorKind::TooLarge));
}
