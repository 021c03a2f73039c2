//! A runner's saves, recording and history.

use std::io::Write;

use super::Runner;
use crate::file::{GameFile, write_save};
use crate::{Result, Snapshot, Span, Storable};

impl<G: Storable> Runner<G> {
    /// Goes to the moment of a save, and keeps the time step. On an error nothing changes.
    pub fn load(&mut self, save: &GameFile) -> Result<()> {
        self.restore(&save.saved_snapshot(self.sim.game())?);
        Ok(())
    }

    /// A save to go on from at the next launch, or `None` if the game is over for good.
    ///
    /// A world that would [quit](crate::Step::quit) again by itself cannot be gone on from. If the last step made
    /// it so, as choosing Quit in a menu may, this saves the world before that step.
    pub fn save_to_resume(&mut self) -> Result<Option<Vec<u8>>> {
        let stepper = &self.sim.stepper;
        let before = self.quit.then(|| Snapshot {
            roster: self.sim.snapshot().roster.clone(),
            world: self.latest_frame().previous().clone(),
            steps: stepper.state.steps - 1,
            inputs: stepper.inputs.clone(),
        });
        let mut candidates = [Some(stepper.state.clone()), before].into_iter().flatten();
        let resumable = candidates.find(|snapshot| !self.quits_when_idle(snapshot));
        resumable.map(|snapshot| write_save(self.sim.game(), &snapshot, self.sim.timestep())).transpose()
    }

    fn quits_when_idle(&mut self, snapshot: &Snapshot<G>) -> bool {
        let mut probe = snapshot.clone();
        probe.inputs.fill(G::Input::default());
        self.sim.stepper.lend(&mut probe, |stepper| {
            stepper.set_inputs([]);
            stepper.run(stepper.timestep.longest).quit()
        })
    }

    /// Records a replay from this moment on: see [`Sim::record`](crate::Sim::record).
    pub fn record(&mut self, sink: impl Write + Send + Sync + 'static) -> Result<()> {
        self.sim.record(sink)
    }

    /// Writes the steps so far: see [`Sim::flush_recording`](crate::Sim::flush_recording).
    pub fn flush_recording(&mut self) -> Result<()> {
        self.sim.flush_recording()
    }

    /// Ends the recording: see [`Sim::stop_recording`](crate::Sim::stop_recording).
    pub fn stop_recording(&mut self) -> Result<()> {
        self.sim.stop_recording()
    }

    /// Keeps the past from now on, in at most `budget` bytes: see [`Sim::keep_history`](crate::Sim::keep_history).
    pub fn keep_history(&mut self, budget: usize) -> Result<()> {
        self.sim.keep_history(budget)
    }

    /// Goes to the world after a step in the [history](crate::Sim::history). Play goes on from there.
    pub fn seek(&mut self, step: u64) -> Result<()> {
        self.sim.seek(step)?;
        self.land();
        Ok(())
    }

    /// Runs backwards by a `span` of game time, as far as the history reaches. While the player holds the
    /// rewind key, call it in place of [`frame`](Self::frame), and draw the [`latest_frame`](Self::latest_frame).
    pub fn rewind(&mut self, span: impl Span) -> Result<()> {
        self.sim.rewind(span.to_duration())?;
        self.land();
        Ok(())
    }
}
