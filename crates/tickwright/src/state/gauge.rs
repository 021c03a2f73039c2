//! Estimates the memory that a clone of a value takes.
//!
//! Reading a value from its bytes shows the size of each of its types, but is slow. Adding up what serde sees of
//! it is quick, but blind to padding and to the larger variants of an enum. So the first scales the second.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cbor::{Room, Token};
use super::decode::decode;
use super::walk::{Sink, encode, walk};
use crate::Result;

/// The weight and the heap of the first value that was met in each class of weight. A class spans at most a
/// quarter, so a value is read only when it is of a size that it never was.
#[derive(Debug, Default)]
pub(crate) struct Gauge(BTreeMap<u32, (u64, u64)>);

impl Gauge {
    /// About how many bytes a clone holds on the heap. It fails if the value cannot be serialized.
    pub(crate) fn heap_of<T: Serialize + DeserializeOwned>(&mut self, value: &T) -> Result<usize> {
        if !std::mem::needs_drop::<T>() {
            return Ok(0);
        }
        let mut weight = Weight(1);
        walk(value, &mut weight, Room::ANY)?;
        let Weight(weight) = weight;
        let (known, heap) = *self.0.entry((weight as f32).to_bits() >> 21).or_insert_with(|| {
            let bytes = encode(value, Vec::new()).unwrap_or_default();
            let (copy, notes) = decode::<T>(&bytes);
            (weight, if copy.is_ok() { notes.heap as u64 } else { 2 * weight })
        });
        // What has gone may have left its slot behind, and what has come counts at least in full.
        let added = weight.saturating_sub(known) as f64 * (heap as f64 / known as f64).max(1.0);
        Ok((heap as f64 + added) as usize)
    }
}

struct Weight(u64);

impl Sink for Weight {
    #[inline(always)]
    fn put(&mut self, token: Token<'_>) -> bool {
        self.0 += match token {
            Token::Type(_, width) => width,
            Token::Text(text) => size_of::<String>() + text.len(),
            Token::Bytes(bytes) => size_of::<Vec<u8>>() + bytes.len(),
            Token::List(_) => size_of::<Vec<u8>>(),
            Token::None | Token::Some | Token::Variant | Token::Next => 1,
            _ => 0,
        } as u64;
        true
    }
}
