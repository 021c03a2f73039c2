//! The simulation and its recent past: `agreed` ≤ `confirmed` ≤ `current`, and every moment between is kept.
//!
//! A position is *confirmed* once every input before it is known here, and *agreed* once every peer's world
//! has been found equal at or after it. One-shots and hit stops come with the first step that makes them. What
//! cannot be taken back waits for confirmation, and the replay waits for agreement, so that after a desync it
//! can end on the very step.

use std::io::Write;

use tickwright::file::Recording;
use tickwright::{
    Checksum, Clock, Error, ErrorKind, Frame, MAX_PLAYERS, Presenter, Rate, Requests, Result, Sim, Snapshot,
    Storable,
};

use super::inputs::{Counts, Inputs};
use super::shown::Shown;

/// The state at a position, and what the step before it has left for its confirmation.
struct Slot<G: Storable> {
    snapshot: Snapshot<G>,
    counts: Counts,
    requests: Requests,
    irreversible: Vec<G::Effect>,
    /// From a step that quits onwards, the world stands still while the peers catch up.
    has_quit: bool,
    sum: Option<u32>,
}

pub(super) struct Timeline<G: Storable> {
    sim: Sim<G>,
    rate: Rate,
    /// The number of steps before the match.
    origin: u64,
    ring: Vec<Slot<G>>,
    pub(super) current: u32,
    pub(super) confirmed: u32,
    pub(super) agreed: u32,
    /// Nothing past it is shown or recorded.
    pub(super) end: u32,
    step_inputs: Vec<G::Input>,
    pub(super) presenter: Presenter<G>,
    is_previous_stale: bool,
    effects: Shown<G::Effect>,
    hit_stops: Shown<()>,
    /// It has been given every moment up to `agreed`.
    recording: Option<Recording<G>>,
    recording_error: Option<Error>,
}

impl<G: Storable> Timeline<G> {
    pub(super) fn new(sim: Sim<G>, rate: Rate, slots: u32) -> Self {
        let slot = |_| Slot {
            snapshot: sim.snapshot().clone(),
            counts: Counts::default(),
            requests: Requests::default(),
            irreversible: Vec::new(),
            has_quit: false,
            sum: None,
        };
        Self {
            rate,
            origin: sim.steps(),
            ring: (0..slots).map(slot).collect(),
            current: 0,
            confirmed: 0,
            agreed: 0,
            end: u32::MAX,
            step_inputs: Vec::new(),
            presenter: Presenter::new(sim.world()),
            is_previous_stale: false,
            effects: Shown::new(),
            hit_stops: Shown::new(),
            recording: None,
            recording_error: None,
            sim,
        }
    }

    pub(super) fn sim(&self) -> &Sim<G> {
        &self.sim
    }

    fn index(&self, position: u32) -> usize {
        (position % self.ring.len() as u32) as usize
    }

    pub(super) fn snapshot(&self, position: u32) -> &Snapshot<G> {
        &self.ring[self.index(position.min(self.end))].snapshot
    }

    pub(super) fn step_number(&self, position: u32) -> u64 {
        self.origin + u64::from(position)
    }

    /// Ends on a step, or on the confirmed one if that is later.
    pub(super) fn set_last_step(&mut self, step: u64) {
        let position = step.saturating_sub(self.origin).try_into().unwrap_or(u32::MAX);
        self.cut_at(position.max(self.confirmed));
    }

    pub(super) fn cut_at(&mut self, position: u32) {
        self.end = self.end.min(position);
        self.is_previous_stale = true;
    }

    /// Whether another step would leave the agreed moment, and the one before it, in the ring.
    pub(super) fn has_room(&self) -> bool {
        self.current - self.agreed + 2 < self.ring.len() as u32
    }

    /// Returns how many steps it took back.
    pub(super) fn rewind(&mut self, position: u32) -> Result<u32> {
        if !(self.confirmed..=self.current).contains(&position) {
            return Err(broken("took back an input"));
        }
        let index = self.index(position);
        self.sim.restore(&self.ring[index].snapshot);
        self.effects.rewind(position);
        self.hit_stops.rewind(position);
        Ok(std::mem::replace(&mut self.current, position) - position)
    }

