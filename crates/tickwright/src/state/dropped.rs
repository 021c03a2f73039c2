//! Finds stored data that a type passes over, as it does a field that has been renamed or removed.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh64::xxh64;

use super::cbor::{Reader, Room, Token, Writer};
use super::decode::{Notes, decode};
use super::fingerprint::differ_only_in_order;
use super::value::{Part, path_text};
use super::walk::{Sink, walk};
use crate::Result;

/// Each costs a read of the whole value.
const MOST_TRIALS: usize = 64;

/// Reads a value, and names the first field whose data it has dropped.
///
/// A field is dropped if the type neither reads nor writes it. So an `alias` drops nothing, nor does
/// `skip_deserializing`. A field that holds `None` has no data to drop.
pub(super) fn read_noting_loss<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Result<(T, Option<String>)> {
    let mut notes = Notes::default();
    let value: T = decode(bytes, &mut notes)?;
    if notes.ignored.is_empty() && !notes.has_buffered {
        return Ok((value, None));
    }
    let mut outline = Outline::default();
    let mut known = BTreeSet::new();
    walk::<T, dyn Sink>(&value, &mut outline, Room::STORED)?;
    let reader = Reader(&outline.0.bytes);
    let length = outline.0.bytes.len();
    Search { reader, length, known: &mut known, counts_empty: true, is_unread: &mut |_| None }.value(0);

    // Under `flatten`, `tag` and `untagged`, serde reads into a buffer, and does not say what it then leaves there.
    let mut trials = 0;
    let mut is_unread = |place: Range<usize>| {
        let is_ignored = notes.ignored.contains(&(bytes.len() - place.start));
        if is_ignored || !notes.has_buffered {
            return Some(is_ignored);
        }
        trials += 1;
        (trials <= MOST_TRIALS).then(|| ignores_nonsense(&value, bytes, place))
    };
    let (reader, length) = (Reader(bytes), bytes.len());
    let mut search =
        Search { reader, length, known: &mut known, counts_empty: false, is_unread: &mut is_unread };
    let dropped = search.value(0).map(|parts| path_text(parts.into_iter().rev()));
    Ok((value, dropped))
}

fn ignores_nonsense<T: Serialize + DeserializeOwned>(value: &T, bytes: &[u8], place: Range<usize>) -> bool {
    let mut nonsense = Writer::default();
    nonsense.write(Token::Text("\0?"));
    let spoilt = [&bytes[..place.start], &nonsense.bytes, &bytes[place.end..]].concat();
    decode(&spoilt, &mut Notes::default()).is_ok_and(|other| differ_only_in_order(value, &other))
}

/// Writes a value with `None` in each field that `skip_serializing_if` leaves out.
#[derive(Default)]
struct Outline(Writer);

impl Sink for Outline {
    fn put(&mut self, token: Token<'_>) -> bool {
        self.0.write(match token {
            Token::Map(_) => Token::Map(None),
            Token::List(_) => Token::List(None),
            Token::End { .. } => Token::End { was_counted: false },
            other => other,
        });
        true
    }

    fn skip_field(&mut self, name: &'static str) {
        self.0.write(Token::Name(name));
        self.0.write(Token::None);
    }

    fn wants_order(&self) -> bool {
        false
    }
}

/// Goes through well-formed bytes. Each method returns the path to the first dropped field, from the inside out.
struct Search<'a, 'b> {
    reader: Reader<'a>,
    length: usize,
    /// A hash of the names on the way to each field that need not be looked at. Those that it meets are added.
    known: &'b mut BTreeSet<u64>,
    /// Whether a field that holds `None` is met too.
    counts_empty: bool,
    /// Of the value in a place. `None` if there is no telling.
    is_unread: &'b mut dyn FnMut(Range<usize>) -> Option<bool>,
}

impl Search<'_, '_> {
    fn value(&mut self, names: u64) -> Option<Vec<String>> {
        match self.reader.read()? {
            Token::Some | Token::Tag(_) => self.value(names),
            Token::List(left) => self.list(names, left),
            Token::Map(left) => self.map(names, left),
            _ => None,
        }
    }

    fn list(&mut self, names: u64, mut left: Option<usize>) -> Option<Vec<String>> {
        let mut index = 0;
        while self.reader.has_next(&mut left) {
            if let Some(mut path) = self.value(names) {
                path.push(Part::Index(index).text());
                return Some(path);
            }
            index += 1;
        }
        None
    }

    fn map(&mut self, names: u64, mut left: Option<usize>) -> Option<Vec<String>> {
        while self.reader.has_next(&mut left) {
            let before_key = self.reader.0;
            self.reader.skip(Room::STORED)?;
            let key = &before_key[..before_key.len() - self.reader.0.len()];
            let is_name = matches!(Reader(key).read()?, Token::Text(_));
            if let Some(mut path) = if is_name { self.field(xxh64(key, names)) } else { self.value(names) } {
                path.push(Part::Key(key).text());
                return Some(path);
            }
        }
        None
    }

    fn field(&mut self, names: u64) -> Option<Vec<String>> {
        let mut first = self.reader;
        let mut end = self.reader;
        end.skip(Room::STORED)?;
        let place = self.length - self.reader.0.len()..self.length - end.0.len();
        let has_data = !matches!(first.read()?, Token::None | Token::Unit);
        if (has_data || self.counts_empty)
            && self.known.insert(names)
            && (self.is_unread)(place.clone()) == Some(true)
        {
            return Some(Vec::new());
        }
        let path = self.value(names);
        self.reader = end;
        // What lies in a field that the type has, but chooses not to read, is not dropped either.
        path.filter(|_| (self.is_unread)(place) == Some(false))
    }
}
