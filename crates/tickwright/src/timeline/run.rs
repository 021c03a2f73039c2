//! All that has happened to a game, for the debugger. Unlike a history, it goes on across loads and rewinds.
//!
//! A place in it is a *position*: the number of steps so far. A *cut* replaces the world at its position.

use std::collections::BTreeMap;
use std::mem::discriminant;

use super::Keyframes;
use super::inputs::Inputs;
use super::lineage::{Lineage, Link};
use super::trail::Trail;
use crate::state::field::Field;
use crate::stepper::Stepper;
use crate::time::StepLength;
use crate::trial::Trial;
use crate::{Game, Snapshot, Storable, Timestep};

/// For keyframes, and as much again for cuts and inputs.
const BYTES: usize = 128 << 20;
/// 23 hours at 60 Hz.
pub(crate) const MOST_STEPS: u64 = 5_000_000;
/// Keyframes lie this far apart, until a seek lays more.
const SPACING: u64 = 256;

pub(crate) struct Cut<G: Game> {
    pub(crate) state: Snapshot<G>,
    pub(crate) timestep: Timestep,
    /// How a replay gets there without storing the world, if it can.
    pub(crate) link: Option<Link>,
    size: usize,
}

pub(crate) struct Run<G: Game> {
    /// By the position that they lead to.
    pub(crate) inputs: Inputs<G::Input>,
    /// One is at 0.
    pub(crate) cuts: BTreeMap<u64, Cut<G>>,
    cut_bytes: usize,
    keyframes: Keyframes<G>,
    /// For each position, a bit for each of the `kinds` that its step emitted.
    pub(crate) effects: Vec<u32>,
    pub(crate) kinds: Vec<G::Effect>,
    /// The position from which the next step panics, and its message.
    pub(crate) fault: Option<(u64, String)>,
    /// How the live game's world follows from the one at the end.
    pub(crate) lineage: Lineage,
    /// With its last hash.
    pub(crate) watched: Option<(Field, u64)>,
    /// Where that first changed.
    pub(crate) alarm: Option<u64>,
    /// Under live editing: of the world that leaves each position, as far as that is known.
    pub(crate) trail: Option<Trail>,
}

/// A copy of the game somewhere along a run.
pub(crate) struct Head<G: Game> {
    pub(crate) at: u64,
    pub(crate) trial: Trial<G>,
}

impl<G: Game> Run<G> {
    /// The position after the last step that has inputs.
    pub(crate) fn len(&self) -> u64 {
        self.effects.len() as u64 - 1
    }

    /// The last position that can be reached.
    pub(crate) fn end(&self) -> u64 {
        self.fault.as_ref().map_or(self.len(), |(at, _)| *at)
    }

    pub(crate) fn cut_before(&self, position: u64) -> (u64, &Cut<G>) {
        self.cuts.range(..=position).next_back().map(|(at, cut)| (*at, cut)).expect("a run starts with a cut")
    }

    /// The length of the step that leaves a position.
    pub(crate) fn length_at(&self, position: u64) -> StepLength {
        self.inputs.length_of(position + 1).unwrap_or(self.cut_before(position).1.timestep.longest)
    }

    pub(crate) fn is_full(&self) -> bool {
        self.len() >= MOST_STEPS || self.cut_bytes + self.inputs.size() > BYTES
    }

    pub(crate) fn start(&self) -> Head<G> {
        Head { at: 0, trial: Trial::new(self.cut_before(0).1.state.clone()) }
    }

    /// Takes a head to the nearest whole world before `goal`, unless it is nearer as it is.
    pub(crate) fn approach(&self, head: &mut Head<G>, goal: u64) {
        let (at, cut) = self.cut_before(goal);
        let keyframe = self.keyframes.at_or_before(goal).filter(|(place, _)| *place > at);
        let (at, state) = keyframe.unwrap_or((at, &cut.state));
        if !(at..=goal).contains(&head.at) {
            head.trial.state.clone_from(state);
            head.at = at;
        }
    }

    fn mark(&mut self, position: u64, effects: &[G::Effect]) {
        self.effects[position as usize] = effects.iter().fold(0, |marks, effect| {
            let known = self.kinds.iter().position(|kind| discriminant(kind) == discriminant(effect));
            self.kinds.extend(known.is_none().then(|| effect.clone()));
            marks | 1 << (known.unwrap_or(self.kinds.len() - 1) % 32)
        });
    }

    /// Forgets all after a position.
    pub(crate) fn truncate(&mut self, position: u64) {
        self.inputs.forget_after(position);
        self.keyframes.forget_after(position);
        self.cut_bytes -= self.cuts.split_off(&(position + 1)).values().map(|cut| cut.size).sum::<usize>();
        self.effects.truncate(position as usize + 1);
        self.fault = None;
        self.truncate_trail(position);
    }

    fn truncate_trail(&mut self, position: u64) {
        if let Some(trail) = &mut self.trail {
            trail.truncate(position);
        }
    }

    /// Sets or removes a cut, and returns the one that was there.
    pub(crate) fn replace_cut(&mut self, position: u64, cut: Option<Cut<G>>) -> Option<Cut<G>> {
        let former = self.cuts.remove(&position);
        self.cut_bytes += cut.as_ref().map_or(0, |cut| cut.size);
        self.cut_bytes -= former.as_ref().map_or(0, |cut| cut.size);
        self.cuts.extend(cut.map(|cut| (position, cut)));
        self.keyframes.forget_after(position.saturating_sub(1));
        self.fault.take_if(|(at, _)| *at >= position);
        self.truncate_trail(position);
        former
    }
}

