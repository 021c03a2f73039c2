//! A short stretch of random play from a known moment. It follows from its seed, so no inputs need be kept.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::lens::{Habits, Lens, Moment, Sample};
use super::scenery::Scenery;
use super::subject::{Fault, Hold, Stop, Subject};
use crate::progress::Worker;
use crate::trial::Trial;
use crate::{Game, Result, Rng, Snapshot, Storable};

pub(super) struct Trip<G: Game> {
    pub(super) from: Arc<Moment<G>>,
    pub(super) seed: u64,
    pub(super) steps: u32,
}

/// Where a trip stood after one of its holds.
pub(super) struct Sighting<G: Game> {
    pub(super) steps: u32,
    /// One for each lens.
    pub(super) cells: Vec<u64>,
    /// It is kept if a cell is new.
    pub(super) state: Option<Snapshot<G>>,
}

pub(super) struct Report<G: Game> {
    pub(super) sightings: Vec<Sighting<G>>,
    pub(super) habits: Habits,
    /// The groups that it has left changed.
    pub(super) changed: BTreeMap<u64, u64>,
    /// The fields that it has shown to be no scenery.
    pub(super) changed_scenery: Vec<u64>,
    pub(super) steps: u32,
    pub(super) fault: Option<Fault>,
}

/// What the trips of one round look through.
pub(super) struct Sight<'a, G: Game> {
    pub(super) lenses: &'a [Lens<G>],
    pub(super) scenery: &'a Scenery,
}

pub(super) type Outcome<G> = Result<Report<G>>;

/// Plays the first `steps` of a seed, and shows each hold to `see` once it has been played.
pub(super) fn wander<G: Game>(
    subject: &Subject<'_, G>,
    trial: &mut Trial<G>,
    seed: u64,
    mut steps: u32,
    mut see: impl FnMut(Hold<G>, Option<&Snapshot<G>>),
) -> Option<Fault> {
    let mut rng = Rng::new(seed);
    // Some bugs need quick taps, and others a long hold.
    let longest = 1 + rng.below(8);
    while steps > 0 {
        let mut inputs = trial.state.inputs.clone();
        let shared = (subject.inputs.choose)(&mut rng, 0, &trial.state.world);
        let is_together = inputs.len() > 1 && rng.chance(0.1);
        for (player, input) in inputs.iter_mut().enumerate() {
            match rng.below(8) {
                0 => *input = G::Input::default(),
                1 | 2 if !is_together => {}
                _ if player == 0 || is_together => input.clone_from(&shared),
                _ => *input = (subject.inputs.choose)(&mut rng, player, &trial.state.world),
            }
        }
        let most = 1 << rng.below(longest);
        let mut hold = Hold { inputs, steps: (1 + rng.below(most)).min(steps), length: subject.length };
        let stop = subject.play(trial, &mut hold);
        steps -= hold.steps;
        see(hold, stop.is_none().then_some(&trial.state));
        match stop {
            Some(Stop::Fault(fault)) => return Some(fault),
            Some(Stop::Quit) => break,
            None => {}
        }
    }
    None
}

fn travel<G: Storable>(subject: &Subject<'_, G>, trip: &Trip<G>, sight: &Sight<'_, G>) -> Outcome<G> {
    let Sight { lenses, scenery } = *sight;
    let mut sightings = Vec::new();
    let mut habits = Habits::default();
    let mut steps = 0;
    let mut failure = None;
    let first = Sample::of(&trip.from.state, scenery)?.groups();
    let mut before = first.clone();
    let mut seen = BTreeSet::new();
    let mut trial = Trial::new(trip.from.state.clone());
    let fault = wander(subject, &mut trial, trip.seed, trip.steps, |hold, state| {
        steps += hold.steps;
        let Some(state) = state else { return };
        let Ok(sample) = Sample::of(state, scenery).map_err(|error| failure = Some(error)) else { return };
        let groups = sample.groups();
        let cells: Vec<_> = lenses.iter().map(|lens| lens.cell_of(&sample, &groups)).collect();
        let unknown = cells.iter().enumerate().filter(|(lens, cell)| !lenses[*lens].cells.contains_key(cell));
        let is_new = unknown.filter(|(lens, cell)| seen.insert((*lens, **cell))).count() > 0;
        sightings.push(Sighting { steps, cells, state: is_new.then(|| state.clone()) });
        habits.look(&before, &groups);
        before = groups;
    });
    before.retain(|group, hash| first.get(group) != Some(hash));
    let changed_scenery = if fault.is_none() { scenery.changed_in(&trial.state.world)? } else { Vec::new() };
    failure.map_or(Ok(Report { sightings, habits, changed: before, changed_scenery, steps, fault }), Err)
}

pub(super) fn in_turn<G: Storable>(
    subject: &Subject<'_, G>,
    trips: &[Trip<G>],
    sight: &Sight<'_, G>,
    _workers: &[Worker],
) -> Vec<Outcome<G>> {
    trips.iter().map(|trip| travel(subject, trip, sight)).collect()
}

pub(super) fn side_by_side<G: Storable + Sync + Game<World: Send + Sync, Input: Send + Sync>>(
    subject: &Subject<'_, G>,
    trips: &[Trip<G>],
    sight: &Sight<'_, G>,
    workers: &[Worker],
) -> Vec<Outcome<G>> {
    std::thread::scope(|scope| {
        let shares = trips.chunks(trips.len().div_ceil(workers.len()).max(1));
        let start = |(trips, worker)| {
            scope.spawn(move || in_turn(&Subject { worker, ..*subject }, trips, sight, &[]))
        };
        let threads: Vec<_> = shares.zip(workers).map(start).collect();
        let outcomes = threads.into_iter().map(|thread| thread.join());
        outcomes
            .flat_map(|outcome| outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
