//! Matches the entities of two worlds by key. Pairing by index would blend strangers after a removal.

use std::hash::{BuildHasher, Hash};
use std::sync::Mutex;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::Blend;
use super::blend::blend_angle;
use super::glide::{Errors, add_error};

/// One entity before and after the latest step.
#[derive(Debug)]
pub struct Pair<'a, T> {
    previous: &'a T,
    current: &'a T,
    /// With run-ahead, blends go from the current entity to this.
    next: Option<&'a T>,
    alpha: f32,
    errors: Errors<&'a T>,
}

impl<'a, T> Pair<'a, T> {
    #[inline]
    pub(super) fn new(
        previous: &'a T,
        current: &'a T,
        next: Option<&'a T>,
        alpha: f32,
        errors: impl Iterator<Item = (&'a T, &'a T, f32)>,
    ) -> Self {
        let mut pair = Self { previous, current, next, alpha, errors: Default::default() };
        for (error, place) in errors.zip(&mut pair.errors) {
            *place = Some(error);
        }
        pair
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
        self.blend_with(value, V::blend)
    }

    /// A value of a type that has its own way to be blended, as in `blend_with(|ship| ship.turn, Quat::slerp)`.
    pub fn blend_with<V>(&self, value: impl Fn(&T) -> V, blend: impl Fn(V, V, f32) -> V) -> V {
        let errors = self.errors.iter().map_while(|error| *error);
        let (from, to) = self.next.map_or((self.previous, self.current), |next| (self.current, next));
        errors.fold(blend(value(from), value(to), self.alpha), |sum, (wrong, right, weight)| {
            add_error(sum, (value(wrong), value(right), weight), &blend)
        })
    }

    /// An angle of the entity in radians, blended the short way round.
    pub fn blend_angle(&self, angle: impl Fn(&T) -> f32) -> f32 {
        self.blend_with(angle, blend_angle)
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
    previous: Finder<'a, T>,
    current: std::slice::Iter<'a, T>,
    next: Option<Finder<'a, T>>,
    errors: Vec<(Finder<'a, T>, Finder<'a, T>, f32)>,
    key: F,
    alpha: f32,
}

impl<'a, T, K: Eq + Hash, F: Fn(&T) -> K> Pairs<'a, T, F> {
    pub(super) fn new(
        [previous, current]: [&'a [T]; 2],
        next: Option<&'a [T]>,
        errors: impl Iterator<Item = (&'a [T], &'a [T], f32)>,
        key: F,
        alpha: f32,
        pool: Option<&'a IndexPool>,
    ) -> Self {
        let finder = |list| Finder { list, cursor: 0, searched: 0, passed: None, pool };
        let errors = errors.map(|(wrong, right, weight)| (finder(wrong), finder(right), weight)).collect();
        Self {
            previous: finder(previous),
            current: current.iter(),
            next: next.map(finder),
            errors,
            key,
            alpha,
        }
    }
}

impl<'a, T, K: Eq + Hash, F: Fn(&T) -> K> Iterator for Pairs<'a, T, F> {
    type Item = Pair<'a, T>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (current, key) = (self.current.next()?, &self.key);
        let wanted = key(current);
        let previous = self.previous.find(&wanted, key).unwrap_or(current);
        let next = self.next.as_mut().map(|next| next.find(&wanted, key).unwrap_or(current));
        if self.errors.is_empty() {
            return Some(Pair::new(previous, current, next, self.alpha, std::iter::empty()));
        }
        let errors = self.errors.iter_mut().filter_map(|(wrong, right, weight)| {
            Some((wrong.find(&wanted, key)?, right.find(&wanted, key)?, *weight))
        });
        Some(Pair::new(previous, current, next, self.alpha, errors))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.current.size_hint()
    }
}

struct Finder<'a, T> {
    list: &'a [T],
    /// Where the next match is if the order has not changed.
    cursor: usize,
    /// Each index below this, or below the cursor, has been matched or passed over.
    searched: usize,
    /// Those passed over, by the hash of their keys. While the order holds, they are only the removed.
    passed: Option<HashTable<usize>>,
    pool: Option<&'a IndexPool>,
}

impl<'a, T> Finder<'a, T> {
    #[inline]
    fn find<K: Eq + Hash>(&mut self, wanted: &K, key: &impl Fn(&T) -> K) -> Option<&'a T> {
        let index = match self.list.get(self.cursor) {
            Some(next) if key(next) == *wanted => self.cursor,
            _ => self.search(wanted, key)?,
        };
        self.cursor = index + 1;
        Some(&self.list[index])
    }

    fn search<K: Eq + Hash>(&mut self, wanted: &K, key: &impl Fn(&T) -> K) -> Option<usize> {
        self.searched = self.searched.max(self.cursor);
        let key_at = |index: &usize| key(&self.list[*index]);
        let hash = |key: &K| FixedState::default().hash_one(key);
        let hash_at = |index: &usize| hash(&key_at(index));
        let passed = self.passed.get_or_insert_with(|| {
            let mut table = self.pool.and_then(|pool| pool.lock().ok()?.pop()).unwrap_or_default();
            table.clear();
            table.reserve(self.list.len(), hash_at);
            table
        });
        if let Some(index) = passed.find(hash(wanted), |index| key_at(index) == *wanted) {
            return Some(*index);
        }
        for index in self.searched..self.list.len() {
            let key = key_at(&index);
            if key == *wanted {
                return Some(index);
            }
            // Entering a repeated key again would make a list of equal keys take quadratic time.
            passed.entry(hash(&key), |other| key_at(other) == key, hash_at).or_insert(index);
        }
        self.searched = self.list.len();
        None
    }
}

impl<T> Drop for Finder<'_, T> {
    fn drop(&mut self) {
        if let Some(table) = self.passed.take()
            && let Some(Ok(mut pool)) = self.pool.map(Mutex::lock)
        {
            pool.push(table);
        }
    }
}
