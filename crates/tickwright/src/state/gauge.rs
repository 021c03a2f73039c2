//! Estimates the memory that a clone of a value takes.
//!
//! Reading a value from its bytes shows the size of each of its types, but is slow. Adding up what serde sees of
//! it is quick, but blind to padding and to the larger variants of an enum. So the first scales the second.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cbor::{Room, Token};
use super::decode::{ItemType, Notes, decode};
use super::walk::{Guide, Sink, encode, walk};
use crate::Result;

#[derive(Debug, Default)]
pub(crate) struct Gauge {
    /// The weight and the heap of the first value that was met in each class of weight. A class spans at most a
    /// quarter, so a value is read only when it is of a size that it never was, or holds a new type.
    classes: BTreeMap<u32, (u64, u64)>,
    /// Of each type that a list or map has held, by name. An empty slot weighs as much as a full one.
    item_types: HashMap<&'static str, ItemType, FixedState>,
}

impl Gauge {
    /// About how many bytes a clone holds on the heap. It fails if the value cannot be serialized.
    pub(crate) fn heap_of<T: Serialize + DeserializeOwned>(&mut self, value: &T) -> Result<usize> {
        if !std::mem::needs_drop::<T>() {
            return Ok(0);
        }
        let class = |weight: u64| (weight as f32).to_bits() >> 21;
        let (weight, new_types) = self.weigh(value)?;
        let Some(&(known, heap)) = self.classes.get(&class(weight)).filter(|_| new_types.is_empty()) else {
            let mut notes = Notes { item_types: Some(BTreeMap::new()), ..Notes::default() };
            let is_read = encode(value, Vec::new()).and_then(|bytes| decode::<T>(&bytes, &mut notes)).is_ok();
            let types = notes.item_types.unwrap_or_default();
            let type_of = |name: &str| types.get(name.trim_start_matches('&')).copied().unwrap_or_default();
            self.item_types.extend(new_types.into_iter().map(|name| (name, type_of(name))));
            let (weight, _) = self.weigh(value)?;
            let heap = if is_read { notes.heap as u64 } else { 2 * weight };
            self.classes.insert(class(weight), (weight, heap));
            return Ok(heap as usize);
        };
        // What has gone may have left its slot behind, and what has come counts at least in full.
        let added = weight.saturating_sub(known) as f64 * (heap as f64 / known as f64).max(1.0);
        Ok((heap as f64 + added) as usize)
    }

    fn weigh<T: Serialize>(&self, value: &T) -> Result<(u64, BTreeSet<&'static str>)> {
        let mut scale = Scale { weight: 1, gauge: self, new_types: BTreeSet::new() };
        walk(value, &mut scale, Room::ANY)?;
        Ok((scale.weight, scale.new_types))
    }
}

struct Scale<'a> {
    weight: u64,
    gauge: &'a Gauge,
    new_types: BTreeSet<&'static str>,
}

impl Guide for Scale<'_> {
    /// Items that hold nothing on the heap weigh by their number alone.
    fn passes_over_items(&mut self, item_type: &'static str, items: usize) -> bool {
        if items == 0 {
            return false;
        }
        let flat = self.gauge.item_types.get(item_type).filter(|item| item.is_flat);
        flat.inspect(|item| self.weight += (item.size * items) as u64).is_some()
    }
}

impl Sink for Scale<'_> {
    fn wants_order(&self) -> bool {
        false
    }

    fn count(&mut self, item_type: &'static str, items: usize) {
        match self.gauge.item_types.get(item_type) {
            Some(item) => self.weight += (item.size * items) as u64,
            None => drop(self.new_types.insert(item_type)),
        }
    }

    #[inline(always)]
    fn put(&mut self, token: Token<'_>) -> bool {
        self.weight += match token {
            Token::Type(_, width) => width,
            Token::Text(text) => size_of::<String>() + text.len(),
            Token::Bytes(bytes) => size_of::<Vec<u8>>() + bytes.len(),
            Token::List(_) => size_of::<Vec<u8>>(),
            Token::None | Token::Some | Token::Variant | Token::Next => 1,
            _ => 0,
        } as u64;
        true
    }
}
