//! Matches the entities of two worlds by key. Pairing by index would blend strangers after a removal.

use std::sync::Mutex;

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

/// Buffers lent to [`Pairs`], so that drawing from a shared frame does not allocate.
pub(super) type IndexPool = Mutex<Vec<Vec<usize>>>;

pub(super) struct Pairs<'a, T, F> {
    previous: &'a [T],
    current: std::slice::Iter<'a, T>,
    key: F,
    alpha: f32,
    /// Where the next match is if the order has not changed.
    cursor: usize,
    /// Indexes into `previous` in the order of their keys, made when the cursor first misses.
    by_key: Option<Vec<usize>>,
    pool: Option<&'a IndexPool>,
}

impl<'a, T, K: Ord, F: Fn(&T) -> K> Pairs<'a, T, F> {
    pub(super) fn new(
        previous: &'a [T],
        current: &'a [T],
        key: F,
        alpha: f32,
        pool: Option<&'a IndexPool>,
    ) -> Self {
        Self { previous, current: current.iter(), key, alpha, cursor: 0, by_key: None, pool }
    }

    fn find(&mut self, wanted: &K) -> Option<usize> {
        let key_at = |index: &usize| (self.key)(&self.previous[*index]);
        if self.cursor < self.previous.len() && key_at(&self.cursor) == *wanted {
            return Some(self.cursor);
        }
        let by_key = self.by_key.get_or_insert_with(|| {
            let mut indexes = self.pool.and_then(|pool| pool.lock().ok()?.pop()).unwrap_or_default();
            indexes.clear();
            indexes.extend(0..self.previous.len());
            indexes.sort_unstable_by_key(key_at);
            indexes
        });
        by_key.binary_search_by(|index| key_at(index).cmp(wanted)).ok().map(|found| by_key[found])
    }
}

impl<'a, T, K: Ord, F: Fn(&T) -> K> Iterator for Pairs<'a, T, F> {
    type Item = Pair<'a, T>;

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
        if let Some(indexes) = self.by_key.take()
            && let Some(Ok(mut pool)) = self.pool.map(Mutex::lock)
        {
            pool.push(indexes);
        }
    }
}
