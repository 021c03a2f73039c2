//! A list to choose from by keys, gamepad, mouse or touch.

use std::fmt::Display;

use tickwright::{Control, Event};
use tickwright_canvas::{Camera, Canvas, Color, Text};

use super::Theme;
use super::menu_input::{CANCELS, Command, ENTERS, MenuInput};
use super::menu_layout::Layout;
use super::phrase::Phrase;
use crate::Host;
use crate::layout::Area;

/// A slider moves in tenths.
const NOTCHES: f32 = 10.0;
/// The middle of a slider's figure, from its row's right edge. A click on either side moves it that way.
const SLIDER_INSET: f32 = 44.0;
const ARROW_OFFSET: f32 = 26.0;
/// Between a row's label and its value.
const GAP: f32 = 6.0;
const PADDING: f32 = 8.0;

/// A menu whose rows are listed anew in every frame. Each call that adds a row returns whether the player has just
/// used it. Rows that do not fit go on further pages.
///
/// ```
/// # use tickwright_window::{Host, shell::Menu};
/// # fn update(menu: &mut Menu, host: &mut Host, is_hard: &mut bool) {
/// menu.begin("SETTINGS", host);
/// menu.toggle("HARD MODE", is_hard);
/// if menu.button("QUIT") {
///     host.quit();
/// }
/// # }
/// ```
#[derive(Debug, Default)]
pub struct Menu {
    heading: String,
    rows: Vec<Row>,
    selected: usize,
    action: Option<Action>,
    input: MenuInput,
    is_touch: bool,
    /// Of the picture.
    size: [f32; 2],
    /// The room that is kept between the heading and the rows.
    board_height: f32,
    /// While the selected row takes text: all that it holds.
    typed: Option<String>,
    /// What was typed, in the frame in which it is entered.
    entered: Option<String>,
}

#[derive(Debug)]
struct Row {
    label: Phrase,
    value: Phrase,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Button,
    Warning,
    Slider,
    /// It takes so many letters.
    Field(usize),
    Text,
}

/// What the player has done in this frame. All but `Back` are done to the selected row.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    Choose,
    Less,
    More,
    Back,
}

impl Menu {
    /// Reads this frame's input, and starts the list anew. Call it once a frame, before the rows. No press that the
    /// menu uses reaches the game.
    pub fn begin(&mut self, heading: impl Display, host: &mut Host) {
        host.needs_cursor = true;
        let was_typing = self.is_typing();
        self.entered = None;
        self.action = match self.rows.get(self.selected()).map(|row| row.kind) {
            None => None,
            Some(Kind::Field(most)) if was_typing => {
                self.read_typing(most, host);
                None
            }
            Some(_) => {
                self.stop_typing(host);
                self.read_input(host)
            }
        };
        if let (Some(Action::Choose), Some(row)) = (self.action, self.rows.get(self.selected))
            && matches!(row.kind, Kind::Field(_))
        {
            self.typed = Some(row.value.english().into());
            host.controls_mut().set_typing(true);
        }
        if self.action.is_some() || self.is_typing() != was_typing {
            host.controls_mut().consume_all();
        }
        self.heading = heading.to_string();
        self.is_touch = host.is_touch();
        self.size = host.size();
        self.rows.clear();
    }

    pub(crate) fn set_own_controls(&mut self, controls: Vec<(Command, Control)>) {
        self.input.set_own_controls(controls);
    }

    /// Whether the player has just pressed Escape, or East or Start on a gamepad.
    pub fn goes_back(&self) -> bool {
        self.action == Some(Action::Back)
    }

    /// Adds a row, and returns whether it was chosen.
    pub fn button(&mut self, label: impl Display) -> bool {
        self.button_with(label, "")
    }

    /// The same, with a value at its right.
    pub fn button_with(&mut self, label: impl Display, value: impl Display) -> bool {
        self.phrase_button(Phrase::new(label), Phrase::new(value), false)
    }

