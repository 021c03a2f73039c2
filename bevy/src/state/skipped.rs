//! Tells whether serde passes over a field that could be an asset handle, by the room that the other fields leave.

use std::fmt::Error;

use serde::ser::{self, Impossible, Serialize, Serializer};

/// No padding is this large, and no `Handle` smaller.
const HANDLE_SIZE: usize = 16;

pub(super) fn may_skip_a_handle<T: Serialize>(value: &T) -> bool {
    std::mem::needs_drop::<T>()
        && value.serialize(Fields(0)).is_ok_and(|stored| stored + HANDLE_SIZE <= size_of::<T>())
}

/// Adds up the sizes of a struct's stored fields. It fails on anything else.
struct Fields(usize);

type Other = Impossible<usize, Error>;

macro_rules! refuse {
    ($($method:ident$(<$generic:ident>)?($($argument:ty),*) -> $result:ty;)+) => {$(
        fn $method$(<$generic: Serialize + ?Sized>)?(self, $(_: $argument),*) -> Result<$result, Error> {
            Err(Error)
        }
    )+};
}

impl Serializer for Fields {
    type Ok = usize;
    type Error = Error;
    type SerializeSeq = Other;
    type SerializeTuple = Other;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Other;
    type SerializeMap = Other;
    type SerializeStruct = Self;
    type SerializeStructVariant = Other;

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    refuse! {
        serialize_bool(bool) -> usize;
        serialize_i8(i8) -> usize;
        serialize_i16(i16) -> usize;
        serialize_i32(i32) -> usize;
        serialize_i64(i64) -> usize;
        serialize_u8(u8) -> usize;
        serialize_u16(u16) -> usize;
        serialize_u32(u32) -> usize;
        serialize_u64(u64) -> usize;
        serialize_f32(f32) -> usize;
        serialize_f64(f64) -> usize;
        serialize_char(char) -> usize;
        serialize_str(&str) -> usize;
        serialize_bytes(&[u8]) -> usize;
        serialize_none() -> usize;
        serialize_some<T>(&T) -> usize;
        serialize_unit() -> usize;
        serialize_unit_struct(&'static str) -> usize;
        serialize_unit_variant(&'static str, u32, &'static str) -> usize;
        serialize_newtype_struct<T>(&'static str, &T) -> usize;
        serialize_newtype_variant<T>(&'static str, u32, &'static str, &T) -> usize;
        serialize_seq(Option<usize>) -> Other;
        serialize_tuple(usize) -> Other;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> Other;
        serialize_map(Option<usize>) -> Other;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> Other;
    }
}

impl ser::SerializeTupleStruct for Fields {
    type Ok = usize;
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.0 += size_of_val(value);
        Ok(())
    }

    fn end(self) -> Result<usize, Error> {
        Ok(self.0)
    }
}

impl ser::SerializeStruct for Fields {
    type Ok = usize;
    type Error = Error;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, _: &'static str, value: &T) -> Result<(), Error> {
        ser::SerializeTupleStruct::serialize_field(self, value)
    }

    /// The size of a field under `skip_serializing_if` is not told.
    fn skip_field(&mut self, _: &'static str) -> Result<(), Error> {
        Err(Error)
    }

    fn end(self) -> Result<usize, Error> {
        Ok(self.0)
    }
}
