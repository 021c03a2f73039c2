//! Matches the entities of two worlds by key. Pairing by index would blend strangers after a removal.

use std::hash::{BuildHasher, Hash};
use std::sync::Mutex;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::Blend;
use super::blend::blend_angle;

/// One entity before and after the latest step.
#[derive(Debug)]
pub struct Pair<'a, T> {
    previous: &'a T,
    current: &'a T,
    pub(super) alpha: f32,
}

impl<'a, T> Pair<'a, T> {
    pub(super) fn new(previous: &'a T, current: &'a T, alpha: f32) -> Self {
        Self { previous, current, alpha }
    }

    /// The entity before the latest step.
    pub fn previous(&self) -> &'a T {
        self.previous
    }

    /// The entity now.
    pub fn current(&self) -> &'a T {
        self.current
    }

    /// A value of the entity, blended.
    pub fn blend<V: Blend>(&self, value: impl Fn(&T) -> V) -> V {
        value(self.previous).blend(value(self.current), self.alpha)
    }

    /// A value of a type that has its own way to be blended, as in `blend_with(|ship| ship.turn, Quat::slerp)`.
    pub fn blend_with<V>(&self, value: impl Fn(&T) -> V, blend: impl FnOnce(V, V, f32) -> V) -> V {
        blend(value(self.previous), value(self.current), self.alpha)
    }

    /// An angle of the entity in radians, blended the short way round.
    pub fn blend_angle(&self, angle: impl Fn(&T) -> f32) -> f32 {
        blend_angle(angle(self.previous), angle(self.current), self.alpha)
    }
}

impl<T> Clone for Pair<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Pair<'_, T> {}

/// Tables lent to [`Pairs`], so that drawing from a shared frame does not allocate.
pub(super) type IndexPool = Mutex<Vec<HashTable<usize>>>;

pub(super) struct Pairs<'a, T, F> {
    previous: &'a [T],
    current: std::slice::Iter<'a, T>,
    key: F,
    alpha: f32,
    /// Where the next match is if the order has not changed.
    cursor: usize,
    /// Each index of `previous` below this, or below the cursor, has been matched or passed over.
    searched: usize,
    /// Those passed over, by the hash of their keys. While the order holds, they are only the removed.
    passed: Option<HashTable<usize>>,
    pool: Option<&'a IndexPool>,
}

impl<'a, T, K: Eq + Hash, F: Fn(&T) -> K> Pairs<'a, T, F> {
    pub(super) fn new(
        previous: &'a [T],
        current: &'a [T],
        key: F,
        alpha: f32,
        pool: Option<&'a IndexPool>,
    ) -> Self {
        Self { previous, current: current.iter(), key, alpha, cursor: 0, searched: 0, passed: None, pool }
    }

    #[inline]
    fn find(&mut self, wanted: &K) -> Option<usize> {
        match self.previous.get(self.cursor) {
            Some(next) if (self.key)(next) == *wanted => Some(self.cursor),
            _ => self.search(wanted),
        }
    }

    fn search(&mut self, wanted: &K) -> Option<usize> {
        self.searched = self.searched.max(self.cursor);
        let key_at = |index: &usize| (self.key)(&self.previous[*index]);
        let hash = |key: &K| FixedState::default().hash_one(key);
        let hash_at = |index: &usize| hash(&key_at(index));
        let passed = self.passed.get_or_insert_with(|| {
            let mut table = self.pool.and_then(|pool| pool.lock().ok()?.pop()).unwrap_or_default();
            table.clear();
            table.reserve(self.previous.len(), hash_at);
            table
        });
        if let Some(index) = passed.find(hash(wanted), |index| key_at(index) == *wanted) {
            return Some(*index);
        }
        for index in self.searched..self.previous.len() {
            let key = key_at(&index);
            if key == *wanted {
                return Some(index);
            }
            // Entering a repeated key again would make a list of equal keys take quadratic time.
            passed.entry(hash(&key), |other| key_at(other) == key, hash_at).or_insert(index);
        }
        self.searched = self.previous.len();
        None
    }
}

impl<'a, T, K: Eq + Hash, F: Fn(&T) -> K> Iterator for Pairs<'a, T, F> {
    type Item = Pair<'a, T>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let current = self.current.next()?;
        let found = self.find(&(self.key)(current));
        self.cursor = found.map_or(self.cursor, |index| index + 1);
        Some(Pair::new(found.map_or(current, |index| &self.previous[index]), current, self.alpha))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.current.size_hint()
    }
}

impl<T, F> Drop for Pairs<'_, T, F> {
    fn drop(&mut self) {
        if let Some(table) = self.passed.take()
            && let Some(Ok(mut pool)) = self.pool.map(Mutex::lock)
        {
            pool.push(table);
        }
    }
}
