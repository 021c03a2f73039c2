//! Pairs for entities that are not in a slice: those of a map, a slot map or an ECS query.

use std::fmt;
use std::hash::Hash;

use foldhash::fast::FixedState;
use hashbrown::HashMap;

use super::Pair;
use super::glide::Error;

type ByKey<K, T> = HashMap<K, T, FixedState>;

/// The entities of two worlds, matched by key. See [`Frame::keyed`](super::Frame::keyed).
pub struct Keyed<K, T> {
    /// Each key, its entity before the latest step if it had one, and its entity now.
    matches: Vec<(K, Option<T>, T)>,
    /// With run-ahead, the entities that blends go towards.
    next: Option<ByKey<K, T>>,
    /// For each correction that is gliding, the entities of the wrong world and of the right one.
    errors: Vec<Error<ByKey<K, T>>>,
    alpha: f32,
}

impl<K: Eq + Hash, T> Keyed<K, T> {
    pub(super) fn new<I: IntoIterator<Item = (K, T)>>(
        previous: I,
        current: I,
        next: Option<I>,
        errors: impl Iterator<Item = (I, I, f32)>,
        alpha: f32,
    ) -> Self {
        let errors =
            errors.map(|(wrong, right, weight)| (ByKey::from_iter(wrong), ByKey::from_iter(right), weight));
        let mut previous = ByKey::from_iter(previous);
        let matches = current.into_iter().map(|(key, now)| {
            let before = previous.remove(&key);
            (key, before, now)
        });
        Self { matches: matches.collect(), next: next.map(ByKey::from_iter), errors: errors.collect(), alpha }
    }

    /// Each entity of the current world, in its order. One that is new is paired with itself.
    pub fn pairs(&self) -> impl Iterator<Item = (&K, Pair<'_, T>)> {
        self.matches.iter().map(|(key, before, now)| {
            let errors = self
                .errors
                .iter()
                .filter_map(|(wrong, right, weight)| Some((wrong.get(key)?, right.get(key)?, *weight)));
            let next = self.next.as_ref().map(|next| next.get(key).unwrap_or(now));
            (key, Pair::new(before.as_ref().unwrap_or(now), now, next, self.alpha, errors))
        })
    }
}

impl<K, T> fmt::Debug for Keyed<K, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Keyed").field("entities", &self.matches.len()).finish_non_exhaustive()
    }
}
