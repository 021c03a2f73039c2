//! Pairs for entities that are not in a slice: those of a map, a slot map or an ECS query.

use std::fmt;
use std::hash::Hash;

use foldhash::fast::FixedState;
use hashbrown::HashMap;

use super::Pair;

/// The entities of two worlds, matched by key. See [`Frame::keyed`](super::Frame::keyed).
pub struct Keyed<K, T> {
    /// Each key, its entity before the latest step if it had one, and its entity now.
    matches: Vec<(K, Option<T>, T)>,
    alpha: f32,
}

impl<K: Eq + Hash, T> Keyed<K, T> {
    pub(super) fn new<I: IntoIterator<Item = (K, T)>>(previous: I, current: I, alpha: f32) -> Self {
        let mut previous: HashMap<K, T, FixedState> = previous.into_iter().collect();
        let matches = current.into_iter().map(|(key, now)| {
            let before = previous.remove(&key);
            (key, before, now)
        });
        Self { matches: matches.collect(), alpha }
    }

    /// Each entity of the current world, in its order. One that is new is paired with itself.
    pub fn pairs(&self) -> impl Iterator<Item = (&K, Pair<'_, T>)> {
        let matches = self.matches.iter();
        matches.map(|(key, before, now)| (key, Pair::new(before.as_ref().unwrap_or(now), now, self.alpha)))
    }
}

impl<K, T> fmt::Debug for Keyed<K, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Keyed").field("entities", &self.matches.len()).finish_non_exhaustive()
    }
}
