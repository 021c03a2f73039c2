//! A world as rows that fold. Every row is hashed, to mark what a step changed; only those on show get a text.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use serde::Serialize;

use crate::state::edit::brief_leaf;
use crate::state::field::Field;
use crate::state::fields::{Id, Part, Token, Visitor, visit};
use crate::{Frame, Storable};

/// A folded row shows about this many characters of what it holds.
const GLIMPSE: usize = 48;

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub field: Field,
    pub depth: usize,
    pub name: String,
    pub text: String,
    /// `None` if it has no parts.
    pub is_open: Option<bool>,
    pub has_changed: bool,
}

#[derive(Clone, Copy, Debug)]
struct Line {
    id: u64,
    parent: Option<usize>,
    hash: u64,
    has_parts: bool,
}

#[derive(Debug, Default)]
pub struct Tree {
    /// The world itself is always open.
    open: BTreeSet<u64>,
    lines: Vec<Line>,
    rows: Vec<Row>,
    top: usize,
    selected: Field,
    /// A line to select, or `Some(None)` to scroll to the field that is.
    wanted: Option<Option<usize>>,
    pub(super) is_stale: bool,
}

impl Tree {
    /// How many rows are on show.
    pub const HEIGHT: usize = 28;

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The first line on show, and how many there are in all.
    pub fn extent(&self) -> (usize, usize) {
        (self.top, self.lines.len())
    }

    pub fn selected(&self) -> &Field {
        &self.selected
    }

    pub(super) fn has_part_selected(&self) -> bool {
        self.selected.0.len() > 1 || self.lines.len() == 1
    }

    pub fn scroll_to(&mut self, top: usize) {
        self.top = top;
        self.is_stale = true;
    }

    pub fn select(&mut self, line: usize) {
        self.wanted = Some(Some(line));
        self.is_stale = true;
    }

    pub fn move_by(&mut self, lines: isize) {
        self.select(self.selected_line().unwrap_or(self.top).saturating_add_signed(lines));
    }

    /// Opens the way to a field, and selects it.
    pub fn reveal(&mut self, field: Field) {
        self.open.extend(field.0.iter().rev().skip(1).map(|(id, _)| *id));
        self.selected = field;
        self.wanted = Some(None);
        self.is_stale = true;
    }

    /// Opens or folds a field. Folding one that is folded selects the one that it lies in.
    pub fn set_open(&mut self, field: &Field, is_open: bool) {
        let line = self.lines.iter().find(|line| line.id == field.id()).copied();
        if is_open {
            self.open.extend(line.filter(|line| line.has_parts).map(|line| line.id));
        } else if !self.open.remove(&field.id()) {
            self.wanted = line.map(|line| line.parent);
        }
        self.is_stale = true;
    }

    fn selected_line(&self) -> Option<usize> {
        self.lines.iter().position(|line| line.id == self.selected.id())
    }

    pub(super) fn refresh<G: Storable>(&mut self, frame: &Frame<'_, G>) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        self.lines = self.lines_of(frame.current());
        let wanted = self.wanted.take().or(self.selected.0.is_empty().then_some(Some(0)));
        let wanted =
            wanted.and_then(|line| line.or(self.selected_line())).map(|line| line.min(self.lines.len() - 1));
        let top =
            wanted.map_or(self.top, |line| self.top.clamp((line + 1).saturating_sub(Self::HEIGHT), line));
        self.top = top.min(self.lines.len().saturating_sub(Self::HEIGHT));

        let shown = self.top..self.lines.len().min(self.top + Self::HEIGHT);
        let mut rows = self.rows_of(frame.current(), shown.clone());
        if let Some(row) = wanted.and_then(|line| rows.get(line - self.top)) {
            self.selected = row.field.clone();
        }
        let before: HashMap<_, _, FixedState> =
            self.lines_of(frame.previous()).into_iter().map(|line| (line.id, line.hash)).collect();
        for (row, index) in rows.iter_mut().zip(shown) {
            let line = self.lines[index];
            row.has_changed = before.get(&line.id) != Some(&line.hash);
            if row.has_changed && !line.has_parts && line.id == self.selected.id() {
                let former = self.rows_of(frame.previous(), index..index + 1).pop();
                row.text.extend(former.map(|former| format!("   was {}", former.text)));
            }
        }
        self.rows = rows;
    }

    fn rows_of<T: Serialize>(&self, world: &T, lines: Range<usize>) -> Vec<Row> {
        let above = std::iter::successors(self.lines[lines.start].parent, |line| self.lines[*line].parent);
        let mut writer = Writer {
            above: above.map(|line| self.lines[line].id).collect(),
            shown: &self.lines[lines],
            open: &self.open,
            path: Vec::new(),
            rows: Vec::new(),
            brackets: Vec::new(),
        };
        visit(world, &mut writer).ok();
        writer.rows
    }

