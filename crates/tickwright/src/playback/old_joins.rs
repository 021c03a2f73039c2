//! Finds out by playing where a replay of format version 2 was joined: see `file/old_joins.rs`.

use std::ops::Range;

use super::cursor::Cursor;
use crate::Storable;
use crate::file::TableChoice;
use crate::stepper::Stepper;

/// The readings are first played this far, and then twice as far each time that more than one holds.
const FIRST_STEPS: u32 = 64;

impl<G: Storable> Cursor<G> {
    /// Gives each stretch of the file the reading under which it plays as recorded. It leaves the game anywhere.
    pub(crate) fn find_old_joins(&mut self, game: &mut Stepper<G>) {
        if self.file.tape.stretch_count() == 0 || !self.compares_checksums(&game.game) {
            return;
        }
        let mut choice = TableChoice::default();
        for stretch in 0..self.file.tape.stretch_count() {
            if let Some(positions) = self.file.tape.enter_stretch(stretch, &mut choice) {
                self.narrow(game, stretch, positions, &mut choice);
            }
            self.file.tape.read_stretch_as(stretch, &choice.readings[0]);
        }
        self.file.tape.measure_time();
    }

    /// Keeps the readings that play furthest.
    fn narrow(
        &mut self,
        game: &mut Stepper<G>,
        stretch: usize,
        positions: Range<u32>,
        choice: &mut TableChoice,
    ) {
        let mut goal = positions.start;
        while choice.readings.len() > 1 && goal < positions.end {
            goal = positions.end.min(goal + (goal - positions.start).max(FIRST_STEPS));
            let mut reaches = Vec::new();
            for reading in &choice.readings {
                self.file.tape.read_stretch_as(stretch, reading);
                reaches.push(self.first_difference(game, positions.start..goal).unwrap_or(u32::MAX));
            }
            let furthest = reaches.iter().copied().max();
            let mut reaches = reaches.into_iter();
            choice.readings.retain(|_| reaches.next() == furthest);
            if furthest != Some(u32::MAX) {
                return;
            }
        }
    }

    fn first_difference(&mut self, game: &mut Stepper<G>, positions: Range<u32>) -> Option<u32> {
        if positions.start == 0 {
            self.start(game).ok();
        } else {
            self.forget(positions.start);
        }
        self.check_up_to(game, positions.end);
        self.divergence.as_ref().map(|(position, _)| *position)
    }
}
