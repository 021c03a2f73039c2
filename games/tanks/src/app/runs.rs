//! One of the two games being played, run after run. A run lasts from leaving the title to coming back to it,
//! and has its own replay and its own history to rewind.

use anyhow::Result;
use tickwright::{Pad, Runner, Sim, Snapshot, Timestep};
use tickwright_window::shell::{Autosave, SaveSlot};
use tickwright_window::{Host, Storage};

use super::{Replay, Shell};
use crate::rules::{Button, Edition, Screen, Tanks, World};

const HISTORY_BYTES: usize = 16 << 20;
/// A run that follows a game over at once may have been started by a stray tap, until it is this old.
const STRAY_SECONDS: f64 = 10.0;

pub(super) const QUICK_SAVE: &str = "quick.save";

pub(super) fn file_name(edition: Edition, kind: &str) -> String {
    format!("{}-{kind}", edition.name())
}

/// The live game's world, also while a replay is on show.
pub(super) fn world(shell: &Shell) -> &World {
    shell.runner().sim().world()
}

pub(super) fn is_at_title(shell: &Shell) -> bool {
    world(shell).screen() == Screen::Title
}

/// Whether a run has begun and has yet to reach its game over or victory.
pub(super) fn is_unfinished(shell: &Shell) -> bool {
    !matches!(world(shell).screen(), Screen::Title | Screen::GameOver | Screen::Victory)
}

/// A `timestep` takes the place of the game's own.
pub(super) fn runner_at_title(
    edition: Edition,
    players: usize,
    seed: u64,
    timestep: Option<Timestep>,
) -> Runner<Tanks> {
    let sim = sim_of(Tanks::new(edition), World::new(seed, players));
    let timestep = timestep.unwrap_or(sim.timestep());
    Runner::new(sim.with_timestep(timestep))
}

/// It is part of the view, which is dropped after the runner. So the step in which update panicked is in the replay.
#[derive(Debug)]
pub(super) struct Runs {
    quick_save: SaveSlot,
    autosave: Autosave,
    storage: Storage,
    /// The seed of the next world.
    seed: u64,
    /// Whether the run's replay has taken the place of the last one in storage.
    is_replay_kept: bool,
    is_in_run: bool,
    /// Whether this title, or the one that this run began from, was reached from a run.
    has_just_left_run: bool,
    presses_start: bool,
    /// The step of the last game over or victory.
    ended_at: u64,
}

impl Runs {
    /// For a runner that stands at the title.
    pub(super) fn new(edition: Edition, seed: u64, storage: Storage) -> Self {
        Self {
            quick_save: SaveSlot::new(&storage, file_name(edition, QUICK_SAVE)),
            autosave: Autosave::named(&storage, &file_name(edition, "")).with_joined_replays(),
            storage,
            seed,
            is_replay_kept: false,
            is_in_run: false,
            has_just_left_run: false,
            presses_start: false,
            ended_at: 0,
        }
    }

    pub(super) fn seed(&self) -> u64 {
        self.seed
    }

    /// The world that Continue would go on from.
    pub(super) fn unfinished_run(&self, shell: &Shell) -> Result<Option<Snapshot<Tanks>>> {
        Ok(self.autosave.peek(shell.runner().sim().game())?)
    }

    /// Whether loading the quick save would lose an unfinished run, other than by going back within the one being
    /// played.
    pub(super) fn would_quick_load_lose_run(&self, shell: &Shell) -> bool {
        let Ok(Some(quick)) = self.quick_save.peek(shell.runner().sim().game()) else { return false };
        if is_unfinished(shell) {
            return world(shell).run_id() != quick.world().run_id();
        }
        let Ok(Some(run)) = self.unfinished_run(shell) else { return false };
        run.world().run_id() != quick.world().run_id() || run.steps() > quick.steps()
    }

    /// Whether a finished run's last screen is asking for a press.
    pub(super) fn waits_on_last_screen(&self, shell: &Shell) -> bool {
        self.is_in_run && !is_unfinished(shell) && world(shell).screen_timer.is_none()
    }

    /// Whether Fire may still be aimed at the last run.
    pub(super) fn ignores_fire(&self, shell: &Shell) -> bool {
        self.has_just_left_run && world(shell).screen_timer.is_some()
    }

    /// Leaves the title in the next step.
    pub(super) fn start(&mut self) {
        self.presses_start = true;
    }

    /// On the title the app reads the controls, and the rules get only the press that starts a run.
    pub(super) fn input(&self, pad: Pad, world: &World) -> Pad {
        match world.screen() {
            Screen::Title if self.presses_start => Pad::default().with(Button::Start),
            Screen::Title => Pad::default(),
            _ => pad,
        }
    }

    /// Goes to the title of a new world.
    pub(super) fn go_to_title(&mut self, players: usize, shell: &mut Shell) {
        self.has_just_left_run = false;
        let mut next = World::new(self.seed, players);
        next.best_score = world(shell).best_score;
        let sim = sim_of(shell.runner().sim().game().clone(), next);
        shell.runner_mut().restore(sim.snapshot());
        self.follow(shell);
    }

