//! Reads CBOR of any format version as a serde type, and notes what it learns of that type on the way.

mod items;
mod variant;

use std::collections::{BTreeMap, BTreeSet};

use serde::de::value::SeqDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Error as _, Visitor};

use self::items::Items;
use self::variant::{Form, Variant};
use super::cbor::{Reader, Room, Token};
use super::fault::Fault;
use super::layout::{BLOCK, Layout};
use super::value::Part;
use super::walk::TAGS;

#[derive(Default)]
pub(super) struct Notes {
    /// For each 128-bit integer that the type asked for, how many bytes were left to read.
    pub(super) wide: BTreeSet<usize>,
    /// The same for each value that the type passed over.
    pub(super) ignored: BTreeSet<usize>,
    /// Whether the type took a value of any form, as serde does to fill a buffer.
    pub(super) has_buffered: bool,
    /// About how many bytes the value holds on the heap.
    pub(super) heap: usize,
    /// If wanted, each type that a list or map holds, by name. The heap is right only then.
    pub(super) item_types: Option<BTreeMap<&'static str, ItemType>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ItemType {
    pub(super) size: usize,
    /// Whether it is known to hold nothing on the heap.
    pub(super) is_flat: bool,
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8], notes: &mut Notes) -> Result<T, Fault> {
    let mut decoder = Decoder { reader: Reader(bytes), room: Room::STORED, slot: size_of::<T>(), notes };
    let value = T::deserialize(&mut decoder)?;
    decoder.reader.0.is_empty().then_some(value).ok_or_else(Fault::malformed)
}

struct Decoder<'de> {
    reader: Reader<'de>,
    room: Room,
    /// The size of the place that the next value goes into. One that is larger must be in a box.
    slot: usize,
    notes: &'de mut Notes,
}

impl<'de> Decoder<'de> {
    #[inline]
    fn token(&mut self) -> Result<Token<'de>, Fault> {
        self.reader.read().ok_or_else(Fault::malformed)
    }

    /// The next token for a type that knows what it wants, and so has no use for marks.
    #[inline]
    fn bare_token(&mut self) -> Result<Token<'de>, Fault> {
        loop {
            match self.token()? {
                Token::Some | Token::Tag(_) => {}
                token => return Ok(token),
            }
        }
    }

    fn nested<T>(
        &mut self,
        room: fn(Room) -> Option<Room>,
        read: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        if size_of::<T>() > self.slot {
            self.notes.heap += size_of::<T>() + BLOCK;
        }
        let outer = self.room;
        self.room = room(outer).ok_or_else(Fault::too_deep)?;
        self.slot = size_of::<T>();
        let value = read(self);
        self.room = outer;
        value
    }

    /// To find it out takes time.
    fn layout_of<T>(&self) -> Layout {
        if self.notes.item_types.is_some() { Layout::of::<T>() } else { Layout::Inline }
    }

    fn seeded<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        self.slot = size_of::<S::Value>();
        seed.deserialize(self)
    }

    /// Reads a list or a map into a type that lays its items out like this.
    fn items<T>(
        &mut self,
        left: Option<usize>,
        layout: Layout,
        read: impl FnOnce(&mut Items<'_, 'de>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.nested(Room::in_container, |decoder| {
            let mut items = Items::new(decoder, left);
            read(&mut items).and_then(|value| items.close(layout).map(|()| value))
        })
    }

    fn visit<V: Visitor<'de>>(
        &mut self,
        token: Token<'de>,
        layout: Layout,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match token {
            Token::List(length) => self.items(length, layout, |items| visitor.visit_seq(items)),
            Token::Map(length) => self.items(length, layout, |items| visitor.visit_map(items)),
            leaf => visit_leaf(leaf, visitor),
        }
    }

    /// Reads what the type asked for, unless something else is there: then the type says what it makes of that.
    fn leaf<V: Visitor<'de>, T>(
        &mut self,
        visitor: V,
        wanted: impl FnOnce(Token<'de>) -> Option<T>,
        visit: impl FnOnce(V, T) -> Result<V::Value, Fault>,
    ) -> Result<V::Value, Fault> {
        let token = self.bare_token()?;
        self.weigh(token);
        match wanted(token) {
            Some(value) => visit(visitor, value),
            None => visit_leaf(token, visitor),
        }
    }

    #[inline]
    fn weigh(&mut self, token: Token<'_>) {
        self.notes.heap += match token {
            Token::Text(text) => text.len() + BLOCK,
            Token::Bytes(bytes) => bytes.len() + BLOCK,
            _ => 0,
        };
    }

    fn list<V: Visitor<'de>>(&mut self, layout: Layout, visitor: V) -> Result<V::Value, Fault> {
        match self.bare_token()? {
            Token::Bytes(bytes) => SeqDeserializer::new(bytes.iter().copied()).deserialize_any(visitor),
            Token::List(length) => self.items(length, layout, |items| visitor.visit_seq(items)),
            other => visit_leaf(other, visitor),
        }
    }

    fn map<V: Visitor<'de>>(&mut self, layout: Layout, visitor: V) -> Result<V::Value, Fault> {
        match self.bare_token()? {
            Token::Map(length) => self.items(length, layout, |items| visitor.visit_map(items)),
            other => visit_leaf(other, visitor),
        }
    }

    fn tagged<V: Visitor<'de>>(&mut self, tag: Option<u64>, visitor: V) -> Result<V::Value, Fault> {
        self.nested(Room::in_container, |decoder| {
            visitor.visit_enum(Variant { decoder, form: Form::Tag(tag) })
        })
    }
}

