//! The [`Lobby`] around a match that a [`Play`] shows.

use tickwright::{Game, GamepadButton, Key, Online, Pad, Runner, Storable};
use tickwright_canvas::Canvas;
use tickwright_net::{Netplay, Session, Status, Transport};

use super::{Play, Screen, Shell, View};
use crate::Host;
use crate::shell::{Lobby, Notices, Theme};

/// A heading, and the lines under it.
type Banner = (&'static str, String);

/// `Play` does not know the type of the transport, so it reaches the session through function pointers.
pub(super) struct MatchScreen<G: Game> {
    lobby: Lobby,
    update: fn(&mut Lobby, bool, &mut Runner<G>, &mut Host, &mut Notices) -> bool,
    draw: fn(&Lobby, &Runner<G>, Theme, &mut Canvas),
    banner: fn(&Lobby, &Runner<G>) -> Option<Banner>,
    status: fn(&Runner<G>) -> Option<Status>,
    leave: fn(&mut Lobby, &mut Runner<G>),
}

impl<G: Storable<Input = Pad> + 'static, V: View<G>> Play<G, V> {
    /// Starts with an online match: see [`Shell::play_online`].
    #[must_use]
    pub fn online<T: Transport>(mut self, session: Session<G, T>, address: impl ToString) -> Self
    where
        Session<G, T>: Online<G> + 'static,
    {
        self.shell.play_online(session, address);
        self
    }
}

impl<G: Storable<Input = Pad> + 'static> Shell<G> {
    /// Plays an online match, with a [`Lobby`] that shows the host's `address`. When the player leaves, the offline game
    /// is there as it was.
    pub fn play_online<T: Transport>(&mut self, session: Session<G, T>, address: impl ToString)
    where
        Session<G, T>: Online<G> + 'static,
    {
        self.attach_debugger(None);
        self.runner.play_online(session);
        self.match_screen = Some(MatchScreen {
            lobby: Lobby::new(address.to_string(), "ESC"),
            update: |lobby, presses_leave, runner, host, notices| {
                runner
                    .session_mut::<T>()
                    .is_some_and(|session| lobby.update(presses_leave, session, host, notices))
            },
            draw: |lobby, runner, theme, canvas| {
                if let Some(session) = runner.session::<T>() {
                    lobby.draw(session, theme, canvas);
                }
            },
            banner: |lobby, runner| lobby.banner(runner.session::<T>()?),
            status: |runner| runner.session::<T>().map(Session::status),
            leave: |lobby, runner| {
                if let Some(session) = runner.session_mut::<T>() {
                    lobby.leave(session);
                }
            },
        });
    }
}

impl<G: Game<Input = Pad>> Shell<G> {
    /// The heading and the lines of the lobby's [banner](Lobby::banner), while there is one.
    pub fn banner(&self) -> Option<(&'static str, String)> {
        let screen = self.match_screen.as_ref()?;
        (screen.banner)(&screen.lobby, &self.runner)
    }

    /// Makes the banner of a match that is over [name a key](Lobby::again_key) that plays again.
    pub fn set_again_key(&mut self, key: &str) {
        if let Some(screen) = &mut self.match_screen {
            screen.lobby.again_key = Some(key.into());
        }
    }

    /// Whether the lobby stands in place of a match that has yet to begin, or is over.
    pub(super) fn shows_banner(&self) -> bool {
        let status = self.match_screen.as_ref().and_then(|screen| (screen.status)(&self.runner));
        !matches!(status, None | Some(Status::Playing | Status::Waiting { .. }))
    }

    pub(super) fn leave_match(&mut self) {
        match &mut self.match_screen {
            Some(screen) => (screen.leave)(&mut screen.lobby, &mut self.runner),
            None => self.runner.resume(),
        }
    }

    pub(super) fn update_lobby(&mut self, host: &mut Host) {
        let presses_leave = self.presses_leave(host);
        let Some(screen) = &mut self.match_screen else { return };
        screen.lobby.leave_key = if host.is_touch() { "A TAP" } else { "ESC" }.into();
        if (screen.update)(&mut screen.lobby, presses_leave, &mut self.runner, host, &mut self.notices) {
            return;
        }
        self.match_screen = None;
        self.runner.resume();
        let has_title = self.menus.as_ref().is_some_and(|menus| menus.title.is_some());
        self.close_menus(host);
        self.open(if has_title { Screen::Title } else { Screen::Pause });
    }

    fn presses_leave(&self, host: &Host) -> bool {
        let controls = host.controls();
        let is_pressed = controls.pressed(Key::Escape) || controls.pressed(GamepadButton::Start);
        if !self.shows_banner() {
            // A game that has menus is left through them.
            return is_pressed && self.menus.is_none();
        }
        is_pressed
            || (host.is_touch() && controls.click().is_some())
            || self.menus.as_ref().is_some_and(|menus| menus.is_pause_pressed(controls))
    }
}

impl<G: Game> MatchScreen<G> {
    pub(super) fn draw(&self, runner: &Runner<G>, theme: Theme, canvas: &mut Canvas) {
        (self.draw)(&self.lobby, runner, theme, canvas);
    }
}
