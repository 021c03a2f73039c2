//! The games offline: the title, the keys that work beside a run, and the scores.

use std::fmt;
use std::io::Write;

use anyhow::Context;
use tickwright::{Frame, Mode, Pad, Timestep};
use tickwright_canvas::Canvas;
use tickwright_window::shell::{Menu, Notices};
use tickwright_window::{Host, Play, Screen, Storage, View, Window};

use super::intent::Intent;
use super::presentation::Presentation;
use super::rows::{REPLACE_RUN, TITLE_MENU};
use super::runs::{self, Runs};
use super::settings::Purpose;
use super::{Replay, Settings, Shell, title, watch};
use crate::rules::{self, Edition, Effect, Tanks, World};

/// How an [`Arcade`] starts.
#[non_exhaustive]
pub struct Options {
    /// The game whose title is shown first.
    pub edition: Edition,
    /// From 1 to 4. The title offers 1 and 2, who can share a keyboard.
    pub players: usize,
    /// The first run's seed. Each later run takes the next number.
    pub seed: u64,
    /// A time step in place of each game's own.
    pub timestep: Option<Timestep>,
    /// Keys, volume and pacing.
    pub settings: Settings,
    /// Where scores, saves and the last replay are kept.
    pub storage: Storage,
    /// Whether to open on the unfinished run, paused, if there is one.
    pub resumes: bool,
    /// Gets one replay of everything from the first frame on. That can hold only one of the two games, so
    /// the title no longer offers the other.
    pub record: Option<Box<dyn Write + Send + Sync>>,
}

impl Options {
    /// One player, with the default settings.
    pub fn new(edition: Edition, seed: u64, storage: Storage) -> Self {
        Self {
            edition,
            players: 1,
            seed,
            timestep: None,
            settings: Settings::default(),
            storage,
            resumes: false,
            record: None,
        }
    }
}

/// The view of both games offline. See the [module's example](super).
pub struct Arcade {
    pub(super) runs: Runs,
    pub(super) presentation: Presentation,
    /// Whether there was an unfinished run when the title's menu opened.
    pub(super) can_continue: bool,
    timestep: Option<Timestep>,
    /// Waits for the first frame, so that a window that cannot open leaves the file as it was.
    record: Option<Box<dyn Write + Send + Sync>>,
    /// Whether one recording goes on across all runs, because the player asked for a file of it.
    records_all: bool,
    was_menu_open: bool,
    is_live: bool,
}

impl Arcade {
    /// The app, at its title, and a window to run it in. What cannot be read from storage becomes a notice.
    pub fn open(options: Options) -> (Window, Play<Tanks, Self>) {
        let Options { edition, players, seed, timestep, settings, storage, resumes, record } = options;
        let window = settings.window("Tanks", crate::view::View::SIZE, players);
        let runner = runs::runner_at_title(edition, players, seed, timestep);
        let rewind_controls: Vec<_> = settings.controls_for(Purpose::Rewind).collect();
        let arcade = Self {
            runs: Runs::new(edition, seed, storage.clone()),
            presentation: Presentation::new(runner.game(), settings, storage),
            can_continue: false,
            timestep,
            records_all: record.is_some(),
            record,
            was_menu_open: false,
            is_live: true,
        };
        let menus =
            arcade.presentation.menus().replace(Screen::Pause).replace(TITLE_MENU).replace(REPLACE_RUN);
        let mut play = Play::new(runner, arcade).menus(menus);
        for control in rewind_controls {
            play = play.rewind(control);
        }

        let (shell, arcade) = play.parts_mut();
        if resumes {
            let resumed = arcade.runs.resume(shell);
            shell.notices_mut().check(resumed);
            pause_run(shell);
        } else {
            arcade.mention_unfinished_run(shell);
        }
        (window, play)
    }

