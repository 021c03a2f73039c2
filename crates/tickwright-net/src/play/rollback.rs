//! The simulation and its recent past: `agreed` ≤ `confirmed` ≤ `current`, and every moment between is kept.
//!
//! A position is *confirmed* once every input before it is known here, and *agreed* once every player's world
//! has been found equal at or after it, or it is too old to keep. What cannot be taken back waits for
//! confirmation, and the replay waits for agreement, so that after a desync it can end on the very step.

use std::collections::VecDeque;

use tickwright::file::{Recording, ReplayOutput};
use tickwright::{Checksum, Clock, Error, Frame, Rate, Requests, Result, Sim, Snapshot, Storable};

use super::log::{Log, MAX_LAG};
use super::picture::Picture;
use crate::Options;

/// Only every so many worlds are hashed. The others are kept, and hashed if a desync is to be traced.
const CHECK_EVERY: u32 = 8;

/// The state at a position, and what the step before it has left for its confirmation.
struct Slot<G: Storable> {
    snapshot: Snapshot<G>,
    cut: Option<Box<Cut<G>>>,
    requests: Requests,
    irreversible: Vec<G::Effect>,
    /// From a step that quits onwards, the world stands still while the peers catch up.
    has_quit: bool,
}

/// Before a step at which anyone comes or goes, every peer goes on from a save, as a late guest and the replay do.
struct Cut<G: Storable> {
    changes: usize,
    saved: Snapshot<G>,
    /// `None` if the world has outgrown a save. That is so on every peer, and all go on from the world as it is.
    save: Option<Vec<u8>>,
}

