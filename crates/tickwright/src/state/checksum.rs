//! One specified hash of any serde value. Replays store it, so what is fed to it must never change.

use std::fmt;

use serde::Serialize;
use serde::ser::{self, SerializeSeq as _, Serializer};
use xxhash_rust::xxh64::Xxh64;

use super::cbor::MAX_LEVELS;
use super::fault::Fault;
use super::hashed::{exact_length, is_hashed};
use crate::Result;

/// A 64-bit hash of a value, the same on every machine. It prints as 16 hex digits.
///
/// The order of a map or a `HashSet` does not count, every NaN is one NaN, and -0 is 0.
///
/// ```
/// use tickwright::Checksum;
///
/// assert_eq!(Checksum::of(&(1_usize, -0.0_f32))?, Checksum::of(&(1_u64, 0.0_f32))?);
/// assert_ne!(Checksum::of(&41.5_f32)?, Checksum::of(&41.500004_f32)?);
/// # Ok::<(), tickwright::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Checksum(pub(crate) u64);

impl Checksum {
    /// The checksum of a value. It fails only if the value's own `Serialize` does, or if it nests far more
    /// deeply than a file allows.
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Result<Self> {
        Self::with_sets(value, Sets::Unordered)
    }

    /// Whether a checksum from a file is that of this value.
    pub(crate) fn is_of<T: Serialize>(self, value: &T) -> Result<bool> {
        Ok(Self::of(value)? == self || Self::with_sets(value, Sets::AsLists)? == self)
    }

    fn with_sets<T: Serialize + ?Sized>(value: &T, sets: Sets) -> Result<Self> {
        let mut hasher = Hasher::new(MAX_LEVELS, sets);
        value.serialize(&mut hasher)?;
        Ok(Self(hasher.digest()))
    }

    /// The hash as a number.
    pub fn to_u64(self) -> u64 {
        self.0
    }
}

impl fmt::Display for Checksum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

type Hashed = Result<(), Fault>;

const BATCH: usize = 256;

/// A newtype of this name is stored, but left out of checksums.
pub(crate) const UNCOUNTED: &str = "tickwright::Uncounted";

/// How a hash set is hashed.
#[derive(Clone, Copy, PartialEq)]
enum Sets {
    Unordered,
    /// As up to format version 2. A set with a fixed hasher has the same order in every run, so such files verify.
    AsLists,
}

struct Hasher {
    hash: Xxh64,
    /// Values are a few bytes each, and the hash is several times faster on long runs.
    batch: [u8; BATCH],
    batched: usize,
    /// How much deeper the value may nest.
    levels: u16,
    sets: Sets,
}

impl Hasher {
    fn new(levels: u16, sets: Sets) -> Self {
        Self { hash: Xxh64::new(0), batch: [0; BATCH], batched: 0, levels, sets }
    }

    #[inline]
    fn enter(&mut self) -> Result<&mut Self, Fault> {
        self.levels = self.levels.checked_sub(1).ok_or_else(Fault::too_deep)?;
        Ok(self)
    }

    #[inline]
    fn leave(&mut self) -> Hashed {
        self.levels += 1;
        Ok(())
    }

    #[inline]
    fn inner<T: Serialize + ?Sized>(&mut self, value: &T) -> Hashed {
        value.serialize(self.enter()?)?;
        self.leave()
    }

    #[inline]
    fn put<const N: usize>(&mut self, bytes: [u8; N]) -> Hashed {
        if self.batched > BATCH - N {
            self.flush();
        }
        self.batch[self.batched..][..N].copy_from_slice(&bytes);
        self.batched += N;
        Ok(())
    }

    fn flush(&mut self) {
        self.hash.update(&self.batch[..std::mem::take(&mut self.batched)]);
    }

    fn digest(&mut self) -> u64 {
        self.flush();
        self.hash.digest()
    }
}

macro_rules! integers {
    ($($method:ident($from:ty) as $to:ty;)+) => {$(
        #[inline]
        fn $method(self, value: $from) -> Hashed {
            self.put(<$to>::from(value).to_le_bytes())
        }
    )+};
}

