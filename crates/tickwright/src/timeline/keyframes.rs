//! Clones of a game along its past, within a budget of memory.
//!
//! A step's *rank* is the number of times that 2 divides it. A keyframe of rank `r` is *near* while the cursor is
//! less than 2^`r` past it. Near ones are kept first: they lie ever further apart behind the cursor, so that
//! going back one step costs half an update for each rank. What room is left goes to the highest ranks, which
//! spreads them evenly over the whole past.

use std::collections::{BTreeMap, BTreeSet};

use crate::state::Gauge;
use crate::{Game, Result, Snapshot, Storable};

/// In play, a keyframe is laid every 2^this steps.
const PLAY_RANK: u32 = 4;
const TOP_RANK: u32 = 40;

/// The memory that a B-tree takes for an entry: its nodes may be half empty.
pub(super) const fn tree_entry<T>() -> usize {
    size_of::<T>() * 5 / 2
}

/// Keyframes have a `place`, which grows by one with each step. So does the `cursor`, where the game stands.
pub(crate) struct Keyframes<G: Game> {
    kept: BTreeMap<u64, Keyframe<G>>,
    /// The rank and place of each that may be dropped.
    by_rank: BTreeSet<(u32, u64)>,
    size: usize,
    budget: usize,
    gauges: [Gauge; 2],
}

struct Keyframe<G: Game> {
    snapshot: Box<Snapshot<G>>,
    size: usize,
}

fn rank_of(step: u64) -> u32 {
    step.trailing_zeros().min(TOP_RANK)
}

/// 2 if it is near, 1 if it will be next, and else 0.
fn nearness((rank, place): (u32, u64), cursor: u64) -> u64 {
    cursor.checked_sub(place).map_or(0, |behind| 2_u64.saturating_sub(behind >> rank))
}

impl<G: Game> Keyframes<G> {
    pub(crate) fn new(budget: usize) -> Self {
        Self { kept: BTreeMap::new(), by_rank: BTreeSet::new(), size: 0, budget, gauges: Default::default() }
    }

    /// Whether a snapshot should be [offered](Self::offer), on the way to `cursor` or at it.
    #[inline]
    pub(crate) fn wants(&self, place: u64, step: u64, cursor: u64) -> bool {
        let rank = rank_of(step);
        (rank >= PLAY_RANK || place < cursor && nearness((rank, place), cursor) == 2)
            && !self.kept.contains_key(&place)
    }

    /// Keeps a clone of this `size`, unless all that it would push out is worth more.
    pub(crate) fn offer(&mut self, place: u64, snapshot: &Snapshot<G>, size: usize, cursor: u64) {
        let entry = (rank_of(snapshot.steps), place);
        if size <= self.budget && self.shrink_to(self.budget - size, (nearness(entry, cursor), entry), cursor)
        {
            self.keep(place, snapshot.clone().into(), size);
            self.by_rank.insert(entry);
        }
    }

    /// Keeps it whatever the budget.
    pub(super) fn keep(&mut self, place: u64, snapshot: Box<Snapshot<G>>, size: usize) {
        self.remove(place);
        self.size += size;
        self.kept.insert(place, Keyframe { snapshot, size });
    }

    #[inline]
    pub(crate) fn set_budget(&mut self, budget: usize, cursor: u64) {
        self.budget = budget;
        if self.size > budget {
            self.shrink_to(budget, (u64::MAX, (0, 0)), cursor);
        }
    }

    pub(crate) fn at_or_before(&self, place: u64) -> Option<(u64, &Snapshot<G>)> {
        self.kept.range(..=place).next_back().map(|(at, keyframe)| (*at, &*keyframe.snapshot))
    }

    pub(crate) fn clear(&mut self) {
        self.kept = BTreeMap::new();
        self.by_rank = BTreeSet::new();
        self.size = 0;
    }

    pub(super) fn forget_after(&mut self, place: u64) {
        while let Some((&last, _)) = self.kept.last_key_value().filter(|(last, _)| **last > place) {
            self.remove(last);
        }
    }

    /// Takes out the last one at or before `place`, and forgets those before it.
    pub(super) fn take_up_to(&mut self, place: u64) -> Option<Box<Snapshot<G>>> {
        let places: Vec<u64> = self.kept.range(..=place).map(|(place, _)| *place).collect();
        places.into_iter().fold(None, |_, place| self.remove(place))
    }

    pub(super) fn after(&self, place: u64) -> Option<u64> {
        self.kept.range(place.checked_add(1)?..).next().map(|(place, _)| *place)
    }

    /// Where places are steps: the nearest keyframe that going back from `cursor` will want, and that is missing.
    /// `None` too if the budget could not hold all those of this `size`.
    pub(super) fn missing_behind(&self, cursor: u64, size: usize) -> Option<u64> {
        let first = *self.kept.keys().next()?;
        let ranks = PLAY_RANK..cursor.checked_sub(first)?.checked_ilog2()? + 1;
        let wanted =
            ranks.clone().flat_map(|rank| [0, 1].map(|back| (cursor >> rank).saturating_sub(back) << rank));
        let missing = wanted.filter(|place| *place > first && !self.kept.contains_key(place));
        missing.max().filter(|_| self.budget / size > 3 * ranks.len())
    }

    /// Drops keyframes that are worth less than `worth`, the least first, until the rest fit in `size`.
    fn shrink_to(&mut self, size: usize, worth: (u64, (u32, u64)), cursor: u64) -> bool {
        while self.size > size {
            // Only two of each rank are not far, so these searches are short.
            let mut entries = self.by_rank.iter().map(|entry| (nearness(*entry, cursor), *entry));
            let least =
                entries.clone().find(|(nearness, _)| *nearness == 0).or_else(|| entries.by_ref().min());
            let Some((_, (_, place))) = least.filter(|least| *least < worth) else { return false };
            self.remove(place);
        }
        true
    }

    fn remove(&mut self, place: u64) -> Option<Box<Snapshot<G>>> {
        let Keyframe { snapshot, size } = self.kept.remove(&place)?;
        self.size -= size;
        self.by_rank.remove(&(rank_of(snapshot.steps), place));
        Some(snapshot)
    }
}

impl<G: Storable> Keyframes<G> {
    /// The memory that a keyframe of this snapshot would take. It fails if the world cannot be serialized.
    pub(crate) fn size_of(&mut self, snapshot: &Snapshot<G>) -> Result<usize> {
        let [worlds, inputs] = &mut self.gauges;
        let on_heap = snapshot.inputs.iter().map(|input| inputs.heap_of(input).unwrap_or(0)).sum::<usize>();
        let entries = tree_entry::<(u64, Keyframe<G>)>() + tree_entry::<(u32, u64)>();
        let own = size_of_val(snapshot) + size_of_val(&snapshot.inputs[..]) + on_heap + entries;
        Ok(own.saturating_add(worlds.heap_of(&snapshot.world)?))
    }
}
