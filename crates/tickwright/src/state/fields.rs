//! Any serde value as a tree of fields, each with an id that is the same in every build and on every machine.

use serde::Serialize;
use xxhash_rust::xxh64::xxh64;

use super::cbor::Room;
pub(crate) use super::cbor::Token;
use super::fault::Fault;
pub(crate) use super::value::Part;
use super::value::Value;
use super::walk::{Guide, Sink, encode, walk};
use crate::Result;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Id {
    /// Of one field, such as `enemies[3].x`.
    pub(crate) field: u64,
    /// Of all that differ from it only in indexes and keys: `enemies[*].x`.
    pub(crate) group: u64,
    /// Whether it is told from its neighbours by an index or a key, rather than a name.
    pub(crate) is_item: bool,
}

pub(crate) trait Visitor {
    /// Returns `false` to pass over a field.
    fn enter(&mut self, _: Part<'_>, _: Id) -> bool {
        true
    }

    /// What the open field holds itself: a variant's name, a plain value, or the head of a list or map. A map also
    /// has a [`Token::Tag`] for each key.
    fn value(&mut self, _: Token<'_>, _: Id) {}

    fn leave(&mut self) {}

    /// Is shown a field that it has not entered.
    fn pass_over<T: Serialize + ?Sized>(&mut self, _: Id, _: &T) {}

    /// Every token, but those of keys.
    fn token(&mut self, _: Token<'_>) {}
}

/// The value itself is the outermost field, `world`.
pub(crate) fn visit<T: Serialize, V: Visitor>(value: &T, visitor: &mut V) -> Result<()> {
    let mut fields = Fields { visitor, open: Vec::with_capacity(16), key: Vec::new(), last: Id::default() };
    if fields.enter(Part::Name("world")) {
        walk(value, &mut fields, Room::STORED)?;
        fields.leave();
    }
    Ok(())
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Items {
    #[default]
    NotBegun,
    Begun,
    /// Serde writes a struct that has `flatten` as a map of unknown length, whose keys are names.
    Flattened,
}

struct Fields<'a, V> {
    visitor: &'a mut V,
    open: Vec<(Id, Items)>,
    key: Vec<u8>,
    /// Of the field that was last offered.
    last: Id,
}

impl<V: Visitor> Sink for Fields<'_, V> {
    #[inline]
    fn put(&mut self, token: Token<'_>) -> bool {
        self.visitor.token(token);
        if !matches!(token, Token::Type(..) | Token::Some | Token::Variant | Token::Next | Token::End { .. })
            && let Some((id, items @ Items::NotBegun)) = self.open.last_mut()
        {
            *items = match token {
                Token::Map(None) => Items::Flattened,
                Token::List(_) | Token::Map(_) | Token::Tuple(_) => Items::Begun,
                _ => Items::NotBegun,
            };
            self.visitor.value(token, *id);
        }
        true
    }
}

impl<V: Visitor> Guide for Fields<'_, V> {
    #[inline]
    fn enter(&mut self, part: Part<'_>) -> bool {
        let (parent, items) = self.open.last().copied().unwrap_or_default();
        let (own, is_item) = match part {
            Part::Index(index) => (index as u64, true),
            Part::Name(name) => {
                (name.bytes().fold(0, |hash: u64, byte| hash.wrapping_mul(131) ^ u64::from(byte)), false)
            }
            Part::Key(key) => (xxh64(key, 0), items != Items::Flattened),
        };
        let id = Id {
            field: mix(parent.field, own),
            group: mix(parent.group, if is_item { 0 } else { own }),
            is_item,
        };
        if let Part::Key(_) = part {
            self.visitor.value(Token::Tag(id.field), parent);
        }
        self.last = id;
        let is_entered = self.visitor.enter(part, id);
        self.open.extend(is_entered.then_some((id, Items::NotBegun)));
        is_entered
    }

    fn enter_key<K: Serialize + ?Sized>(&mut self, key: &K, _: Room) -> Result<bool, Fault> {
        let key = encode(key, std::mem::take(&mut self.key))?;
        let is_entered = self.enter(Part::Key(&key));
        self.key = key;
        Ok(is_entered)
    }

    fn pass_over<T: Serialize + ?Sized>(&mut self, value: &T) {
        self.visitor.pass_over(self.last, value);
    }

    #[inline]
    fn leave(&mut self) {
        self.open.pop();
        self.visitor.leave();
    }
}

#[inline]
pub(crate) fn mix(left: u64, right: u64) -> u64 {
    let hash = (left.rotate_left(23) ^ right).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (hash ^ hash >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93).rotate_left(32)
}

impl Token<'_> {
    /// A hash of a field with this value. A sum of them does not depend on the order of a map.
    #[inline]
    pub(crate) fn hash_at(self, id: Id) -> u64 {
        let bits = match self {
            Self::Bool(truth) => truth.into(),
            Self::Natural(number) => (number ^ number >> 64) as u64,
            Self::Negative(number) => !(number ^ number >> 64) as u64,
            Self::Float(bits) if f64::from_bits(bits).is_nan() => !0,
            Self::Float(bits) => (f64::from_bits(bits) + 0.0).to_bits(),
            Self::Text(text) | Self::Name(text) => xxh64(text.as_bytes(), 0),
            Self::Bytes(bytes) => xxh64(bytes, 0),
            Self::Tag(number) => number,
            Self::List(Some(length)) => length as u64,
            Self::None => 1 << 62,
            // A struct is the same one when it has gained a field.
            _ => 1 << 61,
        };
        mix(id.field, bits)
    }

    /// A list counts as its length, and a truth as 0 or 1.
    pub(crate) fn number(self) -> Option<f64> {
        match self {
            Self::Bool(truth) => Some(u8::from(truth).into()),
            Self::Natural(number) => Some(number as f64),
            Self::Negative(number) => Some(-1.0 - number as f64),
            Self::Float(bits) => Some(f64::from_bits(bits)).filter(|number| number.is_finite()),
            Self::List(length) => length.map(|length| length as f64),
            _ => None,
        }
    }
}

/// Any value on one short line.
pub(crate) fn brief<T: Serialize>(value: &T) -> String {
    let bytes = encode(value, Vec::new()).unwrap_or_default();
    Value::of(&bytes).map(|value| value.brief().replace('"', "")).unwrap_or_default()
}
