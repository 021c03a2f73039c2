//! The job that follows one field through a whole run.

use crate::state::field::Field;
use crate::timeline::run::{Head, Run};
use crate::{Game, Storable};

/// A field at one position.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// NaN if it is absent, or no number.
    pub number: f64,
    pub has_changed: bool,
}

pub(super) struct Track<G: Game> {
    pub(super) field: Field,
    pub(super) points: Vec<Point>,
    head: Head<G>,
    hash: u64,
}

impl<G: Storable> Track<G> {
    pub(super) fn new(run: &Run<G>, field: Field) -> Self {
        let mut track = Self { field, points: Vec::new(), head: run.start(), hash: 0 };
        track.read();
        track
    }

    /// Runs a step, if one is left.
    pub(super) fn work(&mut self, game: &G, run: &mut Run<G>) -> bool {
        self.head.at < run.end() && run.advance(game, &mut self.head, None).map(|()| self.read()).is_some()
    }

    fn read(&mut self) {
        let reading = self.field.read(&self.head.trial.state.world);
        let has_changed = std::mem::replace(&mut self.hash, reading.hash) != self.hash && self.head.at > 0;
        self.points.push(Point { number: reading.number.unwrap_or(f64::NAN), has_changed });
    }

    /// At or before a position. The outer `None` means that it is not known yet.
    pub(super) fn last_change(&self, position: u64) -> Option<Option<u64>> {
        Some(
            self.points
                .get(..=position as usize)?
                .iter()
                .rposition(|point| point.has_changed)
                .map(|at| at as u64),
        )
    }

    pub(super) fn next_change(&self, position: u64, end: u64) -> Option<Option<u64>> {
        let found = (position + 1..self.points.len() as u64).find(|at| self.points[*at as usize].has_changed);
        (found.is_some() || self.points.len() as u64 > end).then_some(found)
    }
}