impl<G: Storable> Run<G> {
    pub(crate) fn new(start: Snapshot<G>, timestep: Timestep) -> Self {
        let mut run = Self {
            inputs: Inputs::new(),
            cuts: BTreeMap::new(),
            cut_bytes: 0,
            keyframes: Keyframes::new(BYTES),
            effects: vec![0],
            kinds: Vec::new(),
            fault: None,
            lineage: Lineage::default(),
            watched: None,
            alarm: None,
            trail: None,
        };
        run.cut(0, start, timestep, None);
        run
    }

    pub(crate) fn cut(
        &mut self,
        position: u64,
        state: Snapshot<G>,
        timestep: Timestep,
        link: Option<Link>,
    ) -> Option<Cut<G>> {
        let cut = self.new_cut(state, timestep, link);
        self.replace_cut(position, Some(cut))
    }

    pub(crate) fn new_cut(&mut self, state: Snapshot<G>, timestep: Timestep, link: Option<Link>) -> Cut<G> {
        Cut { size: self.keyframes.size_of(&state).unwrap_or(0), state, timestep, link }
    }

    pub(crate) fn push(&mut self, length: StepLength, inputs: &[G::Input]) {
        self.inputs.push(self.len() + 1, length, inputs);
        self.effects.push(0);
    }

    /// Whether its replay must be given the world before the game goes on from this step.
    #[inline]
    pub(super) fn lacks(&self, step: u64) -> bool {
        self.is_full() || self.lineage.link_to(step).is_none()
    }

    /// Makes the run end in the live game's world. It may be called again before the next step.
    pub(crate) fn catch_up(&mut self, live: &Stepper<G>) {
        if self.is_full() {
            *self = Self { watched: self.watched.take(), ..Self::new(live.state.clone(), live.timestep) };
            return;
        }
        let link = self.lineage.link_to(live.state.steps);
        // A cut from an earlier call may have been undone by a seek since.
        if link != Some(Link::NONE) || self.cuts.last_key_value().is_some_and(|(at, _)| *at == self.len()) {
            self.cut(self.len(), live.state.clone(), live.timestep, link);
        }
    }

    pub(super) fn before_step(&mut self, live: &Stepper<G>, length: StepLength) {
        self.catch_up(live);
        if self.lineage.link_to(live.state.steps).is_none() {
            self.lineage = Lineage::at(live.state.steps);
        }
        self.lineage.step_from(live.state.steps);
        let position = self.len();
        if let Some(trail) = self.trail.as_mut().filter(|trail| trail.worlds == position && !trail.is_full())
        {
            // A world that cannot be hashed only ends the trail.
            trail.push(&live.state.world).ok();
        }
        self.push(length, &live.inputs);
    }

    pub(super) fn after_step(&mut self, live: &Stepper<G>) {
        let position = self.len();
        self.mark(position, &live.effects);
        self.lay(position, &live.state, None);
        if self.has_watched_changed(&live.state.world) {
            self.alarm.get_or_insert(position);
        }
    }

    /// Since it was last asked.
    pub(crate) fn has_watched_changed(&mut self, world: &G::World) -> bool {
        self.watched
            .as_mut()
            .is_some_and(|(field, hash)| std::mem::replace(hash, field.read(world).hash) != *hash)
    }

    /// Runs the step that leaves a head's position, but not the cut after it. `None` if it panics, which leaves the
    /// head nowhere.
    pub(crate) fn step(&mut self, game: &G, head: &mut Head<G>) -> Option<()> {
        let from = std::mem::replace(&mut head.at, u64::MAX);
        let outcome = head.trial.run(game, self.inputs.of(from + 1), self.length_at(from));
        outcome.map_err(|message| self.fault = Some((from, message))).ok()?;
        head.at = from + 1;
        self.mark(head.at, &head.trial.effects);
        Some(())
    }

    /// Runs a step and any cut. On the way to a `goal`, it lays the keyframes that going back from there will want.
    pub(crate) fn advance(&mut self, game: &G, head: &mut Head<G>, goal: Option<u64>) -> Option<()> {
        self.step(game, head)?;
        match self.cuts.get(&head.at) {
            Some(cut) => head.trial.state.clone_from(&cut.state),
            None => self.lay(head.at, &head.trial.state, goal),
        }
        Some(())
    }

    /// Takes a head all the way to a position. `None` if a step on the way panics.
    pub(crate) fn reach(&mut self, game: &G, head: &mut Head<G>, goal: u64) -> Option<()> {
        self.approach(head, goal);
        (head.at..goal).try_for_each(|_| self.advance(game, head, None))
    }

    pub(crate) fn lay(&mut self, position: u64, state: &Snapshot<G>, goal: Option<u64>) {
        if (goal.is_some() || state.steps.is_multiple_of(SPACING))
            && let cursor = goal.unwrap_or(position)
            && self.keyframes.wants(position, state.steps, cursor)
            && let Ok(size) = self.keyframes.size_of(state)
        {
            self.keyframes.offer(position, state, size, cursor);
        }
    }
}
