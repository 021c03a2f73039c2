//! A world's type changes while its schema version stays. No load may then drop what was saved.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize};
use tickwright::file::GameFile;
use tickwright::{Game, Playback, Result, Sim, Step, Stored};

use crate::arena::{record, rules};

fn save_of<W: Clone + Serialize + DeserializeOwned>(world: W) -> GameFile {
    GameFile::from_bytes(&Sim::new(rules::<W, ()>(|_, _| {}), world).save().unwrap()).unwrap()
}

/// The field that a load as `New` is refused for.
fn dropped<New: Clone + Serialize + DeserializeOwned>(save: &GameFile) -> Option<String> {
    let refusal = Sim::load(rules::<New, ()>(|_, _| {}), save).err()?.to_string();
    let field = refusal.strip_prefix("the stored world does not fit this game: ").unwrap();
    Some(field.split_once(": the game has no such field").expect(&refusal).0.into())
}

#[derive(Clone, Serialize, Deserialize)]
struct Old {
    level: u32,
    pet: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Renamed {
    level: u32,
    companion: Option<String>,
}

fn old() -> Old {
    Old { level: 3, pet: Some("Rex".into()) }
}

#[test]
fn a_renamed_removed_or_newly_skipped_field_is_refused_by_name() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Defaulted {
        #[serde(default)]
        stage: u32,
        pet: Option<String>,
    }
    #[derive(Clone, Serialize, Deserialize)]
    struct Skipped {
        level: u32,
        #[serde(skip)]
        #[allow(dead_code)]
        pet: Option<String>,
    }
    let save = save_of(old());
    assert_eq!(dropped::<Renamed>(&save).unwrap(), "pet");
    assert_eq!(dropped::<Defaulted>(&save).unwrap(), "level");
    assert_eq!(dropped::<Skipped>(&save).unwrap(), "pet");
}

#[test]
fn so_is_one_deep_in_lists_and_maps_in_the_first_item_that_has_data() {
    let save = save_of(BTreeMap::from([(7_u8, vec![Old { pet: None, ..old() }, old()])]));
    assert_eq!(dropped::<BTreeMap<u8, Vec<Renamed>>>(&save).unwrap(), "[7][1].pet");
}

#[test]
fn so_is_one_that_serde_reads_through_a_buffer() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Flat<T> {
        gold: u32,
        #[serde(flatten)]
        hero: T,
    }
    #[derive(Clone, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged<T> {
        Hero(T),
    }
    #[derive(Clone, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged<T> {
        Hero(T),
    }
    assert_eq!(dropped::<Flat<Renamed>>(&save_of(Flat { gold: 1, hero: old() })).unwrap(), "pet");
    assert_eq!(dropped::<Tagged<Renamed>>(&save_of(Tagged::Hero(old()))).unwrap(), "pet");
    assert_eq!(dropped::<Untagged<Renamed>>(&save_of(Untagged::Hero(old()))).unwrap(), "pet");
    assert_eq!(dropped::<Flat<Aliased>>(&save_of(Flat { gold: 1, hero: old() })), None);
}

#[derive(Clone, Serialize, Deserialize)]
struct Aliased {
    #[serde(skip_deserializing)]
    level: u32,
    #[serde(alias = "pet")]
    companion: Option<String>,
    #[serde(default)]
    gems: u32,
}

#[test]
fn an_alias_a_new_field_one_that_is_never_read_and_an_empty_one_drop_nothing() {
    assert_eq!(dropped::<Aliased>(&save_of(old())), None);
    assert_eq!(dropped::<Renamed>(&save_of(Old { pet: None, ..old() })), None);
}

#[test]
fn a_save_loads_in_the_build_that_wrote_it_whatever_that_leaves_unread() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    struct Shown {
        #[serde(skip_deserializing)]
        target: Option<Old>,
        #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
        trail: Vec<Old>,
    }
    #[derive(Clone, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Hero(Shown),
    }
    #[derive(Clone, Deserialize)]
    struct Glowing {
        #[serde(skip)]
        glow: u8,
    }
    impl Serialize for Glowing {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
            let mut fields = serializer.serialize_struct("Glowing", usize::from(self.glow > 0))?;
            if self.glow > 0 {
                fields.serialize_field("glow", &self.glow)?;
            }
            fields.end()
        }
    }
    assert_eq!(dropped::<Glowing>(&save_of(Glowing { glow: 3 })), None);

    // These need no help from the save's header, so it is the same for a save of an earlier release.
    let shown = || Shown { target: Some(old()), trail: vec![old(); 100] };
    let plain = Sim::new(rules::<_, ()>(|_, _| {}), (shown(), Tagged::Hero(shown()))).save().unwrap();
    assert!(!String::from_utf8_lossy(&plain).contains("unread"));
    assert_eq!(dropped::<(Shown, Tagged)>(&GameFile::from_bytes(&plain).unwrap()), None);
}

#[test]
fn a_replay_plays_and_says_that_it_differs() {
    let replay = record(&mut Sim::new(rules::<Old, ()>(|_, _| {}), old()), |_| {});
    let playback =
        Playback::new(rules::<Renamed, ()>(|_, _| {}), GameFile::from_bytes(&replay).unwrap()).unwrap();
    assert!(playback.divergence().unwrap().to_string().contains("as soon as it is loaded"));
}

#[test]
fn a_migration_may_drop_what_it_likes() {
    struct Patched;
    impl Game for Patched {
        type World = Renamed;
        type Input = ();
        type Effect = ();

        fn update(&self, _: &mut Renamed, _: &mut Step<Self>) {}

        fn schema_version(&self) -> u32 {
            2
        }

        fn migrate(&self, _: u32, world: &Stored) -> Result<Renamed> {
            world.read()
        }
    }
    assert_eq!(Sim::load(Patched, &save_of(old())).unwrap().world().level, 3);
}
