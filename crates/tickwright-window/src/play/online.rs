//! The [`Lobby`] around a match that a [`Play`] shows.

use std::marker::PhantomData;

use tickwright::{Game, GamepadButton, Key, Online, Pad, Runner, Storable};
use tickwright_canvas::Canvas;
use tickwright_net::{Netplay, Session, Transport};

use super::{Play, Screen, Shell, View};
use crate::Host;
use crate::shell::lobby::{is_under_way, may_end, may_pause};
use crate::shell::{Lobby, Menu, Notices, Theme};

pub(super) struct MatchScreen<G: Game> {
    lobby: Lobby,
    session: Box<dyn AnySession<G>>,
}

/// `Play` does not know the type of the transport, so it reaches its runner's session through this.
trait AnySession<G: Game> {
    /// Returns false once the player has left.
    fn update(&self, lobby: &mut Lobby, runner: &mut Runner<G>, turn: Turn<'_, G>) -> bool;
    fn draw(&self, lobby: &Lobby, runner: &Runner<G>, theme: Theme, canvas: &mut Canvas);
    fn banner(&self, lobby: &Lobby, runner: &Runner<G>) -> Option<(&'static str, String)>;
    /// Whether there is a session, but no match under way.
    fn is_between_matches(&self, runner: &Runner<G>) -> bool;
    /// Adds to the pause menu, and returns whether a row was chosen.
    fn add_rows(&self, menu: &mut Menu, runner: &mut Runner<G>, notices: &mut Notices) -> bool;
    fn leave(&self, lobby: &mut Lobby, runner: &mut Runner<G>);
}

/// What a lobby's update needs of one frame.
struct Turn<'a, G: Game> {
    presses_leave: bool,
    view: &'a mut dyn View<G>,
    host: &'a mut Host,
    notices: &'a mut Notices,
}

struct SessionOn<T>(PhantomData<fn() -> T>);

impl<G: Storable + 'static, T: Transport> AnySession<G> for SessionOn<T>
where
    Session<G, T>: Online<G> + 'static,
{
    fn update(&self, lobby: &mut Lobby, runner: &mut Runner<G>, turn: Turn<'_, G>) -> bool {
        let Turn { presses_leave, view, host, notices } = turn;
        let Some(session) = runner.session_mut::<T>() else { return false };
        let stays = lobby
            .update_with(presses_leave, session, host, notices, |menu, data| view.lobby_rows(menu, data));
        if lobby.is_start_chosen() {
            let sim = view.new_match(&session.gathered());
            notices.check(sim.and_then(|sim| session.start(sim)));
        }
        stays
    }

    fn draw(&self, lobby: &Lobby, runner: &Runner<G>, theme: Theme, canvas: &mut Canvas) {
        if let Some(session) = runner.session::<T>() {
            lobby.draw(session, theme, canvas);
        }
    }

    fn banner(&self, lobby: &Lobby, runner: &Runner<G>) -> Option<(&'static str, String)> {
        lobby.banner(runner.session::<T>()?)
    }

    fn is_between_matches(&self, runner: &Runner<G>) -> bool {
        runner.session::<T>().is_some_and(|session| !is_under_way(session))
    }

    fn add_rows(&self, menu: &mut Menu, runner: &mut Runner<G>, notices: &mut Notices) -> bool {
        let Some(session) = runner.session_mut::<T>() else { return false };
        let mut outcome = None;
        if may_pause(session) && menu.button("PAUSE FOR ALL") {
            outcome = Some(session.set_paused(true));
        }
        if may_end(session) && menu.button("END THE MATCH") {
            outcome = Some(session.end_match());
        }
        outcome.and_then(|outcome| notices.check(outcome)).is_some()
    }

    fn leave(&self, lobby: &mut Lobby, runner: &mut Runner<G>) {
        if let Some(session) = runner.session_mut::<T>() {
            lobby.leave(session);
        }
    }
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
    /// is there as it was. The host of a session that [gathers](Session::gather) needs a [`View::new_match`].
    pub fn play_online<T: Transport>(&mut self, session: Session<G, T>, address: impl ToString)
    where
        Session<G, T>: Online<G> + 'static,
    {
        self.attach_tools(None);
        self.runner.play_online(session);
        let lobby = Lobby::new(address.to_string(), "ESC");
        self.match_screen = Some(MatchScreen { lobby, session: Box::new(SessionOn::<T>(PhantomData)) });
    }
}

impl<G: Game<Input = Pad>> Shell<G> {
    /// The heading and the lines of the lobby's [banner](Lobby::banner), while there is one.
    pub fn banner(&self) -> Option<(&'static str, String)> {
        let MatchScreen { lobby, session } = self.match_screen.as_ref()?;
        session.banner(lobby, &self.runner)
    }

    /// The lobby's [rows](Lobby::menu), while it shows any.
    pub fn lobby_menu(&self) -> Option<&Menu> {
        self.match_screen.as_ref()?.lobby.menu()
    }

    /// Makes the banner of a match that is over [name a key](Lobby::again_key) that plays again.
    pub fn set_again_key(&mut self, key: &str) {
        if let Some(screen) = &mut self.match_screen {
            screen.lobby.again_key = Some(key.into());
        }
    }

    /// Whether the lobby has the picture and the input: before a match, after it, and in a shared pause.
    pub(super) fn shows_banner(&self) -> bool {
        self.match_screen.as_ref().is_some_and(|screen| {
            screen.session.is_between_matches(&self.runner) || screen.lobby.menu().is_some()
        })
    }

    pub(super) fn match_rows(&mut self, menu: &mut Menu, host: &mut Host) {
        if let Some(screen) = &self.match_screen
            && screen.session.add_rows(menu, &mut self.runner, &mut self.notices)
        {
            self.close_menus(host);
        }
    }

    pub(super) fn leave_match(&mut self) {
        match &mut self.match_screen {
            Some(MatchScreen { lobby, session }) => session.leave(lobby, &mut self.runner),
            None => self.runner.resume(),
        }
    }

    pub(super) fn update_lobby(&mut self, view: &mut impl View<G>, host: &mut Host) {
        let presses_leave = self.presses_leave(host);
        let is_covered = self.has_open_screen();
        let Some(MatchScreen { lobby, session }) = &mut self.match_screen else { return };
        lobby.leave_key = if host.is_touch() { "A TAP" } else { "ESC" }.into();
        lobby.is_covered = is_covered;
        if let (Some(menus), Some(_)) = (&self.menus, lobby.menu()) {
            lobby.set_own_controls(menus.own_controls(host.controls()));
        }
        let turn = Turn { presses_leave, view, host, notices: &mut self.notices };
        if session.update(lobby, &mut self.runner, turn) {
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
        self.session.draw(&self.lobby, runner, theme, canvas);
    }
}
