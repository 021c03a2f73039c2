//! Turns any serde value into tokens, for whatever wants to write, hash or weigh it.

use std::any::type_name;

use serde::Serialize;
use serde::ser::{self, SerializeMap as _, SerializeSeq as _, Serializer};

use super::cbor::{Room, Token, Writer};
use super::fault::Fault;
use super::hashed::{exact_length, is_hashed, sorted_indexes};
use super::value::Part;
use crate::ErrorKind;

pub(super) trait Sink {
    /// Takes a token, or returns `false` to end the walk with a fault at this field.
    fn put(&mut self, token: Token<'_>) -> bool;

    /// Is told how many items a list had, or values a map, and the name of their type.
    fn count(&mut self, _item_type: &'static str, _items: usize) {}

    /// Is told of a field that `skip_serializing_if` leaves out.
    fn skip_field(&mut self, _name: &'static str) {}

    /// Whether the items of a hash set or a hash map should come sorted, which takes time and memory.
    fn wants_order(&self) -> bool {
        true
    }
}

/// Follows the way to each field. It is apart from [`Sink`], so that a `dyn Sink` pays nothing for it.
pub(super) trait Guide: Sink {
    /// Is told the Rust type of each value, before its tokens.
    fn begin(&mut self, _type_name: &'static str) {}

    /// Returns `false` to pass over an item.
    fn enter(&mut self, _: Part<'_>) -> bool {
        true
    }

    /// The same for a map's entry.
    fn enter_key<K: Serialize + ?Sized>(&mut self, key: &K, room: Room) -> Result<bool, Fault> {
        walk(key, self, room).map(|()| true)
    }

    fn leave(&mut self) {}

    /// Is shown a value that it has not entered.
    fn pass_over<T: Serialize + ?Sized>(&mut self, _: &T) {}

    /// Returns `true` to pass over all items of a list, which are so many of this type.
    fn passes_over_items(&mut self, _item_type: &'static str, _items: usize) -> bool {
        false
    }
}

impl Guide for dyn Sink + '_ {}

impl Guide for Writer {}

impl Sink for Writer {
    #[inline(always)]
    fn put(&mut self, token: Token<'_>) -> bool {
        self.write(token);
        true
    }
}

type Walked = Result<(), Fault>;

/// With `S` as `dyn Sink`, all sinks share one copy of a world's serializing code.
#[inline]
pub(super) fn walk<T: Serialize + ?Sized, S: Guide + ?Sized>(value: &T, sink: &mut S, room: Room) -> Walked {
    Walker { sink, room }.value(value)
}

/// The value as CBOR, in the memory of `buffer`.
pub(super) fn encode<T: Serialize + ?Sized>(value: &T, mut buffer: Vec<u8>) -> Result<Vec<u8>, Fault> {
    let mut writer = Writer::default();
    buffer.clear();
    writer.bytes = buffer;
    walk_quickly(value, &mut writer).map(|()| writer.bytes)
}

/// A sink gets serializing code of its own, except in a browser, where the size of the download matters more.
pub(super) fn walk_quickly<T: Serialize + ?Sized, S: Guide>(value: &T, sink: &mut S) -> Walked {
    #[cfg(target_family = "wasm")]
    let sink: &mut dyn Sink = sink;
    walk(value, sink, Room::STORED)
}

struct Walker<'a, S: ?Sized> {
    sink: &'a mut S,
    room: Room,
}

impl<'a, S: Guide + ?Sized> Walker<'a, S> {
    #[inline]
    fn value<T: Serialize + ?Sized>(self, value: &T) -> Walked {
        self.sink.begin(type_name::<T>());
        value.serialize(self)
    }

    /// The indexes of these keys in the order of their CBOR.
    fn order_of<K: Serialize>(&self, keys: impl Iterator<Item = K>) -> Result<Vec<usize>, Fault> {
        let mut encoded = Vec::new();
        for key in keys {
            let mut writer = Writer::default();
            walk::<K, dyn Sink>(&key, &mut writer, self.room.in_container().ok_or_else(Fault::too_deep)?)?;
            encoded.push(writer.bytes);
        }
        Ok(sorted_indexes(&encoded))
    }

    #[inline]
    fn put(&mut self, token: Token<'_>) -> Walked {
        if self.sink.put(token) { Ok(()) } else { Err(Fault::new(ErrorKind::Invalid, "")) }
    }

    #[inline]
    fn leaf(mut self, name: &'static str, width: usize, token: Token<'_>) -> Walked {
        self.put(Token::Type(name, width))?;
        self.put(token)
    }

    #[inline]
    fn wrap(mut self, token: Token<'_>) -> Result<Self, Fault> {
        self.room = self.room.in_wrapper().ok_or_else(Fault::too_deep)?;
        self.put(token).map(|()| self)
    }

    #[inline]
    fn open(mut self, token: Token<'_>) -> Result<Items<'a, S>, Fault> {
        self.room = self.room.in_container().ok_or_else(Fault::too_deep)?;
        self.put(token)?;
        let end = match token {
            Token::List(length) | Token::Map(length) => Some(Token::End { was_counted: length.is_some() }),
            _ => None,
        };
        Ok(Items { walker: self, index: 0, item_type: "", variant: None, end, is_entered: true })
    }

    #[inline]
    fn named(mut self, name: &'static str) -> Result<Self, Fault> {
        self.put(Token::Type(name, 0)).map(|()| self)
    }

    #[inline]
    fn in_variant(self, name: &'static str, variant: &'static str) -> Result<Self, Fault> {
        let mut walker = self.named(name)?.open(Token::Variant)?.walker;
        walker.put(Token::Name(variant)).map(|()| walker)
    }
}

macro_rules! integers {
    ($($method:ident($type:ident)),+) => {$(
        #[inline]
        fn $method(self, value: $type) -> Walked {
            let token = u128::try_from(value).map_or(Token::Negative(!value as u128), Token::Natural);
            self.leaf(stringify!($type), size_of::<$type>(), token)
        }
    )+};
}

impl<'a, S: Guide + ?Sized> Serializer for Walker<'a, S> {
    type Ok = ();
    type Error = Fault;
    type SerializeSeq = Items<'a, S>;
    type SerializeTuple = Items<'a, S>;
    type SerializeTupleStruct = Items<'a, S>;
    type SerializeTupleVariant = Items<'a, S>;
    type SerializeMap = Items<'a, S>;
    type SerializeStruct = Items<'a, S>;
    type SerializeStructVariant = Items<'a, S>;

    integers!(
        serialize_i8(i8),
        serialize_i16(i16),
        serialize_i32(i32),
        serialize_i64(i64),
        serialize_i128(i128)
    );
    integers!(
        serialize_u8(u8),
        serialize_u16(u16),
        serialize_u32(u32),
        serialize_u64(u64),
        serialize_u128(u128)
    );

    #[inline]
    fn serialize_bool(self, value: bool) -> Walked {
        self.leaf("bool", 1, Token::Bool(value))
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> Walked {
        self.leaf("f32", 4, Token::Float(f64::from(value).to_bits()))
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Walked {
        self.leaf("f64", 8, Token::Float(value.to_bits()))
    }

    fn serialize_char(self, value: char) -> Walked {
        self.leaf("char", 4, Token::Text(value.encode_utf8(&mut [0; 4])))
    }

    fn serialize_str(mut self, text: &str) -> Walked {
        self.put(Token::Text(text))
    }

    fn serialize_bytes(mut self, bytes: &[u8]) -> Walked {
        self.put(Token::Bytes(bytes))
    }

    fn serialize_none(mut self) -> Walked {
        self.put(Token::None)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Walked {
        self.wrap(Token::Some)?.value(value)
    }

    fn serialize_unit(mut self) -> Walked {
        self.put(Token::Unit)
    }

    fn serialize_unit_struct(self, name: &'static str) -> Walked {
        self.leaf(name, 0, Token::Unit)
    }

    fn serialize_unit_variant(self, name: &'static str, _: u32, variant: &'static str) -> Walked {
        self.leaf(name, 1, Token::Name(variant))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Walked {
        self.wrap(Token::Type(name, 0))?.value(value)
    }

    fn serialize_newtype_variant<T>(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Walked
    where
        T: Serialize + ?Sized,
    {
        if name == TAGS {
            return self.serialize_newtype_struct(name, value);
        }
        self.in_variant(name, variant)?.value(value).map_err(|fault| fault.within(Part::Name(variant)))
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<Items<'a, S>, Fault> {
        self.open(Token::List(length))
    }

    #[inline]
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Walked {
        let mut items = items.into_iter();
        if is_hashed::<I>() && self.sink.wants_order() {
            let items: Vec<_> = items.collect();
            let order = self.order_of(items.iter())?;
            let mut list = self.serialize_seq(Some(items.len()))?;
            order.into_iter().try_for_each(|index| list.serialize_element(&items[index]))?;
            return list.close();
        }
        let length = exact_length(&items);
        let mut list = self.serialize_seq(length)?;
        if length.is_some_and(|length| list.walker.sink.passes_over_items(type_name::<I::Item>(), length)) {
            return list.close();
        }
        items.try_for_each(|item| list.serialize_element(&item))?;
        list.close()
    }

    #[inline]
    fn collect_map<K: Serialize, V: Serialize, I: IntoIterator<Item = (K, V)>>(self, entries: I) -> Walked {
        let mut entries = entries.into_iter();
        if is_hashed::<I>() && self.sink.wants_order() {
            let entries: Vec<_> = entries.collect();
            let order = self.order_of(entries.iter().map(|(key, _)| key))?;
            let mut map = self.serialize_map(Some(entries.len()))?;
            order
                .into_iter()
                .try_for_each(|index| map.serialize_entry(&entries[index].0, &entries[index].1))?;
            return map.close();
        }
        let mut map = self.serialize_map(exact_length(&entries))?;
        entries.try_for_each(|(key, value)| map.serialize_entry(&key, &value))?;
        map.close()
    }

    fn serialize_tuple(self, length: usize) -> Result<Items<'a, S>, Fault> {
        self.open(Token::Tuple(length))
    }

    fn serialize_tuple_struct(self, name: &'static str, length: usize) -> Result<Items<'a, S>, Fault> {
        self.named(name)?.serialize_tuple(length)
    }

    fn serialize_tuple_variant(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        length: usize,
    ) -> Result<Items<'a, S>, Fault> {
        if name == TAGS {
            return self.open(Token::Tagged);
        }
        Ok(Items { variant: Some(variant), ..self.in_variant(name, variant)?.serialize_tuple(length)? })
    }

    fn serialize_map(self, length: Option<usize>) -> Result<Items<'a, S>, Fault> {
        self.open(Token::Map(length))
    }

    fn serialize_struct(self, name: &'static str, length: usize) -> Result<Items<'a, S>, Fault> {
        self.named(name)?.serialize_map(Some(length))
    }

    fn serialize_struct_variant(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        length: usize,
    ) -> Result<Items<'a, S>, Fault> {
        Ok(Items { variant: Some(variant), ..self.in_variant(name, variant)?.serialize_map(Some(length))? })
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// The enum through which `ciborium`'s types ask for a CBOR tag. Files of format version 1 may hold such tags.
pub(super) const TAGS: &str = "@@TAG@@";

struct Items<'a, S: ?Sized> {
    walker: Walker<'a, S>,
    index: usize,
    item_type: &'static str,
    variant: Option<&'static str>,
    end: Option<Token<'static>>,
    /// Whether the value of a map's last key is wanted.
    is_entered: bool,
}

impl<S: Guide + ?Sized> Items<'_, S> {
    #[inline]
    fn inner<T: Serialize + ?Sized>(&mut self, is_entered: bool, value: &T) -> Walked {
        if is_entered {
            walk(value, self.walker.sink, self.walker.room)?;
            self.walker.sink.leave();
        } else {
            self.walker.sink.pass_over(value);
        }
        Ok(())
    }

    #[inline]
    fn item<T: Serialize + ?Sized>(&mut self, part: Part<'_>, value: &T) -> Walked {
        let is_entered = self.walker.sink.enter(part);
        self.inner(is_entered, value).map_err(|fault| locate(fault, part, self.variant))?;
        self.next()
    }

    #[inline]
    fn next(&mut self) -> Walked {
        self.index += 1;
        self.end.map_or(Ok(()), |_| self.walker.put(Token::Next))
    }

    #[inline]
    fn close(mut self) -> Walked {
        if self.end.is_some() && !self.item_type.is_empty() {
            self.walker.sink.count(self.item_type, self.index);
        }
        self.end.map_or(Ok(()), |end| self.walker.put(end))
    }
}

#[cold]
fn locate(fault: Fault, part: Part<'_>, variant: Option<&str>) -> Fault {
    variant.map(Part::Name).into_iter().fold(fault.within(part), Fault::within)
}

macro_rules! lists {
    ($($kind:ident::$method:ident),+) => {$(
        impl<S: Guide + ?Sized> ser::$kind for Items<'_, S> {
            type Ok = ();
            type Error = Fault;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Walked {
                self.item_type = type_name::<T>();
                self.item(Part::Index(self.index), value)
            }

            fn end(self) -> Walked {
                self.close()
            }
        }
    )+};
}

lists!(SerializeSeq::serialize_element, SerializeTuple::serialize_element);
lists!(SerializeTupleStruct::serialize_field, SerializeTupleVariant::serialize_field);

macro_rules! structs {
    ($($kind:ident),+) => {$(
        impl<S: Guide + ?Sized> ser::$kind for Items<'_, S> {
            type Ok = ();
            type Error = Fault;

            #[inline]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Walked {
                self.walker.put(Token::Name(name)).map_err(|fault| locate(fault, Part::Name(name), self.variant))?;
                self.item(Part::Name(name), value)
            }

            fn skip_field(&mut self, name: &'static str) -> Walked {
                self.walker.sink.skip_field(name);
                Ok(())
            }

            fn end(self) -> Walked {
                self.close()
            }
        }
    )+};
}

structs!(SerializeStruct, SerializeStructVariant);

impl<S: Guide + ?Sized> ser::SerializeMap for Items<'_, S> {
    type Ok = ();
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Walked {
        self.is_entered = self.walker.sink.enter_key(key, self.walker.room)?;
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Walked {
        self.inner(self.is_entered, value).map_err(|fault| fault.within(Part::Index(self.index)))?;
        self.next()
    }

    fn serialize_entry<K: Serialize + ?Sized, V: Serialize + ?Sized>(
        &mut self,
        key: &K,
        value: &V,
    ) -> Walked {
        self.item_type = type_name::<V>();
        let is_entered = self.walker.sink.enter_key(key, self.walker.room)?;
        self.inner(is_entered, value)
            .map_err(|fault| fault.within(Part::Key(&encode(key, Vec::new()).unwrap_or_default())))?;
        self.next()
    }

    fn end(self) -> Walked {
        self.close()
    }
}
