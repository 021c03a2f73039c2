//! The usual rows of each screen. A game's own rows come between the first rows and the last.

use tickwright::{Game, Mode, Pad};

use super::extras::Request;
use super::{Screen, Shell, View};
use crate::Host;
use crate::shell::{Menu, Settings};

/// A page cannot close itself, and the browser paces it.
const IS_DESKTOP: bool = !cfg!(target_arch = "wasm32");

impl<G: Game<Input = Pad>> Shell<G> {
    /// In the first frame, applies the stored settings and opens the title.
    pub(super) fn start_menus(&mut self, host: &mut Host) {
        let Some(menus) = &mut self.menus else { return };
        if menus.start(host, &mut self.notices) && menus.title.is_some() && self.runner.mode() == Mode::Live {
            self.open(Screen::Title);
        }
    }

    pub(super) fn update_menus(&mut self, view: &mut impl View<G>, host: &mut Host) {
        self.run_screen(view, host);
        // A screen may be closed while the player types in it.
        let is_typing = self.screen().is_some_and(|(_, menu)| menu.is_typing());
        if std::mem::replace(&mut self.is_typing, is_typing) && !is_typing {
            host.controls_mut().set_typing(false);
        }
    }

    /// Opens the pause menu if it is time to, and runs the screen that is open.
    fn run_screen(&mut self, view: &mut impl View<G>, host: &mut Host) {
        let shows_banner = self.shows_banner();
        let mode = self.runner.mode();
        let Some(menus) = &mut self.menus else { return };
        if mode == Mode::Replay {
            return;
        }
        if shows_banner {
            menus.hide_pause_button();
            return self.close_menus(host);
        }
        if menus.open.is_empty() && (menus.asks_for_pause(host) || (host.lost_focus() && mode == Mode::Live))
        {
            self.open(Screen::Pause);
        }
        self.list_rows(view, host);
        // A screen that has just been opened, or come back to, is drawn in this very frame.
        if self.is_screen_stale {
            self.list_rows(view, host);
        }
    }

    fn list_rows(&mut self, view: &mut impl View<G>, host: &mut Host) {
        self.is_screen_stale = false;
        let Some(menus) = &mut self.menus else { return };
        let depth = menus.open.len();
        let Some((screen, menu)) = menus.open.last_mut() else { return };
        if let (Screen::Controls, Some(rebinding)) = (*screen, &mut menus.rebinding)
            && rebinding.ask(menu, &mut menus.settings, host, &mut self.notices)
        {
            return;
        }
        // The rows may open and close screens, so the menu is taken out meanwhile.
        let screen = *screen;
        let mut menu = std::mem::take(menu);
        let has_usual_rows = menus.has_usual_rows(screen);
        let heading = match screen {
            Screen::Title => menus.title.as_deref().unwrap_or_default(),
            Screen::Pause if self.runner.mode() == Mode::Online => "THE MATCH GOES ON",
            Screen::Pause => "PAUSED",
            Screen::Options => "OPTIONS",
            Screen::Controls => "CONTROLS",
            Screen::NewGame => "REPLACE YOUR GAME?",
            Screen::Own(heading) => heading,
        };
        menu.set_own_controls(menus.own_controls(host.controls()));
        menu.begin(heading, host);
        if has_usual_rows {
            self.first_rows(screen, &mut menu, host);
        }
        view.menu(screen, &mut menu, self, host);
        if has_usual_rows {
            self.last_rows(screen, &mut menu, host);
        }
        if menu.goes_back() && screen != Screen::Title {
            self.go_back();
        }
        let place = self.menus.as_mut().and_then(|menus| menus.open.get_mut(depth - 1));
        if let Some((_, place)) = place.filter(|(still_open, _)| *still_open == screen) {
            *place = menu;
        }
    }

    fn first_rows(&mut self, screen: Screen, menu: &mut Menu, host: &mut Host) {
        match screen {
            Screen::Title => self.title_rows(menu, host),
            Screen::Pause => self.pause_rows(menu, host),
            Screen::Options => self.option_rows(menu, host),
            Screen::Controls => {
                let players = if self.runner.mode() == Mode::Live { self.runner.sim().players() } else { 1 };
                let players = players.min(tickwright::MAX_LOCAL_PLAYERS);
                if let Some(menus) = &mut self.menus
                    && let Some(rebinding) = &mut menus.rebinding
                {
                    rebinding.add_rows(players, menu, &mut menus.settings, host, &mut self.notices);
                }
            }
            Screen::NewGame => {
                if menu.button("NO, KEEP IT") {
                    self.go_back();
                }
                if menu.button("YES, START A NEW GAME") {
                    self.new_game(host);
                }
            }
            Screen::Own(_) => {}
        }
    }