impl<'a> Serializer for &'a mut Hasher {
    type Ok = ();
    type Error = Fault;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = MapHasher<'a>;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    // Every width up to 64 bits is hashed as 64, so that widening a field keeps old checksums.
    integers! {
        serialize_bool(bool) as u8;
        serialize_char(char) as u64;
        serialize_i8(i8) as i64;
        serialize_i16(i16) as i64;
        serialize_i32(i32) as i64;
        serialize_i64(i64) as i64;
        serialize_i128(i128) as i128;
        serialize_u8(u8) as u64;
        serialize_u16(u16) as u64;
        serialize_u32(u32) as u64;
        serialize_u64(u64) as u64;
        serialize_u128(u128) as u128;
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> Hashed {
        self.serialize_f64(value.into())
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Hashed {
        // Machines disagree on a NaN's bits and on the sign of some zeros. Adding 0 turns -0 into 0.
        self.serialize_u64(if value.is_nan() { 0x7ff8_0000_0000_0000 } else { (value + 0.0).to_bits() })
    }

    fn serialize_str(self, text: &str) -> Hashed {
        self.serialize_bytes(text.as_bytes())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Hashed {
        self.serialize_u64(bytes.len() as u64)?;
        if let Some(room) = self.batch[self.batched..].get_mut(..bytes.len()) {
            room.copy_from_slice(bytes);
            self.batched += bytes.len();
        } else {
            self.flush();
            self.hash.update(bytes);
        }
        Ok(())
    }

    #[inline]
    fn serialize_none(self) -> Hashed {
        self.put([0])
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Hashed {
        self.put([1])?;
        self.inner(value)
    }

    #[inline]
    fn serialize_unit(self) -> Hashed {
        Ok(())
    }

    #[inline]
    fn serialize_unit_struct(self, _: &'static str) -> Hashed {
        Ok(())
    }

    #[inline]
    fn serialize_unit_variant(self, _: &'static str, index: u32, _: &'static str) -> Hashed {
        self.put(index.to_le_bytes())
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Hashed {
        if name == UNCOUNTED {
            return Ok(());
        }
        self.inner(value)
    }

    fn serialize_newtype_variant<T>(self, _: &'static str, index: u32, _: &'static str, value: &T) -> Hashed
    where
        T: Serialize + ?Sized,
    {
        self.put(index.to_le_bytes())?;
        self.inner(value)
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Fault> {
        self.enter()
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Hashed {
        let mut items = items.into_iter();
        if is_hashed::<I>()
            && self.sets == Sets::Unordered
            && exact_length(&items).is_none_or(|length| length > 1)
        {
            return self.collect_map(items.map(|item| (item, ())));
        }
        let mut list = self.enter()?;
        items.try_for_each(|item| list.serialize_element(&item))?;
        list.end()
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Self, Fault> {
        self.enter()
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Self, Fault> {
        self.enter()
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        _: &'static str,
        index: u32,
        _: &'static str,
        _: usize,
    ) -> Result<Self, Fault> {
        self.put(index.to_le_bytes()).and_then(|()| self.enter())
    }

    fn serialize_map(self, _: Option<usize>) -> Result<MapHasher<'a>, Fault> {
        // A map takes several times the stack that a struct does.
        let entry = Hasher::new(self.levels.checked_sub(4).ok_or_else(Fault::too_deep)?, self.sets);
        Ok(MapHasher { outer: self, entry, entries: 0, sum: 0 })
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Self, Fault> {
        self.enter()
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        _: &'static str,
        index: u32,
        _: &'static str,
        _: usize,
    ) -> Result<Self, Fault> {
        self.put(index.to_le_bytes()).and_then(|()| self.enter())
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// A list marks each item and its end, because serde need not know its length in advance.
impl ser::SerializeSeq for &mut Hasher {
    type Ok = ();
    type Error = Fault;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Hashed {
        self.put([1])?;
        item.serialize(&mut **self)
    }

    #[inline]
    fn end(self) -> Hashed {
        self.put([0])?;
        self.leave()
    }
}

macro_rules! fields_in_order {
    ($($kind:ident::$method:ident($($name:ty)?) $(, $skip:ident)?;)+) => {$(
        impl ser::$kind for &mut Hasher {
            type Ok = ();
            type Error = Fault;

            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> Hashed {
                value.serialize(&mut **self)
            }

            $(fn $skip(&mut self, _: &'static str) -> Hashed {
                self.put([0])
            })?

            #[inline]
            fn end(self) -> Hashed {
                self.leave()
            }
        }
    )+};
}

fields_in_order! {
    SerializeTuple::serialize_element();
    SerializeTupleStruct::serialize_field();
    SerializeTupleVariant::serialize_field();
    SerializeStruct::serialize_field(&'static str), skip_field;
    SerializeStructVariant::serialize_field(&'static str), skip_field;
}

/// Sums the hashes of the entries, which makes their order irrelevant.
struct MapHasher<'a> {
    outer: &'a mut Hasher,
    entry: Hasher,
    entries: u64,
    sum: u64,
}

impl ser::SerializeMap for MapHasher<'_> {
    type Ok = ();
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Hashed {
        self.entry.hash.reset(0);
        key.serialize(&mut self.entry)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Hashed {
        value.serialize(&mut self.entry)?;
        self.entries += 1;
        self.sum = self.sum.wrapping_add(self.entry.digest());
        Ok(())
    }

    #[inline]
    fn end(self) -> Hashed {
        (self.entries, self.sum).serialize(self.outer)
    }
}
