//! All that an online game shows its player besides the game: who is there, who is awaited, a pause, and why it ended.

mod banner;
mod board;
mod names;
mod pages;

use std::borrow::Cow;
use std::time::Duration;

use tickwright::{Control, Storable};
use tickwright_canvas::Canvas;
use tickwright_net::{Session, Stats, Status, Transport};

use self::board::Board;
use self::names::Names;
use self::pages::Page;
use super::menu_input::Command;
use super::phrase::Phrase;
use super::{Menu, Notices, Theme};
use crate::Host;

/// A start, a pause and an end come unannounced, and a press that was meant for what went before must do nothing.
const IGNORE_PRESSES_FOR: Duration = Duration::from_millis(750);

/// The screens around a [`Session`]: the lobby with its chat, "waiting", a shared pause, the end, and leaving.
#[derive(Debug)]
pub struct Lobby {
    address: String,
    pub(crate) leave_key: Cow<'static, str>,
    pub(crate) again_key: Option<String>,
    /// Whether a menu of the game's lies over it.
    pub(crate) is_covered: bool,
    is_leaving: bool,
    names: Names,
    /// The heading of the page or the banner, and how long it has been on show.
    shown: Option<&'static str>,
    shown_for: Duration,
    /// The screen on show, if it has rows to choose from.
    page: Option<Page>,
    menu: Menu,
    board: Board,
    /// A message that is being typed.
    draft: String,
    is_start_chosen: bool,
    is_removing: bool,
    /// The player has chosen to go back to the lobby, and the match has yet to end.
    is_returning: bool,
}

impl Lobby {
    /// It shows the host's `address`, and the name of the key that leaves.
    pub fn new(address: impl Into<String>, leave_key: impl Into<String>) -> Self {
        Self {
            address: address.into(),
            leave_key: leave_key.into().into(),
            again_key: None,
            is_covered: false,
            is_leaving: false,
            names: Names::default(),
            shown: None,
            shown_for: Duration::ZERO,
            page: None,
            menu: Menu::default(),
            board: Board::default(),
            draft: String::new(),
            is_start_chosen: false,
            is_removing: false,
            is_returning: false,
        }
    }

    /// Names a key that plays again once the match is over. The game answers it, with
    /// [`rematch`](Session::rematch) or [`rejoin`](Session::rejoin). A match that began in a lobby has a row that leads
    /// back there instead.
    #[must_use]
    pub fn again_key(self, key: impl Into<String>) -> Self {
        Self { again_key: Some(key.into()), ..self }
    }

    /// Call it after the session's frame. Returns false once the player has left and the session has ended.
    ///
    /// In play, a press pauses if the host allows that, and otherwise leaving takes two presses. The first line of a
    /// player's data is shown as their name if it is text. The overlay gets the ping and the traffic. It keeps a hidden
    /// tab running.
    pub fn update<G: Storable, T: Transport>(
        &mut self,
        presses_leave: bool,
        session: &mut Session<G, T>,
        host: &mut Host,
        notices: &mut Notices,
    ) -> bool {
        self.update_with(presses_leave, session, host, notices, |_, _| {})
    }

    /// The same, with the game's own rows in the lobby. They may change this machine's
    /// [data](Session::set_data), as to choose a character.
    pub fn update_with<G: Storable, T: Transport>(
        &mut self,
        presses_leave: bool,
        session: &mut Session<G, T>,
        host: &mut Host,
        notices: &mut Notices,
        own_rows: impl FnOnce(&mut Menu, &mut Vec<u8>),
    ) -> bool {
        host.is_online = true;
        if let Some(warning) = session.take_warning() {
            notices.warn(warning);
        }
        self.names.follow(session, notices);
        let due = self.page_for(session);
        let shown = due.map(Page::heading).or_else(|| Some(self.banner_phrases(session)?.0));
        let is_same = std::mem::replace(&mut self.shown, shown) == shown;
        self.shown_for = if is_same { self.shown_for + host.elapsed() } else { Duration::ZERO };
        let takes_presses = self.shown_for >= IGNORE_PRESSES_FOR || is_under_way(session);
        if presses_leave && takes_presses && self.page.is_none() && due.is_none() {
            self.answer_leave_key(session, notices);
        }
        self.update_page(session, host, notices, own_rows);
        if host.shows_overlay() {
            note_figures(session.stats(), host);
        }
        !(self.is_leaving && session.status() == Status::Ended)
    }

