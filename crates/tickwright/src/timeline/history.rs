//! The recent past of a live game, for rewind and undo. Inputs may take half the budget, and keyframes the rest.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::ClipStep;
use super::inputs::Inputs;
use super::keyframes::{Keyframes, tree_entry};
use crate::stepper::Stepper;
use crate::time::StepLength;
use crate::{Error, ErrorKind, Game, Result, Snapshot, Storable};

/// For each step that a rewind goes back, it may run this many ahead of need. Each rank takes half of one.
const SCOUTING: u64 = 12;
/// A longer way back in one go is a jump, after which more of the same is unlikely.
const LONGEST_STRIDE: u64 = 16;
/// The bytes that do not grow with the past: the journal, the gauges, and the roots of the trees.
const BOOKKEEPING: usize = 4096;

pub(crate) struct History<G: Game> {
    pub(crate) budget: usize,
    /// `None` while the world cannot be kept. After a rewind the game stands short of the end.
    steps: Option<RangeInclusive<u64>>,
    inputs: Inputs<G::Input>,
    /// Their places are steps, and one is at the first.
    keyframes: Keyframes<G>,
    /// For each step before which the game went on from a copy of its world, how often it did.
    copies: BTreeMap<u64, u32>,
    /// The same for the step to come.
    new_copies: u32,
    /// Copies of the game on their way to where a rewind will want keyframes.
    scouts: Vec<Snapshot<G>>,
    /// Of the latest keyframe.
    world_size: usize,
    /// Time to rewind that has not yet come to a whole step.
    owed: Duration,
    /// Why the past was last lost.
    pub(crate) error: Option<Error>,
    is_error_reported: bool,
}

impl<G: Game> History<G> {
    /// Why the past was last lost, but only once.
    pub(crate) fn new_error(&mut self) -> Option<Error> {
        let error = self.error.as_ref().filter(|_| !self.is_error_reported)?.clone();
        self.is_error_reported = true;
        Some(error)
    }
}

impl<G: Storable> History<G> {
    pub(crate) fn new(now: &Snapshot<G>, budget: usize) -> Result<Self> {
        let mut history = Self {
            budget,
            steps: None,
            inputs: Inputs::new(),
            keyframes: Keyframes::new(budget),
            copies: BTreeMap::new(),
            new_copies: 0,
            scouts: Vec::new(),
            world_size: 0,
            owed: Duration::ZERO,
            error: None,
            is_error_reported: false,
        };
        history.start_at(now).map(|()| history)
    }

    pub(crate) fn steps(&self) -> Option<RangeInclusive<u64>> {
        self.steps.clone()
    }

    /// Forgets the past, since no steps lead from it to `now`.
    pub(super) fn restart(&mut self, now: &Snapshot<G>) {
        // A loss that merely goes on is no news.
        self.is_error_reported &= self.steps.is_none();
        self.error = self.start_at(now).err().map(|error| lost(error, now));
    }

    /// The game has gone on from the copy of its world that others load.
    pub(super) fn note_copy(&mut self) {
        self.new_copies = self.new_copies.saturating_add(1);
    }

    pub(super) fn before_step(&mut self, stepper: &Stepper<G>, length: StepLength) {
        let (Some(steps), now) = (&self.steps, stepper.state.steps) else { return };
        if now < *steps.end() {
            self.inputs.forget_after(now);
            self.keyframes.forget_after(now);
            self.copies.split_off(&(now + 1));
            self.scouts.clear();
        }
        if self.new_copies > 0 {
            self.copies.insert(now.saturating_add(1), std::mem::take(&mut self.new_copies));
        }
        self.inputs.push(now.saturating_add(1), length, &stepper.inputs);
    }

    pub(super) fn after_step(&mut self, stepper: &mut Stepper<G>) {
        let now = &stepper.state;
        let wants_keyframe = self.keyframes.wants(now.steps, now.steps, now.steps);
        match &mut self.steps {
            Some(steps) => *steps = *steps.start()..=now.steps,
            // It may fit again by now. If not, the first reason stands.
            None if wants_keyframe => return drop(self.start_at(now)),
            None => return,
        }
        if let Err(error) = self.keep_up(stepper, wants_keyframe) {
            self.clear();
            self.error = Some(lost(error, &stepper.state));
            self.is_error_reported = false;
        }
    }

