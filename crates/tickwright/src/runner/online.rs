//! What a runner needs of an online match. The core has no netplay of its own.

use std::any::Any;
use std::time::Duration;

use crate::file::ReplayOutput;
use crate::{Clock, Frame, Game, InputSource, Problem, Result, Sim};

/// A match that a [`Runner`](crate::Runner) can [play](crate::Runner::play_online). The `Session` of `tickwright-net`
/// is one. Implement it only for netplay of your own.
pub trait Online<G: Game>: Send + Sync {
    /// Itself, so that the runner can hand it back as its own type.
    fn as_any(&self) -> &dyn Any;

    /// The same, to change it.
    fn as_any_mut(&mut self) -> &mut dyn Any;

    /// Lets `elapsed` pass, and runs the steps that fall due.
    fn advance(&mut self, elapsed: Duration, input: &mut dyn InputSource<G>);

    /// Told before each frame whether the runner [runs ahead](crate::Runner::set_run_ahead).
    fn set_run_ahead(&mut self, _is_on: bool) {}

    /// The rules, the number of the step on show and its frame, once the match has begun.
    fn on_show(&self) -> Option<(&G, u64, Frame<'_, G>)>;

    /// Whether it is over.
    fn has_ended(&self) -> bool;

    /// Ends the match here, and writes its last steps to any recording.
    fn leave(&mut self);

    /// Its clock.
    fn clock(&self) -> &Clock;

    /// The same, to change it.
    fn clock_mut(&mut self) -> &mut Clock;

    /// Records this match and any that follow it into `output`, until it is told to stop.
    fn record_into(&mut self, output: ReplayOutput) -> Result<()>;

    /// Writes the steps that can no longer change.
    fn flush_recording(&mut self) -> Result<()>;

    /// Ends the recording, and lets go of its output.
    fn stop_recording(&mut self) -> Result<()>;

    /// Keeps its past in at most `budget` bytes, for clips and the debugger.
    fn keep_history(&mut self, budget: usize) -> Result<()>;

    /// Has each match's simulation followed by this from its first step.
    #[cfg(feature = "internals")]
    #[doc(hidden)]
    fn keep_reports(&mut self, _reporter: &crate::timeline::reporter::Reporter) {}

    /// Once the match has begun: the simulation that holds that past, and the last step that no rollback can change.
    /// The runner only reads its history. Running a step on it would break the match.
    fn past(&mut self) -> Option<(&mut Sim<G>, u64)>;

    /// The next thing that has gone wrong. Each is given once.
    fn poll(&mut self) -> Option<Problem>;
}