    /// The run under way, or else the last one, as a whole file. If there is none, a notice says so.
    pub fn replay(&mut self, shell: &mut Shell) -> Option<Replay> {
        let replay = self.runs.replay(shell);
        let replay = shell.notices_mut().check(replay)?;
        if replay.is_none() {
            shell.notices_mut().say("NO REPLAY YET: PLAY A GAME FIRST");
        }
        replay
    }

    fn follow_keys(&mut self, shell: &mut Shell, host: &mut Host) {
        let settings = &self.presentation.settings;
        let controls = host.controls();
        if settings.is_pressed(Purpose::QuickSave, controls) {
            self.runs.quick_save(shell);
        } else if settings.is_pressed(Purpose::QuickLoad, controls) {
            self.ask_to_quick_load(shell, host);
        } else if shell.screen().is_some() || settings.is_pressed(Purpose::Pause, controls) {
            // The menus have this frame.
        } else if runs::is_at_title(shell) {
            self.update_title(shell, host);
        } else if settings.is_held(Purpose::Rewind, controls) {
            self.runs.skip_last_screen(shell);
        } else if self.runs.waits_on_last_screen(shell)
            && (Intent::Confirm.is_pressed(controls) || controls.click().is_some())
        {
            // The rules would do this too, but the run's replay would then end on the title.
            self.go_to_title(runs::world(shell).player_count(), shell);
        }
    }

    fn update_title(&mut self, shell: &mut Shell, host: &Host) {
        match title::update(self.presentation.edition(), runs::world(shell).player_count(), host) {
            Some(title::Choice::Game(edition)) => self.change_game(edition, shell),
            Some(title::Choice::Players(count)) => self.go_to_title(count, shell),
            Some(title::Choice::Menu) => self.open_title_menu(shell),
            Some(title::Choice::Play) if self.runs.ignores_fire(shell) => {}
            // A new run would take the place of the unfinished one, so the menu asks which is meant.
            Some(title::Choice::Play) if self.has_unfinished_run(shell) => self.open_title_menu(shell),
            Some(title::Choice::Play) => self.start(shell, host),
            None => {}
        }
    }

    pub(super) fn open_title_menu(&mut self, shell: &mut Shell) {
        self.can_continue = self.has_unfinished_run(shell);
        shell.open(TITLE_MENU);
    }

    pub(super) fn start(&mut self, shell: &mut Shell, host: &Host) {
        self.runs.start();
        shell.notices_mut().say(self.presentation.settings.tip(host.is_touch()));
    }

    pub(super) fn go_to_title(&mut self, players: usize, shell: &mut Shell) {
        if runs::is_unfinished(shell) {
            self.enter_score(shell);
        }
        self.runs.go_to_title(players, shell);
    }

    fn change_game(&mut self, edition: Edition, shell: &mut Shell) {
        if self.records_all {
            return shell.notices_mut().say("A RECORDING HOLDS ONE GAME: USE --game");
        }
        let players = runs::world(shell).player_count();
        let seed = self.runs.seed();
        *shell.runner_mut() = runs::runner_at_title(edition, players, seed, self.timestep);
        *shell.notices_mut() = Notices::default();
        self.runs = Runs::new(edition, seed, self.presentation.storage.clone());
        self.mention_unfinished_run(shell);
    }

    fn mention_unfinished_run(&self, shell: &mut Shell) {
        match self.runs.unfinished_run(shell) {
            Ok(Some(_)) => shell.notices_mut().say("CONTINUE YOUR LAST GAME FROM THE MENU"),
            Ok(None) => {}
            Err(refusal) => shell.notices_mut().warn(format_args!("{refusal}. The save is kept")),
        }
    }

    fn has_unfinished_run(&self, shell: &Shell) -> bool {
        matches!(self.runs.unfinished_run(shell), Ok(Some(_)))
    }

