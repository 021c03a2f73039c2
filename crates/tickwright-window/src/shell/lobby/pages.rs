//! The lobby's screens that have rows to choose from.

use tickwright::Storable;
use tickwright_net::{Session, Status, Transport};

use super::banner::cause;
use super::board::Board;
use super::names::member_name;
use super::{IGNORE_PRESSES_FOR, Lobby, is_on_server, may_end};
use crate::Host;
use crate::shell::menu_layout::scale;
use crate::shell::phrase::Phrase;
use crate::shell::{Menu, Notices};

/// Of four bytes at most, so that any message can be sent.
const MESSAGE_LETTERS: usize = 50;
/// A picture of this height, in a menu's pixels, has room for more of the chat.
const TALL: f32 = 220.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Page {
    Gathering,
    Removing,
    Paused { player: usize },
    Over,
}

impl Page {
    pub(super) fn heading(self) -> &'static str {
        match self {
            Self::Gathering => "LOBBY",
            Self::Removing => "REMOVE A GUEST",
            Self::Paused { .. } => "PAUSED",
            Self::Over => "MATCH OVER",
        }
    }
}

impl Lobby {
    pub(super) fn page_for<G: Storable, T: Transport>(&self, session: &Session<G, T>) -> Option<Page> {
        let has_sequel = session.has_lobby() || is_on_server(session);
        let can_go_back = has_sequel && session.game().is_some() && !session.has_host_left();
        match session.status() {
            _ if self.is_leaving || self.is_covered => None,
            Status::Lobby if self.is_removing => Some(Page::Removing),
            Status::Lobby => Some(Page::Gathering),
            Status::Paused { player } => Some(Page::Paused { player }),
            Status::Ending | Status::Ended if can_go_back => Some(Page::Over),
            _ => None,
        }
    }

    fn turn_to(&mut self, page: Option<Page>, host: &mut Host) {
        self.menu.stop_typing(host);
        self.menu = Menu::default();
        self.is_returning = false;
        self.page = page;
    }

    pub(super) fn update_page<G: Storable, T: Transport>(
        &mut self,
        session: &mut Session<G, T>,
        host: &mut Host,
        notices: &mut Notices,
        own_rows: impl FnOnce(&mut Menu, &mut Vec<u8>),
    ) {
        self.is_start_chosen = false;
        let due = self.page_for(session);
        if due != self.page {
            self.turn_to(due, host);
        }
        let Some(page) = self.page else { return };
        if matches!(page, Page::Paused { .. } | Page::Over) && self.shown_for < IGNORE_PRESSES_FOR {
            host.controls_mut().consume_all();
        }
        self.menu.begin(page.heading(), host);
        self.board = match page {
            Page::Gathering => {
                self.gathering_rows(session, host, notices, own_rows);
                let is_tall = host.size()[1] / scale(host.size()) >= TALL && !host.is_touch();
                Board::of_lobby(self.place(session), session, if is_tall { 5 } else { 2 })
            }
            Page::Removing => {
                self.removing_rows(session, notices);
                Board::default()
            }
            Page::Paused { player } => {
                self.paused_rows(session, notices);
                Board::of_caption(Phrase::with("BY {0}", [self.names.of(player)]))
            }
            Page::Over => {
                self.over_rows(session, notices);
                Board::of_caption(cause(session).unwrap_or_default())
            }
        };
        self.menu.set_board_height(self.board.height());
    }

    fn gathering_rows<G: Storable, T: Transport>(
        &mut self,
        session: &mut Session<G, T>,
        host: &mut Host,
        notices: &mut Notices,
        own_rows: impl FnOnce(&mut Menu, &mut Vec<u8>),
    ) {
        let mut is_ready = session.is_ready();
        if session.is_host() {
            self.start_row(session, notices);
        } else if session.party().count() > 0 && self.menu.toggle("READY", &mut is_ready) {
            session.set_ready(is_ready);
        }
        let mut data = session.party().data().to_vec();
        own_rows(&mut self.menu, &mut data);
        if data != session.party().data() {
            notices.check(session.set_data(data));
        }
        let is_sent = self.menu.text_field("SAY", &mut self.draft, MESSAGE_LETTERS);
        if is_sent && !self.draft.trim().is_empty() && notices.check(session.say(&self.draft)).is_some() {
            self.draft.clear();
        }
        if let Some(code) = session.transport().code().filter(|_| session.is_host())
            && self.menu.button("COPY THE CODE")
        {
            // A room's link has the code in it, and is what a friend needs.
            host.copy(if self.address.contains(&code) { &self.address } else { &code });
            notices.say("COPIED");
        }
        if session.is_host() && self.menu.button("REMOVE A GUEST") {
            self.is_removing = true;
        }
        if self.menu.button("LEAVE") {
            self.leave(session);
        }
        // Leaving would close the lobby for all, so it takes more than one press.
        if self.menu.goes_back() {
            self.menu.select_last();
        }
    }

    fn start_row<G: Storable, T: Transport>(&mut self, session: &Session<G, T>, notices: &mut Notices) {
        let may_start_alone = session.options().is_some_and(|options| options.drop_in().is_some());
        let is_alone = session.gathered().len() == session.party().count() && !may_start_alone;
        let remark = if session.are_guests_ready() { "" } else { "NOT ALL ARE READY" };
        match self.menu.button_with("START", remark) {
            true if is_alone => notices.say("NOBODY HAS COME YET"),
            is_chosen => self.is_start_chosen = is_chosen,
        }
    }

    fn removing_rows<G: Storable, T: Transport>(
        &mut self,
        session: &mut Session<G, T>,
        notices: &mut Notices,
    ) {
        self.is_removing = !(self.menu.button("BACK") || self.menu.goes_back());
        let mut chosen = None;
        for guest in session.members().iter().skip(1) {
            if self.menu.phrase_button(member_name(guest), Phrase::default(), false) {
                chosen = Some(guest.id());
            }
        }
        if let Some(guest) = chosen {
            notices.check(session.remove(guest));
            self.is_removing = false;
        }
    }

    fn paused_rows<G: Storable, T: Transport>(&mut self, session: &mut Session<G, T>, notices: &mut Notices) {
        let may_resume = session.game().is_some() && session.player().is_some();
        if !may_resume {
            // The first row is the one that a careless press chooses.
            self.menu.button("WAIT FOR THE OTHERS TO RESUME");
        } else if self.menu.button("RESUME") || self.menu.goes_back() {
            notices.check(session.set_paused(false));
        }
        if may_end(session) && self.menu.button("END THE MATCH") {
            notices.check(session.end_match());
        }
        if self.menu.button("LEAVE THE MATCH") {
            self.leave(session);
        }
    }

    fn over_rows<G: Storable, T: Transport>(&mut self, session: &mut Session<G, T>, notices: &mut Notices) {
        // The last packets of this match go first.
        let label = if is_on_server(session) { "NEXT MATCH" } else { "BACK TO THE LOBBY" };
        if self.menu.button(label) || self.is_returning {
            self.is_returning = session.status() != Status::Ended;
            if !self.is_returning {
                notices.check(session.return_to_lobby());
            }
        }
        if self.menu.button("LEAVE") {
            self.leave(session);
        }
        if self.menu.goes_back() {
            self.menu.select_last();
        }
    }
}
