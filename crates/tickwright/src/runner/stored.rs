//! A runner's saves, recording and history.

use std::io::Write;

use super::{Mode, Online, Runner};
use crate::file::{GameFile, ReplayOutput, UncheckedSave, write_save};
use crate::{Clip, Error, RecordingId, Result, Snapshot, Span, Storable};

impl<G: Storable> Runner<G> {
    /// Goes to the moment of a save, and keeps the time step. It fails in a replay or a match. On an error
    /// nothing changes.
    pub fn load(&mut self, save: &GameFile) -> Result<()> {
        self.expect_live("load a save")?;
        self.restore(&save.saved_snapshot(self.sim.game())?);
        Ok(())
    }

    /// A save of the live game to go on from at the next launch, or `None` if the game is over for good.
    ///
    /// A world that would [quit](crate::Step::quit) again by itself cannot be gone on from. If the last step made
    /// it so, as choosing Quit in a menu may, this saves the world before that step.
    pub fn save_to_resume(&mut self) -> Result<Option<Vec<u8>>> {
        let stepper = &self.sim.stepper;
        let before = self.quit.then(|| Snapshot {
            roster: self.sim.snapshot().roster.clone(),
            world: self.live_frame().previous().clone(),
            steps: stepper.state.steps - 1,
            inputs: stepper.inputs.clone(),
        });
        let mut candidates = [Some(stepper.state.clone()), before].into_iter().flatten();
        let resumable = candidates.find(|snapshot| !self.quits_when_idle(snapshot.clone()));
        resumable.map(|snapshot| write_save(self.sim.game(), &snapshot, self.sim.timestep())).transpose()
    }

    /// The first part of [`save_to_resume`](Self::save_to_resume), for an autosave that does the rest on another thread.
    /// With `None`, call that in its place: the game is about to end, or cannot be saved.
    #[doc(hidden)]
    pub fn begin_save(&mut self) -> Option<UncheckedSave> {
        if self.quit || self.quits_when_idle(self.sim.snapshot().clone()) {
            return None;
        }
        UncheckedSave::of(self.sim.game(), self.sim.snapshot(), self.sim.timestep()).ok()
    }

    fn quits_when_idle(&mut self, mut probe: Snapshot<G>) -> bool {
        probe.inputs.fill(G::Input::default());
        // A match's recent play is not to be replaced by the waiting game's.
        let is_live = self.mode() == Mode::Live;
        if is_live {
            self.sim.note_trial(Some(&probe.inputs));
        }
        let quits = self.sim.stepper.lend(&mut probe, |stepper| {
            stepper.set_inputs([]);
            stepper.run(stepper.timestep.longest).quit()
        });
        if is_live {
            self.sim.note_trial(None);
        }
        quits
    }

    /// Records a replay from this moment on, in place of the one that an earlier call began: see
    /// [`Sim::record`](crate::Sim::record).
    ///
    /// It holds all that is played, live or online, until it is stopped. A replay that is watched is not part of it.
    /// In mid-match it begins a round trip later, or up to a second more.
    pub fn record(&mut self, sink: impl Write + Send + Sync + 'static) -> Result<()> {
        self.stop_recording()?;
        let Some(session) = self.match_mut() else { return self.sim.record(sink) };
        let output = ReplayOutput::from(sink);
        session.record_into(output.clone())?;
        self.sim.record_paused(output)
    }

    /// Writes the steps so far: see [`Sim::flush_recording`](crate::Sim::flush_recording). In a match, those are the
    /// steps on which all peers agree.
    pub fn flush_recording(&mut self) -> Result<()> {
        let online = self.match_mut().map_or(Ok(()), |session| session.flush_recording());
        online.and(self.sim.flush_recording())
    }

    /// Ends the recording: see [`Sim::stop_recording`](crate::Sim::stop_recording).
    pub fn stop_recording(&mut self) -> Result<()> {
        let online = self.match_mut().map_or(Ok(()), |session| session.stop_recording());
        online.and(self.sim.stop_recording())
    }

