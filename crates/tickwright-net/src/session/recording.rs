//! A session's replay and history.

use std::io::Write;

use tickwright::file::ReplayOutput;
use tickwright::{Clip, Error, ErrorKind, Result, Span, Storable};

use super::{Phase, Session};
use crate::Transport;

impl<G: Storable, T: Transport> Session<G, T> {
    /// Records the confirmed steps as an ordinary replay, in place of any recording under way. Called before
    /// the match, it records all of it. In mid-match it begins a round trip later, or up to a second more, when all
    /// peers have gone on from the world that it stores. The replay is made whole when the match ends.
    pub fn record(&mut self, sink: impl Write + Send + Sync + 'static) -> Result<()> {
        if self.ending.is_some() {
            return Err(Error::new(ErrorKind::Invalid, "the match is over: start recording before it ends"));
        }
        self.stop_recording()?;
        self.next_output = Some(sink.into());
        self.record_match();
        Ok(())
    }

    /// Writes the steps on which all peers agree, and goes on recording. It fails if any write has.
    pub fn flush_recording(&mut self) -> Result<()> {
        match &mut self.phase {
            Phase::Playing(game) => game.flush_recording(),
            _ => Ok(()),
        }
    }

    /// Ends any recording on the confirmed step. It fails if any write has, which never stops a match.
    pub fn stop_recording(&mut self) -> Result<()> {
        self.runners_output = None;
        let waiting = self.next_output.take().map_or(Ok(()), ReplayOutput::end);
        match &mut self.phase {
            Phase::Playing(game) => waiting.and(game.stop_recording()),
            _ => waiting,
        }
    }

    /// Keeps the past of this match and of later ones in at most `budget` bytes, for [clips](Self::clip).
    pub fn keep_history(&mut self, budget: usize) -> Result<()> {
        self.history_budget = Some(budget);
        match &mut self.phase {
            Phase::Playing(game) => game.keep_history(budget),
            _ => Ok(()),
        }
    }

    /// The last `span` of game time up to the step on show: see [`Runner::clip`](tickwright::Runner::clip). Its last
    /// steps may rest on guesses, as the picture does. It reaches back no further than the last time that a player came
    /// or went.
    pub fn clip(&mut self, span: impl Span) -> Result<Clip<G>>
    where
        G: Clone,
    {
        match &mut self.phase {
            Phase::Playing(game) => {
                let on_show = game.steps();
                game.past().0.clip_until(on_show, span)
            }
            _ => Err(Error::new(
                ErrorKind::Invalid,
                "there is nothing to make a clip of: the match has not begun",
            )),
        }
    }

    /// Gives a match that is under way the output that waits for it.
    pub(super) fn record_match(&mut self) {
        if let (Phase::Playing(game), None) = (&mut self.phase, &self.ending)
            && let Some(output) = self.next_output.take().or_else(|| self.runners_output.clone())
        {
            game.record(output);
        }
    }

    /// Ends a replay that was waiting for a match which will not begin.
    pub(super) fn end_waiting_recording(&mut self) {
        if let Some(Err(error)) = self.next_output.take().map(ReplayOutput::end) {
            self.problems.push(tickwright::Problem::Recording(error));
        }
    }
}