    pub(crate) fn phrase_button(&mut self, label: Phrase, value: Phrase, is_warning: bool) -> bool {
        self.add(label, value, if is_warning { Kind::Warning } else { Kind::Button }) == Some(Action::Choose)
    }

    /// Adds a switch, and returns whether it was changed.
    pub fn toggle(&mut self, label: impl Display, is_on: &mut bool) -> bool {
        let is_changed = self.next_action().is_some();
        *is_on ^= is_changed;
        self.add(Phrase::new(label), Phrase::new(if *is_on { "ON" } else { "OFF" }), Kind::Button);
        is_changed
    }

    /// Adds a share from 0 to 1, which moves in tenths, and returns whether it was changed.
    pub fn slider(&mut self, label: impl Display, share: &mut f32) -> bool {
        let notch = (*share * NOTCHES).round();
        let moved = match self.next_action() {
            Some(Action::Less) => Some(notch - 1.0),
            Some(Action::Choose) if notch >= NOTCHES => Some(0.0),
            Some(_) => Some(notch + 1.0),
            None => None,
        };
        let before = *share;
        if let Some(notch) = moved {
            *share = notch.clamp(0.0, NOTCHES) / NOTCHES;
        }
        self.add(Phrase::new(label), Phrase::verbatim(format_args!("{:.0}%", *share * 100.0)), Kind::Slider);
        moved.is_some() && *share != before
    }

    /// Adds a line of text of at most so many letters. Choosing the row lets the player type, Enter keeps what they
    /// have typed, and Escape drops it. Returns whether `text` has just been entered.
    pub fn text_field(&mut self, label: impl Display, text: &mut String, most_letters: usize) -> bool {
        let mut value = text.clone();
        let mut is_entered = false;
        if self.rows.len() == self.selected {
            if let Some(entered) = self.entered.take() {
                value.clone_from(&entered);
                *text = entered;
                is_entered = true;
            } else if let Some(typed) = &self.typed {
                value.clone_from(typed);
            }
        }
        self.add(Phrase::new(label), Phrase::verbatim(value), Kind::Field(most_letters));
        is_entered
    }

    /// Whether the player is typing in a [field](Self::text_field).
    pub fn is_typing(&self) -> bool {
        self.typed.is_some()
    }

    /// Gives the keys back to the game. Call it if you put a menu away while the player may be typing in it.
    pub fn stop_typing(&mut self, host: &mut Host) {
        if self.typed.take().is_some() {
            host.controls_mut().set_typing(false);
        }
    }

    #[cfg(feature = "net")]
    pub(crate) fn set_board_height(&mut self, height: f32) {
        self.board_height = height;
    }

    #[cfg(feature = "net")]
    pub(crate) fn select_last(&mut self) {
        self.selected = self.rows.len().saturating_sub(1);
    }

    /// Adds a line that cannot be chosen.
    pub fn text(&mut self, text: impl Display) {
        self.add(Phrase::new(text), Phrase::default(), Kind::Text);
    }

    /// The heading in English, for a test or a drawing of your own.
    pub fn heading(&self) -> &str {
        &self.heading
    }

    /// Each row's label and value, likewise.
    pub fn rows(&self) -> impl Iterator<Item = (&str, &str)> {
        self.rows.iter().map(|row| (row.label.english(), row.value.english()))
    }

    /// The index of the row that is selected.
    pub fn selected(&self) -> usize {
        self.first_stop(self.selected.min(self.rows.len().saturating_sub(1)), 1)
    }

    /// The middle of a row on the picture, if it is on the page that is showing.
    pub fn position_of(&self, index: usize) -> Option<[f32; 2]> {
        let layout = self.layout();
        layout.page().contains(&index).then(|| layout.row(index).middle().map(|side| side * layout.scale))
    }