    fn answer_leave_key<G: Storable, T: Transport>(
        &mut self,
        session: &mut Session<G, T>,
        notices: &mut Notices,
    ) {
        let question = Phrase::with("NO PAUSE ONLINE: {0} AGAIN LEAVES", [Phrase::new(&self.leave_key)]);
        if may_pause(session) {
            notices.check(session.set_paused(true));
        } else if is_under_way(session) && !notices.texts().any(|text| text == question.english()) {
            notices.say_phrase(question);
        } else {
            self.leave(session);
        }
    }

    pub(crate) fn set_own_controls(&mut self, controls: Vec<(Command, Control)>) {
        self.menu.set_own_controls(controls);
    }

    /// Whether the host has just chosen to start. Answer it with [`Session::start`].
    pub fn is_start_chosen(&self) -> bool {
        self.is_start_chosen
    }

    /// Leaves without asking, as for a row of a menu.
    pub fn leave<G: Storable, T: Transport>(&mut self, session: &mut Session<G, T>) {
        self.is_leaving = true;
        session.leave();
    }

    /// The rows that are on show, if any, for a test or a drawing of your own.
    pub fn menu(&self) -> Option<&Menu> {
        self.page.map(|_| &self.menu)
    }

    /// The heading and the lines of the banner in English, while play is not going on. For a game that draws its own.
    pub fn banner<G: Storable, T: Transport>(
        &self,
        session: &Session<G, T>,
    ) -> Option<(&'static str, String)> {
        if let Some(page) = self.page {
            return Some((page.heading(), self.board.english()));
        }
        let (heading, lines) = self.banner_phrases(session)?;
        Some((heading, Theme::default().wrap(lines.english(), banner::WIDTH).join("\n")))
    }

    /// Draws the lobby or a banner over the picture, if there is one.
    pub fn draw<G: Storable, T: Transport>(
        &self,
        session: &Session<G, T>,
        theme: Theme,
        canvas: &mut Canvas,
    ) {
        if self.page.is_some() {
            self.menu.draw_with(theme, canvas, |area, canvas| self.board.draw(area, theme, canvas));
        } else if let Some((heading, lines)) = self.banner_phrases(session) {
            banner::draw(heading, &lines, theme, canvas);
        }
    }

    /// Where guests find the host.
    fn place<G: Storable, T: Transport>(&self, session: &Session<G, T>) -> Phrase {
        let address = Phrase::verbatim(&self.address);
        match session.transport().code().filter(|code| session.is_host() && !self.address.contains(code)) {
            Some(code) => Phrase::with("{0} WITH CODE {1}", [address, Phrase::verbatim(code)]),
            None => address,
        }
    }
}

/// Whether there is a match that has begun and is not over.
pub(crate) fn is_under_way<G: Storable, T: Transport>(session: &Session<G, T>) -> bool {
    session.game().is_some()
        && matches!(
            session.status(),
            Status::Playing | Status::Waiting { .. } | Status::Reconnecting | Status::Paused { .. }
        )
}

fn is_on_server<G: Storable, T: Transport>(session: &Session<G, T>) -> bool {
    session.options().is_some_and(|options| options.is_dedicated())
}

pub(crate) fn may_pause<G: Storable, T: Transport>(session: &Session<G, T>) -> bool {
    session.status() == Status::Playing
        && session.player().is_some()
        && session.options().is_some_and(|options| options.allows_pause())
}

/// Whether this machine can end the match so that all may go back to the lobby.
pub(crate) fn may_end<G: Storable, T: Transport>(session: &Session<G, T>) -> bool {
    session.is_host()
        && session.has_lobby()
        && matches!(session.status(), Status::Playing | Status::Paused { .. })
}

fn note_figures(stats: Stats, host: &mut Host) {
    let [sent, received] =
        [stats.sent_per_second, stats.received_per_second].map(|bytes| bytes as f64 / 1000.0);
    let dropped = stats.damaged + stats.oversized + stats.stale + stats.strangers;
    host.note(format_args!(
        "ping {} ms  delay {}  rollback {}",
        stats.ping.as_millis(),
        stats.delay,
        stats.rollback_depth
    ));
    host.note(format_args!("kB/s {sent:.1} up  {received:.1} down"));
    host.note(format_args!("stalls {}  bad packets {dropped}", stats.stalls));
}