    /// Takes the game to the world that a step in the history led to.
    pub(crate) fn go_to(&mut self, stepper: &mut Stepper<G>, target: u64) {
        let is_copy = std::mem::take(&mut self.new_copies) > 0;
        if let Some((known, keyframe)) = self.keyframes.at_or_before(target)
            && (is_copy || !(known..=target).contains(&stepper.state.steps))
        {
            stepper.state.clone_from(keyframe);
        }
        self.run_to(stepper, target, target);
        stepper.effects.clear();
    }

    /// The game has been given the world that a step in the history led to.
    pub(crate) fn note_rollback(&mut self) {
        self.new_copies = 0;
    }

    /// The start and the steps of the `span` that leads up to a step in the history, or as much of it as is kept.
    pub(crate) fn steps_until(
        &mut self,
        stepper: &mut Stepper<G>,
        last: u64,
        span: Duration,
    ) -> Option<(Snapshot<G>, Vec<ClipStep<G>>)> {
        let first = *self.steps.as_ref()?.start();
        let mut start = last;
        let mut covered = Duration::ZERO;
        while start > first && covered < span {
            covered += self.inputs.length_of(start)?.duration_of(start);
            start -= 1;
        }
        let mut steps = Vec::new();
        for step in (start..last).map(|done| done + 1) {
            let mut from = None;
            if let Some(&copies) = self.copies.get(&step) {
                let snapshot = from.insert(self.snapshot_at(stepper, step - 1)?);
                for _ in 0..copies {
                    snapshot.reload(&stepper.game).ok()?;
                }
            }
            let inputs = self.inputs.of(step).cloned().collect();
            steps.push(ClipStep { from, is_jump: false, length: self.inputs.length_of(step)?, inputs });
        }
        Some((self.snapshot_at(stepper, start)?, steps))
    }

    /// A clone of the world that a step led to. The game stays where it is.
    fn snapshot_at(&mut self, stepper: &mut Stepper<G>, step: u64) -> Option<Snapshot<G>> {
        let mut snapshot = self.keyframes.at_or_before(step)?.1.clone();
        let cursor = stepper.state.steps;
        stepper.lend(&mut snapshot, |stepper| self.run_to(stepper, step, cursor));
        Some(snapshot)
    }

    /// The step that lies `span` of game time back from `step`, or the earliest one.
    pub(crate) fn step_back_by(&mut self, mut step: u64, span: Duration) -> u64 {
        let first = self.steps.as_ref().map_or(step, |steps| *steps.start());
        self.owed = self.owed.saturating_add(span);
        while step > first
            && let Some(length) = self.inputs.length_of(step)
            && let Some(rest) = self.owed.checked_sub(length.duration_of(step))
        {
            self.owed = rest;
            step -= 1;
        }
        if step == first {
            self.owed = Duration::ZERO;
        }
        step
    }

    /// After going back by `stride` steps, works a little towards the keyframes that going on will need. Else one
    /// frame in thousands would run thousands of updates.
    pub(crate) fn scout(&mut self, stepper: &mut Stepper<G>, stride: u64) {
        let cursor = stepper.state.steps;
        let mut allowance = SCOUTING * stride.min(LONGEST_STRIDE);
        self.scouts.retain(|scout| scout.steps < cursor);
        while allowance > 0
            && let Some(goal) = self.keyframes.missing_behind(cursor, self.world_size)
            && let Some((known, keyframe)) = self.keyframes.at_or_before(goal)
        {
            let waiting = self.scouts.iter().position(|scout| (known..goal).contains(&scout.steps));
            let mut scout = waiting.map_or_else(|| keyframe.clone(), |index| self.scouts.swap_remove(index));
            let stop = goal.min(scout.steps + allowance);
            allowance -= stop - scout.steps;
            stepper.lend(&mut scout, |stepper| self.run_to(stepper, stop, cursor));
            self.scouts.extend((stop < goal).then_some(scout));
        }
    }

