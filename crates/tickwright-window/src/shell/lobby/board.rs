//! The text between a page's heading and its rows: a caption, who is there, and the chat.

use tickwright::Storable;
use tickwright_canvas::{Canvas, Color, Text};
use tickwright_net::{Member, Session, Transport};

use super::names::member_name;
use crate::layout::Area;
use crate::shell::Theme;
use crate::shell::menu_layout::BOARD_WIDTH;
use crate::shell::phrase::Phrase;

const LINE: f32 = 10.0;
/// Around a rule.
const GAP: f32 = 6.0;
/// More members than this stand in four columns, with a mark in place of the word for their state.
const MOST_IN_TWO_COLUMNS: usize = 8;
const COLUMN_GAP: f32 = 10.0;

#[derive(Debug, Default)]
pub(super) struct Board {
    caption: Phrase,
    players: Vec<Entry>,
    /// Oldest first.
    chat: Vec<Phrase>,
    /// The lines that are kept for the chat, so that a message moves no row.
    chat_lines: usize,
}

#[derive(Debug)]
struct Entry {
    name: Phrase,
    numbered_name: Phrase,
    state: Phrase,
    is_ready: bool,
    is_own: bool,
}

impl Board {
    pub(super) fn of_caption(caption: Phrase) -> Self {
        Self { caption, ..Self::default() }
    }

    pub(super) fn of_lobby<G: Storable, T: Transport>(
        place: Phrase,
        session: &Session<G, T>,
        chat_lines: usize,
    ) -> Self {
        let own = session.own_member().map(Member::id);
        let (players, spectators): (Vec<_>, Vec<_>) =
            session.members().iter().partition(|member| member.players().next().is_some());
        let mut caption = vec![place];
        if !spectators.is_empty() {
            caption.push(Phrase::with("{0} WATCHING", [Phrase::verbatim(spectators.len())]));
        }
        let mut chat = Vec::new();
        for message in session.chat().rev().take(chat_lines) {
            chat.insert(
                0,
                Phrase::joined([member_name(message.sender()), Phrase::verbatim(message.text())], ": "),
            );
        }
        let players = players.into_iter().map(|member| Entry::new(member, own)).collect();
        Self { caption: Phrase::joined(caption, ", "), players, chat, chat_lines }
    }

    pub(super) fn english(&self) -> String {
        let mut lines = vec![self.caption.english().to_owned()];
        for Entry { numbered_name: name, state, .. } in &self.players {
            lines.push(format!("{} {}", name.english(), state.english()).trim_end().to_owned());
        }
        lines.extend(self.chat.iter().map(|message| message.english().to_owned()));
        lines.join("\n")
    }

    /// In a menu's pixels.
    pub(super) fn height(&self) -> f32 {
        let lines = self.caption_lines() + self.player_lines() + self.chat_lines;
        LINE * lines as f32 + if self.players.is_empty() { GAP } else { 3.0 * GAP }
    }

    /// As English takes. A longer translation ends in dots.
    fn caption_lines(&self) -> usize {
        match self.caption.english() {
            "" => 0,
            caption => Theme::default().wrap(caption, BOARD_WIDTH).len(),
        }
    }

    fn columns(&self) -> usize {
        if self.players.len() > MOST_IN_TWO_COLUMNS { 4 } else { 2 }
    }

    fn player_lines(&self) -> usize {
        if self.players.is_empty() { 0 } else { self.players.len().div_ceil(self.columns()).max(2) }
    }

    pub(super) fn draw(&self, area: Area, theme: Theme, canvas: &mut Canvas) {
        let [left, mut top] = area.corner;
        let caption = theme.phrase(&self.caption);
        let caption_lines = self.caption_lines();
        let lines = theme.wrap_to(&caption, BOARD_WIDTH, caption_lines.max(1));
        for (index, line) in lines.iter().enumerate() {
            theme.write(line, Text::at([area.middle()[0], top + LINE * index as f32]).centered(), canvas);
        }
        if self.players.is_empty() {
            return;
        }
        let mut rule_under = |lines: usize, canvas: &mut Canvas| {
            top += LINE * lines as f32 + GAP;
            canvas.rect([left, top - GAP + 1.0], [BOARD_WIDTH, 1.0], theme.trim);
            [left, top]
        };
        self.draw_players(rule_under(caption_lines, canvas), theme, canvas);
        self.draw_chat(rule_under(self.player_lines(), canvas), theme, canvas);
        rule_under(self.chat_lines, canvas);
    }

    fn draw_players(&self, [left, top]: [f32; 2], theme: Theme, canvas: &mut Canvas) {
        let columns = self.columns();
        let width = ((BOARD_WIDTH + COLUMN_GAP) / columns as f32 - COLUMN_GAP).floor();
        for (index, entry) in self.players.iter().enumerate() {
            let x = left + (width + COLUMN_GAP) * (index % columns) as f32;
            let y = top + LINE * (index / columns) as f32;
            let (name, state) = match columns {
                2 => (theme.phrase(&entry.numbered_name), theme.phrase(&entry.state)),
                _ => (theme.phrase(&entry.name), if entry.is_ready { "*" } else { "" }.into()),
            };
            let state = theme.shorten(&state, width / 2.0);
            let name = theme.shorten(&name, width - theme.measure(&state)[0] - GAP);
            let after_name = x + theme.measure(&name)[0] + GAP;
            let ink = if entry.is_own { theme.accent } else { Color::WHITE };
            theme.write(name, Text::at([x, y]).color(ink), canvas);
            let ink = if entry.is_ready { theme.accent } else { theme.faint };
            theme.write(state, Text::at([after_name, y]).color(ink), canvas);
        }
    }

    fn draw_chat(&self, [left, top]: [f32; 2], theme: Theme, canvas: &mut Canvas) {
        let messages: Vec<_> = self.chat.iter().map(|message| theme.phrase(message)).collect();
        let lines: Vec<_> = messages.iter().flat_map(|message| theme.wrap(message, BOARD_WIDTH)).collect();
        for (index, line) in lines[lines.len().saturating_sub(self.chat_lines)..].iter().enumerate() {
            theme.write(line, Text::at([left, top + LINE * index as f32]).color(theme.faint), canvas);
        }
    }
}

impl Entry {
    fn new(member: &Member, own: Option<u32>) -> Self {
        let state = match member.id() {
            0 => "HOST",
            _ if member.is_ready() => "READY",
            _ => "",
        };
        let seats = member.players().map(|player| Phrase::verbatim(player + 1));
        Self {
            name: member_name(member),
            numbered_name: Phrase::joined([Phrase::joined(seats, "+"), member_name(member)], " "),
            state: Phrase::new(state),
            is_ready: member.is_ready(),
            is_own: Some(member.id()) == own,
        }
    }
}
