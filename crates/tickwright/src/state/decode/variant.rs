//! An enum's variant, and its data.

use serde::de::value::{StrDeserializer, U64Deserializer};
use serde::de::{self, DeserializeSeed, Error as _, Visitor};

use super::{Decoder, Fault, Layout, Reader, key_at};

/// How an enum's variant is stored.
#[derive(Clone, Copy)]
pub(super) enum Form<'de> {
    Name(&'de str),
    /// A map of one entry, at whose key this stands.
    Entry(Reader<'de>),
    /// See [`TAGS`](super::TAGS). A tag is read as the first of two fields.
    Tag(Option<u64>),
}

pub(super) struct Variant<'a, 'de> {
    pub(super) decoder: &'a mut Decoder<'de>,
    pub(super) form: Form<'de>,
}

impl<'de> Variant<'_, 'de> {
    fn data<T>(self, read: impl FnOnce(&mut Decoder<'de>) -> Result<T, Fault>) -> Result<T, Fault> {
        match self.form {
            Form::Name(name) => Err(Fault::custom(format_args!("the variant `{name}` lacks its data"))),
            Form::Entry(key) => read(self.decoder).map_err(|fault| fault.within(key_at(key))),
            Form::Tag(_) => read(self.decoder),
        }
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        let name = match self.form {
            Form::Entry(_) => return Ok((seed.deserialize(&mut *self.decoder)?, self)),
            Form::Name(name) => name,
            Form::Tag(Some(_)) => "@@TAGGED@@",
            Form::Tag(None) => "@@UNTAGGED@@",
        };
        Ok((seed.deserialize(StrDeserializer::<Fault>::new(name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        if let Form::Name(_) = self.form {
            Ok(())
        } else {
            self.data(|decoder| de::Deserialize::deserialize(decoder))
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        self.data(|decoder| decoder.seeded(seed))
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Fault> {
        if let Form::Tag(_) = self.form {
            return visitor.visit_seq(self);
        }
        self.data(|decoder| decoder.list(Layout::Inline, visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value, Fault> {
        self.data(|decoder| {
            decoder.bare_token().and_then(|token| decoder.visit(token, Layout::Inline, visitor))
        })
    }
}

impl<'de> de::SeqAccess<'de> for Variant<'_, 'de> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Fault> {
        match std::mem::replace(&mut self.form, Form::Name("")) {
            Form::Tag(Some(tag)) => {
                self.form = Form::Tag(None);
                seed.deserialize(U64Deserializer::new(tag)).map(Some)
            }
            Form::Tag(None) => self.decoder.seeded(seed).map(Some),
            _ => Ok(None),
        }
    }
}
