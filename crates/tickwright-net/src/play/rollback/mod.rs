//! The simulation and its recent past: `agreed` ≤ `confirmed` ≤ `current`.
//!
//! A position is *confirmed* once every input before it is known here, and *agreed* once every player's world
//! has been found equal at or after it, or it is too old to keep. What cannot be taken back waits for
//! confirmation, and the replay waits for agreement, so that after a desync it can end on the very step.
//!
//! Every world from `agreed` to `confirmed` is kept. Those that rest on guesses are kept too, unless nearly all guesses
//! have lately been wrong: the next rollback would then begin at the confirmed world anyway.

mod past;
mod recording;

use std::collections::VecDeque;

use tickwright::file::{Recording, ReplayOutput};
use tickwright::{
    Checksum, Clock, Error, Frame, InputSource, Rate, Requests, Result, RunAhead, Seat, Sim, Snapshot,
    Storable,
};

use self::past::{Cut, Past};
use super::log::{Log, MAX_LAG};
use super::picture::Picture;
use crate::Options;
use crate::party::Seats;

/// Only every so many worlds are hashed. The others are kept, and hashed if a desync is to be traced.
const CHECK_EVERY: u32 = 8;
/// Guessed worlds are not kept once so many of the last 16 rounds of news have caused a deep rollback. A guess that is then
/// right costs its steps again.
const SPARSE_FROM: u32 = 14;

pub(super) struct Rollback<G: Storable> {
    sim: Sim<G>,
    rate: Rate,
    /// The number of steps before the match.
    origin: u64,
    /// The position at which this peer began.
    start: u32,
    past: Past<G>,
    pub(super) current: u32,
    pub(super) confirmed: u32,
    pub(super) agreed: u32,
    /// Nothing past it is shown or recorded.
    pub(super) end: u32,
    /// The positions and checksums of the latest confirmed worlds that are compared.
    pub(super) checks: VecDeque<(u32, u32)>,
    /// The position and the save of the latest confirmed cut.
    pub(super) shared: Option<(u32, Option<Vec<u8>>)>,
    pub(super) picture: Picture<G>,
    pub(super) run_ahead: Option<RunAhead<G>>,
    inputs: Vec<G::Input>,
    /// How far the inputs were known at the last correction, and a bit for whether each of the last went back far.
    known: u32,
    deep_rollbacks: u16,
    /// Still set outside a step only if update panicked.
    is_in_step: bool,
    /// It has been given every moment up to `agreed`.
    recording: Option<Recording<G>>,
    /// Of a recording that waits for the next cut: only there does the match go on from a world that a file can hold.
    waiting_output: Option<ReplayOutput>,
    pub(super) recording_error: Option<Error>,
    is_recording_error_reported: bool,
}

impl<G: Storable> Rollback<G> {
    pub(super) fn new(sim: Sim<G>, start: u32, rate: Rate, options: Options) -> Self {
        // An agreement takes three trips, each of which may be as long as the lead.
        let mut past = Past::new(3 * options.lead() + 2 * CHECK_EVERY + 4);
        past.begin(start, sim.snapshot());
        past.keep(start, sim.snapshot());
        Self {
            rate,
            origin: sim.steps().saturating_sub(start.into()),
            start,
            past,
            current: start,
            confirmed: start,
            agreed: start,
            end: u32::MAX,
            checks: VecDeque::new(),
            shared: None,
            picture: Picture::new(sim.world()),
            run_ahead: None,
            inputs: Vec::new(),
            known: start,
            deep_rollbacks: 0,
            is_in_step: false,
            recording: None,
            waiting_output: None,
            recording_error: None,
            is_recording_error_reported: false,
            sim,
        }
    }

    pub(super) fn sim(&self) -> &Sim<G> {
        &self.sim
    }

    pub(super) fn into_sim(self) -> Sim<G> {
        self.sim
    }

    /// Only for its history: no step may be run on it.
    pub(super) fn sim_mut(&mut self) -> &mut Sim<G> {
        &mut self.sim
    }

    /// For a guessed world that was not kept, this is the last one before it that was.
    pub(super) fn snapshot(&self, position: u32) -> &Snapshot<G> {
        self.past.nearest(position.min(self.end), self.current, self.sim.snapshot())
    }

    fn has_world(&self, position: u32) -> bool {
        position == self.current || self.past.at(position).snapshot.is_some()
    }

    pub(super) fn step_number(&self, position: u32) -> u64 {
        self.origin + u64::from(position)
    }

    /// Ends on a step, or on the confirmed one if that is later.
    pub(super) fn set_last_step(&mut self, step: u64) {
        let position = step.saturating_sub(self.origin).try_into().unwrap_or(u32::MAX);
        self.end_at(position.max(self.confirmed));
    }

