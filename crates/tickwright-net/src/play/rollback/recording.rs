//! A match's replay. A failure to write ends it, never the match.

use tickwright::file::{Recording, ReplayOutput};
use tickwright::{Error, Result, Snapshot, Storable};

use super::Rollback;

impl<G: Storable> Rollback<G> {
    pub(crate) fn record(&mut self, output: ReplayOutput) {
        self.waiting_output = Some(output);
        if self.agreed == self.start {
            self.start_recording(|rollback| rollback.snapshot(rollback.agreed));
        }
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.recording.is_some() || self.waiting_output.is_some()
    }

    pub(crate) fn flush_recording(&mut self) {
        if let Some(mut recording) = self.recording.take() {
            let flushed = recording.flush(self.snapshot(self.agreed));
            self.keep_recording(flushed.map(|()| Some(recording)));
        }
    }

    /// Why the recording has stopped by itself, but only once.
    pub(crate) fn new_recording_error(&mut self) -> Option<Error> {
        let error = self.recording_error.as_ref().filter(|_| !self.is_recording_error_reported)?.clone();
        self.is_recording_error_reported = true;
        Some(error)
    }

    /// Whether a recording waits for a cut, and none is on its way.
    pub(crate) fn needs_cut(&self) -> bool {
        self.waiting_output.is_some()
            && (self.agreed + 1..=self.current).all(|at| self.past.at(at).cut.is_none())
    }

    /// Ends the replay on the confirmed step, or with the step that panicked and the guesses that led to it.
    pub(crate) fn finish_recording(&mut self) {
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
    pub(crate) fn take_recording(&mut self, last: u32) -> Option<ReplayOutput> {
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

    pub(super) fn record_up_to(&mut self, last: u32) {
        if !self.is_recording() {
            return;
        }
        for position in self.agreed + 1..=last.min(self.end) {
            let is_first = self.waiting_output.is_some() && self.past.at(position).cut.is_some();
            if is_first {
                self.start_recording(|rollback| {
                    &rollback.past.at(position).cut.as_ref().expect("it has a cut").saved
                });
            }
            if let Some(mut recording) = self.recording.take() {
                let cut = if is_first { Ok(()) } else { self.record_cut(&mut recording, position) };
                // Only on the way to a panic are guessed steps recorded, whose worlds may be gone.
                let is_at_hand = self.past.at(position).snapshot.is_some()
                    || (position == self.current && !self.is_in_step);
                let pushed = cut.and_then(|()| match is_at_hand {
                    true => recording.push(self.snapshot(position)),
                    false => recording.push_inputs(&self.past.at(position).inputs),
                });
                self.keep_recording(pushed.map(|()| Some(recording)));
            }
        }
    }

    fn record_cut(&self, recording: &mut Recording<G>, position: u32) -> Result<()> {
        match &self.past.at(position).cut {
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
