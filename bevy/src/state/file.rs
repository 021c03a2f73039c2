//! A moment as it stands in a save or a replay.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::de::{DeserializeSeed, Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::kind::{Column, Kind, Section};
use super::moment::Contents;
use super::{Moment, Saved};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Layout<C, R, L> {
    resources: R,
    components: C,
    relationships: L,
    entities: Vec<u64>,
    disabled: Vec<u64>,
    last_id: u64,
    time: Duration,
}

impl Serialize for Moment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let section = |section: Section| -> BTreeMap<_, _> {
            let columns = self.0.columns().filter(|(kind, _)| kind.section == section);
            columns.map(|(kind, column)| (&kind.name, column)).collect()
        };
        let (mut entities, mut disabled): (Vec<_>, _) =
            (self.0.entities.iter().map(Saved::id).collect(), self.0.disabled.clone());
        entities.sort();
        disabled.sort();
        let layout = Layout {
            resources: section(Section::Resources),
            components: section(Section::Components),
            relationships: section(Section::Relationships),
            entities,
            disabled,
            last_id: self.0.last_id,
            time: self.0.time,
        };
        layout.serialize(serializer)
    }
}

thread_local! {
    /// Serde passes no context, and a file has only the names of its types.
    static KINDS: RefCell<Option<Arc<[Kind]>>> = const { RefCell::new(None) };
}

/// Until the result is dropped, moments are read with the types of this one.
pub(crate) fn reading_as(model: &Moment) -> impl Drop + use<> {
    struct Former(Option<Arc<[Kind]>>);
    impl Drop for Former {
        fn drop(&mut self) {
            KINDS.set(self.0.take());
        }
    }
    Former(KINDS.replace(Some(model.0.kinds.clone())))
}

fn kinds<E: Error>() -> Result<Arc<[Kind]>, E> {
    KINDS.with_borrow(Clone::clone).ok_or_else(|| E::custom("a Bevy game's state is read within `timeline`"))
}

impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const C: u8 = Section::Components as u8;
        const R: u8 = Section::Resources as u8;
        const L: u8 = Section::Relationships as u8;
        let (kinds, file) = (kinds()?, Layout::<Read<C>, Read<R>, Read<L>>::deserialize(deserializer)?);
        let mut columns: Vec<_> = kinds.iter().map(|_| None).collect();
        for (index, column) in
            [file.components.0, file.resources.0, file.relationships.0].into_iter().flatten()
        {
            columns[index] = Some(column);
        }
        let entities = file.entities.into_iter().map(Saved::born).collect();
        let Layout { time, last_id, disabled, .. } = file;
        Ok(Self(Arc::new(Contents { time, last_id, entities, disabled, kinds, columns })))
    }
}

/// The columns of one section, each with the index of its kind.
struct Read<const SECTION: u8>(Vec<(usize, Arc<dyn Column>)>);

impl<'de, const SECTION: u8> Deserialize<'de> for Read<SECTION> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de, const SECTION: u8> Visitor<'de> for Read<SECTION> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("registered types by name")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        let kinds = kinds()?;
        while let Some(name) = map.next_key::<String>()? {
            let Some(index) =
                kinds.iter().position(|kind| kind.section as u8 == SECTION && kind.name == name)
            else {
                return Err(Error::custom(format!(
                    "the game has registered nothing under the name {name:?}"
                )));
            };
            self.0.push((index, map.next_value_seed(&kinds[index])?));
        }
        Ok(self)
    }
}

impl<'de> DeserializeSeed<'de> for &Kind {
    type Value = Arc<dyn Column>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        (self.read)(&mut <dyn erased_serde::Deserializer>::erase(deserializer)).map_err(Error::custom)
    }
}
