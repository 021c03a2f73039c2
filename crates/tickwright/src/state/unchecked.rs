//! A value that is encoded on one thread, and read back on another. The value itself need not be `Send`.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cbor::{Token, Writer};
use super::dropped::read_noting_loss;
use super::walk::{Guide, Sink, walk_quickly};
use super::{Checksum, Stored};
use crate::Result;

/// All that serde sees of a value.
#[derive(Debug, PartialEq)]
struct Encoded {
    bytes: Vec<u8>,
    /// A hash of what the bytes leave out, such as which variant of an `untagged` enum it was.
    types: u64,
}

/// The checksum of what was read back, and whether its type passed over some of it.
type ReadBack = fn(&Encoded) -> Option<(Checksum, bool)>;

#[derive(Debug)]
pub(crate) struct Unchecked {
    encoded: Encoded,
    read_back: ReadBack,
}

impl Unchecked {
    pub(crate) fn of<T: Serialize + DeserializeOwned>(value: &T) -> Result<Self> {
        Ok(Self { encoded: encode(value)?, read_back: read_back::<T> })
    }

    /// `None` unless it comes back exactly. [`Stored::new`] accepts more, as a set in another order, and names any fault.
    pub(crate) fn check(self) -> Option<(Stored, Checksum, bool)> {
        let (checksum, has_unread) = (self.read_back)(&self.encoded)?;
        Some((Stored(self.encoded.bytes.into()), checksum, has_unread))
    }
}

fn read_back<T: Serialize + DeserializeOwned>(encoded: &Encoded) -> Option<(Checksum, bool)> {
    let (copy, unread) = read_noting_loss::<T>(&encoded.bytes).ok()?;
    (encode(&copy).ok()? == *encoded).then_some((Checksum::of(&copy).ok()?, unread.is_some()))
}

fn encode<T: Serialize>(value: &T) -> Result<Encoded> {
    let mut writer = TypedWriter::default();
    walk_quickly(value, &mut writer)?;
    Ok(Encoded { bytes: writer.writer.bytes, types: writer.types })
}

#[derive(Default)]
struct TypedWriter {
    writer: Writer,
    types: u64,
}

impl Guide for TypedWriter {}

impl Sink for TypedWriter {
    #[inline(always)]
    fn put(&mut self, token: Token<'_>) -> bool {
        self.writer.write(token);
        let mark = match token {
            // Both encodings run this same code, in which a name has one address.
            Token::Type(name, _) => name.as_ptr().addr() as u64 ^ (name.len() as u64) << 48,
            Token::Some => 1,
            Token::Variant => 2,
            Token::Tuple(_) => 3,
            Token::Text(_) => 4,
            _ => return true,
        };
        self.types = (self.types.rotate_left(5) ^ mark ^ (self.writer.bytes.len() as u64) << 8)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        true
    }
}
