//! Remembers the one-shots that the player has been shown, so that a step which runs again does not repeat them.

use std::collections::VecDeque;

/// A corrected input often moves a hit by a step or two, and it is still the same hit.
const TOLERANCE: u32 = 2;

/// Both lists are in the order of their positions.
pub(super) struct Shown<E> {
    /// Those that the present timeline accounts for.
    matched: VecDeque<(u32, E)>,
    /// Those whose steps were taken back, and which no step has produced since.
    unmatched: VecDeque<(u32, E)>,
}

impl<E: Clone + PartialEq> Shown<E> {
    pub(super) fn new() -> Self {
        Self { matched: VecDeque::new(), unmatched: VecDeque::new() }
    }

    /// Notes a one-shot of the step that leads to `position`, and says whether it has yet to be shown.
    pub(super) fn is_new(&mut self, position: u32, shot: &E) -> bool {
        self.matched.push_back((position, shot.clone()));
        let first = self.unmatched.partition_point(|(at, _)| at + TOLERANCE < position);
        let mut near = self.unmatched.range(first..).take_while(|(at, _)| *at <= position + TOLERANCE);
        let found = near.position(|(_, shown)| shown == shot);
        found.and_then(|index| self.unmatched.remove(first + index)).is_none()
    }

    /// Takes back the steps after `position`.
    pub(super) fn rewind(&mut self, position: u32) {
        let kept = self.matched.partition_point(|(at, _)| *at <= position);
        if kept < self.matched.len() {
            self.unmatched.extend(self.matched.drain(kept..));
            self.unmatched.make_contiguous().sort_by_key(|(at, _)| *at);
        }
    }

    /// Drops what no step after `confirmed` can match.
    pub(super) fn forget(&mut self, confirmed: u32) {
        for list in [&mut self.matched, &mut self.unmatched] {
            while list.pop_front_if(|(at, _)| *at + TOLERANCE <= confirmed).is_some() {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn new_ones(shown: &mut Shown<char>, shots: &[(u32, char)]) -> String {
        shots.iter().filter(|(position, shot)| shown.is_new(*position, shot)).map(|(_, shot)| shot).collect()
    }

    #[test]
    fn a_shot_that_moves_two_steps_is_the_same_and_one_that_moves_three_is_new() {
        let mut shown = Shown::new();
        assert_eq!(new_ones(&mut shown, &[(10, 'a'), (10, 'b'), (14, 'c'), (14, 'd')]), "abcd");
        shown.rewind(9);
        assert_eq!(new_ones(&mut shown, &[(11, 'c'), (12, 'a'), (12, 'd'), (13, 'b')]), "cb");
    }

    #[test]
    fn equal_shots_are_counted() {
        let mut shown = Shown::new();
        assert_eq!(new_ones(&mut shown, &[(10, 'a'), (11, 'a')]), "aa");
        shown.rewind(9);
        assert_eq!(new_ones(&mut shown, &[(10, 'a'), (11, 'a'), (11, 'a')]), "a");
    }

    #[test]
    fn a_shot_that_one_rollback_loses_and_the_next_restores_is_not_repeated() {
        let mut shown = Shown::new();
        assert_eq!(new_ones(&mut shown, &[(10, 'a')]), "a");
        shown.rewind(8);
        shown.forget(11);
        shown.rewind(11);
        assert_eq!(new_ones(&mut shown, &[(12, 'a')]), "");
    }
}
