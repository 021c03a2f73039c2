//! Serializes stored bytes as they are read. A tree of them would take dozens of times their memory.

use std::cell::Cell;

use serde::ser::{Error, SerializeMap, SerializeSeq};
use serde::{Serialize, Serializer};

use super::cbor::{Reader, Room, Token};
use super::fault::Fault;
use super::value::{Value, brief_leaf};

/// The first value in some well-formed bytes.
pub(super) struct Transcode<'a> {
    start: Reader<'a>,
    /// It is known once the value has been serialized.
    end: Cell<Option<Reader<'a>>>,
}

fn malformed<E: Error>() -> E {
    E::custom(Fault::malformed())
}

impl<'a> Transcode<'a> {
    pub(super) fn new(start: Reader<'a>) -> Self {
        Self { start, end: Cell::new(None) }
    }

    /// Has the next value `used`, and goes past it.
    fn next<T, E: Error>(reader: &mut Reader<'a>, used: impl FnOnce(&Self) -> Result<T, E>) -> Result<T, E> {
        let value = Self::new(*reader);
        let outcome = used(&value)?;
        match value.end.get() {
            Some(end) => *reader = end,
            None => reader.skip(Room::STORED).ok_or_else(malformed)?,
        }
        Ok(outcome)
    }
}

impl Serialize for Transcode<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut reader = self.start;
        let outcome = match reader.read().ok_or_else(malformed)? {
            // JSON would show `Some(None)` as it shows `None`.
            Token::Some if serializer.is_human_readable() => {
                Transcode::next(&mut reader, |inner| serializer.collect_map([("Some", inner)]))
            }
            Token::Some => Transcode::next(&mut reader, |inner| serializer.serialize_some(inner)),
            Token::Tag(_) => Transcode::next(&mut reader, |inner| inner.serialize(serializer)),
            Token::List(length) => serialize_list(&mut reader, length, serializer),
            Token::Map(length) => serialize_map(&mut reader, length, serializer),
            leaf => serialize_leaf(leaf, serializer),
        };
        self.end.set(Some(reader));
        outcome
    }
}

/// Some formats must be told a length first.
fn count(mut reader: Reader<'_>, mut left: Option<usize>, values_in_item: usize) -> Option<usize> {
    if left.is_some() {
        return left;
    }
    let mut items = 0;
    while reader.has_next(&mut left) {
        (0..values_in_item).try_for_each(|_| reader.skip(Room::STORED))?;
        items += 1;
    }
    Some(items)
}

fn serialize_list<S: Serializer>(
    reader: &mut Reader<'_>,
    mut left: Option<usize>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut list = serializer.serialize_seq(count(*reader, left, 1))?;
    while reader.has_next(&mut left) {
        Transcode::next(reader, |item| list.serialize_element(item))?;
    }
    list.end()
}

fn serialize_map<S: Serializer>(
    reader: &mut Reader<'_>,
    mut left: Option<usize>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let is_for_people = serializer.is_human_readable();
    let mut map = serializer.serialize_map(count(*reader, left, 2))?;
    while reader.has_next(&mut left) {
        let key = *reader;
        reader.skip(Room::STORED).ok_or_else(malformed)?;
        let key = &key.0[..key.0.len() - reader.0.len()];
        let needs_words = is_for_people && !matches!(Reader(key).read(), Some(Token::Text(_)));
        Transcode::next(reader, |value| match needs_words {
            true => map.serialize_entry(&Value::key(key).brief(), value),
            false => map.serialize_entry(&Transcode::new(Reader(key)), value),
        })?;
    }
    map.end()
}

fn serialize_leaf<S: Serializer>(leaf: Token<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    match leaf {
        Token::Bool(truth) => serializer.serialize_bool(truth),
        Token::Natural(number) => match u64::try_from(number) {
            Ok(number) => serializer.serialize_u64(number),
            Err(_) => serializer.serialize_u128(number),
        },
        Token::Negative(number) => match (i64::try_from(number), i128::try_from(number)) {
            (Ok(number), _) => serializer.serialize_i64(!number),
            (_, Ok(number)) => serializer.serialize_i128(!number),
            _ => serializer.serialize_str(&brief_leaf(leaf)),
        },
        Token::Float(bits) => serializer.serialize_f64(f64::from_bits(bits)),
        Token::Text(text) => serializer.serialize_str(text),
        Token::Bytes(bytes) => serializer.serialize_bytes(bytes),
        Token::Unit => serializer.serialize_unit(),
        _ => serializer.serialize_none(),
    }
}
