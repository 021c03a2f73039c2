//! Recognises a step that has put a new item in another slot.
//!
//! A slot map, a slab or an entity system rebuilds its free list when it is loaded, and so hands out other slots
//! than its original. Serde hides a free list just as it hides a skipped field. What tells them apart is the step in
//! which they show: a free list matters only when an item is added.

use std::collections::BTreeMap;

use serde::Serialize;

use super::cbor::{Room, Token};
use super::fault::Fault;
use super::fingerprint::mix;
use super::value::Part;
use super::walk::{Guide, Sink, encode, walk};

/// Their collections load as they were saved.
const EXACT_CRATES: [&str; 5] = ["[", "alloc::", "std::", "hashbrown::", "indexmap::"];
const WRAPPERS: [&str; 5] =
    ["&", "alloc::boxed::Box<", "alloc::rc::Rc<", "alloc::sync::Arc<", "core::cell::RefCell<"];

/// Whether two steps from `before` have both added to a collection that is not a standard one, in different slots.
pub(crate) fn chose_other_slots<T: Serialize>(before: &T, left: &T, right: &T) -> bool {
    let [before, left, right] = [before, left, right].map(survey);
    left.iter().any(|(name, left)| {
        let (Some(before), Some(right)) = (before.get(name), right.get(name)) else { return false };
        let [added_left, added_right] = [left, right]
            .map(|after| after.iter().filter(|(slot, _)| !before.contains_key(slot)).collect::<Vec<_>>());
        // Two items may also have taken the same two slots the other way round.
        let is_swapped = added_left.len() >= 2 && added_left != added_right;
        !added_left.is_empty() && !added_right.is_empty() && (!left.keys().eq(right.keys()) || is_swapped)
    })
}

/// Whether a value holds a collection that is not a standard one.
#[cfg(feature = "internals")]
pub fn may_have_free_list<T: Serialize>(value: &T) -> bool {
    !survey(value).is_empty()
}

/// The items of all the collections of one type: a hash of each one's contents, by a hash of what identifies its
/// slot. That is its key, or its index and any handle or generation.
type Collection = BTreeMap<u64, u64>;

fn survey<T: Serialize>(world: &T) -> BTreeMap<&'static str, Collection> {
    let mut survey = Survey::default();
    walk(world, &mut survey, Room::STORED).ok();
    survey.found
}

#[derive(Default)]
struct Survey {
    found: BTreeMap<&'static str, Collection>,
    /// The lists, maps and structs that the walk is in, from the outside in.
    open: Vec<Open>,
    /// Of the value that is being walked.
    type_name: &'static str,
    is_generation: bool,
    /// Whether the last token named a struct or a variant.
    is_named: bool,
}

enum Open {
    Struct,
    Exact,
    /// With the hashes so far of the present item.
    Slots {
        name: &'static str,
        is_map: bool,
        items: u64,
        slot: u64,
        contents: u64,
    },
}

impl Survey {
    fn opened(&self, token: Token<'_>) -> Open {
        let mut name = self.type_name;
        while let Some(inner) = WRAPPERS.iter().find_map(|wrapper| name.strip_prefix(wrapper)) {
            name = inner;
        }
        if self.is_named {
            Open::Struct
        } else if EXACT_CRATES.iter().any(|prefix| name.starts_with(prefix)) {
            Open::Exact
        } else {
            Open::Slots { name, is_map: matches!(token, Token::Map(_)), items: 0, slot: 0, contents: 0 }
        }
    }

    fn hash(&mut self, token: Token<'_>) {
        // A number with a type of its own, such as an entity, may be a handle. A struct's plain number is data.
        let is_handle = self.is_generation || self.type_name.contains("::");
        let mut structs = 0;
        for open in self.open.iter_mut().rev() {
            match open {
                Open::Struct => structs += 1,
                Open::Exact => {}
                Open::Slots { name, is_map, slot, contents, .. } => {
                    self.found.entry(name).or_default();
                    *contents = mix(*contents, token);
                    let tells_slot = match token {
                        Token::Some | Token::None => structs <= 1,
                        Token::Natural(_) => structs == 0 || (structs == 1 && is_handle),
                        _ => false,
                    };
                    if tells_slot && !*is_map {
                        *slot = mix(*slot, token);
                    }
                }
            }
        }
    }
}

impl Sink for Survey {
    fn put(&mut self, token: Token<'_>) -> bool {
        match token {
            Token::List(_) | Token::Map(_) => self.open.push(self.opened(token)),
            Token::End { .. } => drop(self.open.pop()),
            Token::Next => {
                if let Some(Open::Slots { name, items, slot, contents, .. }) = self.open.last_mut() {
                    self.found.entry(name).or_default().insert(*slot, std::mem::take(contents));
                    *items += 1;
                    *slot = *items;
                }
            }
            _ => {}
        }
        self.is_named = matches!(token, Token::Type(..) | Token::Name(_));
        self.hash(token);
        true
    }
}

impl Guide for Survey {
    fn begin(&mut self, type_name: &'static str) {
        self.type_name = type_name;
        self.is_named = false;
    }

    fn enter(&mut self, part: Part<'_>) -> bool {
        self.is_generation = matches!(part, Part::Name("version" | "generation"));
        true
    }

    fn enter_key<K: Serialize + ?Sized>(&mut self, key: &K, _: Room) -> Result<bool, Fault> {
        let key = encode(key, Vec::new())?;
        self.hash(Token::Bytes(&key));
        if let Some(Open::Slots { slot, .. }) = self.open.last_mut() {
            *slot = mix(0, Token::Bytes(&key));
        }
        Ok(true)
    }
}