    /// Before a rewind. However long the player has looked at the run's last screen, it is the run that they want back.
    pub(super) fn skip_last_screen(&self, shell: &mut Shell) {
        let sim = shell.runner().sim();
        if !is_unfinished(shell) && sim.steps() > self.ended_at && sim.history().contains(&self.ended_at) {
            let (runner, notices) = shell.runner_and_notices();
            notices.check(runner.seek(self.ended_at));
        }
    }

    /// The run has just reached its game over or victory.
    pub(super) fn finish(&mut self, shell: &mut Shell) {
        let (runner, notices) = shell.runner_and_notices();
        self.ended_at = runner.sim().steps();
        self.autosave.finish(runner, notices);
    }

    /// Saves when it is time to, and follows a run that has gone on in another window. Call it in every frame.
    pub(super) fn keep(&mut self, shell: &mut Shell, host: &Host) {
        if is_unfinished(shell) {
            let (runner, notices) = shell.runner_and_notices();
            self.autosave.update(runner, host, notices);
        } else if host.lost_focus() {
            self.store(shell);
        }
        shell.notices_mut().check(self.autosave.replay().check());
    }

    /// Stores all that would be lost if the game were never resumed. A closing tab gives no warning.
    pub(super) fn store(&mut self, shell: &mut Shell) {
        let is_unfinished = is_unfinished(shell);
        let (runner, notices) = shell.runner_and_notices();
        if is_unfinished {
            self.autosave.save(runner, notices);
        } else {
            self.autosave.store_replay(runner, notices);
        }
    }

    pub(super) fn close(&mut self, shell: &mut Shell) {
        self.store(shell);
        let (runner, notices) = shell.runner_and_notices();
        notices.check(runner.stop_recording());
        self.autosave.end(runner, notices);
    }

    /// Goes on with the unfinished run, and returns whether there was one. If its save is refused, nothing changes.
    pub(super) fn resume(&mut self, shell: &mut Shell) -> Result<bool> {
        let (runner, notices) = shell.runner_and_notices();
        let was_there = self.autosave.resume(runner, notices)?;
        if was_there {
            self.enter_run(shell);
            self.has_just_left_run = false;
            self.follow(shell);
        }
        Ok(was_there)
    }

    pub(super) fn quick_save(&self, shell: &mut Shell) {
        // A stray press must not trade a good save for a lost run.
        let is_worth_saving = is_unfinished(shell) && world(shell).screen() != Screen::Lost;
        let (runner, notices) = shell.runner_and_notices();
        if !is_worth_saving {
            notices.say("NO GAME TO SAVE");
        } else if notices.check(self.quick_save.save(runner)).is_some() {
            notices.say("SAVED");
        }
    }

    /// Returns whether there was a quick save. If it is refused, the game goes on as it was.
    pub(super) fn quick_load(&mut self, shell: &mut Shell) -> Result<bool> {
        let was_there = self.quick_save.load(shell.runner_mut())?;
        if was_there {
            self.has_just_left_run = false;
            self.follow(shell);
        }
        Ok(was_there)
    }

    /// The run under way, or else the last one, as a whole file.
    pub(super) fn replay(&self, shell: &mut Shell) -> Result<Option<Replay>> {
        if !self.is_replay_kept {
            return Replay::last(&self.storage);
        }
        Ok(Some(Replay::new(self.autosave.replay().whole(shell.runner_mut())?)))
    }

    /// Starts and stops the recording and the history, however a run has begun or ended.
    pub(super) fn follow(&mut self, shell: &mut Shell) {
        let is_in_run = !is_at_title(shell);
        let (runner, notices) = shell.runner_and_notices();
        if is_in_run && !self.is_in_run {
            self.autosave.begin(runner, notices);
            self.enter_run(shell);
        } else if !is_in_run && self.is_in_run {
            self.is_in_run = false;
            self.has_just_left_run = true;
            self.autosave.end(runner, notices);
        }
        let may_be_stray = self.has_just_left_run && world(shell).seconds < STRAY_SECONDS;
        if is_in_run && !self.is_replay_kept && !may_be_stray {
            self.autosave.replay().keep_in(&self.storage);
            self.is_replay_kept = true;
        }
    }

    fn enter_run(&mut self, shell: &mut Shell) {
        self.is_in_run = true;
        self.is_replay_kept = false;
        self.presses_start = false;
        self.seed = self.seed.wrapping_add(1);
        // A history that begins here cannot be rewound to the title.
        let (runner, notices) = shell.runner_and_notices();
        notices.check(runner.keep_history(HISTORY_BYTES));
    }
}

fn sim_of(game: Tanks, world: World) -> Sim<Tanks> {
    let players = world.player_count();
    Sim::new(game, world).with_players(players).expect("a world has one to four players")
}
