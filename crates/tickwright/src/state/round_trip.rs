//! Stores a value only if it comes back: serde can write what it cannot read, and read something else.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cbor::{MAX_DEPTH, Room, Token, Writer};
use super::decode::decode;
use super::difference::differences;
use super::fault::Fault;
use super::value::Value;
use super::walk::{Sink, encode, walk};
use crate::Result;

/// Encodes `value` into `bytes`, and returns the copy that a reader gets. It fails unless serde sees the two
/// alike, apart from the order of lists and maps, and from fields that the type chooses not to read.
pub(crate) fn round_trip<T: Serialize + DeserializeOwned>(value: &T, bytes: &mut Vec<u8>) -> Result<T> {
    *bytes = encode(value, std::mem::take(bytes))?;
    let (copy, notes) = decode::<T>(bytes);
    let copy = copy.map_err(|fault| unreadable(value, fault, bytes.len(), &notes.wide))?;
    let print = |value, see: &mut dyn FnMut(u64) -> bool| fingerprint(value, &notes.ignored, see);
    if print(value, &mut |_| true)? == print(&copy, &mut |_| true)? {
        return Ok(copy);
    }
    // The first hash that the copy never has is at the first field that has changed.
    let mut hashes = BTreeSet::new();
    print(&copy, &mut |hash| {
        hashes.insert(hash);
        true
    })?;
    let fault = print(value, &mut |hash| hashes.contains(&hash)).err().unwrap_or_else(Fault::malformed);
    Err(changed(fault, bytes, &encode(&copy, Vec::new())?).into())
}

/// Whether serde sees two values alike, apart from the order of lists and maps.
pub(crate) fn differ_only_in_order<T: Serialize>(left: &T, right: &T) -> bool {
    let [left, right] = [left, right].map(|value| fingerprint(value, &BTreeSet::new(), &mut |_| true).ok());
    left == right
}

/// A hash of all that serde sees of a value, in order. Unlike `==`, it tells 0.0 from -0.0.
#[inline]
pub(crate) fn trace<T: Serialize>(value: &T) -> Result<u64> {
    struct Trace(u64);
    impl Sink for Trace {
        #[inline]
        fn put(&mut self, token: Token<'_>) -> bool {
            self.0 = mix(self.0, token);
            true
        }
    }
    let mut trace = Trace(0);
    walk(value, &mut trace, Room::ANY)?;
    Ok(trace.0)
}

#[inline]
fn mix(hash: u64, token: Token<'_>) -> u64 {
    FixedState::default().hash_one((hash, token))
}

fn changed(fault: Fault, before: &[u8], after: &[u8]) -> Fault {
    let found =
        Value::of(before).zip(Value::of(after)).map(|(before, after)| differences(&before, &after, 1000));
    let field = fault.field();
    match found.into_iter().flatten().find(|difference| difference.field() == field) {
        Some(difference) => fault.because(format!(
            "{} would load as {}. Look for a `Serialize` and a `Deserialize` that disagree",
            difference.left, difference.right
        )),
        None => fault.because(
            "it would load as something else. Look for an `untagged` enum in which an earlier variant fits too, \
             or a `Serialize` and a `Deserialize` that disagree",
        ),
    }
}

/// Serde reads some shapes through a buffer that has no room for 128 bits, and then cannot say which field it
/// was. It is the first such integer that the type did not ask the decoder for.
fn unreadable<T: Serialize>(value: &T, fault: Fault, length: usize, asked_for: &BTreeSet<usize>) -> Fault {
    struct FindWide<'a>(Writer, usize, &'a BTreeSet<usize>);
    impl Sink for FindWide<'_> {
        fn put(&mut self, token: Token<'_>) -> bool {
            let Self(writer, length, asked_for) = self;
            writer.write(token);
            !matches!(token, Token::Type(_, 16))
                || asked_for.contains(&length.saturating_sub(writer.bytes.len()))
        }
    }
    let why = fault.to_string();
    let may_be_wide = why.contains("128") || why.contains("untagged enum");
    match walk::<T, dyn Sink>(value, &mut FindWide(Writer::default(), length, asked_for), Room::STORED) {
        Err(wide) if may_be_wide => wide.because(
            "serde cannot read a 128-bit integer under `flatten`, or in an enum with `tag` or `untagged`. \
             Move it out of there, or keep it as two `u64`s",
        ),
        _ => fault.because(format!("it cannot be read back: {why}")),
    }
}

fn fingerprint<T: Serialize>(
    value: &T,
    ignored: &BTreeSet<&str>,
    see: &mut dyn FnMut(u64) -> bool,
) -> Result<u64, Fault> {
    let mut print = Fingerprint { hash: 0, open: [(0, 0); MAX_DEPTH as usize + 1], depth: 0, ignored, see };
    walk::<T, dyn Sink>(value, &mut print, Room::STORED).map(|()| print.hash)
}

/// Each item of a list or map is hashed on from the hash before the first, and the results are summed.
struct Fingerprint<'a> {
    hash: u64,
    /// That hash and that sum, for each list or map that is open.
    open: [(u64, u64); MAX_DEPTH as usize + 1],
    depth: usize,
    ignored: &'a BTreeSet<&'a str>,
    see: &'a mut dyn FnMut(u64) -> bool,
}

impl Sink for Fingerprint<'_> {
    fn put(&mut self, token: Token<'_>) -> bool {
        let (start, sum) = &mut self.open[self.depth];
        match token {
            Token::List(_) | Token::Map(_) => {
                self.hash = mix(self.hash, Token::Bool(matches!(token, Token::Map(_))));
                self.depth += 1;
                self.open[self.depth] = (self.hash, 0);
            }
            Token::Next => (*sum, self.hash) = (sum.wrapping_add(self.hash), *start),
            Token::End { .. } => {
                self.hash = mix(*start, Token::Tag(*sum));
                self.depth -= 1;
            }
            Token::Float(bits) if f64::from_bits(bits).is_nan() => {
                self.hash = mix(self.hash, Token::Float(!0))
            }
            _ => self.hash = mix(self.hash, token),
        }
        (self.see)(self.hash)
    }

    fn wants_field(&self, name: &str) -> bool {
        !self.ignored.contains(name)
    }
}
