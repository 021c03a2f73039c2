//! A moment as it stands in a save or a replay.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::kind::{self, Column, Section};
use super::moment::{Contents, Schema};
use super::{Moment, Saved, migration};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Layout {
    resources: Read<{ Section::Resources as u8 }>,
    components: Read<{ Section::Components as u8 }>,
    relationships: Read<{ Section::Relationships as u8 }>,
    entities: Vec<u64>,
    disabled: Vec<u64>,
    last_id: u64,
    time: Duration,
    origins: Option<Origins>,
}

/// The id and the mark of each entity. Peers may have spawned in another order, so no checksum counts them.
#[derive(Deserialize)]
struct Origins(Vec<(u64, u64)>);

impl Serialize for Origins {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(tickwright::internals::UNCOUNTED, &self.0)
    }
}

impl Serialize for Moment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let section = |section: Section| -> BTreeMap<_, _> {
            let columns = self.0.columns().filter(|(kind, _)| kind.section == section);
            columns.map(|(kind, column)| (&kind.name, column)).collect()
        };
        let mut entities = self.0.entities.clone();
        let mut disabled = self.0.disabled.clone();
        entities.sort_by_key(|saved| saved.key);
        disabled.sort();
        // A derived `Serialize` would mark a skipped field, and so change the checksums of files without `origins`.
        let has_origins = !self.0.keeps_spawn_order;
        let mut layout = serializer.serialize_struct("Layout", 7 + usize::from(has_origins))?;
        layout.serialize_field("resources", &section(Section::Resources))?;
        layout.serialize_field("components", &section(Section::Components))?;
        layout.serialize_field("relationships", &section(Section::Relationships))?;
        layout.serialize_field("entities", &entities.iter().map(|saved| saved.key).collect::<Vec<_>>())?;
        layout.serialize_field("disabled", &disabled)?;
        layout.serialize_field("last_id", &self.0.last_id)?;
        layout.serialize_field("time", &self.0.time)?;
        if has_origins {
            let origins = Origins(entities.iter().map(|saved| (saved.id, saved.mark)).collect());
            layout.serialize_field("origins", &Some(origins))?;
        }
        layout.end()
    }
}

#[derive(Clone)]
struct Context {
    schema: Arc<Schema>,
    /// The schema version of the file, if it is an earlier one.
    version: Option<u32>,
}

thread_local! {
    /// Serde passes no context, and a file has only the names of its types.
    static CONTEXT: RefCell<Option<Context>> = const { RefCell::new(None) };
}

struct Former(Option<Context>);

impl Drop for Former {
    fn drop(&mut self) {
        CONTEXT.set(self.0.take());
    }
}

/// Until the result is dropped, moments are read with the types of this one.
pub(crate) fn reading_as(model: &Moment) -> impl Drop + use<> {
    Former(CONTEXT.replace(Some(Context { schema: model.0.schema.clone(), version: None })))
}

/// Until the result is dropped, moments are read with the migrations from this schema version.
pub(crate) fn migrating_from(version: u32) -> impl Drop {
    let context = CONTEXT.with_borrow(Clone::clone);
    Former(CONTEXT.replace(context.map(|context| Context { version: Some(version), ..context })))
}

fn context<E: Error>() -> Result<Context, E> {
    CONTEXT
        .with_borrow(Clone::clone)
        .ok_or_else(|| E::custom("a Bevy game's state is read within `timeline`"))
}

impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let schema = context()?.schema;
        let file = Layout::deserialize(deserializer)?;
        let mut columns: Vec<_> = schema.kinds.iter().map(|_| None).collect();
        for (index, column) in
            [file.components.0, file.resources.0, file.relationships.0].into_iter().flatten()
        {
            columns[index] = Some(column);
        }
        let keys = file.entities.into_iter();
        let keeps_spawn_order = file.origins.is_none();
        let entities = match file.origins {
            None => keys.map(Saved::of_unknown_birth).collect(),
            Some(Origins(origins)) if origins.len() == keys.len() && origins.iter().all(|it| it.1 != 0) => {
                keys.zip(origins).map(|(key, (id, mark))| Saved { id, key, mark }).collect()
            }
            Some(_) => return Err(Error::custom("there must be one of `origins` for each of `entities`")),
        };
        let Layout { time, last_id, disabled, .. } = file;
        let is_loaded = true;
        Ok(Self(Arc::new(Contents {
            time,
            last_id,
            entities,
            disabled,
            schema,
            columns,
            keeps_spawn_order,
            is_loaded,
        })))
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
        let Context { schema, version } = context()?;
        while let Some(name) = map.next_key::<String>()? {
            let migration =
                version.and_then(|version| migration::find(&schema.migrations, version, SECTION, &name));
            let mut kinds = schema.kinds.iter().enumerate().filter(|(_, kind)| kind.section as u8 == SECTION);
            let found = match migration.map(|migration| &migration.successor) {
                None => {
                    kinds.find(|(_, kind)| kind.name == name).map(|(index, kind)| (index, Reader(&kind.read)))
                }
                Some(Some((_, rust_name, read))) => kinds
                    .find(|(_, kind)| kind.rust_name == *rust_name)
                    .map(|(index, _)| (index, Reader(&**read))),
                Some(None) => {
                    map.next_value::<IgnoredAny>()?;
                    continue;
                }
            };
            let Some((index, reader)) = found else {
                return Err(Error::custom(format!(
                    "the game has registered nothing under the name {name:?}"
                )));
            };
            self.0.push((index, map.next_value_seed(reader)?));
        }
        Ok(self)
    }
}

struct Reader<'a>(&'a dyn Fn(&mut dyn erased_serde::Deserializer) -> kind::Read);

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Arc<dyn Column>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        self.0(&mut <dyn erased_serde::Deserializer>::erase(deserializer)).map_err(Error::custom)
    }
}
