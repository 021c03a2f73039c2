//! Sends out trips from rare moments, a round at a time. A round is planned before it is played and taken in in
//! order, so threads change nothing.

use std::collections::BTreeSet;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use super::excursion::{Outcome, Report, Sight, Trip, wander};
use super::lens::{Cell, Habits, Lens, Moment, Sample};
use super::scenery::Scenery;
use super::subject::{Fault, Hold, Subject};
use crate::state::Gauge;
use crate::trial::Trial;
use crate::{Result, Rng, Storable};

pub(super) const TRIPS: usize = 32;
const LENSES: usize = 8;
/// A lens with more cells than this sees noise.
const MOST_CELLS: usize = 400;
const MEMORY: usize = 512 << 20;
/// A new lens starts with this many moments from each of the others.
const HEIRLOOMS: usize = 16;

/// The first `steps` of a trip.
struct Leg {
    after: Option<usize>,
    seed: u64,
    steps: u32,
}

struct Search<G: Storable> {
    start: Arc<Moment<G>>,
    legs: Vec<Leg>,
    lenses: Vec<Lens<G>>,
    scenery: Scenery,
    habits: Habits,
    gauge: Gauge,
    most_cells: usize,
}

/// The inputs that lead to a fault, the fault, and how many steps were searched.
type Found<G> = (Vec<Hold<G>>, Fault, u64);

pub(super) fn search<G: Storable>(
    subject: &Subject<'_, G>,
    budget: u64,
    rng: &mut Rng,
    play: impl Fn(&[Trip<G>], &Sight<'_, G>) -> Vec<Outcome<G>>,
) -> Result<Option<Found<G>>> {
    if let Some(fault) = subject.broken_invariant(&subject.start.world) {
        return Ok(Some((Vec::new(), fault, 0)));
    }
    let start = Arc::new(Moment { state: subject.start.clone(), leg: None });
    let (habits, gauge) = Default::default();
    let scenery = Scenery::of(&subject.start.world)?;
    let mut search =
        Search { start, legs: Vec::new(), lenses: Vec::new(), scenery, habits, gauge, most_cells: 0 };
    let mut spent = 0;
    while spent < budget {
        let trips = search.plan(budget - spent, rng);
        let sight = Sight { lenses: &search.lenses, scenery: &search.scenery };
        let reports: Vec<_> = play(&trips, &sight).into_iter().collect::<Result<_>>()?;
        let changed: BTreeSet<u64> =
            reports.iter().flat_map(|report| &report.changed_scenery).copied().collect();
        search.scenery.remove(&changed, &subject.start.world)?;
        if reports[0].steps == reports[1].steps {
            search.habits.compare([&reports[0].changed, &reports[1].changed]);
        }
        for (trip, mut report) in trips.iter().zip(reports) {
            spent += u64::from(report.steps);
            if let Some(fault) = report.fault.take() {
                let last = Leg { after: trip.from.leg, seed: trip.seed, steps: report.steps };
                return Ok(Some((search.retrace(subject, &last), fault, spent)));
            }
            search.take_in(trip, report);
        }
        search.change_lens(rng)?;
    }
    Ok(None)
}

impl<G: Storable> Search<G> {
    /// The first two are twins.
    fn plan(&mut self, mut left: u64, rng: &mut Rng) -> Vec<Trip<G>> {
        let mut trips: Vec<Trip<G>> = Vec::new();
        while trips.len() < TRIPS {
            let (from, steps) = match &trips[..] {
                [twin] => (twin.from.clone(), twin.steps),
                _ => (self.rare_moment(rng), 16 << rng.below(4)),
            };
            let steps = left.min(steps.into());
            left -= steps;
            let seed = u64::from(rng.next_u32()) << 32 | u64::from(rng.next_u32());
            trips.push(Trip { from, seed, steps: steps as u32 });
        }
        trips
    }

    fn rare_moment(&mut self, rng: &mut Rng) -> Arc<Moment<G>> {
        let lens = rng.below(self.lenses.len() as u32) as usize;
        let Some(cell) = self.lenses.get_mut(lens).and_then(|lens| lens.rare_cell(rng)) else {
            return self.start.clone();
        };
        cell.visits += 1;
        cell.moment.clone()
    }

    fn take_in(&mut self, trip: &Trip<G>, report: Report<G>) {
        self.habits.add(report.habits);
        let mut last = Vec::new();
        for sighting in report.sightings {
            let moment = sighting.state.map(|state| Arc::new(Moment { state, leg: Some(self.legs.len()) }));
            for (index, (lens, cell)) in self.lenses.iter_mut().zip(&sighting.cells).enumerate() {
                let has_room = lens.cells.len() < self.most_cells;
                match (lens.cells.entry(*cell), &moment) {
                    (Entry::Occupied(known), _) => {
                        known.into_mut().visits += u32::from(last.get(index) != Some(cell))
                    }
                    (Entry::Vacant(new), Some(moment)) if has_room => {
                        new.insert(Cell { moment: moment.clone(), visits: 0 });
                    }
                    _ => {}
                }
            }
            if moment.is_some_and(|moment| Arc::strong_count(&moment) > 1) {
                self.legs.push(Leg { after: trip.from.leg, seed: trip.seed, steps: sighting.steps });
            }
            last = sighting.cells;
        }
    }

    /// Replaces a lens that is full, or else the oldest.
    fn change_lens(&mut self, rng: &mut Rng) -> Result<()> {
        let mut heirlooms = vec![self.start.clone()];
        for lens in &self.lenses {
            let mut cells: Vec<_> = lens.cells.values().collect();
            cells.sort_by_key(|cell| cell.visits);
            heirlooms.extend(cells.into_iter().take(HEIRLOOMS).map(|cell| cell.moment.clone()));
        }
        heirlooms.sort_by_key(|moment| (moment.state.steps, moment.leg));
        heirlooms.dedup_by_key(|moment| moment.leg);
        let latest = &heirlooms[heirlooms.len() - 1].state.world;
        let size = size_of::<Moment<G>>() + self.gauge.heap_of(latest)?;
        self.most_cells = (MEMORY / LENSES / size).clamp(HEIRLOOMS, MOST_CELLS);

        let samples: Vec<_> =
            heirlooms.iter().map(|moment| Sample::of(&moment.state, &self.scenery)).collect::<Result<_>>()?;
        let mut lens = Lens::random(rng, &self.habits, &samples);
        for (moment, sample) in heirlooms.into_iter().zip(&samples) {
            let cell = lens.cells.entry(lens.cell_of(sample, &sample.groups()));
            cell.and_modify(|cell| cell.visits += 1).or_insert(Cell { moment, visits: 0 });
        }
        if self.lenses.len() == LENSES {
            self.lenses
                .remove(self.lenses.iter().position(|lens| lens.cells.len() >= self.most_cells).unwrap_or(0));
        }
        self.lenses.push(lens);
        Ok(())
    }

    fn retrace(&self, subject: &Subject<'_, G>, last: &Leg) -> Vec<Hold<G>> {
        let legs: Vec<_> =
            std::iter::successors(Some(last), |leg| leg.after.map(|leg| &self.legs[leg])).collect();
        let mut trial = Trial::new(subject.start.clone());
        let mut holds = Vec::new();
        for leg in legs.into_iter().rev() {
            if wander(subject, &mut trial, leg.seed, leg.steps, |hold, _| holds.push(hold)).is_some() {
                break;
            }
        }
        holds
    }
}
