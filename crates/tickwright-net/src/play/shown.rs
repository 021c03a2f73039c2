//! Remembers the one-shots that the player has been shown, so that a step which runs again does not repeat them.

use std::collections::VecDeque;

/// A corrected input often moves a hit by a step or two, and it is still the same hit.
const TOLERANCE: u32 = 2;

struct Shot<E> {
    at: u32,
    /// As the player was shown it, and as a step last made it.
    seen: E,
    latest: E,
}

/// Each list is in the order of its positions.
pub(super) struct Shown<E> {
    /// Those that the present timeline accounts for.
    matched: VecDeque<Shot<E>>,
    /// Those whose steps were taken back, and which no step has produced since.
    unmatched: VecDeque<Shot<E>>,
    /// Those of the steps that have just run, each with the earlier one that it has been found to be.
    fresh: Vec<(u32, E, Option<E>)>,
    /// One may come again this much later, besides the tolerance.
    pub(super) lateness: u32,
}

impl<E: Clone + PartialEq> Shown<E> {
    pub(super) fn new() -> Self {
        Self { matched: VecDeque::new(), unmatched: VecDeque::new(), fresh: Vec::new(), lateness: 0 }
    }

    /// Notes a one-shot of the step that leads to `position`.
    pub(super) fn note(&mut self, position: u32, shot: &E) {
        let seen = take_near(&mut self.unmatched, position, self.lateness, |earlier| earlier == shot);
        self.fresh.push((position, shot.clone(), seen));
    }

    /// Has each noted one `show`n, unless it is equal to one that was, or failing that `is_same`.
    pub(super) fn settle(&mut self, is_same: impl Fn(&E, &E) -> bool, mut show: impl FnMut(&E)) {
        for (at, latest, seen) in self.fresh.drain(..) {
            let seen = seen.or_else(|| {
                take_near(&mut self.unmatched, at, self.lateness, |earlier| is_same(earlier, &latest))
            });
            let seen = seen.unwrap_or_else(|| {
                show(&latest);
                latest.clone()
            });
            self.matched.push_back(Shot { at, seen, latest });
        }
    }

    /// Takes back the steps after `position`.
    pub(super) fn rewind(&mut self, position: u32) {
        let kept = self.matched.partition_point(|shot| shot.at <= position);
        if kept < self.matched.len() {
            self.unmatched.extend(self.matched.drain(kept..));
            self.unmatched.make_contiguous().sort_by_key(|shot| shot.at);
        }
    }

    /// Forgets one that was shown if no step now makes it, and says whether it did.
    pub(super) fn withdraw(&mut self, seen: &E) -> bool {
        let index = self.unmatched.iter().position(|shot| shot.seen == *seen);
        index.and_then(|index| self.unmatched.remove(index)).is_some()
    }

    /// Drops what no step after `confirmed` can match, and tells of those that never happened.
    pub(super) fn forget(&mut self, confirmed: u32, mut take_back: impl FnMut(E)) {
        let is_old = |shot: &mut Shot<E>| shot.at + TOLERANCE <= confirmed;
        while self.matched.pop_front_if(is_old).is_some() {}
        let is_old = |shot: &mut Shot<E>| shot.at + TOLERANCE + self.lateness <= confirmed;
        while let Some(shot) = self.unmatched.pop_front_if(is_old) {
            take_back(shot.seen);
        }
    }
}

fn take_near<E>(
    shots: &mut VecDeque<Shot<E>>,
    position: u32,
    lateness: u32,
    is_it: impl Fn(&E) -> bool,
) -> Option<E> {
    let first = shots.partition_point(|shot| shot.at + TOLERANCE + lateness < position);
    let mut near = shots.range(first..).take_while(|shot| shot.at <= position + TOLERANCE);
    let index = near.position(|shot| is_it(&shot.latest))?;
    shots.remove(first + index).map(|shot| shot.seen)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn new_ones(shown: &mut Shown<char>, shots: &[(u32, char)]) -> String {
        let mut new = String::new();
        for (position, shot) in shots.iter() {
            shown.note(*position, shot);
        }
        shown.settle(char::eq_ignore_ascii_case, |shot| new.push(*shot));
        new
    }

    #[test]
    fn a_shot_that_moves_two_steps_is_the_same_and_one_that_moves_three_is_new() {
        let mut shown = Shown::new();
        assert_eq!(new_ones(&mut shown, &[(10, 'a'), (10, 'b'), (14, 'c'), (14, 'd')]), "abcd");
        shown.rewind(9);
        assert_eq!(new_ones(&mut shown, &[(11, 'c'), (12, 'a'), (12, 'D'), (13, 'b')]), "cb");
    }

    #[test]
    fn equal_shots_are_counted_and_are_matched_before_like_ones() {
        let mut shown = Shown::new();
        assert_eq!(new_ones(&mut shown, &[(10, 'a'), (11, 'a')]), "aa");
        shown.rewind(9);
        assert_eq!(new_ones(&mut shown, &[(10, 'A'), (10, 'a'), (11, 'a'), (11, 'a')]), "Aa");
    }

    #[test]
    fn a_shot_that_one_rollback_loses_and_the_next_restores_is_neither_repeated_nor_taken_back() {
        let (mut shown, mut taken_back) = (Shown::new(), String::new());
        assert_eq!(new_ones(&mut shown, &[(10, 'a'), (10, 'b')]), "ab");
        shown.rewind(8);
        shown.forget(11, |shot| taken_back.push(shot));
        shown.rewind(11);
        assert_eq!(new_ones(&mut shown, &[(12, 'a')]), "");
        shown.forget(20, |shot| taken_back.push(shot));
        assert_eq!(taken_back, "b");
    }
}