    pub(super) fn step(
        &mut self,
        bits: [bool; MAX_PLAYERS],
        inputs: &Inputs<G>,
        clock: &mut Clock,
    ) -> Result<()> {
        let Slot { mut counts, has_quit, .. } = self.ring[self.index(self.current)];
        self.step_inputs.clear();
        for (player, last) in self.sim.snapshot().inputs().iter().enumerate() {
            self.step_inputs.push(if self.current == 0 {
                G::Input::default()
            } else if bits[player] == (counts[player] % 2 == 1) {
                self.sim.game().predict(last)
            } else {
                let change = inputs.change_after(player, counts[player]);
                counts[player] += 1;
                change.ok_or_else(|| broken("left out an input"))?.clone()
            });
        }
        let requests = if has_quit { Requests::default() } else { self.sim.step(&self.step_inputs) };
        self.current += 1;
        self.is_previous_stale = true;

        let index = self.index(self.current);
        let slot = &mut self.ring[index];
        slot.snapshot.clone_from(self.sim.snapshot());
        (slot.counts, slot.requests, slot.sum) = (counts, requests, None);
        slot.has_quit = has_quit || requests.quit();
        slot.irreversible.clear();
        if has_quit || self.current > self.end {
            return Ok(());
        }
        for effect in self.sim.effects() {
            if self.sim.game().is_irreversible(effect) {
                slot.irreversible.push(effect.clone());
            } else if self.effects.is_new(self.current, effect) {
                self.presenter.deliver(std::slice::from_ref(effect));
            }
        }
        if let Some(span) = requests.hit_stop().filter(|_| self.hit_stops.is_new(self.current, &())) {
            clock.hit_stop(span);
        }
        Ok(())
    }

    pub(super) fn confirm(&mut self, position: u32, inputs: &mut Inputs<G>, clock: &mut Clock) -> Result<()> {
        while self.confirmed < position.min(self.current) {
            self.confirmed += 1;
            let slot = &self.ring[self.index(self.confirmed)];
            inputs.forget(slot.counts);
            if self.confirmed <= self.end {
                self.presenter.deliver(&slot.irreversible);
                if let Some((speed, span)) = slot.requests.slow_motion() {
                    clock.slow_motion(speed, span)?;
                }
                if slot.has_quit {
                    self.cut_at(self.confirmed);
                }
            }
        }
        self.effects.forget(self.confirmed);
        self.hit_stops.forget(self.confirmed);
        Ok(())
    }

    pub(super) fn agree(&mut self, position: u32) {
        let agreed = position.clamp(self.agreed, self.confirmed);
        self.record_up_to(agreed);
        self.agreed = agreed;
    }

    /// The checksum of the world at a position from `agreed` to `confirmed`, cut to 32 bits.
    pub(super) fn sum(&mut self, position: u32) -> Result<u32> {
        let index = self.index(position);
        let slot = &mut self.ring[index];
        let fresh = || Checksum::of(slot.snapshot.world()).map(|checksum| checksum.to_u64() as u32);
        Ok(*slot.sum.insert(slot.sum.map_or_else(fresh, Ok)?))
    }

    /// A save of a position from `agreed` to `confirmed`. No step may run after it.
    pub(super) fn save(&mut self, position: u32) -> Result<Vec<u8>> {
        let index = self.index(position);
        self.sim.restore(&self.ring[index].snapshot);
        self.sim.save()
    }

    /// Copies the previous world once a frame, however many steps have run.
    pub(super) fn end_frame(&mut self) {
        if std::mem::take(&mut self.is_previous_stale) {
            let index = self.index(self.current.min(self.end).saturating_sub(1));
            self.presenter.set_previous(self.ring[index].snapshot.world());
        }
    }

    pub(super) fn frame(&self, alpha: f32) -> Frame<'_, G> {
        self.presenter
            .frame(self.snapshot(self.current).world(), if self.current > self.end { 1.0 } else { alpha })
    }

    pub(super) fn record(&mut self, sink: Box<dyn Write + Send + Sync>) {
        let started = Recording::start(self.sim.game(), self.rate, self.snapshot(self.agreed), sink);
        self.keep_recording(started.map(Some));
    }

    /// Ends the replay on the confirmed step.
    pub(super) fn finish_recording(&mut self) {
        self.record_up_to(self.confirmed);
        if let Some(recording) = self.recording.take() {
            self.keep_recording(recording.finish(self.snapshot(self.confirmed)).map(|()| None));
        }
    }

    pub(super) fn take_recording_error(&mut self) -> Option<Error> {
        self.recording_error.take()
    }

    fn record_up_to(&mut self, last: u32) {
        if let Some(mut recording) = self.recording.take() {
            let pushed =
                (self.agreed + 1..=last.min(self.end)).try_for_each(|at| recording.push(self.snapshot(at)));
            self.keep_recording(pushed.map(|()| Some(recording)));
        }
    }

    /// A failure to write ends the recording, never the match.
    fn keep_recording(&mut self, outcome: Result<Option<Recording<G>>>) {
        match outcome {
            Ok(recording) => self.recording = recording,
            Err(error) => {
                self.recording_error =
                    Some(Error::new(error.kind(), format!("the recording stopped: {error}")));
            }
        }
    }
}

fn broken(what: &str) -> Error {
    Error::new(ErrorKind::Disconnected, format!("a peer broke the protocol: it {what}"))
}