    pub(super) fn ask_to_quick_load(&mut self, shell: &mut Shell, host: &mut Host) {
        if !self.runs.would_quick_load_lose_run(shell) {
            self.quick_load(shell, host);
        } else if shell.screen().is_none_or(|(screen, _)| screen != REPLACE_RUN) {
            pause_run(shell);
            shell.open(REPLACE_RUN);
        }
    }

    pub(super) fn quick_load(&mut self, shell: &mut Shell, host: &mut Host) {
        let loaded = self.runs.quick_load(shell);
        Self::report_load(loaded, shell, host);
    }

    pub(super) fn report_load(was_there: anyhow::Result<bool>, shell: &mut Shell, host: &mut Host) {
        match shell.notices_mut().check(was_there) {
            Some(true) => {
                shell.notices_mut().say("LOADED");
                shell.close_menus(host);
            }
            Some(false) => shell.notices_mut().say("NO SAVE YET"),
            None => {}
        }
    }

    fn enter_score(&mut self, shell: &mut Shell) {
        let (runner, notices) = shell.runner_and_notices();
        self.presentation.enter_score(runner.sim().game().edition(), runner.sim().world(), notices);
    }

    fn follow_runner(&mut self, shell: &mut Shell, host: &mut Host) {
        self.is_live = shell.runner().mode() == Mode::Live;
        shell.allow_rewind(!runs::is_at_title(shell));
        self.presentation.follow(runs::world(shell).player_count(), shell, host);
    }
}

/// Opens the pause menu over a run that is being played.
fn pause_run(shell: &mut Shell) {
    if runs::is_unfinished(shell) && !shell.has_open_screen() {
        shell.open(Screen::Pause);
    }
}

impl View<Tanks> for Arcade {
    fn before_frame(&mut self, shell: &mut Shell, host: &mut Host) {
        if let Some(sink) = self.record.take() {
            let started = shell.runner_mut().record(sink).context("the recording stopped");
            shell.notices_mut().check(started);
        }
        if watch::watch_dropped_files(&self.presentation.settings, shell, host) {
            pause_run(shell);
        }
        self.runs.keep(shell, host);
        if shell.runner().mode() == Mode::Live {
            self.follow_keys(shell, host);
        }
        self.follow_runner(shell, host);
    }

    fn menu(&mut self, screen: Screen, menu: &mut Menu, shell: &mut Shell, host: &mut Host) {
        self.add_rows(screen, menu, shell, host);
    }

    fn input(&mut self, pad: Pad, world: &World) -> Pad {
        self.runs.input(pad, world)
    }

    fn update(&mut self, frame: Frame<Tanks>, host: &mut Host) {
        self.presentation.update(&frame, host);
    }

    fn after_frame(&mut self, shell: &mut Shell, host: &mut Host) {
        self.follow_runner(shell, host);
        let is_end = |effect: &Effect| matches!(effect, Effect::GameOver { .. } | Effect::Victory { .. });
        if self.is_live && shell.runner().latest_frame().effects().iter().any(is_end) {
            self.enter_score(shell);
            self.runs.finish(shell);
        }
        self.runs.follow(shell);
        if shell.has_open_screen() && !self.was_menu_open {
            self.runs.store(shell);
        }
        self.was_menu_open = shell.has_open_screen();
    }

    fn draw(&self, frame: Frame<Tanks>, canvas: &mut Canvas) {
        let Self { presentation, .. } = self;
        presentation.draw(&frame, canvas);
        if self.is_live && frame.current().screen() == rules::Screen::Title {
            let players = frame.current().player_count();
            title::draw(
                presentation.edition(),
                players,
                presentation.is_touch(),
                presentation.theme(),
                canvas,
            );
        }
    }

    fn exit(&mut self, shell: &mut Shell) {
        if runs::is_unfinished(shell) {
            self.enter_score(shell);
        }
        self.runs.close(shell);
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("edition", &self.edition)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for Arcade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Arcade").field("runs", &self.runs).finish_non_exhaustive()
    }
}
