//! One of the two games being played, run after run. A run lasts from leaving the title to coming back to it,
//! and has its own replay and its own history to rewind.

use std::time::Duration;

use anyhow::{Context, Result};
use tickwright::file::GameFile;
use tickwright::{Clock, Controls, InputSource, Pad, Runner, Sim, Timestep};
use tickwright_canvas::Canvas;
use tickwright_window::{Host, Storage};

use super::replay_sink::{Replay, ReplaySink, Sink};
use super::rewind::Rewind;
use super::{Notices, Show, scores};
use crate::rules::{Button, Edition, Effect, Screen, Tanks, World};

const HISTORY_BYTES: usize = 16 << 20;
/// The most play that a killed process loses.
const AUTOSAVE_PERIOD: Duration = Duration::from_secs(20);

/// Where a game is saved. The game writes the automatic one by itself, so it is never the player's own.
#[derive(Clone, Copy, Debug)]
pub(super) enum Slot {
    Quick,
    Automatic,
}

impl Slot {
    pub(super) fn file_name(self, edition: Edition) -> String {
        let slot = match self {
            Self::Quick => "quick",
            Self::Automatic => "auto",
        };
        format!("{}-{slot}.save", edition.name())
    }
}

#[derive(Debug)]
pub(super) struct Cabinet {
    pub(super) runner: Runner<Tanks>,
    pub(super) show: Show,
    storage: Storage,
    /// The seed of the next world.
    seed: u64,
    replay_sink: ReplaySink,
    /// Whether one recording goes on across all runs, because the player asked for a file of it.
    records_all: bool,
    is_in_run: bool,
    has_played: bool,
    /// Whether this title was reached from a run.
    has_just_left_run: bool,
    presses_start: bool,
    /// The step of the last game over or victory.
    ended_at: u64,
    rewind: Option<Rewind>,
    unsaved_for: Duration,
}

impl Cabinet {
    /// Stands at the title.
    pub(super) fn new(
        edition: Edition,
        players: usize,
        seed: u64,
        timestep: Option<Timestep>,
        storage: Storage,
        notices: &mut Notices,
    ) -> Self {
        let mut sim = sim_of(Tanks::new(edition), World::new(seed, players));
        sim.adopt_shared_worlds();
        let mut show = Show::new(sim.game());
        let scores = scores::load(&storage, edition, notices);
        show.view_mut().set_high_scores(&notices.check(scores).unwrap_or_default());
        let timestep = timestep.unwrap_or(sim.timestep());
        Self {
            runner: Runner::new(sim.with_timestep(timestep)),
            show,
            storage,
            seed,
            replay_sink: ReplaySink::default(),
            records_all: false,
            is_in_run: false,
            has_played: false,
            has_just_left_run: false,
            presses_start: false,
            ended_at: 0,
            rewind: None,
            unsaved_for: Duration::ZERO,
        }
    }

    pub(super) fn world(&self) -> &World {
        self.runner.sim().world()
    }

    pub(super) fn edition(&self) -> Edition {
        self.runner.sim().game().edition()
    }

    pub(super) fn seed(&self) -> u64 {
        self.seed
    }

    pub(super) fn records_all(&self) -> bool {
        self.records_all
    }

    /// Whether a run has begun and has yet to reach its game over or victory.
    pub(super) fn is_unfinished(&self) -> bool {
        !matches!(self.world().screen(), Screen::Title | Screen::GameOver | Screen::Victory)
    }

    /// Whether a finished run's last screen is asking for a press.
    pub(super) fn awaits_farewell(&self) -> bool {
        self.is_in_run && !self.is_unfinished() && self.world().screen_timer.is_none()
    }

    /// Whether Fire may still be aimed at the last run. A new run would take the place of its replay.
    pub(super) fn ignores_fire(&self) -> bool {
        self.has_just_left_run && self.world().screen_timer.is_some()
    }

    /// Records everything from now on, titles too, and copies it to `sink`.
    pub(super) fn record_all(&mut self, sink: Sink) -> Result<()> {
        (self.replay_sink, self.records_all) = (ReplaySink::copied_to(sink), true);
        Ok(self.runner.record(self.replay_sink.clone())?)
    }

    /// Leaves the title in the next step.
    pub(super) fn start(&mut self) {
        self.presses_start = true;
    }

    /// Goes to the title of a new world.
    pub(super) fn go_to_title(&mut self, players: usize, notices: &mut Notices) {
        if self.is_unfinished() {
            self.enter_score(notices);
        }
        self.has_just_left_run = false;
        let mut world = World::new(self.seed, players);
        world.best_score = self.world().best_score;
        self.runner.restore(sim_of(self.runner.sim().game().clone(), world).snapshot());
        notices.check(self.follow_run());
    }

