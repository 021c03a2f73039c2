//! Ways to tell whether a moment is new.
//!
//! Seen whole, every moment is: a clock or a cloud has always moved. So a *lens* sees only the fields that seldom
//! change, such as keys and doors, and up to three others, coarsely. Moments that look alike through it share a
//! *cell*. Nobody knows which fields matter, so lenses are drawn at random, mostly from the fields that inputs
//! affect, and keep being replaced.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::scenery::Scenery;
use crate::state::fields::{Id, Part, Token, Visitor, mix, visit};
use crate::{Game, Result, Rng, Snapshot, Storable};

/// A moment that can be played on from.
pub(super) struct Moment<G: Game> {
    pub(super) state: Snapshot<G>,
    /// The last of the legs that lead to it. The start has none.
    pub(super) leg: Option<usize>,
}

/// Each value in a world: its field, its hash, and its number if it is one.
#[derive(Default)]
pub(super) struct Sample(Vec<(Id, u64, Option<f64>)>);

struct Sampler<'a>(Sample, &'a Scenery);

impl Visitor for Sampler<'_> {
    #[inline]
    fn enter(&mut self, _: Part<'_>, id: Id) -> bool {
        !self.1.holds(id)
    }

    #[inline]
    fn value(&mut self, token: Token<'_>, id: Id) {
        if !matches!(token, Token::Map(_) | Token::Tuple(_)) {
            self.0.0.push((id, token.hash_at(id), token.number()));
        }
    }
}

impl Sample {
    pub(super) fn of<G: Storable>(state: &Snapshot<G>, scenery: &Scenery) -> Result<Self> {
        let mut sampler = Sampler(Self::default(), scenery);
        visit(&state.world, &mut sampler).map(|()| sampler.0)
    }

    /// A hash for each group of fields.
    pub(super) fn groups(&self) -> BTreeMap<u64, u64> {
        let mut groups = BTreeMap::<_, u64>::new();
        for (id, hash, _) in &self.0 {
            groups.entry(id.group).and_modify(|sum| *sum = sum.wrapping_add(*hash)).or_insert(*hash);
        }
        groups
    }
}

/// How often each group of fields has changed from one look to the next.
#[derive(Default)]
pub(super) struct Habits {
    looks: u32,
    changes: BTreeMap<u64, u32>,
    /// Whether it has ever come out differently for different inputs. A cloud does not.
    answers: BTreeMap<u64, bool>,
}

impl Habits {
    pub(super) fn look(&mut self, before: &BTreeMap<u64, u64>, after: &BTreeMap<u64, u64>) {
        self.looks += 1;
        for (group, _) in after.iter().filter(|(group, hash)| before.get(group) != Some(hash)) {
            *self.changes.entry(*group).or_default() += 1;
        }
    }

    /// Takes the groups that two trips of one length have changed, from one moment.
    pub(super) fn compare(&mut self, twins: [&BTreeMap<u64, u64>; 2]) {
        for group in twins.into_iter().flat_map(BTreeMap::keys) {
            *self.answers.entry(*group).or_default() |= twins[0].get(group) != twins[1].get(group);
        }
    }

    pub(super) fn add(&mut self, other: Self) {
        self.looks += other.looks;
        for (group, count) in other.changes {
            *self.changes.entry(group).or_default() += count;
        }
    }
}

pub(super) struct Cell<G: Game> {
    pub(super) moment: Arc<Moment<G>>,
    pub(super) visits: u32,
}

pub(super) struct Lens<G: Game> {
    /// Groups that it does not see, unless a field of theirs is in `coarse`.
    hidden: BTreeSet<u64>,
    /// Fields, each with the width of its cells.
    coarse: Vec<(u64, f64)>,
    pub(super) cells: BTreeMap<u64, Cell<G>>,
}

impl<G: Game> Lens<G> {
    /// `samples` are of moments that have been reached.
    pub(super) fn random(rng: &mut Rng, habits: &Habits, samples: &[Sample]) -> Self {
        let seldom = habits.looks >> (2 + rng.below(5));
        let blindness = [0.0, 0.0, 0.3, 0.8][rng.below(4) as usize];
        // Now and then a bug needs only time to pass.
        let wants_answers = rng.chance(0.85);
        let is_deaf = |group: &u64| wants_answers && habits.answers.get(group) == Some(&false);
        let hidden = habits.changes.iter();
        let hidden =
            hidden.filter(|(group, count)| **count > seldom || is_deaf(group) || rng.chance(blindness));
        let hidden: BTreeSet<u64> = hidden.map(|(group, _)| *group).collect();
        let groups = Vec::from_iter(hidden.iter().copied().filter(|group| !is_deaf(group)));
        let mut coarse = Vec::new();
        for _ in 0..[0, 1, 1, 1, 2, 2, 2, 3][rng.below(8) as usize] {
            let (Some(group), Some(sample)) = (rng.pick(&groups), rng.pick(samples)) else { break };
            // By hash, since a map's order may differ between runs. Two at once catch both halves of a position.
            let salt = rng.next_u32().into();
            let mut fields: Vec<_> =
                sample.0.iter().filter(|(id, ..)| id.group == *group).map(|it| it.0.field).collect();
            fields.sort_unstable_by_key(|field| mix(*field, salt));
            let parts = f64::from(2 << rng.below(5));
            for field in fields.into_iter().take(1 + rng.below(2) as usize) {
                let values = samples.iter().flat_map(|sample| &sample.0).filter(|(id, ..)| id.field == field);
                let (least, most) = values
                    .filter_map(|it| it.2)
                    .fold((f64::MAX, f64::MIN), |(a, b), it| (a.min(it), b.max(it)));
                coarse.push((field, if most > least { (most - least) / parts } else { 1.0 }));
            }
        }
        Self { hidden, coarse, cells: BTreeMap::new() }
    }

    /// `groups` are the sample's.
    pub(super) fn cell_of(&self, sample: &Sample, groups: &BTreeMap<u64, u64>) -> u64 {
        let seen = groups.iter().filter(|(group, _)| !self.hidden.contains(group)).map(|(_, hash)| *hash);
        let coarse = self.coarse.iter().flat_map(|&(field, width)| {
            let values = sample.0.iter().filter(move |(id, ..)| id.field == field);
            values.map(move |(_, hash, number)| {
                number.map_or(*hash, |it| mix(field, (it / width).floor() as i64 as u64))
            })
        });
        seen.chain(coarse).fold(0, u64::wrapping_add)
    }

    /// The fewer visits a cell has had, the likelier it is.
    pub(super) fn rare_cell(&mut self, rng: &mut Rng) -> Option<&mut Cell<G>> {
        let weight = |cell: &Cell<G>| 1.0 / f64::from(cell.visits + 1).powi(2);
        let mut left = f64::from(rng.unit()) * self.cells.values().map(weight).sum::<f64>();
        self.cells.values_mut().find(|cell| {
            left -= weight(cell);
            left <= 0.0
        })
    }
}
