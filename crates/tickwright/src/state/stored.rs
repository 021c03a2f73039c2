//! Values as CBOR, which describes itself: a migration or a tool can read it without the type that wrote it.

use std::io;

use ciborium::Value;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Serialize, Serializer};

use super::difference::{Difference, brief, differences};
use crate::{Error, ErrorKind, Result};

/// How deeply a stored value may nest.
const MAX_DEPTH: usize = 128;

/// A world or an input as a file holds it, without its type.
///
/// It serializes as the data that it holds. In formats for people, such as JSON, map keys become text.
#[derive(Clone, Debug)]
pub struct Stored(pub(crate) Box<[u8]>);

impl Stored {
    pub(crate) fn of<T: Serialize + ?Sized>(value: &T) -> Result<Self> {
        let mut bytes = Vec::new();
        encode_into(&mut bytes, value)?;
        Ok(Self(bytes.into()))
    }

    /// Reads it as any type of the same shape, such as an earlier version of the world.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        decode(&self.0)
    }

    /// Where this and `other` differ: the first `limit` places, in the order of the fields.
    pub fn differences(&self, other: &Self, limit: usize) -> Result<Vec<Difference>> {
        Ok(differences(&self.read()?, &other.read()?, limit))
    }

    /// Fails if no reader would accept it, so that such a value is refused when written, not when it is needed.
    pub(crate) fn check(&self) -> Result<()> {
        self.read().map(|IgnoredAny| ())
    }
}

#[inline]
pub(crate) fn encode_into<T: Serialize + ?Sized>(bytes: &mut Vec<u8>, value: &T) -> Result<()> {
    ciborium::into_writer(value, Appender(bytes)).map_err(|error| match error {
        ciborium::ser::Error::Io(error) => error.into(),
        ciborium::ser::Error::Value(why) => Error::invalid(format!("cannot serialize: {why}")),
    })
}

/// CBOR comes mostly in pieces of one byte or none, and a `Vec` would call `memcpy` for each.
struct Appender<'a>(&'a mut Vec<u8>);

impl io::Write for Appender<'_> {
    #[inline]
    fn write_all(&mut self, piece: &[u8]) -> io::Result<()> {
        match *piece {
            [] => {}
            [byte] => self.0.push(byte),
            _ => self.0.extend_from_slice(piece),
        }
        Ok(())
    }

    fn write(&mut self, piece: &[u8]) -> io::Result<usize> {
        self.write_all(piece).map(|()| piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn decode<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<T> {
    use ciborium::de::Error::{Io, RecursionLimitExceeded, Semantic, Syntax};
    let malformed = || Error::new(ErrorKind::Damaged, "the data is not valid CBOR");
    match ciborium::de::from_reader_with_recursion_limit(&mut bytes, MAX_DEPTH) {
        Ok(value) if bytes.is_empty() => Ok(value),
        Ok(_) | Err(Io(_) | Syntax(_)) => Err(malformed()),
        Err(Semantic(_, why)) => Err(Error::invalid(why.replace(char::is_control, "\u{fffd}"))),
        Err(RecursionLimitExceeded) => {
            Err(Error::new(ErrorKind::TooLarge, format!("the data nests more than {MAX_DEPTH} deep")))
        }
    }
}

impl Serialize for Stored {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut value: Value = self.read().map_err(serde::ser::Error::custom)?;
        if serializer.is_human_readable() {
            make_keys_text(&mut value);
        }
        value.serialize(serializer)
    }
}

fn make_keys_text(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_keys_text),
        Value::Tag(_, inner) => make_keys_text(inner),
        Value::Map(entries) => {
            for (key, value) in entries {
                if !key.is_text() {
                    *key = Value::Text(brief(key));
                }
                make_keys_text(value);
            }
        }
        _ => {}
    }
}
