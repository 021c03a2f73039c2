//! All that a `Play` has but its view, so that the view can be handed it.

use std::fmt;

use tickwright::file::ReportCause;
use tickwright::{Game, Mode, Pad, Problem, Runner, Snapshot, Storable};
use tickwright_canvas::Canvas;

use super::extras::{Extras, Situation};
use super::keeper::Keeper;
#[cfg(feature = "net")]
use super::online::MatchScreen;
use super::reports::Reports;
use super::source::{LastInputs, Source};
use super::{Menus, Screen, View};
use crate::shell::{Menu, Notices, Settings, Theme};
use crate::{Error, ErrorKind, Host, Storage};

/// The runner, the notices and the menus of a [`Play`](crate::Play), as its [`View`] is given them.
pub struct Shell<G: Game> {
    // Dropped before `keeper`, so that the step in which update panicked is in the replay.
    pub(super) runner: Runner<G>,
    pub(super) keeper: Option<Box<dyn Keeper<G>>>,
    #[cfg(feature = "debugger")]
    pub(super) debugger: Option<Box<crate::debugger::Attached<G>>>,
    pub(super) reports: Option<Reports<G>>,
    allows_rewind: bool,
    last_inputs: LastInputs,
    /// Run-ahead follows each change of it, and is otherwise left as the game has set it.
    had_low_latency: bool,
    pub(super) extras: Option<Extras<G>>,
    #[cfg(feature = "net")]
    pub(super) match_screen: Option<MatchScreen<G>>,
    pub(super) menus: Option<Menus>,
    /// Whether the screen on show has changed since its rows were listed.
    pub(super) is_screen_stale: bool,
    /// Whether the player was typing in that screen in the last frame.
    pub(super) is_typing: bool,
    pub(super) notices: Notices,
    pub(super) theme: Theme,
    /// What a new game starts from.
    start: Snapshot<G>,
}

impl<G: Game<Input = Pad>> Shell<G> {
    pub(super) fn new(runner: Runner<G>) -> Self {
        Self {
            start: runner.sim().snapshot().clone(),
            runner,
            keeper: None,
            #[cfg(feature = "debugger")]
            debugger: None,
            reports: None,
            allows_rewind: true,
            last_inputs: LastInputs::default(),
            had_low_latency: false,
            extras: None,
            #[cfg(feature = "net")]
            match_screen: None,
            menus: None,
            is_screen_stale: false,
            is_typing: false,
            notices: Notices::default(),
            theme: Theme::default(),
        }
    }

    /// The runner.
    pub fn runner(&self) -> &Runner<G> {
        &self.runner
    }

    /// The runner, as to take a [clip](Runner::clip). Leave its frames to the shell.
    pub fn runner_mut(&mut self) -> &mut Runner<G> {
        &mut self.runner
    }

    /// The messages over the picture.
    pub fn notices(&self) -> &Notices {
        &self.notices
    }

    /// The same, to add one.
    pub fn notices_mut(&mut self) -> &mut Notices {
        &mut self.notices
    }

    /// The runner and the notices at once, as the [pieces of the shell](crate::shell) take them.
    pub fn runner_and_notices(&mut self) -> (&mut Runner<G>, &mut Notices) {
        (&mut self.runner, &mut self.notices)
    }

    /// Changes the [theme](crate::Play::theme), as when the player chooses a language.
    pub fn set_theme(&mut self, theme: Theme) {
        self.theme = theme;
    }

    /// The player's settings, if the game has menus. Keep the values of your own rows here.
    pub fn settings(&mut self) -> Option<&mut Settings> {
        self.menus.as_mut().map(|menus| &mut menus.settings)
    }

    /// The screen that is open, and its menu. The live game stands still behind it, and a match goes on.
    pub fn screen(&self) -> Option<(Screen, &Menu)> {
        let (screen, menu) = self.menus.as_ref()?.open.last()?;
        (self.runner.mode() != Mode::Replay).then_some((*screen, menu))
    }