    fn title_rows(&mut self, menu: &mut Menu, host: &mut Host) {
        let is_under_way = self.is_game_under_way();
        if is_under_way && menu.button("CONTINUE") {
            self.close_menus(host);
        }
        if menu.button("NEW GAME") {
            if is_under_way { self.open(Screen::NewGame) } else { self.close_menus(host) }
        }
    }

    fn pause_rows(&mut self, menu: &mut Menu, host: &mut Host) {
        if menu.button("RESUME") {
            self.close_menus(host);
        }
        self.match_rows(menu, host);
        let is_live = self.runner.mode() == Mode::Live;
        let rows =
            [(Request::Save, "QUICK SAVE"), (Request::Load, "QUICK LOAD"), (Request::Watch, "WATCH REPLAY")];
        for (request, label) in rows {
            let Some(extras) = self.extras.as_mut().filter(|extras| is_live && extras.offers(request)) else {
                continue;
            };
            if menu.button(label) {
                extras.request = Some(request);
            }
        }
    }

    fn option_rows(&mut self, menu: &mut Menu, host: &mut Host) {
        let Some(menus) = &mut self.menus else { return };
        let (settings, notices) = (&mut menus.settings, &mut self.notices);
        let mut volume = host.volume();
        if menu.slider("SOUND", &mut volume) {
            host.set_volume(volume);
            notices.check(settings.set(Settings::VOLUME, volume));
        }
        let mut volume = host.music_volume();
        if cfg!(feature = "ogg") && menu.slider("MUSIC", &mut volume) {
            host.set_music_volume(volume);
            notices.check(settings.set(Settings::MUSIC_VOLUME, volume));
        }
        let mut is_on = host.is_fullscreen();
        if host.can_fullscreen() && menu.toggle("FULLSCREEN", &mut is_on) {
            host.set_fullscreen(is_on);
            notices.check(settings.set(Settings::FULLSCREEN, is_on));
        }
        let mut is_on = host.low_latency;
        if IS_DESKTOP && menu.toggle("LOW LATENCY", &mut is_on) {
            host.set_low_latency(is_on);
            notices.check(settings.set(Settings::LOW_LATENCY, is_on));
        }
        if menus.rebinding.is_some() && menu.button("CONTROLS") {
            self.open(Screen::Controls);
        }
        #[cfg(target_arch = "wasm32")]
        if self.runner.mode() == Mode::Live {
            if menu.button("EXPORT SAVES") {
                self.save();
                crate::platform::export_saves();
            }
            if menu.button("IMPORT SAVES") {
                crate::platform::choose_file();
            }
        }
        if let Some(reports) = &mut self.reports
            && menu.button("REPORT A BUG")
        {
            reports.is_asked_for = true;
        }
    }

    fn last_rows(&mut self, screen: Screen, menu: &mut Menu, host: &mut Host) {
        match screen {
            Screen::Title | Screen::Pause => {
                if menu.button("OPTIONS") {
                    self.open(Screen::Options);
                }
                self.leaving_row(screen, menu, host);
            }
            Screen::NewGame => {}
            Screen::Options | Screen::Controls | Screen::Own(_) => {
                if menu.button("BACK") {
                    self.go_back();
                }
            }
        }
    }

    fn leaving_row(&mut self, screen: Screen, menu: &mut Menu, host: &mut Host) {
        let has_title = self.menus.as_ref().is_some_and(|menus| menus.title.is_some());
        if self.runner.mode() == Mode::Online {
            if menu.button("LEAVE THE MATCH") {
                self.close_menus(host);
                self.leave_match();
            }
        } else if screen == Screen::Pause && has_title {
            if menu.button("QUIT TO TITLE") {
                self.close_menus(host);
                self.open(Screen::Title);
                self.save();
            }
        } else if IS_DESKTOP && menu.button("QUIT") {
            host.quit();
        }
    }
}
