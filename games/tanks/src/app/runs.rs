//! One of the two games being played, run after run. A run lasts from leaving the title to coming back to it,
//! and has its own replay and its own history to rewind.

use std::io::Write;

use anyhow::{Context, Result};
use tickwright::{Pad, Runner, Sim, Snapshot, Timestep};
use tickwright_canvas::Canvas;
use tickwright_window::shell::{Autosave, Rewind, SaveSlot};
use tickwright_window::{Host, Storage};

use super::{Notices, Replay, Show, scores};
use crate::rules::{Button, Edition, Effect, Screen, Tanks, World};

const HISTORY_BYTES: usize = 16 << 20;
/// A run that follows a game over at once may have been started by a stray tap, until it is this old.
const STRAY_SECONDS: f64 = 10.0;

pub(super) const QUICK_SAVE: &str = "quick.save";

pub(super) fn file_name(edition: Edition, kind: &str) -> String {
    format!("{}-{kind}", edition.name())
}

#[derive(Debug)]
pub(super) struct Runs {
    // Dropped before `autosave`, so that the step in which update panicked is in the replay.
    pub(super) runner: Runner<Tanks>,
    pub(super) show: Show,
    pub(super) quick_save: SaveSlot,
    autosave: Autosave,
    storage: Storage,
    /// The seed of the next world.
    seed: u64,
    /// Whether the run's replay has taken the place of the last one in storage.
    is_replay_kept: bool,
    /// Whether one recording goes on across all runs, because the player asked for a file of it.
    records_all: bool,
    is_in_run: bool,
    /// Whether this title, or the one that this run began from, was reached from a run.
    has_just_left_run: bool,
    presses_start: bool,
    /// The step of the last game over or victory.
    ended_at: u64,
    rewind: Rewind,
}