pub(super) struct Rollback<G: Storable> {
    sim: Sim<G>,
    rate: Rate,
    /// The number of steps before the match.
    origin: u64,
    /// The position at which this peer began.
    start: u32,
    ring: Vec<Slot<G>>,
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
    inputs: Vec<G::Input>,
    is_previous_stale: bool,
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
        let slot = |_| Slot {
            snapshot: sim.snapshot().clone(),
            cut: None,
            requests: Requests::default(),
            irreversible: Vec::new(),
            has_quit: false,
        };
        Self {
            rate,
            origin: sim.steps().saturating_sub(start.into()),
            start,
            // An agreement takes three trips, each of which may be as long as the lead.
            ring: (0..3 * options.lead() + 2 * CHECK_EVERY + 4).map(slot).collect(),
            current: start,
            confirmed: start,
            agreed: start,
            end: u32::MAX,
            checks: VecDeque::new(),
            shared: None,
            picture: Picture::new(sim.world()),
            inputs: Vec::new(),
            is_previous_stale: false,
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

    fn index(&self, position: u32) -> usize {
        (position % self.ring.len() as u32) as usize
    }

    fn slot(&self, position: u32) -> &Slot<G> {
        &self.ring[self.index(position)]
    }

    pub(super) fn snapshot(&self, position: u32) -> &Snapshot<G> {
        &self.slot(position.min(self.end)).snapshot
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
        self.is_previous_stale = true;
    }

    pub(super) fn is_over(&self) -> bool {
        self.agreed >= self.end.max(1)
    }

    /// Runs again the steps that the log now shows to have been guessed wrong, and returns how many.
    pub(super) fn correct(&mut self, log: &Log<G>, clock: &mut Clock) -> Result<u32> {
        let mut inputs = std::mem::take(&mut self.inputs);
        let right = (self.confirmed..self.current).take_while(|&before| !self.slot(before).has_quit).find(
            |&before| {
                let changes =
                    log.inputs(self.sim.game(), &self.slot(before).snapshot, before + 1, &mut inputs);
                let Slot { snapshot, cut, .. } = self.slot(before + 1);
                snapshot.inputs() != inputs || changes != cut.as_ref().map_or(0, |cut| cut.changes)
            },
        );
        self.inputs = inputs;
        let (Some(right), goal) = (right, self.current) else { return Ok(0) };
        let [from, on_show] = [right, goal.min(self.end)].map(|position| self.index(position));
        self.picture.rewind(right, self.ring[on_show].snapshot.world());
        self.sim.roll_back(&self.ring[from].snapshot);
        self.current = right;
        for _ in right..goal {
            self.step(log, true)?;
        }
        self.picture.correct(self.ring[on_show].snapshot.world());
        self.picture.settle(self.sim.game(), clock);
        Ok(goal - right)
    }

    /// Runs the next step. With no clock, its one-shots are not shown.
    pub(super) fn advance(&mut self, log: &Log<G>, clock: Option<&mut Clock>) -> Result<()> {
        // The agreed moment, and the one before it, stay in the ring.
        self.agree((self.current + 3).saturating_sub(self.ring.len() as u32));
        self.step(log, clock.is_some())?;
        if let Some(clock) = clock {
            self.picture.settle(self.sim.game(), clock);
        }
        Ok(())
    }

    fn step(&mut self, log: &Log<G>, is_shown: bool) -> Result<()> {
        let (position, has_quit) = (self.current + 1, self.slot(self.current).has_quit);
        let mut requests = Requests::default();
        if !has_quit {
            let changes = log.inputs(self.sim.game(), self.sim.snapshot(), position, &mut self.inputs);
            let mut cut = None;
            if changes > 0 {
                for (player, data) in log.presence(position) {
                    self.sim.set_presence(player, data);
                }
                cut = Some(Box::new(Cut {
                    changes,
                    saved: self.sim.snapshot().clone(),
                    save: self.sim.share().ok(),
                }));
            }
            let index = self.index(position);
            self.ring[index].cut = cut;
            self.is_in_step = true;
            requests = self.sim.step(&self.inputs);
            self.is_in_step = false;
        }
        self.current = position;
        self.is_previous_stale = true;

        let index = self.index(position);
        let slot = &mut self.ring[index];
        slot.snapshot.clone_from(self.sim.snapshot());
        slot.requests = requests;
        slot.has_quit = has_quit || requests.quit();
        if has_quit {
            slot.cut = None;
        }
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
        while self.confirmed < position.min(self.current) {
            self.confirmed += 1;
            if self.confirmed.is_multiple_of(CHECK_EVERY) {
                self.checks.pop_front_if(|(at, _)| *at + MAX_LAG < self.confirmed);
                self.checks.push_back((self.confirmed, self.sum(self.confirmed)?));
            }
            let index = self.index(self.confirmed);
            let slot = &mut self.ring[index];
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
        self.agreed = agreed;
    }

    /// The checksum of the world at a position from `agreed` to `confirmed`, cut to 32 bits.
    pub(super) fn sum(&self, position: u32) -> Result<u32> {
        Ok(Checksum::of(self.slot(position).snapshot.world())?.to_u64() as u32)
    }

    /// A save of a position from `agreed` to `confirmed`. No step may run after it.
    pub(super) fn save(&mut self, position: u32) -> Result<Vec<u8>> {
        let index = self.index(position);
        // This keeps the history, in which a desync can be looked for.
        self.sim.roll_back(&self.ring[index].snapshot);
        self.sim.save()
    }

    /// Copies the previous world once a frame, however many steps have run.
    pub(super) fn end_frame(&mut self) {
        if std::mem::take(&mut self.is_previous_stale) {
            let index = self.index(self.current.min(self.end).saturating_sub(1));
            self.picture.presenter.set_previous(self.ring[index].snapshot.world());
        }
    }

    pub(super) fn frame(&self, alpha: f32) -> Frame<'_, G> {
        let alpha = if self.current > self.end { 1.0 } else { alpha };
        self.picture.presenter.frame(self.snapshot(self.current).world(), alpha)
    }
}

/// The replay. A failure to write ends it, never the match.
impl<G: Storable> Rollback<G> {
    pub(super) fn record(&mut self, output: ReplayOutput) {
        self.waiting_output = Some(output);
        if self.agreed == self.start {
            self.start_recording(|rollback| rollback.snapshot(rollback.agreed));
        }
    }