    pub(super) fn end_at(&mut self, position: u32) {
        self.end = self.end.min(position);
    }

    pub(super) fn is_over(&self) -> bool {
        self.agreed >= self.end.max(1)
    }

    /// How many steps are known, but cannot be confirmed until they have run again, since their worlds were not kept.
    pub(super) fn unconfirmable(&self, known: u32) -> u32 {
        let known = known.min(self.current);
        (self.confirmed + 1..=known)
            .find(|position| !self.has_world(*position))
            .map_or(0, |first| known + 1 - first)
    }

    /// The first of the two positions on show whose world was not kept, since a step that was to come has not.
    pub(super) fn lacking_on_show(&self) -> Option<u32> {
        let on_show = self.current.min(self.end);
        (on_show.saturating_sub(1).max(self.confirmed)..=on_show).find(|position| !self.has_world(*position))
    }

    /// The position before the first step that the log now shows to have been guessed wrong.
    fn last_right(&mut self, log: &Log<G>) -> Option<u32> {
        let Self { past, sim, inputs, .. } = self;
        (self.confirmed..self.current).take_while(|&before| !past.at(before).has_quit).find(|&before| {
            let (last, next) = (past.at(before), past.at(before + 1));
            let changes = log.inputs(sim.game(), (&last.inputs, last.present), before + 1, inputs);
            next.inputs != *inputs || changes != next.cut.as_ref().map_or(0, |cut| cut.changes)
        })
    }

    /// Runs again the steps that were guessed wrong, or whose worlds are now needed, and returns how many.
    pub(super) fn correct(&mut self, log: &Log<G>, clock: &mut Clock, is_step_coming: bool) -> Result<u32> {
        let known = log.known();
        let goal = self.current;
        let right = self.last_right(log);
        if std::mem::replace(&mut self.known, known) < known {
            let is_deep = right.is_some_and(|right| 3 * (goal - right) >= 2 * (goal - self.confirmed));
            self.deep_rollbacks = self.deep_rollbacks << 1 | u16::from(is_deep);
        }
        let lacking = (self.unconfirmable(known) > 0).then(|| known.min(goal) - self.unconfirmable(known));
        let unshown = self.lacking_on_show().filter(|_| !is_step_coming);
        let Some(from) = right.into_iter().chain(lacking).chain(unshown).min() else { return Ok(0) };
        let is_sparse = right.is_some() && self.deep_rollbacks.count_ones() >= SPARSE_FROM;

        let on_show = goal.min(self.end);
        let (from, snapshot) = self.past.kept_up_to(from);
        self.picture.rewind(from, self.past.nearest(on_show, goal, self.sim.snapshot()).world());
        self.sim.roll_back(snapshot);
        self.current = from;
        if let Some(ahead) = &mut self.run_ahead {
            ahead.forget();
        }
        for position in from..goal {
            // The picture blends from the world before the one on show.
            let is_shown = position + 1 >= self.end || (position + 1 == goal && !is_step_coming);
            self.step(log, true, !is_sparse || position <= known || is_shown)?;
        }
        self.picture.correct(self.past.nearest(on_show, goal, self.sim.snapshot()).world());
        self.picture.settle(self.sim.game(), clock);
        Ok(goal - from)
    }

    /// Runs the next step. With no clock, its one-shots are not shown.
    pub(super) fn advance(&mut self, log: &Log<G>, clock: Option<&mut Clock>) -> Result<()> {
        // The agreed moment, and the one before it, stay in the ring.
        self.agree((self.current + 3).saturating_sub(self.past.len()));
        if let Some(ahead) = &mut self.run_ahead {
            ahead.before_step(&self.sim);
        }
        self.step(log, clock.is_some(), true)?;
        match (&mut self.run_ahead, &clock) {
            (Some(ahead), Some(clock)) if self.current <= self.end => {
                ahead.after_step(&self.sim, &mut self.picture.presenter, clock)
            }
            (Some(ahead), _) => ahead.forget(),
            (None, _) => {}
        }
        if let Some(clock) = clock {
            self.picture.settle(self.sim.game(), clock);
        }
        Ok(())
    }