    /// Whether a screen is open, even if a replay hides it.
    pub fn has_open_screen(&self) -> bool {
        self.menus.as_ref().is_some_and(|menus| !menus.open.is_empty())
    }

    /// Allows or forbids the rewind from now on, as for a part of the game that must not be undone.
    pub fn allow_rewind(&mut self, is_allowed: bool) {
        self.allows_rewind = is_allowed;
    }

    /// Opens a screen over any that is open. Without [menus](crate::Play::menus) it does nothing.
    pub fn open(&mut self, screen: Screen) {
        if let Some(menus) = &mut self.menus {
            menus.open.push((screen, Menu::default()));
            self.is_screen_stale = true;
        }
    }

    /// Closes the screen that is on show.
    pub fn go_back(&mut self) {
        if let Some(menus) = &mut self.menus {
            menus.open.pop();
            self.is_screen_stale = true;
        }
    }

    /// Closes every screen, so that the game goes on.
    pub fn close_menus(&mut self, host: &mut Host) {
        let Some(menus) = self.menus.as_mut().filter(|menus| !menus.open.is_empty()) else { return };
        menus.open.clear();
        if let Some(rebinding) = &mut menus.rebinding {
            rebinding.cancel(host);
        }
    }

    /// Closes the menus, leaves any replay or match, and starts again from the world that the `Play` was made with.
    /// The autosave, the replay and the history start anew too.
    pub fn new_game(&mut self, host: &mut Host) {
        self.close_menus(host);
        #[cfg(feature = "net")]
        {
            self.match_screen = None;
        }
        self.runner.resume();
        self.runner.restore(&self.start);
        if let Some(keeper) = &mut self.keeper {
            keeper.begin(&mut self.runner, &mut self.notices);
        }
    }

    /// The replay of the live game so far, as a whole file. The game must have an [autosave](crate::Play::autosave) or a
    /// [viewer](crate::Play::viewer), which record it.
    pub fn replay(&mut self) -> Result<Vec<u8>, Error>
    where
        G: Storable,
    {
        let missing =
            || Error::new(ErrorKind::File, "there is no replay: the game has no autosave and no viewer");
        self.keeper.as_ref().ok_or_else(missing)?.replay().whole(&mut self.runner)
    }

    /// The menu that offers the player a bug report, while it is open.
    pub fn report_menu(&self) -> Option<&Menu> {
        self.reports.as_ref()?.menu()
    }

    /// Rust cannot ask whether a game has serde, so each piece of the shell that needs it also attaches the tools that
    /// do. They keep their files in the first `storage` that they are given.
    pub(super) fn attach_tools(&mut self, storage: Option<&Storage>)
    where
        G: Storable,
    {
        self.attach_debugger(storage);
        let reports = self.reports.get_or_insert_with(|| Reports::new(&mut self.runner));
        if reports.storage.is_none() {
            reports.storage = storage.cloned();
        }
    }

    /// Says so if a file has been opened that nothing has taken.
    pub(super) fn refuse_files(&mut self, host: &mut Host) {
        if host.take_file().is_some_and(|file| self.notices.check(file).is_some()) {
            self.notices.say("THIS GAME OPENS NO FILES");
        }
    }

    /// Whether any menu has the player's input.
    fn is_covered(&self) -> bool {
        self.screen().is_some() || self.report_menu().is_some()
    }

    pub(super) fn is_game_under_way(&self) -> bool {
        self.runner.sim().steps() != self.start.steps()
    }

    pub(super) fn save(&mut self) {
        if let Some(keeper) = &mut self.keeper {
            keeper.save(&mut self.runner, &mut self.notices);
        }
    }

