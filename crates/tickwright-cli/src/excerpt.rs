//! As much of a world as an outline can show. The rest is counted as it goes by, so a large world takes little memory.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

/// Of a longer list or map.
const ITEMS_KEPT: usize = 64;
/// Past so many values in all, only one item of each list or map is kept.
const VALUES_KEPT: usize = 100_000;
/// JSON's reader would round an integer of more than 64 bits, so that comes as text behind this noncharacter.
pub(crate) const WIDE_INTEGER: char = '\u{10ffff}';

pub(crate) enum Excerpt {
    Plain(String),
    /// Its first items with their names, and how many it has.
    Items {
        is_map: bool,
        first: Vec<(String, Excerpt)>,
        count: usize,
    },
}

/// Reads an excerpt, and counts the values that it keeps.
pub(crate) struct Reader<'a>(pub(crate) &'a mut usize);

impl Reader<'_> {
    fn most_items(&self) -> usize {
        if *self.0 < VALUES_KEPT { ITEMS_KEPT } else { 1 }
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Excerpt;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Excerpt, D::Error> {
        *self.0 += 1;
        deserializer.deserialize_any(self)
    }
}

fn plain<E>(value: impl Into<Value>) -> Result<Excerpt, E> {
    Ok(Excerpt::Plain(value.into().to_string()))
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Excerpt;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Excerpt, E> {
        plain(())
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Excerpt, E> {
        plain(truth)
    }

    fn visit_u64<E>(self, number: u64) -> Result<Excerpt, E> {
        plain(number)
    }

    fn visit_i64<E>(self, number: i64) -> Result<Excerpt, E> {
        plain(number)
    }

    fn visit_f64<E>(self, number: f64) -> Result<Excerpt, E> {
        plain(number)
    }

    fn visit_str<E>(self, text: &str) -> Result<Excerpt, E> {
        text.strip_prefix(WIDE_INTEGER)
            .map_or_else(|| plain(text), |digits| Ok(Excerpt::Plain(digits.into())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Excerpt, A::Error> {
        let mut first = Vec::new();
        while first.len() < self.most_items() {
            let Some(item) = list.next_element_seed(Reader(self.0))? else {
                return Ok(Excerpt::Items { is_map: false, count: first.len(), first });
            };
            first.push((format!("[{}]", first.len()), item));
        }
        let mut count = first.len();
        while list.next_element::<IgnoredAny>()?.is_some() {
            count += 1;
        }
        Ok(Excerpt::Items { is_map: false, first, count })
    }

    /// It keeps the first names in the alphabet.
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Excerpt, A::Error> {
        let mut first = BTreeMap::new();
        let mut count = 0;
        while let Some(name) = map.next_key::<String>()? {
            count += 1;
            let is_full = first.len() >= self.most_items();
            if is_full && first.last_key_value().is_some_and(|(last, _)| *last < name) {
                map.next_value::<IgnoredAny>()?;
                continue;
            }
            if is_full {
                first.pop_last();
            }
            first.insert(name, map.next_value_seed(Reader(self.0))?);
        }
        Ok(Excerpt::Items { is_map: true, first: first.into_iter().collect(), count })
    }
}