    /// Begins a further recording, of the live game alone, and leaves any other as it is. It is for code that is
    /// used beside a game, such as an autosave.
    pub fn add_recording(&mut self, sink: impl Write + Send + Sync + 'static) -> Result<RecordingId> {
        self.sim.add_recorder(sink.into())
    }

    /// Writes the steps so far to an [added](Self::add_recording) recording. It fails if any write to that has.
    pub fn flush_added_recording(&mut self, id: RecordingId) -> Result<()> {
        self.sim.flush_recorder(Some(id))
    }

    /// Ends an [added](Self::add_recording) recording. It fails if any write to that has.
    pub fn stop_added_recording(&mut self, id: RecordingId) -> Result<()> {
        self.sim.stop_recorder(Some(id))
    }

    /// Keeps the past from now on, for rewinds and clips, in at most `budget` bytes: see
    /// [`Sim::keep_history`](crate::Sim::keep_history). A match gets as much again.
    pub fn keep_history(&mut self, budget: usize) -> Result<()> {
        self.sim.keep_history(budget)?;
        self.keep_match_history(budget)
    }

    /// Goes to the world after a step in the [history](crate::Sim::history). Play goes on from there. It fails in a
    /// match, and in a replay, whose [playback](Self::playback_mut) seeks by position.
    pub fn seek(&mut self, step: u64) -> Result<()> {
        self.expect_live("seek a step")?;
        self.sim.seek(step)?;
        self.land();
        Ok(())
    }

    /// Runs the live game or the replay backwards by a `span` of game time, as far as the history reaches. While the
    /// player holds the rewind key, call it in place of [`frame`](Self::frame), and draw the
    /// [`latest_frame`](Self::latest_frame). It fails in a match.
    pub fn rewind(&mut self, span: impl Span) -> Result<()> {
        if let Some(playback) = self.playback_mut() {
            playback.rewind(span);
            return Ok(());
        }
        self.expect_live("rewind")?;
        self.sim.rewind(span.to_duration())?;
        self.land();
        Ok(())
    }

    /// The last `span` of game time up to the step on show, for a kill-cam or an instant replay. Play goes on
    /// undisturbed, and the cost does not grow with the length of the game.
    ///
    /// Outside a replay the runner must [keep history](Self::keep_history), and the clip is shorter if that is.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tickwright::{Game, Runner, Sim, Step};
    /// # #[derive(Clone)]
    /// # struct Count;
    /// # impl Game for Count {
    /// #     type World = u32; type Input = (); type Effect = ();
    /// #     fn update(&self, count: &mut u32, _: &mut Step<Self>) { *count += 1 }
    /// # }
    /// let mut runner = Runner::new(Sim::new(Count, 0));
    /// runner.keep_history(1 << 20)?;
    /// for _ in 0..100 {
    ///     runner.frame(Duration::from_millis(100), &mut |_, _: &u32| ());
    /// }
    ///
    /// let mut clip = runner.clip(3.0)?;
    /// assert_eq!(*clip.frame(Duration::from_millis(100)).current(), 426);
    /// assert_eq!(*runner.latest_frame().current(), 600);
    /// # Ok::<(), tickwright::Error>(())
    /// ```
    pub fn clip(&mut self, span: impl Span) -> Result<Clip<G>>
    where
        G: Clone,
    {
        if let Some(playback) = self.playback_mut() {
            return playback.clip(span);
        }
        let on_show = self.steps();
        match self.match_mut().map(Online::past) {
            Some(Some((sim, _))) => sim.clip_until(on_show, span),
            Some(None) => Err(Error::invalid("there is nothing to make a clip of: the match has not begun")),
            None => self.sim.clip_until(on_show, span),
        }
    }

    fn expect_live(&self, action: &str) -> Result<()> {
        let place = match self.mode() {
            Mode::Live => return Ok(()),
            Mode::Replay => "while a replay is on show",
            Mode::Online => "in an online match",
        };
        Err(Error::invalid(format!("cannot {action} {place}")))
    }
}