impl Runs {
    /// Stands at the title.
    pub(super) fn new(
        edition: Edition,
        players: usize,
        seed: u64,
        timestep: Option<Timestep>,
        storage: Storage,
        notices: &mut Notices,
    ) -> Self {
        let sim = sim_of(Tanks::new(edition), World::new(seed, players));
        let mut show = Show::new(sim.game());
        let scores = scores::load(&storage, edition, notices);
        show.view_mut().set_high_scores(&notices.check(scores).unwrap_or_default());
        let timestep = timestep.unwrap_or(sim.timestep());
        Self {
            runner: Runner::new(sim.with_timestep(timestep)),
            show,
            quick_save: SaveSlot::new(&storage, file_name(edition, QUICK_SAVE)),
            autosave: Autosave::named(&storage, &file_name(edition, "")).with_joined_replays(),
            storage,
            seed,
            is_replay_kept: false,
            records_all: false,
            is_in_run: false,
            has_just_left_run: false,
            presses_start: false,
            ended_at: 0,
            rewind: Rewind::default(),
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

    /// The world that Continue would go on from.
    pub(super) fn unfinished_run(&self) -> Result<Option<Snapshot<Tanks>>> {
        Ok(self.autosave.peek(self.runner.sim().game())?)
    }

    /// Whether loading the quick save would lose an unfinished run, other than by going back within the one being
    /// played.
    pub(super) fn would_quick_load_lose_run(&self) -> bool {
        let Ok(Some(quick)) = self.quick_save.peek(self.runner.sim().game()) else { return false };
        if self.is_unfinished() {
            return self.world().run_id() != quick.world().run_id();
        }
        let Ok(Some(run)) = self.unfinished_run() else { return false };
        run.world().run_id() != quick.world().run_id() || run.steps() > quick.steps()
    }

    /// Whether a finished run's last screen is asking for a press.
    pub(super) fn awaits_farewell(&self) -> bool {
        self.is_in_run && !self.is_unfinished() && self.world().screen_timer.is_none()
    }

    /// Whether Fire may still be aimed at the last run.
    pub(super) fn ignores_fire(&self) -> bool {
        self.has_just_left_run && self.world().screen_timer.is_some()
    }

    /// Records everything from now on, titles too.
    pub(super) fn record_all(&mut self, sink: impl Write + Send + Sync + 'static) -> Result<()> {
        self.records_all = true;
        self.runner.record(sink).context("the recording stopped")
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
        self.follow_run(notices);
    }

    /// Plays a frame, forwards or backwards.
    pub(super) fn update(&mut self, wants_rewind: bool, host: &mut Host, notices: &mut Notices) {
        let wants_rewind = wants_rewind && self.is_in_run;
        // However long the player has looked at the run's last screen, it is the run that they want back.
        if wants_rewind
            && !self.is_unfinished()
            && self.runner.sim().steps() > self.ended_at
            && self.runner.sim().history().contains(&self.ended_at)
        {
            notices.check(self.runner.seek(self.ended_at));
        }
        if !self.rewind.update(wants_rewind, &mut self.runner, host, notices) {
            // On the title the app reads the controls instead, and presses Start when a run is wanted.
            let on_title =
                if self.presses_start { Pad::default().with(Button::Start) } else { Pad::default() };
            let input = |pad, world: &World| if world.screen() == Screen::Title { on_title } else { pad };
            self.runner.frame(host.elapsed(), &mut host.controls_mut().adapt(input));
        }
        let frame = self.runner.latest_frame();
        self.show.present(&frame, host);
        let is_end = |effect: &Effect| matches!(effect, Effect::GameOver { .. } | Effect::Victory { .. });
        if frame.effects().iter().any(is_end) {
            self.ended_at = self.runner.sim().steps();
            self.enter_score(notices);
            self.autosave.finish(&mut self.runner, notices);
        }
        self.follow_run(notices);
    }

    /// Saves when it is time to, and follows a run that has gone on in another window. Call it in every frame.
    pub(super) fn keep_run(&mut self, host: &Host, notices: &mut Notices) {
        if self.is_unfinished() {
            self.autosave.update(&mut self.runner, host, notices);
        }
        notices.check(self.autosave.replay().check());
        notices.report(&mut self.runner);
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        self.show.draw(&self.runner.latest_frame(), canvas);
        self.rewind.draw(self.show.theme(), canvas);
    }

    /// Stores all that would be lost if the game were never resumed. A closing tab gives no warning.
    pub(super) fn suspend(&mut self, notices: &mut Notices) {
        self.rewind = Rewind::default();
        if self.is_unfinished() {
            self.autosave.save(&mut self.runner, notices);
        } else {
            self.autosave.store_replay(&mut self.runner, notices);
        }
    }

    pub(super) fn close(&mut self, notices: &mut Notices) {
        if self.is_unfinished() {
            self.autosave.save(&mut self.runner, notices);
            self.enter_score(notices);
        }
        notices.check(self.runner.stop_recording());
        self.autosave.end(&mut self.runner, notices);
    }

    /// Goes on with the unfinished run, and returns whether there was one. If its save is refused, nothing changes.
    pub(super) fn resume(&mut self, notices: &mut Notices) -> Result<bool> {
        let was_there = self.autosave.resume(&mut self.runner, notices)?;
        if was_there {
            self.enter_run(notices);
            self.land(notices);
        }
        Ok(was_there)
    }

    /// Returns whether there was a quick save. If it is refused, the game goes on as it was.
    pub(super) fn quick_load(&mut self, notices: &mut Notices) -> Result<bool> {
        let was_there = self.quick_save.load(&mut self.runner)?;
        if was_there {
            self.land(notices);
        }
        Ok(was_there)
    }

    fn land(&mut self, notices: &mut Notices) {
        self.rewind = Rewind::default();
        self.has_just_left_run = false;
        self.follow_run(notices);
    }

    /// The run under way, or else the last one, as a whole file.
    pub(super) fn replay(&mut self) -> Result<Option<Replay>> {
        if !self.is_replay_kept {
            return Replay::last(&self.storage);
        }
        Ok(Some(Replay::new(self.autosave.replay().whole(&mut self.runner)?)))
    }

    /// Starts and stops the recording and the history, however a run has begun or ended.
    fn follow_run(&mut self, notices: &mut Notices) {
        let is_in_run = self.world().screen() != Screen::Title;
        if is_in_run && !self.is_in_run {
            self.autosave.begin(&mut self.runner, notices);
            self.enter_run(notices);
        } else if !is_in_run && self.is_in_run {
            self.is_in_run = false;
            self.has_just_left_run = true;
            self.autosave.end(&mut self.runner, notices);
        }
        let may_be_stray = self.has_just_left_run && self.world().seconds < STRAY_SECONDS;
        if is_in_run && !self.is_replay_kept && !may_be_stray {
            self.autosave.replay().keep_in(&self.storage);
            self.is_replay_kept = true;
        }
    }

    fn enter_run(&mut self, notices: &mut Notices) {
        self.is_in_run = true;
        self.is_replay_kept = false;
        self.presses_start = false;
        self.seed = self.seed.wrapping_add(1);
        notices.check(self.runner.keep_history(HISTORY_BYTES));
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