fn visit_leaf<'de, V: Visitor<'de>>(token: Token<'de>, visitor: V) -> Result<V::Value, Fault> {
    match token {
        Token::Bool(truth) => visitor.visit_bool(truth),
        Token::Natural(number) => match number.try_into() {
            Ok(number) => visitor.visit_u64(number),
            Err(_) => visitor.visit_u128(number),
        },
        Token::Negative(_) => match (integer(token), integer(token)) {
            (Some(number), _) => visitor.visit_i64(number),
            (_, Some(number)) => visitor.visit_i128(number),
            _ => Err(Fault::custom("integer too large")),
        },
        Token::Float(bits) => visitor.visit_f64(f64::from_bits(bits)),
        Token::Text(text) => visitor.visit_borrowed_str(text),
        Token::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
        Token::None => visitor.visit_none(),
        Token::Unit => visitor.visit_unit(),
        Token::List(_) => Err(Fault::invalid_type(de::Unexpected::Seq, &visitor)),
        Token::Map(_) => Err(Fault::invalid_type(de::Unexpected::Map, &visitor)),
        _ => Err(Fault::malformed()),
    }
}

fn integer<T: TryFrom<u128> + TryFrom<i128>>(token: Token<'_>) -> Option<T> {
    match token {
        Token::Natural(number) => number.try_into().ok(),
        Token::Negative(number) => (!i128::try_from(number).ok()?).try_into().ok(),
        _ => None,
    }
}

fn text(token: Token<'_>) -> Option<&str> {
    if let Token::Text(text) = token { Some(text) } else { None }
}

macro_rules! integers {
    ($($method:ident => $visit:ident($type:ty)),+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            if size_of::<$type>() == 16 {
                self.notes.wide.insert(self.reader.0.len());
            }
            self.leaf(visitor, integer::<$type>, V::$visit)
        }
    )+};
}

macro_rules! as_stored {
    ($($method:ident),+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            let token = self.bare_token()?;
            self.weigh(token);
            visit_leaf(token, visitor)
        }
    )+};
}

impl<'de> Deserializer<'de> for &mut Decoder<'de> {
    type Error = Fault;

    integers! {
        deserialize_i8 => visit_i8(i8), deserialize_i16 => visit_i16(i16), deserialize_i32 => visit_i32(i32),
        deserialize_i64 => visit_i64(i64), deserialize_i128 => visit_i128(i128),
        deserialize_u8 => visit_u8(u8), deserialize_u16 => visit_u16(u16), deserialize_u32 => visit_u32(u32),
        deserialize_u64 => visit_u64(u64), deserialize_u128 => visit_u128(u128)
    }

    as_stored!(deserialize_bool, deserialize_f64, deserialize_str);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.notes.has_buffered = true;
        match self.token()? {
            Token::Some => self.nested(Room::in_wrapper, |decoder| visitor.visit_some(decoder)),
            Token::Tag(tag) => self.tagged(Some(tag), visitor),
            token => {
                self.weigh(token);
                self.visit(token, Layout::Packed, visitor)
            }
        }
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let narrow = |token| {
            let Token::Float(bits) = token else { return None };
            Some(f64::from_bits(bits) as f32).filter(|narrow| f64::from(*narrow).to_bits() == bits)
        };
        self.leaf(visitor, narrow, V::visit_f32)
    }

    fn deserialize_char<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.leaf(visitor, |token| text(token)?.parse().ok(), V::visit_char)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.leaf(visitor, |token| text(token).map(String::from), V::visit_string)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visit_leaf(self.bare_token()?, visitor)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let token = self.bare_token()?;
        self.weigh(token);
        self.visit(token, Layout::Packed, visitor)
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let token = self.bare_token()?;
        self.weigh(token);
        match token {
            Token::Bytes(bytes) => visitor.visit_byte_buf(bytes.into()),
            token => self.visit(token, Layout::Packed, visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let before = self.reader;
        match self.token()? {
            Token::None | Token::Unit => return visitor.visit_none(),
            Token::Some => {}
            _ => self.reader = before,
        }
        self.nested(Room::in_wrapper, |decoder| visitor.visit_some(decoder))
    }

    /// Format version 1 stores a unit as it stores `None`.
    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.leaf(visitor, |token| (token == Token::None).then_some(()), |visitor, ()| visitor.visit_unit())
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Fault> {
        self.nested(Room::in_wrapper, |decoder| visitor.visit_newtype_struct(decoder))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.list(self.layout_of::<V::Value>(), visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Fault> {
        self.list(Layout::Inline, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.list(Layout::Inline, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.map(self.layout_of::<V::Value>(), visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Fault> {
        self.map(Layout::Inline, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let before = self.reader;
        if name == TAGS {
            let Token::Tag(tag) = self.token()? else {
                self.reader = before;
                return self.tagged(None, visitor);
            };
            return self.tagged(Some(tag), visitor);
        }
        let (room, form): (fn(Room) -> _, _) = match self.bare_token()? {
            Token::Text(name) => (Some, Form::Name(name)),
            Token::Map(Some(1)) => (Room::in_container, Form::Entry(self.reader)),
            other => return visit_leaf(other, visitor),
        };
        self.nested(room, |decoder| visitor.visit_enum(Variant { decoder, form }))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.notes.ignored.insert(self.reader.0.len());
        self.reader.skip(self.room).ok_or_else(Fault::malformed)?;
        visitor.visit_unit()
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// The part of a path for the key at which `reader` stands.
fn key_at(mut reader: Reader<'_>) -> Part<'_> {
    let start = reader.0;
    reader.skip(Room::STORED);
    Part::Key(&start[..start.len() - reader.0.len()])
}
