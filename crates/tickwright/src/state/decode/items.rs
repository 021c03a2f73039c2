//! The items of a list, or the entries of a map.

use std::any::type_name;

use serde::de::{self, DeserializeSeed, Error as _};

use super::{Decoder, Fault, ItemType, Layout, Part, Reader, key_at};

pub(super) struct Items<'a, 'de> {
    decoder: &'a mut Decoder<'de>,
    left: Option<usize>,
    key: Reader<'de>,
    count: usize,
    /// The size in memory of those that have been read.
    bytes: usize,
    /// The last one's type, with its name.
    last: (&'static str, ItemType),
}

impl<'a, 'de> Items<'a, 'de> {
    #[inline]
    pub(super) fn new(decoder: &'a mut Decoder<'de>, left: Option<usize>) -> Self {
        Self { key: decoder.reader, decoder, left, count: 0, bytes: 0, last: ("", ItemType::default()) }
    }

    fn read<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let size = size_of::<S::Value>();
        let is_flat = !std::mem::needs_drop::<S::Value>();
        self.last = (type_name::<S::Value>(), ItemType { size, is_flat });
        self.bytes += size;
        self.decoder.seeded(seed)
    }

    #[inline]
    pub(super) fn close(&mut self, layout: Layout) -> Result<(), Fault> {
        if self.decoder.reader.has_next(&mut self.left) {
            return Err(Fault::custom(format_args!("there are more items than the {} that fit", self.count)));
        }
        if let Some(types) = &mut self.decoder.notes.item_types {
            self.decoder.notes.heap += layout.heap(self.count, self.bytes);
            types.insert(self.last.0, self.last.1);
        }
        Ok(())
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        if !self.decoder.reader.has_next(&mut self.left) {
            return Ok(None);
        }
        self.count += 1;
        self.read(seed).map(Some).map_err(|fault| fault.within(Part::Index(self.count - 1)))
    }

    /// No more than the bytes could hold, whatever they claim.
    fn size_hint(&self) -> Option<usize> {
        self.left.map(|left| left.min(self.decoder.reader.0.len()))
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, 'de> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        if !self.decoder.reader.has_next(&mut self.left) {
            return Ok(None);
        }
        self.count += 1;
        self.key = self.decoder.reader;
        self.read(seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        self.read(seed).map_err(|fault| fault.within(key_at(self.key)))
    }

    fn size_hint(&self) -> Option<usize> {
        de::SeqAccess::size_hint(self)
    }
}