    /// The row under a point of the picture.
    pub(crate) fn row_at(&self, point: [f32; 2]) -> Option<usize> {
        let layout = self.layout();
        let point = point.map(|side| side / layout.scale);
        layout.page().find(|&index| layout.row(index).contains(point) && self.rows[index].kind != Kind::Text)
    }

    /// Dims the picture, and draws the menu in its middle.
    pub fn draw(&self, theme: Theme, canvas: &mut Canvas) {
        self.draw_with(theme, canvas, |_, _| {});
    }

    /// `board` draws between the heading and the rows, in the menu's pixels.
    pub(crate) fn draw_with(&self, theme: Theme, canvas: &mut Canvas, board: impl FnOnce(Area, &mut Canvas)) {
        if self.rows.is_empty() && self.heading.is_empty() {
            return;
        }
        let layout = self.layout();
        canvas.rect([0.0; 2], canvas.size(), Color::BLACK.faded(0.55));
        canvas.camera(Camera::at([0.0; 2]).zoom(layout.scale), |canvas| {
            let panel = layout.panel();
            canvas.rect(panel.corner, panel.size, theme.backdrop);
            canvas.outline(panel.corner, panel.size, 1.0, theme.trim);
            let [x, y] = layout.heading().middle();
            let room = layout.heading().size[0];
            let heading = theme.word(&self.heading);
            let scale = if 2.0 * theme.measure(heading)[0] <= room { 2.0 } else { 1.0 };
            let style = Text::at([x, y - (3.5_f32 * scale).floor()]).centered().scale(scale);
            theme.write(theme.shorten(heading, room / scale), style.color(theme.accent), canvas);
            for (button, sign) in layout.page_buttons().into_iter().flatten().zip(["<", ">"]) {
                let ink = theme.button(button.corner, button.size, false, canvas);
                Theme::symbols(sign, button.middle(), 1.0, ink, canvas);
            }
            board(layout.board(), canvas);
            for index in layout.page() {
                self.draw_row(index, &layout, theme, canvas);
            }
        });
    }

    fn draw_row(&self, index: usize, layout: &Layout, theme: Theme, canvas: &mut Canvas) {
        let (row, area) = (&self.rows[index], layout.row(index));
        let is_selected = index == self.selected() && row.kind != Kind::Text;
        if is_selected || (self.is_touch && row.kind != Kind::Text) {
            theme.button(area.corner, area.size, is_selected, canvas);
        }
        let ink = match row.kind {
            Kind::Text => theme.faint,
            _ if is_selected => theme.accent,
            _ => Color::WHITE,
        };
        let left = area.corner[0] + PADDING;
        let right = area.right() - PADDING;
        let y = area.middle()[1];
        let label = theme.phrase(&row.label);
        let value = theme.phrase(&row.value);
        // A long label must not hide whether a switch is on.
        let kept_for_value = match row.kind {
            Kind::Slider => SLIDER_INSET + ARROW_OFFSET,
            _ if value.is_empty() => 0.0,
            _ => (theme.measure(&value)[0] + GAP).min((right - left) / 3.0),
        };
        let label = theme.shorten(&label, right - left - kept_for_value);
        let room = right - left - theme.measure(&label)[0] - GAP;
        theme.write(label, Text::at([left, y - 3.0]).color(ink), canvas);
        if row.kind == Kind::Slider {
            let x = area.right() - SLIDER_INSET;
            theme.write(value, Text::at([x, y - 3.0]).centered().color(ink), canvas);
            Theme::symbols("<", [x - ARROW_OFFSET, y], 1.0, ink, canvas);
            Theme::symbols(">", [x + ARROW_OFFSET, y], 1.0, ink, canvas);
        } else if is_selected && self.is_typing() {
            // The end of the text stays in sight.
            let typed = format!("{value}_");
            let mut ends = typed.char_indices().map(|(start, _)| &typed[start..]);
            let end = ends.find(|end| theme.measure(end)[0] <= room).unwrap_or_default();
            theme.write(end, Text::at([right - room, y - 3.0]), canvas);
        } else {
            let color = if row.kind == Kind::Warning { theme.danger } else { theme.faint };
            theme.write(theme.shorten(&value, room), Text::at([right, y - 3.0]).right().color(color), canvas);
        }
    }

