//! Values as CBOR, which describes itself: a migration or a tool can read it without the type that wrote it.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};

use super::cbor::{Reader, is_well_formed};
use super::difference::{Difference, differences, find_nan};
use super::dropped::read_noting_loss;
use super::fault::Fault;
use super::round_trip::round_trip;
use super::transcode::Transcode;
use super::value::Value;
use super::walk::encode;
use crate::{Error, Result};

/// A world or an input as a file holds it, without its type.
///
/// It serializes as the data that it holds. In formats for people, such as JSON, map keys become text.
///
/// ```
/// use tickwright::Stored;
///
/// let sent = Stored::new(&Some(None::<u8>))?;
/// assert_eq!(Stored::from_bytes(sent.as_bytes())?.read::<Option<Option<u8>>>()?, Some(None));
/// # Ok::<(), tickwright::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stored(pub(super) Arc<[u8]>);

impl Stored {
    /// Stores a value that would be [`read`](Self::read) back equal. Otherwise the error names the field and the
    /// cause.
    pub fn new<T: Serialize + DeserializeOwned>(value: &T) -> Result<Self> {
        Self::with_copy(value).map(|(stored, _)| stored)
    }

    /// Like [`new`](Self::new), with the value that a reader gets.
    pub(crate) fn with_copy<T: Serialize + DeserializeOwned>(value: &T) -> Result<(Self, T)> {
        let mut bytes = Vec::new();
        round_trip(value, &mut bytes).map(|copy| (Self(bytes.into()), copy))
    }

    /// For comparing and showing, where it need not come back.
    pub(crate) fn unchecked<T: Serialize + ?Sized>(value: &T) -> Result<Self> {
        Ok(Self(encode(value, Vec::new())?.into()))
    }

    /// Takes what [`as_bytes`](Self::as_bytes) gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        if is_well_formed(bytes) { Ok(Self(bytes.into())) } else { Err(Fault::malformed().into()) }
    }

    /// The CBOR, as `docs/reference/formats.md` specifies it.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Reads it as any type of the same shape, such as an earlier version of the world.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        decode(&self.0)
    }

    /// Like [`read`](Self::read), but it fails with the first field whose data the type would drop.
    pub(crate) fn read_whole<T: Serialize + DeserializeOwned>(&self) -> Result<T> {
        match read_noting_loss(&self.0)? {
            (value, None) => Ok(value),
            (_, Some(field)) => {
                Err(Error::invalid(format!("{field}: the game has no such field, so its data would be lost")))
            }
        }
    }

    /// Where this and `other` differ: the first `limit` places, in the order of the fields.
    pub fn differences(&self, other: &Self, limit: usize) -> Result<Vec<Difference>> {
        Ok(differences(&self.value()?, &other.value()?, limit))
    }

    /// The path of the first NaN that is not `allowed`.
    pub(crate) fn find_nan(&self, allowed: &dyn Fn(&str) -> bool) -> Option<String> {
        find_nan(&self.value().ok()?, &mut Vec::new(), allowed)
    }

    fn value(&self) -> Result<Value<'_>, Fault> {
        Value::of(&self.0).ok_or_else(Fault::malformed)
    }
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    Ok(super::decode::decode(bytes, &mut Default::default())?)
}

impl Difference {
    /// The first field in which two values differ, if any does.
    pub fn first(left: &impl Serialize, right: &impl Serialize) -> Result<Option<Self>> {
        Ok(Stored::unchecked(left)?.differences(&Stored::unchecked(right)?, 1)?.pop())
    }
}

impl Serialize for Stored {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Transcode::new(Reader(&self.0)).serialize(serializer)
    }
}