    /// Never empty.
    fn lines_of<T: Serialize>(&self, world: &T) -> Vec<Line> {
        let mut lister = Lister { open: &self.open, lines: Vec::new(), current: None, hidden: 0, sum: 0 };
        visit(world, &mut lister).ok();
        lister.lines
    }
}

struct Lister<'a> {
    open: &'a BTreeSet<u64>,
    lines: Vec<Line>,
    /// The innermost line, and whether it is open.
    current: Option<(usize, bool)>,
    /// How deep it is below a folded line.
    hidden: usize,
    /// Of all hashes so far. A line's own is what this grows by.
    sum: u64,
}

impl Visitor for Lister<'_> {
    #[inline]
    fn enter(&mut self, _: Part<'_>, id: Id) -> bool {
        let parent = self.current.map(|(line, _)| line);
        if let Some(line) = parent {
            self.lines[line].has_parts = true;
        }
        if let Some((_, false)) = self.current {
            self.hidden += 1;
        } else {
            self.current = Some((self.lines.len(), parent.is_none() || self.open.contains(&id.field)));
            self.lines.push(Line { id: id.field, parent, hash: self.sum, has_parts: false });
        }
        true
    }

    #[inline]
    fn value(&mut self, token: Token<'_>, id: Id) {
        self.sum = self.sum.wrapping_add(token.hash_at(id));
    }

    #[inline]
    fn leave(&mut self) {
        if self.hidden > 0 {
            self.hidden -= 1;
        } else if let Some((line, _)) = self.current {
            let line = &mut self.lines[line];
            line.hash = self.sum.wrapping_sub(line.hash);
            self.current = line.parent.map(|parent| (parent, true));
        }
    }
}

struct Writer<'a> {
    /// The lines that the first on show lies in.
    above: Vec<u64>,
    shown: &'a [Line],
    open: &'a BTreeSet<u64>,
    path: Vec<(u64, String)>,
    rows: Vec<Row>,
    /// While a row's text is being written: what ends it, and each part of it that is open.
    brackets: Vec<&'static str>,
}

impl Writer<'_> {
    fn text(&mut self) -> Option<&mut String> {
        self.rows.last_mut().filter(|_| !self.brackets.is_empty()).map(|row| &mut row.text)
    }
}

impl Visitor for Writer<'_> {
    fn enter(&mut self, part: Part<'_>, id: Id) -> bool {
        let name = || part.text().trim_start_matches('.').to_owned();
        if self.rows.last().is_some_and(|row| row.is_open == Some(true)) {
            self.brackets.clear();
        }
        if let Some(text) = self.text() {
            if text.len() > GLIMPSE {
                text.push_str(if text.ends_with("...") { "" } else { " ..." });
                return false;
            }
            text.push_str(if text.ends_with(['[', '{']) { "" } else { ", " });
            text.extend((!matches!(part, Part::Index(_))).then(|| name() + ": "));
            self.brackets.push("");
            return true;
        }
        let line = self.shown.get(self.rows.len()).filter(|line| line.id == id.field);
        if line.is_none() && !self.above.contains(&id.field) {
            return false;
        }
        self.path.push((id.field, part.text()));
        if let Some(line) = line {
            let is_open = line.has_parts.then(|| line.parent.is_none() || self.open.contains(&id.field));
            let (field, depth) = (Field(self.path.clone()), self.path.len() - 1);
            self.rows.push(Row { field, depth, name: name(), is_open, ..Row::default() });
            self.brackets.push("");
        }
        true
    }

    fn value(&mut self, token: Token<'_>, _: Id) {
        let is_open = self.rows.last().is_some_and(|row| row.is_open == Some(true));
        let is_row = self.brackets.len() == 1;
        let (words, bracket) = match token {
            Token::Tag(_) => return,
            Token::List(Some(length)) if is_open => (format!("{length} items"), ""),
            Token::List(_) | Token::Tuple(_) | Token::Map(_) if is_open => return,
            Token::List(Some(length @ 1..)) if is_row => (format!("{length} ["), "]"),
            Token::List(_) | Token::Tuple(_) => ("[".into(), "]"),
            Token::Map(_) => ("{".into(), "}"),
            Token::Name(name) => (name.into(), ""),
            leaf => (brief_leaf(leaf), ""),
        };
        let Some(text) = self.text() else { return };
        text.push_str(if text.ends_with(char::is_alphanumeric) { " " } else { "" });
        text.push_str(&words);
        if let Some(last) = self.brackets.last_mut() {
            *last = bracket;
        }
    }

    fn leave(&mut self) {
        if let (Some(bracket), Some(row)) = (self.brackets.pop(), self.rows.last_mut()) {
            row.text.push_str(bracket);
        }
        if self.brackets.is_empty() {
            self.path.pop();
        }
    }
}