    /// A world is copied only as the simulation leaves it, and only if it `is_kept`.
    fn step(&mut self, log: &Log<G>, is_shown: bool, is_kept: bool) -> Result<()> {
        if is_kept {
            self.past.keep(self.current, self.sim.snapshot());
        }
        let position = self.current + 1;
        let last = self.past.at(self.current);
        let has_quit = last.has_quit;
        let mut requests = Requests::default();
        let changes = if has_quit {
            0
        } else {
            log.inputs(self.sim.game(), (&last.inputs, last.present), position, &mut self.inputs)
        };
        self.past.at_mut(position).cut = (changes > 0).then(|| {
            for (player, data) in log.presence(position) {
                self.sim.set_presence(player, data);
            }
            Box::new(Cut { changes, saved: self.sim.snapshot().clone(), save: self.sim.share().ok() })
        });
        if !has_quit {
            self.is_in_step = true;
            requests = self.sim.step(&self.inputs);
            self.is_in_step = false;
        }
        self.current = position;

        let slot = self.past.begin(position, self.sim.snapshot());
        slot.requests = requests;
        slot.has_quit = has_quit || requests.quit();
        slot.irreversible.clear();
        if !has_quit && position <= self.end {
            let effects = self.sim.effects().iter();
            slot.irreversible
                .extend(effects.filter(|effect| self.sim.game().is_irreversible(effect)).cloned());
            if is_shown {
                self.picture.note(position, &self.sim, requests);
            }
        }
        Ok(())
    }

    /// Confirms the steps up to `position` that have run. With no clock, their slow motion is passed over.
    pub(super) fn confirm(&mut self, position: u32, mut clock: Option<&mut Clock>) -> Result<()> {
        while self.confirmed < position.min(self.current) && self.has_world(self.confirmed + 1) {
            self.confirmed += 1;
            if self.confirmed.is_multiple_of(CHECK_EVERY) {
                self.checks.pop_front_if(|(at, _)| *at + MAX_LAG < self.confirmed);
                self.checks.push_back((self.confirmed, self.sum(self.confirmed)?));
            }
            let slot = self.past.at_mut(self.confirmed);
            if let Some(cut) = &mut slot.cut {
                self.shared = Some((self.confirmed - 1, cut.save.take()));
            }
            if self.confirmed <= self.end {
                self.picture.presenter.deliver(&slot.irreversible);
                if let Some(((speed, span), clock)) = slot.requests.slow_motion().zip(clock.as_mut()) {
                    clock.slow_motion(speed, span)?;
                }
                if slot.has_quit {
                    self.end_at(self.confirmed);
                }
            }
        }
        self.picture.confirm(self.confirmed);
        Ok(())
    }

    pub(super) fn agree(&mut self, position: u32) {
        let agreed = position.clamp(self.agreed, self.confirmed);
        self.record_up_to(agreed);
        for unneeded in self.agreed.saturating_sub(1)..agreed.min(self.end).saturating_sub(1) {
            self.past.release(unneeded);
        }
        self.agreed = agreed;
    }

    /// The checksum of the world at a position from `agreed` to `confirmed`, cut to 32 bits.
    pub(super) fn sum(&self, position: u32) -> Result<u32> {
        Ok(Checksum::of(self.past.nearest(position, self.current, self.sim.snapshot()).world())?.to_u64()
            as u32)
    }

    /// A save of a position from `agreed` to `confirmed`. No step may run after it.
    pub(super) fn save(&mut self, position: u32) -> Result<Vec<u8>> {
        self.past.keep(self.current, self.sim.snapshot());
        // This keeps the history, in which a desync can be looked for.
        self.sim.roll_back(self.past.kept_up_to(position).1);
        self.sim.save()
    }

    /// Runs the next step early. The players at this machine have the `seats`.
    pub(super) fn look_ahead(
        &mut self,
        log: &Log<G>,
        clock: &Clock,
        seats: Seats,
        source: &(impl InputSource<G> + ?Sized),
    ) {
        let Some(ahead) = &mut self.run_ahead else { return };
        let (next, last) = (self.current + 1, self.past.at(self.current));
        let changes = log.inputs(self.sim.game(), (&last.inputs, last.present), next, &mut self.inputs);
        // With no input delay, their input for it has yet to be taken.
        for (local, player) in seats.iter().enumerate().filter(|(_, player)| log.awaits_own(*player, next)) {
            if let Some(input) = source.peek(Seat::online(player, local), self.sim.world()) {
                self.inputs[player] = input;
            }
        }
        let inputs = (changes == 0 && !last.has_quit && next <= self.end).then_some(&self.inputs[..]);
        ahead.after_frame(&mut self.sim, &mut self.picture.presenter, clock, inputs);
    }

    pub(super) fn frame(&self, alpha: f32) -> Frame<'_, G> {
        let on_show = self.current.min(self.end);
        let [previous, current] = [on_show.saturating_sub(1).max(self.start), on_show]
            .map(|position| self.snapshot(position).world());
        let frame = self.picture.presenter.frame_between(
            previous,
            current,
            if self.current > self.end { 1.0 } else { alpha },
        );
        match &self.run_ahead {
            Some(ahead) if self.current <= self.end => ahead.frame(frame, &self.sim),
            _ => frame,
        }
    }
}
