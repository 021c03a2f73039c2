//! Stores a value only if it comes back: serde can write what it cannot read, and read something else.

use std::collections::BTreeSet;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cbor::{Room, Token, Writer};
use super::decode::{Notes, decode};
use super::difference::differences;
use super::fault::Fault;
use super::fingerprint::{Fingerprint, differ_only_in_order};
use super::omit::{Field, Omit};
use super::value::Value;
use super::walk::{Sink, encode, walk};
use crate::Result;

/// Encodes `value` into `bytes`, and returns the copy that a reader gets. It fails unless serde sees the two
/// alike, apart from the order of lists and maps, and from fields that the type chooses not to read.
pub(crate) fn round_trip<T: Serialize + DeserializeOwned>(value: &T, bytes: &mut Vec<u8>) -> Result<T> {
    *bytes = encode(value, std::mem::take(bytes))?;
    let mut notes = Notes::default();
    let copy =
        decode(bytes, &mut notes).map_err(|fault| unreadable(value, fault, bytes.len(), &notes.wide))?;
    if differ_only_in_order(value, &copy) {
        return Ok(copy);
    }
    let mut unread = Vec::new();
    while let Some((fault, fields)) = first_change(value, &copy, &unread) {
        match fields.into_iter().find(|field| is_unread(value, &copy, field)) {
            Some(field) => unread.push(field),
            None => return Err(changed(fault, bytes, &encode(&copy, Vec::new())?).into()),
        }
    }
    Ok(copy)
}

/// The first field that has changed, and those that it lies in. It is at the first hash that the copy never has.
fn first_change<T: Serialize>(value: &T, copy: &T, unread: &[Field]) -> Option<(Fault, Vec<Field>)> {
    let print = |value: &T, see: &mut dyn FnMut(u64) -> bool| {
        let mut print = Fingerprint::new(see);
        let mut omit = Omit::new(&mut print, unread, None);
        walk::<T, dyn Sink>(value, &mut omit, Room::STORED).err().map(|fault| (fault, omit.open_fields()))
    };
    let mut hashes = Vec::new();
    let mut keep = |hash| {
        hashes.push(hash);
        true
    };
    print(copy, &mut keep).or_else(|| {
        hashes.sort_unstable();
        print(value, &mut |hash| hashes.binary_search(&hash).is_ok())
    })
}

/// Whether the type passes over a field, as under `skip_deserializing`: then nonsense in it changes nothing.
fn is_unread<T: Serialize + DeserializeOwned>(value: &T, copy: &T, field: &Field) -> bool {
    let mut writer = Writer::default();
    let mut spoiler = Omit::new(&mut writer, std::slice::from_ref(field), Some(Token::Text("\0?")));
    walk::<T, dyn Sink>(value, &mut spoiler, Room::STORED).is_ok()
        && decode(&writer.bytes, &mut Notes::default())
            .is_ok_and(|spoilt| differ_only_in_order(copy, &spoilt))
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
