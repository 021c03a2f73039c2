//! A value as a row of tokens, and those as CBOR. `docs/reference/formats.md` specifies the bytes.

use ciborium_ll::{Decoder, Encoder, Header, simple, tag};

/// How many lists and maps a stored value may nest.
pub(super) const MAX_DEPTH: u16 = 128;
/// Options and newtypes take stack too, though they leave little trace in the bytes.
pub(super) const MAX_LEVELS: u16 = 1024;

/// The letters `Some`. It stands for a `Some` around something that is itself stored as nothing.
const SOME: u64 = 0x536f_6d65;

// First bytes. A length or a number below 24 is added to its kind's.
const TEXT: u8 = 0x60;
const LIST: u8 = 0x80;
const MAP: u8 = 0xa0;
const HALF: u8 = 0xf9;
const SINGLE: u8 = 0xfa;

#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub(crate) enum Token<'a> {
    Bool(bool),
    Natural(u128),
    /// -1 less this.
    Negative(u128),
    /// The bits of an `f64`.
    Float(u64),
    Text(&'a str),
    Bytes(&'a [u8]),
    None,
    Unit,
    /// It applies to the value that follows, as a tag does.
    Some,
    Tag(u64),
    /// With the number of items, if that is known before the [`End`](Self::End).
    List(Option<usize>),
    Map(Option<usize>),
    End {
        was_counted: bool,
    },

    // Only a typed value gives the rest. The bytes do not tell them from the above.
    /// The name of the next value's type, and its width if it is a number.
    Type(&'static str, usize),
    /// The name of a field or of a variant.
    Name(&'static str),
    /// A map of one entry: the name of a variant, and its data. It has no `End`.
    Variant,
    /// A list whose length is part of its type. It has no `End`.
    Tuple(usize),
    /// An item of a list, or an entry of a map, is over.
    Next,
    /// The next number is a tag.
    Tagged,
}

/// The room that is left for nesting.
#[derive(Clone, Copy)]
pub(super) struct Room {
    containers: u16,
    levels: u16,
}

impl Room {
    pub(super) const STORED: Self = Self { containers: MAX_DEPTH, levels: MAX_LEVELS };
    /// For a value that is only looked at.
    pub(super) const ANY: Self = Self { containers: MAX_LEVELS, levels: MAX_LEVELS };

    #[inline]
    pub(super) fn in_container(self) -> Option<Self> {
        Some(Self { containers: self.containers.checked_sub(1)?, ..self.in_wrapper()? })
    }

    #[inline]
    pub(super) fn in_wrapper(self) -> Option<Self> {
        Some(Self { levels: self.levels.checked_sub(1)?, ..self })
    }
}

#[derive(Default)]
pub(super) struct Writer {
    pub(super) bytes: Vec<u8>,
    /// Those around the next value, which shows whether they need writing.
    somes: usize,
    is_tag: bool,
}

impl Writer {
    /// Most tokens take one byte, or are an `f32`. Those are written here, which is several times quicker.
    #[inline(always)]
    pub(super) fn write(&mut self, token: Token<'_>) {
        match token {
            Token::Type(..) | Token::Next | Token::End { was_counted: true } => return,
            Token::Natural(number @ ..24) if !self.is_tag => self.bytes.push(number as u8),
            Token::Name(name) if name.len() < 24 => {
                self.bytes.push(TEXT | name.len() as u8);
                self.bytes.extend_from_slice(name.as_bytes());
            }
            Token::Tuple(length @ ..24) => self.bytes.push(LIST | length as u8),
            Token::Map(Some(length @ ..24)) => self.bytes.push(MAP | length as u8),
            Token::Float(0) => self.bytes.extend_from_slice(&[HALF, 0, 0]),
            Token::Float(bits) if needs_32_bits(f64::from_bits(bits)) => {
                let [a, b, c, d] = (f64::from_bits(bits) as f32).to_be_bytes();
                self.bytes.extend_from_slice(&[SINGLE, a, b, c, d]);
            }
            _ => return self.write_any(token),
        }
        self.somes = 0;
    }

    fn write_any(&mut self, token: Token<'_>) {
        match token {
            Token::Some => return self.somes += 1,
            Token::Type(..) | Token::Next | Token::End { was_counted: true } => return,
            Token::Tagged => self.is_tag = true,
            Token::Natural(number) if std::mem::take(&mut self.is_tag) => {
                self.head(Header::Tag(number as u64))
            }
            Token::Tag(number) => self.head(Header::Tag(number)),
            Token::Bool(truth) => self.head(Header::Simple(if truth { simple::TRUE } else { simple::FALSE })),
            Token::Natural(number) => self.integer(Header::Positive, tag::BIGPOS, number),
            Token::Negative(number) => self.integer(Header::Negative, tag::BIGNEG, number),
            Token::Float(bits) => self.head(Header::Float(f64::from_bits(bits))),
            Token::Text(text) | Token::Name(text) => self.sized(Header::Text, text.as_bytes()),
            Token::Bytes(bytes) => self.sized(Header::Bytes, bytes),
            Token::None => self.nothing(simple::NULL),
            Token::Unit => self.nothing(simple::UNDEFINED),
            Token::List(length) => self.head(Header::Array(length)),
            Token::Tuple(length) => self.head(Header::Array(Some(length))),
            Token::Map(length) => self.head(Header::Map(length)),
            Token::Variant => self.head(Header::Map(Some(1))),
            Token::End { was_counted: false } => self.head(Header::Break),
        }
        self.somes = 0;
    }

    fn head(&mut self, header: Header) {
        // Writing to a `Vec` cannot fail.
        Encoder::from(&mut self.bytes).push(header).ok();
    }

    fn sized(&mut self, header: fn(Option<usize>) -> Header, bytes: &[u8]) {
        self.head(header(Some(bytes.len())));
        self.bytes.extend_from_slice(bytes);
    }

    fn integer(&mut self, small: fn(u64) -> Header, big: u64, number: u128) {
        if let Ok(number) = number.try_into() {
            return self.head(small(number));
        }
        self.head(Header::Tag(big));
        self.sized(Header::Bytes, &number.to_be_bytes()[number.leading_zeros() as usize / 8..]);
    }

    fn nothing(&mut self, simple: u8) {
        for _ in 0..self.somes {
            self.head(Header::Tag(SOME));
        }
        self.head(Header::Simple(simple));
    }
}

/// Whether it is an `f32` whose last digits a 16-bit float lacks.
#[inline(always)]
fn needs_32_bits(number: f64) -> bool {
    f64::from(number as f32) == number && (number as f32).to_bits() & 0x1fff != 0
}

/// Replaces `bytes` with a number, which needs no check that it comes back.
pub(crate) fn encode_number(number: u32, bytes: &mut Vec<u8>) {
    bytes.clear();
    Encoder::from(bytes).push(Header::Positive(number.into())).ok();
}

/// What is left to read. Each method gives `None` if the bytes are not CBOR, or nest too deeply.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub(super) &'a [u8]);

impl<'a> Reader<'a> {
    /// The usual tokens are read here, which is several times quicker.
    #[inline]
    pub(super) fn read(&mut self) -> Option<Token<'a>> {
        let (token, rest) = match *self.0 {
            [number @ ..24, ref rest @ ..] => (Token::Natural(number.into()), rest),
            [head @ TEXT..=0x77, ref rest @ ..] => {
                let (text, rest) = rest.split_at_checked((head - TEXT).into())?;
                (Token::Text(str::from_utf8(text).ok()?), rest)
            }
            [head @ LIST..=0x97, ref rest @ ..] => (Token::List(Some((head - LIST).into())), rest),
            [head @ MAP..=0xb7, ref rest @ ..] => (Token::Map(Some((head - MAP).into())), rest),
            [HALF, 0, 0, ref rest @ ..] => (Token::Float(0), rest),
            [SINGLE, a, b, c, d, ref rest @ ..] => {
                (Token::Float(f64::from(f32::from_be_bytes([a, b, c, d])).to_bits()), rest)
            }
            _ => return self.read_any(),
        };
        self.0 = rest;
        Some(token)
    }

    fn read_any(&mut self) -> Option<Token<'a>> {
        Some(match self.head()? {
            Header::Simple(simple::FALSE) => Token::Bool(false),
            Header::Simple(simple::TRUE) => Token::Bool(true),
            Header::Simple(simple::NULL) => Token::None,
            Header::Simple(simple::UNDEFINED) => Token::Unit,
            Header::Simple(_) => return None,
            Header::Positive(number) => Token::Natural(number.into()),
            Header::Negative(number) => Token::Negative(number.into()),
            Header::Float(number) => Token::Float(number.to_bits()),
            Header::Text(length) => Token::Text(str::from_utf8(self.0.split_off(..length?)?).ok()?),
            Header::Bytes(length) => Token::Bytes(self.0.split_off(..length?)?),
            Header::Tag(SOME) => Token::Some,
            Header::Tag(tag::BIGPOS) => self.big_number().map_or(Token::Tag(tag::BIGPOS), Token::Natural),
            Header::Tag(tag::BIGNEG) => self.big_number().map_or(Token::Tag(tag::BIGNEG), Token::Negative),
            Header::Tag(number) => Token::Tag(number),
            Header::Array(length) => Token::List(length),
            Header::Map(length) => Token::Map(length),
            Header::Break => Token::End { was_counted: false },
        })
    }

    /// Whether a list or map has another item. `left` begins as its length.
    #[inline]
    pub(super) fn has_next(&mut self, left: &mut Option<usize>) -> bool {
        let mut ahead = *self;
        if left.is_none() && ahead.head() == Some(Header::Break) {
            *self = ahead;
            *left = Some(0);
        }
        let has_next = *left != Some(0);
        *left = left.map(|left| left.saturating_sub(1));
        has_next
    }

    /// Passes over a whole value.
    pub(super) fn skip(&mut self, room: Room) -> Option<()> {
        let (mut left, values_in_item) = match self.read()? {
            Token::Some => return self.skip(room.in_wrapper()?),
            Token::Tag(_) => return self.skip(room.in_container()?),
            Token::List(length) => (length, 1),
            Token::Map(length) => (length, 2),
            Token::End { .. } => return None,
            _ => return Some(()),
        };
        let room = room.in_container()?;
        while self.has_next(&mut left) {
            (0..values_in_item).try_for_each(|_| self.skip(room))?;
        }
        Some(())
    }

    fn head(&mut self) -> Option<Header> {
        Decoder::from(&mut self.0).pull().ok()
    }

    /// Reads nothing unless the number fits.
    fn big_number(&mut self) -> Option<u128> {
        let mut ahead = *self;
        let Header::Bytes(Some(length @ ..=16)) = ahead.head()? else { return None };
        let digits = ahead.0.split_off(..length)?;
        *self = ahead;
        Some(digits.iter().fold(0, |number, digit| number << 8 | u128::from(*digit)))
    }
}

/// Whether the bytes are one value, within the limit of nesting.
pub(crate) fn is_well_formed(bytes: &[u8]) -> bool {
    let mut reader = Reader(bytes);
    reader.skip(Room::STORED).is_some() && reader.0.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_ways_write_and_read_as_the_general_ones_do() {
        let mut tokens = vec![Token::Name("x"), Token::Name("twenty-four letters long")];
        tokens.extend(
            (0..300)
                .flat_map(|size| [Token::Natural(size as u128), Token::Tuple(size), Token::Map(Some(size))]),
        );
        for bits in (0..u32::MAX).step_by(65_521).flat_map(|bits| [bits, bits & !0x1fff]) {
            let number = f64::from(f32::from_bits(bits));
            tokens.extend([number, number * 0.1].map(|number| Token::Float(number.to_bits())));
        }
        for token in tokens {
            let (mut quick, mut general) = (Writer::default(), Writer::default());
            quick.write(token);
            general.write_any(token);
            assert_eq!(quick.bytes, general.bytes, "{token:?}");
            assert_eq!(Reader(&quick.bytes).read(), Reader(&quick.bytes).read_any());
        }
    }
}
