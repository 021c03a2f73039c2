//! Parts of the seats' logs, as a play packet carries them.
//!
//! A *span* is a varint with its log and the position that it starts after, and then its entries. An entry is a varint,
//! 8 times the steps since the last one plus its kind, and for some kinds a length and bytes. The last is an
//! [`Item::End`].

use serde::Serialize;

use super::{Dropped, MOST_LOGS};

/// What a packet has left beside its header and its report.
pub(crate) const SPAN_BYTES: usize = 1088;
/// Room that is kept for a span's end.
const END_BYTES: usize = 5;
/// No span is longer than this many steps.
const MOST_STEPS: u32 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Item<'a> {
    /// An input that is not the predicted one, as CBOR.
    Input(&'a [u8]),
    /// The receiver's own oldest input that it has not yet seen in the log.
    Yours,
    /// A player comes, with data.
    Arrive(&'a [u8]),
    Leave,
    /// Every peer goes on from the world as a save holds it, since a guest will.
    Share,
    /// There are no further entries up to here.
    End,
}

pub(crate) struct SpanWriter {
    bytes: [u8; SPAN_BYTES],
    length: usize,
    /// Each span's start is written as its distance from the last one's.
    last_start: u32,
}

/// A place to which a writer can go back.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    length: usize,
    last_start: u32,
}

impl SpanWriter {
    pub(crate) fn new() -> Self {
        Self { bytes: [0; SPAN_BYTES], length: 0, last_start: 0 }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }

    /// `None` while it is empty.
    pub(crate) fn mark(&self) -> Option<Mark> {
        (self.length > 0).then_some(Mark { length: self.length, last_start: self.last_start })
    }

    pub(crate) fn go_back(&mut self, mark: Mark) {
        self.length = mark.length;
        self.last_start = mark.last_start;
    }

    /// Adds a log's entries after `from` and up to `through`, or as many positions of them as fit. Returns whether all did.
    pub(crate) fn put<'a>(
        &mut self,
        log: usize,
        (from, through): (u32, u32),
        entries: impl Iterator<Item = (u32, Item<'a>)>,
    ) -> bool {
        let mut last = from;
        let mut through = through.min(from.saturating_add(MOST_STEPS));
        if through <= from {
            return true;
        }
        let distance = i64::from(from) - i64::from(self.last_start);
        if self.write(&(distance * MOST_LOGS as i64 + log as i64), END_BYTES).is_none() {
            return false;
        }
        self.last_start = from;
        let mut has_fitted = true;
        // Where the entries of the latest position began.
        let mut whole = (self.length, last);
        for (position, item) in entries {
            if position > through {
                break;
            }
            if position > last {
                whole = (self.length, last);
            }
            if self.write_item(position - last, item, END_BYTES).is_none() {
                (self.length, last) = whole;
                through = position - 1;
                has_fitted = false;
                break;
            }
            last = position;
        }
        self.write_item(through - last, Item::End, 0);
        has_fitted
    }

    fn write_item(&mut self, gap: u32, item: Item<'_>, spare: usize) -> Option<()> {
        let (kind, bytes) = match item {
            Item::Input(bytes) => (0, Some(bytes)),
            Item::Yours => (1, None),
            Item::Arrive(bytes) => (2, Some(bytes)),
            Item::Leave => (3, None),
            Item::Share => (4, None),
            Item::End => (5, None),
        };
        self.write(&(gap * 8 + kind), spare)?;
        let Some(bytes) = bytes else { return Some(()) };
        self.write(&bytes.len(), spare)?;
        self.bytes[..SPAN_BYTES - spare]
            .get_mut(self.length..self.length + bytes.len())?
            .copy_from_slice(bytes);
        self.length += bytes.len();
        Some(())
    }

    fn write(&mut self, value: &impl Serialize, spare: usize) -> Option<()> {
        self.length +=
            postcard::to_slice(value, self.bytes.get_mut(self.length..SPAN_BYTES - spare)?).ok()?.len();
        Some(())
    }
}

pub(crate) struct SpanReader<'a> {
    rest: &'a [u8],
    start: u32,
    position: u32,
}

impl<'a> SpanReader<'a> {
    pub(crate) fn new(spans: &'a [u8]) -> Self {
        Self { rest: spans, start: 0, position: 0 }
    }

    /// The next span's log, and the position that it starts after.
    pub(crate) fn span(&mut self) -> Result<Option<(usize, u32)>, Dropped> {
        if self.rest.is_empty() {
            return Ok(None);
        }
        let header: i64 = self.read()?;
        let start = i64::from(self.start) + header.div_euclid(MOST_LOGS as i64);
        self.start = start.try_into().map_err(|_| Dropped::Damaged)?;
        self.position = self.start;
        Ok(Some((header.rem_euclid(MOST_LOGS as i64) as usize, self.start)))
    }

    pub(crate) fn entry(&mut self) -> Result<(u32, Item<'a>), Dropped> {
        let tag: u32 = self.read()?;
        self.position = self.position.checked_add(tag / 8).ok_or(Dropped::Damaged)?;
        let item = match tag % 8 {
            0 => Item::Input(self.read()?),
            1 => Item::Yours,
            2 => Item::Arrive(self.read()?),
            3 => Item::Leave,
            4 => Item::Share,
            5 => Item::End,
            _ => return Err(Dropped::Damaged),
        };
        Ok((self.position, item))
    }

    /// Passes over the rest of a span.
    pub(crate) fn skip_entries(&mut self) -> Result<(), Dropped> {
        while self.entry()?.1 != Item::End {}
        Ok(())
    }

    fn read<T: serde::Deserialize<'a>>(&mut self) -> Result<T, Dropped> {
        let value;
        (value, self.rest) = postcard::take_from_bytes(self.rest).map_err(|_| Dropped::Damaged)?;
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_that_does_not_fit_ends_before_the_first_position_that_is_not_whole() {
        let (mut writer, long) = (SpanWriter::new(), Item::Input(&[7; 512]));
        assert!(!writer.put(
            2,
            (10, 30),
            [(11, long), (14, long), (17, Item::Share), (17, long)].into_iter()
        ));
        let mut reader = SpanReader::new(writer.bytes());
        assert_eq!(reader.span().unwrap(), Some((2, 10)));
        assert_eq!([(); 3].map(|()| reader.entry().unwrap()), [(11, long), (14, long), (16, Item::End)]);
        assert_eq!(reader.span().unwrap(), None);
    }
}
