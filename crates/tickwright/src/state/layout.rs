//! What a collection takes on the heap, to judge by its type.

/// What an allocator adds to each block.
pub(super) const BLOCK: usize = 16;

/// Where a type keeps its items.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    Inline,
    /// End to end on the heap.
    Packed,
    /// In a tree or a table, which may be more than half empty.
    Sparse {
        least_places: usize,
        added_to_each: usize,
    },
}

impl Layout {
    /// A set or map that is not the standard one is allowed an index and stored hashes.
    pub(super) fn of<T>() -> Self {
        let name = std::any::type_name::<T>();
        let (least_places, added_to_each) = match name.split('<').next().unwrap_or(name) {
            name if name.starts_with("alloc::collections::btree") => (12, 0),
            name if name.starts_with("std::collections::hash") => (4, 1),
            name if ["Set", "Map", "List"].iter().any(|kind| name.ends_with(kind)) => (4, 17),
            _ => return Self::Packed,
        };
        Self::Sparse { least_places, added_to_each }
    }

    /// For `count` items whose own sizes come to `bytes`.
    pub(super) fn heap(self, count: usize, bytes: usize) -> usize {
        match (self, bytes.checked_div(count)) {
            (Self::Inline, _) | (_, None) => 0,
            (Self::Packed, _) => bytes + BLOCK,
            (Self::Sparse { least_places, added_to_each }, Some(size)) => {
                let padded = size.next_multiple_of(size.next_power_of_two().min(8));
                (padded + added_to_each) * least_places.max(count * 7 / 3) + 3 * BLOCK
            }
        }
    }
}
