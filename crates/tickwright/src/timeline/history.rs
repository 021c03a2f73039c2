//! The recent past of a live game, for rewind and undo.
//!
//! Half the budget is for keyframes and half for the tape, whose buffers may be up to twice their contents and
//! are copied when trimmed.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::keyframes::Keyframes;
use super::{Row, Tape, seek};
use crate::file::MAX_STEPS;
use crate::state::Moment;
use crate::{Error, ErrorKind, Result, Runner, Sim, Span, Storable};

/// Keeps a column's offsets within 32 bits.
const MAX_TAPE_BYTES: usize = 1 << 30;

#[derive(Debug)]
pub(super) struct History {
    tape: Tape,
    keyframes: Keyframes,
    /// Where the game stands. Behind the tape's end after a rewind, until the next step makes a new future.
    position: u32,
    budget: usize,
    /// Time to rewind that has not yet come to a whole step.
    owed: Duration,
}

impl History {
    fn new(start: Moment, budget: usize) -> Self {
        let keyframes = Keyframes::new((budget / 2).saturating_sub(start.size()));
        Self { tape: Tape::new(start), keyframes, position: 0, budget, owed: Duration::ZERO }
    }

    pub(super) fn restart(&mut self, start: Moment) {
        *self = Self::new(start, self.budget);
    }

    pub(super) fn push(&mut self, row: &Row) {
        if self.position < self.tape.len() {
            self.tape.truncate(self.position);
            self.keyframes.truncate(self.position);
        }
        self.tape.push(row);
        self.position += 1;
    }

    pub(super) fn after_step(&mut self, now: impl Fn() -> Result<Moment>) -> Result<()> {
        if self.keyframes.wants(self.position) {
            self.keyframes.insert(self.position, now()?);
        }
        if self.tape.size() > (self.budget / 8).min(MAX_TAPE_BYTES) || self.position == MAX_STEPS {
            match self.keyframes.at_or_before(self.position / 2) {
                Some((first, moment)) => {
                    self.tape = self.tape.tail(first, moment.clone());
                    self.keyframes.start_at(first);
                    self.position -= first;
                }
                None => self.restart(now()?),
            }
        }
        Ok(())
    }

    fn steps(&self) -> RangeInclusive<u64> {
        self.tape.step_at(0)..=self.tape.step_at(self.tape.len())
    }

    fn go_to<G: Storable>(&mut self, sim: &mut Sim<G>, target: u32) -> Result<()> {
        self.position = seek::approach(sim, &self.tape, &self.keyframes, self.position, target)?;
        while self.position < target {
            seek::step(sim, &self.tape, self.position)?;
            self.position += 1;
        }
        Ok(())
    }

    /// The step that lies `span` of game time back, or the earliest one.
    fn step_back_by(&mut self, span: Duration) -> u64 {
        self.owed = self.owed.saturating_add(span);
        let mut position = self.position;
        while position > 0
            && let Some(rest) = self.owed.checked_sub(self.tape.length_at(position - 1))
        {
            (self.owed, position) = (rest, position - 1);
        }
        if position == 0 {
            self.owed = Duration::ZERO;
        }
        self.tape.step_at(position)
    }
}

impl<G: Storable> Sim<G> {
    /// Keeps the past from now on, in at most `budget` bytes, so that [`seek`](Self::seek) can return to it.
    /// When the budget fills, seeks get slower, and then the oldest half is forgotten. A load or a change of
    /// time step starts the history anew.
    ///
    /// ```
    /// # use tickwright::{Game, Sim, Step};
    /// # struct Sum;
    /// # impl Game for Sum {
    /// #     type World = u32; type Input = u32; type Effect = ();
    /// #     fn update(&self, sum: &mut u32, step: &mut Step<Self>) { *sum += step.input(0) }
    /// # }
    /// let mut sim = Sim::new(Sum, 0);
    /// sim.keep_history(1 << 20)?;
    /// sim.step(&[3]);
    /// sim.step(&[4]);
    ///
    /// sim.seek(sim.steps() - 1)?; // undo
    /// assert_eq!(*sim.world(), 3);
    /// sim.seek(sim.steps() + 1)?; // redo
    /// assert_eq!(*sim.world(), 7);
    /// # Ok::<(), tickwright::Error>(())
    /// ```
    pub fn keep_history(&mut self, budget: usize) -> Result<()> {
        let start = Moment::of(&self.state, self.timestep)?;
        let least = start.size().saturating_mul(8);
        if budget < least {
            let message =
                format!("a history of this world needs a budget of {least} bytes or more, not {budget}");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        self.journal_mut().history = Some(History::new(start, budget));
        Ok(())
    }

    /// The steps that [`seek`](Self::seek) can reach. After going back that includes the former future, until
    /// the next step is run.
    pub fn history(&self) -> RangeInclusive<u64> {
        let history = self.journal.as_ref().and_then(|journal| journal.history.as_ref());
        history.map_or(self.steps()..=self.steps(), History::steps)
    }

    /// Goes to the world after a step in the [`history`](Self::history). A recording goes on from there.
    pub fn seek(&mut self, step: u64) -> Result<()> {
        let (first, last) = self.history().into_inner();
        if !(first..=last).contains(&step) {
            return Err(Error::invalid(format!(
                "step {step} is not in the history, which holds steps {first} to {last}"
            )));
        }
        // With the journal out of the way, the steps on the way are not written down again.
        let Some(mut journal) = self.journal.take_if(|_| step != self.state.steps) else { return Ok(()) };
        journal.before_jump(&self.state);
        let outcome =
            journal.history.as_mut().map_or(Ok(()), |history| history.go_to(self, (step - first) as u32));
        self.effects.clear();
        self.journal = Some(journal);
        outcome
    }
}

impl<G: Storable> Runner<G> {
    /// Keeps the past from now on, in at most `budget` bytes: see [`Sim::keep_history`].
    pub fn keep_history(&mut self, budget: usize) -> Result<()> {
        self.sim.keep_history(budget)
    }

    /// Goes to the world after a step in the [history](Sim::history). Play goes on from there.
    pub fn seek(&mut self, step: u64) -> Result<()> {
        self.sim.seek(step)?;
        self.land();
        Ok(())
    }

    /// Runs backwards by a `span` of game time, as far as the history reaches. While the player holds the
    /// rewind key, call it in place of [`frame`](Self::frame), and draw the [`latest_frame`](Self::latest_frame).
    pub fn rewind(&mut self, span: impl Span) -> Result<()> {
        let history = self.sim.journal.as_mut().and_then(|journal| journal.history.as_mut());
        let history =
            history.ok_or_else(|| Error::invalid("there is nothing to rewind: call `keep_history` first"))?;
        let step = history.step_back_by(span.to_duration());
        self.seek(step)
    }
}
