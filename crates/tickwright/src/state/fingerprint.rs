//! Hashes of all that serde sees of a value, its types' names included.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use serde::Serialize;

use super::cbor::{MAX_DEPTH, Room, Token};
use super::walk::{Guide, Sink, walk};
use crate::Result;

/// A hash in which order counts. Unlike `==`, it tells 0.0 from -0.0.
#[inline]
pub(crate) fn trace<T: Serialize>(value: &T) -> Result<u64> {
    struct Trace(u64);
    impl Guide for Trace {}
    impl Sink for Trace {
        #[inline]
        fn put(&mut self, token: Token<'_>) -> bool {
            self.0 = mix(self.0, token);
            true
        }

        fn wants_order(&self) -> bool {
            false
        }
    }
    let mut trace = Trace(0);
    walk(value, &mut trace, Room::ANY)?;
    Ok(trace.0)
}

/// Whether serde sees two values alike, apart from the order of lists and maps.
pub(crate) fn differ_only_in_order<T: Serialize>(left: &T, right: &T) -> bool {
    let [left, right] = [left, right].map(|value| {
        let mut print = Fingerprint::new(|_| true);
        walk::<T, dyn Sink>(value, &mut print, Room::STORED).ok().map(|()| print.hash)
    });
    left == right
}

#[inline]
pub(super) fn mix(hash: u64, token: Token<'_>) -> u64 {
    FixedState::default().hash_one((hash, token))
}

/// A hash in which the order of lists and maps does not count: each item is hashed on from the hash before the
/// first, and the results are summed.
pub(super) struct Fingerprint<F> {
    pub(super) hash: u64,
    /// That hash and that sum, for each list or map that is open.
    open: [(u64, u64); MAX_DEPTH as usize + 1],
    depth: usize,
    /// Is shown the hash after each token, and may end the walk.
    see: F,
}

impl<F: FnMut(u64) -> bool> Fingerprint<F> {
    pub(super) fn new(see: F) -> Self {
        Self { hash: 0, open: [(0, 0); _], depth: 0, see }
    }
}

impl<F: FnMut(u64) -> bool> Sink for Fingerprint<F> {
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

    fn wants_order(&self) -> bool {
        false
    }
}