    fn layout(&self) -> Layout {
        Layout::new(self.size, self.board_height, self.rows.len(), self.selected(), self.is_touch)
    }

    /// What is done to the row that comes next.
    fn next_action(&self) -> Option<Action> {
        self.action.filter(|action| self.rows.len() == self.selected && *action != Action::Back)
    }

    fn add(&mut self, label: Phrase, value: Phrase, kind: Kind) -> Option<Action> {
        let action = self.next_action();
        self.rows.push(Row { label, value, kind });
        action.filter(|_| kind != Kind::Text)
    }

    /// Acts on the rows of the last frame, which are what the player saw.
    fn read_input(&mut self, host: &Host) -> Option<Action> {
        self.selected = self.selected();
        let controls = host.controls();
        if let Some(point) = controls.click() {
            return self.click(point);
        }
        let has_moved = controls.events().iter().any(|event| matches!(event, Event::Pointer(_)));
        if has_moved && let Some(index) = self.row_at(controls.pointer()) {
            self.selected = index;
        }

        let count = self.rows.len();
        let is_slider = self.rows[self.selected].kind == Kind::Slider;
        match self.input.command(controls, host.elapsed(), is_slider)? {
            Command::Up => self.selected = self.first_stop(self.selected + count - 1, count - 1),
            Command::Down => self.selected = self.first_stop(self.selected + 1, 1),
            Command::Left => return Some(Action::Less),
            Command::Right => return Some(Action::More),
            Command::Choose => return Some(Action::Choose),
            Command::Back => return Some(Action::Back),
        }
        None
    }

    /// A click ends the typing as Enter does, since a phone's keyboard may have no such key.
    fn read_typing(&mut self, most_letters: usize, host: &mut Host) {
        let controls = host.controls();
        let Some(typed) = &mut self.typed else { return };
        controls.edit(typed, most_letters);
        let is_pressed = |keys: [Control; 3]| keys.into_iter().any(|control| controls.pressed(control));
        if is_pressed(ENTERS) || controls.click().is_some() {
            self.entered = Some(typed.clone());
            self.stop_typing(host);
        } else if is_pressed(CANCELS) {
            self.stop_typing(host);
        }
    }

    fn click(&mut self, point: [f32; 2]) -> Option<Action> {
        let layout = self.layout();
        let on_menu = point.map(|side| side / layout.scale);
        if let Some(buttons) = layout.page_buttons()
            && let Some(button) = buttons.iter().position(|button| button.contains(on_menu))
        {
            self.selected = layout.first_of_other_page(button == 1);
            return None;
        }
        self.selected = self.row_at(point)?;
        let middle = layout.row(self.selected).right() - SLIDER_INSET;
        match self.rows[self.selected].kind {
            // A tap on the label must not turn the sound off.
            Kind::Slider if on_menu[0] < middle - 2.0 * ARROW_OFFSET => None,
            Kind::Slider if on_menu[0] < middle => Some(Action::Less),
            Kind::Slider => Some(Action::More),
            _ => Some(Action::Choose),
        }
    }

    /// The first row that the selection can stop on, going round from `first` in strides. It stops on text only at the
    /// top of a page, so that keys reach every page.
    fn first_stop(&self, first: usize, stride: usize) -> usize {
        let count = self.rows.len();
        let layout = Layout::new(self.size, self.board_height, count, 0, self.is_touch);
        let mut indexes = (0..count).map(|tries| (first + tries * stride) % count);
        indexes.find(|&index| self.rows[index].kind != Kind::Text || layout.turns_page_at(index)).unwrap_or(0)
    }
}