    fn run_to(&mut self, stepper: &mut Stepper<G>, end: u64, cursor: u64) {
        for step in (stepper.state.steps..end).map(|done| done + 1) {
            for _ in 0..self.copies.get(&step).copied().unwrap_or(0) {
                // This world has been copied once before.
                stepper.state.reload(&stepper.game).ok();
            }
            stepper.set_inputs(self.inputs.of(step));
            stepper.run(self.inputs.length_of(step).unwrap_or(stepper.timestep.longest));
            if self.keyframes.wants(step, step, cursor) {
                // A world that cannot be kept on the way only makes the next seek longer.
                self.lay(&stepper.state, cursor).ok();
            }
        }
    }

    fn keep_up(&mut self, stepper: &mut Stepper<G>, wants_keyframe: bool) -> Result<()> {
        while self.log_size() > self.budget / 2 {
            if self.forget_oldest(stepper).is_none() {
                return self.start_at(&stepper.state);
            }
        }
        let now = &stepper.state;
        self.share_budget(now.steps);
        if wants_keyframe { self.lay(now, now.steps) } else { Ok(()) }
    }

    /// Moves the start on to the next keyframe. If that would lose most of the past, steps it on instead.
    fn forget_oldest(&mut self, stepper: &mut Stepper<G>) -> Option<()> {
        let (first, last) = self.steps.clone().filter(|steps| steps.start() < steps.end())?.into_inner();
        let next = self
            .keyframes
            .after(first)
            .filter(|next| next - first <= (last - first) / 2)
            .unwrap_or(first + 1);
        let mut start = self.keyframes.take_up_to(next)?;
        stepper.lend(&mut start, |stepper| self.run_to(stepper, next, last));
        let size = self.keyframes.size_of(&start).ok()?;
        self.keyframes.keep(next, start, size);
        self.inputs.forget_before(next.saturating_add(1));
        self.copies = self.copies.split_off(&next.saturating_add(1));
        self.steps = Some(next..=last);
        Some(())
    }

    /// The memory that all but the worlds take.
    fn log_size(&self) -> usize {
        self.inputs.size() + self.copies.len() * tree_entry::<(u64, u32)>()
    }

    fn lay(&mut self, snapshot: &Snapshot<G>, cursor: u64) -> Result<()> {
        self.measure(snapshot)?;
        self.share_budget(cursor);
        self.keyframes.offer(snapshot.steps, snapshot, self.world_size, cursor);
        Ok(())
    }

    /// Leaves room for the scouts, and while rewinding for one more.
    fn share_budget(&mut self, cursor: u64) {
        let is_rewound = self.steps.as_ref().is_some_and(|steps| cursor < *steps.end());
        let scouts = self.scouts.len() + usize::from(is_rewound && self.budget / self.world_size > 4);
        let taken = BOOKKEEPING + self.log_size() + scouts * self.world_size;
        self.keyframes.set_budget(self.budget.saturating_sub(taken), cursor);
    }

    fn measure(&mut self, snapshot: &Snapshot<G>) -> Result<()> {
        let size =
            self.keyframes.size_of(snapshot).map_err(|error| error.after("the world cannot be measured"))?;
        let (least, budget) = (size.saturating_mul(2), self.budget);
        if budget < least {
            let message =
                format!("a history of this world needs a budget of {least} bytes or more, not {budget}");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        self.world_size = size;
        Ok(())
    }

    fn start_at(&mut self, now: &Snapshot<G>) -> Result<()> {
        self.clear();
        self.measure(now)?;
        self.keyframes.keep(now.steps, now.clone().into(), self.world_size);
        self.steps = Some(now.steps..=now.steps);
        Ok(())
    }

    fn clear(&mut self) {
        self.steps = None;
        self.inputs = Inputs::new();
        self.copies.clear();
        self.new_copies = 0;
        self.scouts = Vec::new();
        self.owed = Duration::ZERO;
        self.keyframes.clear();
    }
}

fn lost<G: Game>(error: Error, now: &Snapshot<G>) -> Error {
    error.after(format_args!("the history was lost at step {}", now.steps)).at_step(now.steps)
}
