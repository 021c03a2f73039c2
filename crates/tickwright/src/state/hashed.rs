//! Hash sets and hash maps, whose order changes from run to run and so must not count.
//!
//! Serde shows a set as a list. Only the name of the type that it hands to `collect_seq` tells them apart.

use std::any::type_name;

/// Whether this is a hash set or hash map of `std` or `hashbrown`, or an iterator over one.
#[inline(always)]
pub(super) fn is_hashed<I>() -> bool {
    // Each comparison is of constants, so that a `Vec` pays nothing for it.
    let name = type_name::<I>().as_bytes();
    let name = if let [b'&', rest @ ..] = name { rest } else { name };
    name.starts_with(b"std::collections::hash::") || name.starts_with(b"hashbrown::")
}

/// The number of items, if the iterator knows it.
#[inline]
pub(super) fn exact_length(items: &impl Iterator) -> Option<usize> {
    let (least, most) = items.size_hint();
    most.filter(|most| *most == least)
}

/// The indexes of these keys, in the order of their bytes.
pub(super) fn sorted_indexes(keys: &[Vec<u8>]) -> Vec<usize> {
    let mut indexes: Vec<usize> = (0..keys.len()).collect();
    indexes.sort_unstable_by_key(|index| &keys[*index]);
    indexes
}