    pub(super) fn is_recording(&self) -> bool {
        self.recording.is_some() || self.waiting_output.is_some()
    }

    pub(super) fn flush_recording(&mut self) {
        if let Some(mut recording) = self.recording.take() {
            let flushed = recording.flush(self.snapshot(self.agreed));
            self.keep_recording(flushed.map(|()| Some(recording)));
        }
    }

    /// Why the recording has stopped by itself, but only once.
    pub(super) fn new_recording_error(&mut self) -> Option<Error> {
        let error = self.recording_error.as_ref().filter(|_| !self.is_recording_error_reported)?.clone();
        self.is_recording_error_reported = true;
        Some(error)
    }

    /// Whether a recording waits for a cut, and none is on its way.
    pub(super) fn needs_cut(&self) -> bool {
        self.waiting_output.is_some()
            && (self.agreed + 1..=self.current).all(|at| self.slot(at).cut.is_none())
    }

    /// Ends the replay on the confirmed step, or with the step that panicked and the guesses that led to it.
    pub(super) fn finish_recording(&mut self) {
        let has_panicked = self.is_in_step && self.current < self.end;
        let last = if has_panicked { self.current } else { self.confirmed };
        self.record_up_to(last);
        self.start_recording(|rollback| rollback.snapshot(last));
        if let Some(mut recording) = self.recording.take() {
            let finished = match has_panicked {
                true => self
                    .record_cut(&mut recording, self.current + 1)
                    .and_then(|()| recording.end_in_panic(&self.inputs)),
                false => recording.finish(self.snapshot(self.confirmed)),
            };
            self.keep_recording(finished.map(|()| None));
        }
    }

    /// Ends the recording on a position from `agreed` to `confirmed`, and returns its file for another to go on in.
    pub(super) fn take_recording(&mut self, last: u32) -> Option<ReplayOutput> {
        self.agree(last);
        let Some(recording) = self.recording.take() else { return self.waiting_output.take() };
        let output = recording.into_output(self.snapshot(self.agreed));
        output.map_err(|error| self.keep_recording(Err(error))).ok()
    }

    /// Starts the recording that is waiting, if one is.
    fn start_recording(&mut self, first: impl FnOnce(&Self) -> &Snapshot<G>) {
        if let Some(output) = self.waiting_output.take() {
            let started = Recording::start(self.sim.game(), self.rate, first(self), output);
            self.keep_recording(started.map(Some));
        }
    }

    fn record_up_to(&mut self, last: u32) {
        if !self.is_recording() {
            return;
        }
        for position in self.agreed + 1..=last.min(self.end) {
            let is_first = self.waiting_output.is_some() && self.slot(position).cut.is_some();
            if is_first {
                self.start_recording(|rollback| {
                    &rollback.slot(position).cut.as_ref().expect("it has a cut").saved
                });
            }
            if let Some(mut recording) = self.recording.take() {
                let cut = if is_first { Ok(()) } else { self.record_cut(&mut recording, position) };
                let pushed = cut.and_then(|()| recording.push(self.snapshot(position)));
                self.keep_recording(pushed.map(|()| Some(recording)));
            }
        }
    }

    fn record_cut(&self, recording: &mut Recording<G>, position: u32) -> Result<()> {
        match &self.slot(position).cut {
            Some(cut) => recording.cut(self.sim.game(), &cut.saved),
            None => Ok(()),
        }
    }

    fn keep_recording(&mut self, outcome: Result<Option<Recording<G>>>) {
        match outcome {
            Ok(recording) => self.recording = recording,
            Err(error) => {
                self.is_recording_error_reported = false;
                self.recording_error =
                    Some(Error::new(error.kind(), format!("the recording stopped: {error}")));
            }
        }
    }
}
