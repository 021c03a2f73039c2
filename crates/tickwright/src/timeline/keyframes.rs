//! Whole worlds along a tape, within a budget of memory. When it fills, every other one goes.

use std::collections::BTreeMap;

use crate::state::Moment;

const FIRST_SPACING: u32 = 16;

#[derive(Debug)]
pub(super) struct Keyframes {
    moments: BTreeMap<u32, Moment>,
    spacing: u32,
    size: usize,
    budget: usize,
}

/// A B-tree's nodes may be half empty.
fn cost(moment: &Moment) -> usize {
    moment.size() + 2 * size_of::<Moment>()
}

impl Keyframes {
    pub(super) fn new(budget: usize) -> Self {
        Self { moments: BTreeMap::new(), spacing: FIRST_SPACING, size: 0, budget }
    }

    #[inline]
    pub(super) fn wants(&self, position: u32) -> bool {
        position.is_multiple_of(self.spacing) && !self.moments.contains_key(&position)
    }

    pub(super) fn insert(&mut self, position: u32, moment: Moment) {
        self.size += cost(&moment);
        self.moments.insert(position, moment);
        self.fit();
    }

    pub(super) fn set_budget(&mut self, budget: usize) {
        self.budget = budget;
        self.fit();
    }

    pub(super) fn at_or_before(&self, position: u32) -> Option<(u32, &Moment)> {
        self.moments.range(..=position).next_back().map(|(at, moment)| (*at, moment))
    }

    /// Forgets those past `position`.
    pub(super) fn truncate(&mut self, position: u32) {
        self.size -= self.moments.split_off(&(position + 1)).values().map(cost).sum::<usize>();
    }

    /// Removes those up to `first` and renumbers the rest from there. `first` must be a keyframe's position.
    pub(super) fn start_at(&mut self, first: u32) {
        let later = self.moments.split_off(&(first + 1));
        self.moments = later.into_iter().map(|(at, moment)| (at - first, moment)).collect();
        self.size = self.moments.values().map(cost).sum();
    }

    fn fit(&mut self) {
        while self.size > self.budget {
            self.spacing = self.spacing.saturating_mul(2);
            self.moments.retain(|at, _| *at > 0 && at.is_multiple_of(self.spacing));
            self.size = self.moments.values().map(cost).sum();
        }
    }
}
