//! The rows of the arcade's own screens.

use tickwright_window::shell::Menu;
use tickwright_window::{Host, Screen};

use super::settings::Purpose;
use super::{Arcade, Replay, Shell, runs, watch};

/// It opens over the title, which is part of the game's world.
pub(super) const TITLE_MENU: Screen = Screen::Own("MENU");
/// Asks whether the quick save may take the place of an unfinished run.
pub(super) const REPLACE_RUN: Screen = Screen::Own("REPLACE RUN?");

impl Arcade {
    pub(super) fn add_rows(&mut self, screen: Screen, menu: &mut Menu, shell: &mut Shell, host: &mut Host) {
        match screen {
            Screen::Pause if runs::is_at_title(shell) => {
                shell.close_menus(host);
                // The title has nothing to pause when the player turns away.
                if !host.lost_focus() {
                    self.open_title_menu(shell);
                }
            }
            Screen::Pause => self.pause_rows(menu, shell, host),
            TITLE_MENU => self.title_rows(menu, shell, host),
            REPLACE_RUN => {
                if menu.button("NO, KEEP MY RUN") {
                    shell.go_back();
                }
                if menu.button("YES, LOAD THE SAVE") {
                    self.quick_load(shell, host);
                }
            }
            _ => {}
        }
    }

    fn title_rows(&mut self, menu: &mut Menu, shell: &mut Shell, host: &mut Host) {
        if self.can_continue && menu.button("CONTINUE") {
            let resumed = self.runs.resume(shell);
            Self::report_load(resumed, shell, host);
        }
        if menu.button("NEW GAME") {
            shell.close_menus(host);
            self.start(shell, host);
        }
        self.shared_rows(menu, shell, host);
        quit_row(menu, host);
    }

    fn pause_rows(&mut self, menu: &mut Menu, shell: &mut Shell, host: &mut Host) {
        if menu.button_with("RESUME", self.shortcut(Purpose::Pause, host)) {
            shell.close_menus(host);
        }
        if menu.button_with("QUICK SAVE", self.shortcut(Purpose::QuickSave, host)) {
            self.runs.quick_save(shell);
        }
        self.shared_rows(menu, shell, host);
        if menu.button("QUIT TO TITLE") {
            shell.close_menus(host);
            self.go_to_title(runs::world(shell).player_count(), shell);
        }
        quit_row(menu, host);
    }

    fn shared_rows(&mut self, menu: &mut Menu, shell: &mut Shell, host: &mut Host) {
        if menu.button_with("QUICK LOAD", self.shortcut(Purpose::QuickLoad, host)) {
            self.ask_to_quick_load(shell, host);
        }
        if menu.button("WATCH REPLAY")
            && let Some(Replay { name, bytes }) = self.replay(shell)
        {
            watch::watch(&name, &bytes, &self.presentation.settings, shell);
        }
        if menu.button("OPTIONS") {
            shell.open(Screen::Options);
        }
    }

    fn shortcut(&self, purpose: Purpose, host: &Host) -> String {
        self.presentation.settings.key_name(purpose).filter(|_| !host.is_touch()).unwrap_or_default()
    }
}

fn quit_row(menu: &mut Menu, host: &mut Host) {
    // A page cannot close itself.
    if !cfg!(target_arch = "wasm32") && menu.button("QUIT") {
        host.quit();
    }
}