    pub(super) fn update(&mut self, view: &mut impl View<G>, host: &mut Host) {
        self.start_menus(host);
        if let Some(reports) = &mut self.reports {
            let spare_storage = self.menus.as_ref().map(|menus| menus.settings.storage());
            reports.update(&mut self.runner, spare_storage, host, &mut self.notices);
        }
        view.before_frame(self, host);
        if let Some(reports) = &mut self.reports {
            reports.read_key(host);
        }
        // A hidden window's last update is the one that opens the pause menu.
        if self.report_menu().is_none() {
            self.update_menus(view, host);
        }
        if std::mem::replace(&mut self.had_low_latency, host.low_latency()) != host.low_latency() {
            self.runner.set_run_ahead(host.low_latency());
        }
        if host.is_visible() || self.runner.mode() == Mode::Online {
            self.run_frame(view, host);
            view.update(self.runner.latest_frame(), host);
            view.after_frame(self, host);
            self.report_problems();
            #[cfg(feature = "net")]
            self.update_lobby(view, host);
            self.notices.update(host.elapsed());
        }
        if let Some(keeper) = &mut self.keeper {
            keeper.update(&mut self.runner, host, &mut self.notices);
        }
        if self.runner.has_quit() {
            host.quit();
        }
    }

    fn run_frame(&mut self, view: &mut impl View<G>, host: &mut Host) {
        let situation = Situation {
            is_menu_open: self.is_covered(),
            allows_rewind: self.allows_rewind,
            replay: self.keeper.as_ref().map(|keeper| keeper.replay()),
        };
        if let Some(extras) = &mut self.extras
            && (extras.update)(extras, &mut self.runner, situation, host, &mut self.notices)
        {
            return;
        }
        // The viewer may have just closed over a menu.
        if !self.is_covered() {
            let elapsed = host.elapsed();
            self.runner.frame(
                elapsed,
                &mut Source { controls: host.controls_mut(), view, last: &mut self.last_inputs },
            );
            return;
        }
        // A match sets its own pause, so it goes on.
        host.controls_mut().set_paused(true);
        let was_paused = self.runner.clock().is_paused();
        self.runner.clock_mut().set_paused(true);
        self.runner.frame(host.elapsed(), &mut |_, _: &G::World| Pad::default());
        if self.runner.mode() == Mode::Live {
            self.runner.clock_mut().set_paused(was_paused);
        }
    }

    fn report_problems(&mut self) {
        while let Some(problem) = self.runner.poll() {
            if let (Problem::Match(error), Some(reports)) = (&problem, &mut self.reports)
                && error.kind() == tickwright::ErrorKind::Diverged
            {
                reports.make(ReportCause::Desync, &error.to_string(), &mut self.runner, &mut self.notices);
            }
            // The lobby's banner says why a match has ended.
            if !(self.shows_banner() && matches!(problem, Problem::Match(_))) {
                self.notices.warn(problem);
            }
        }
    }

    /// Draws what lies over the game.
    pub(super) fn draw(&self, canvas: &mut Canvas) {
        if let Some(extras) = &self.extras {
            (extras.draw)(extras, &self.runner, self.theme, canvas);
        }
        #[cfg(feature = "net")]
        if let Some(screen) = &self.match_screen {
            screen.draw(&self.runner, self.theme, canvas);
        }
        if let Some(menu) = self.report_menu() {
            menu.draw(self.theme, canvas);
        } else if let Some(menus) = self.menus.as_ref().filter(|_| self.runner.mode() != Mode::Replay) {
            menus.draw(self.theme, canvas);
        }
        self.notices.draw(self.theme, canvas);
    }
}

/// Without the feature `net` there is no lobby.
#[cfg(not(feature = "net"))]
impl<G: Game> Shell<G> {
    pub(super) fn shows_banner(&self) -> bool {
        false
    }

    pub(super) fn match_rows(&mut self, _: &mut Menu, _: &mut Host) {}

    pub(super) fn leave_match(&mut self) {
        self.runner.resume();
    }
}

impl<G: Game> fmt::Debug for Shell<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shell")
            .field("runner", &self.runner)
            .field("menus", &self.menus)
            .finish_non_exhaustive()
    }
}