    /// Plays a frame, forwards or backwards.
    pub(super) fn update(&mut self, wants_rewind: bool, host: &mut Host, notices: &mut Notices) {
        let elapsed = host.elapsed();
        if wants_rewind && self.is_in_run {
            host.controls_mut().set_paused(true);
            // However long the player has looked at the run's last screen, it is the run that they want back.
            if self.rewind.is_none()
                && !self.is_unfinished()
                && self.runner.sim().history().contains(&self.ended_at)
            {
                notices.check(self.runner.seek(self.ended_at));
            }
            let rewind = self.rewind.get_or_insert_with(|| Rewind::new(&self.runner));
            notices.check(rewind.update(&mut self.runner, elapsed));
        } else {
            self.rewind = None;
            let mut input = Players { controls: host.controls_mut(), press_start: self.presses_start };
            self.runner.frame(elapsed, &mut input);
        }
        let frame = self.runner.latest_frame();
        self.show.present(&frame, host);
        let is_end = |effect: &Effect| matches!(effect, Effect::GameOver { .. } | Effect::Victory { .. });
        if frame.effects().iter().any(is_end) {
            self.ended_at = self.runner.sim().steps();
            self.enter_score(notices);
            notices.check(self.storage.remove(&Slot::Automatic.file_name(self.edition())));
        }
        notices.check(self.follow_run());
        self.unsaved_for =
            if self.is_unfinished() { self.unsaved_for.saturating_add(elapsed) } else { Duration::ZERO };
        if self.unsaved_for >= AUTOSAVE_PERIOD {
            self.unsaved_for = Duration::ZERO;
            notices.check(self.save(Slot::Automatic));
        }
        notices.check(self.replay_sink.check());
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        self.show.draw(&self.runner.latest_frame(), canvas);
        if let Some(rewind) = &self.rewind {
            rewind.draw(&self.runner, self.show.view().palette(), canvas);
        }
    }

    /// Stores all that would be lost if the game were never resumed.
    pub(super) fn suspend(&mut self, notices: &mut Notices) {
        self.rewind = None;
        if self.is_unfinished() {
            notices.check(self.save(Slot::Automatic));
        }
        if self.is_in_run || self.records_all {
            notices.check(self.runner.flush_recording().and_then(|()| self.replay_sink.seal()));
        }
        notices.check(self.replay_sink.check());
    }

    pub(super) fn close(&mut self, notices: &mut Notices) {
        if self.is_unfinished() {
            notices.check(self.save(Slot::Automatic));
            self.enter_score(notices);
        }
        notices.check(self.runner.stop_recording());
        notices.check(self.replay_sink.check());
    }

    pub(super) fn save(&self, slot: Slot) -> Result<()> {
        self.storage
            .write(&slot.file_name(self.edition()), &self.runner.sim().save()?)
            .context("the game was not saved")
    }

    pub(super) fn has_save(&self, slot: Slot) -> bool {
        matches!(self.storage.read(&slot.file_name(self.edition())), Ok(Some(_)))
    }

    /// Returns whether there was a save to load. If it is refused, the game goes on as it was.
    pub(super) fn load(&mut self, slot: Slot) -> Result<bool> {
        let name = slot.file_name(self.edition());
        let Some(bytes) = self.storage.read(&name)? else { return Ok(false) };
        let loaded = GameFile::from_bytes(&bytes).and_then(|save| self.runner.load(&save));
        loaded.with_context(|| format!("cannot load {name}"))?;
        self.rewind = None;
        self.follow_run()?;
        Ok(true)
    }

    /// The run under way, or else the last one, as a whole file.
    pub(super) fn replay(&mut self) -> Result<Option<Replay>> {
        if !self.has_played {
            return Replay::last(&self.storage);
        }
        self.runner.flush_recording()?;
        Ok(Some(Replay::of(self.edition(), self.replay_sink.whole_copy()?)))
    }

    /// Starts and stops the recording and the history, however a run has begun or ended.
    fn follow_run(&mut self) -> Result<()> {
        let is_in_run = self.world().screen() != Screen::Title;
        if std::mem::replace(&mut self.is_in_run, is_in_run) == is_in_run {
            return Ok(());
        }
        self.has_just_left_run = !is_in_run;
        if is_in_run {
            (self.has_played, self.presses_start, self.seed) = (true, false, self.seed.wrapping_add(1));
            if !self.records_all {
                self.replay_sink = ReplaySink::default();
                self.runner.record(self.replay_sink.clone())?;
            }
            self.replay_sink.keep_in(&self.storage);
            self.runner.keep_history(HISTORY_BYTES)?;
        } else if !self.records_all {
            self.runner.stop_recording()?;
        }
        Ok(())
    }

    fn enter_score(&mut self, notices: &mut Notices) {
        let scores = scores::enter(&self.storage, self.edition(), self.world(), notices);
        if let Some(scores) = notices.check(scores.context("the score was not kept")) {
            self.show.view_mut().set_high_scores(&scores);
        }
    }
}

fn sim_of(game: Tanks, world: World) -> Sim<Tanks> {
    let players = world.player_count();
    Sim::new(game, world).with_players(players).expect("a world has one to four players")
}

/// The players' controls. On the title the app reads them instead, and presses Start when a run is wanted.
struct Players<'a> {
    controls: &'a mut Controls,
    press_start: bool,
}

impl InputSource<Tanks> for Players<'_> {
    fn input(&mut self, player: usize, world: &World, clock: &Clock) -> Pad {
        let pad = self.controls.take(player, clock);
        match world.screen() {
            Screen::Title if self.press_start => Pad::default().with(Button::Start),
            Screen::Title => Pad::default(),
            _ => pad,
        }
    }

    fn set_paused(&mut self, paused: bool) {
        self.controls.set_paused(paused);
    }
}
