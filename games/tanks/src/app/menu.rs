//! The menu: a list to choose from by keys, gamepad, mouse or touch. It only reports what was chosen.

use tickwright::{Controls, Key};
use tickwright_canvas::{Canvas, Color, Text};
use tickwright_window::{Host, shell::Theme};

use super::intent::{self, Intent};
use super::settings::{Purpose, Settings};
use super::widgets::{Area, MIDDLE};
use crate::view::View;

/// The size of a row for a pointer, and for a thumb. A thumb's rows stand in two columns.
const ROW: [f32; 2] = [172.0, 18.0];
const THUMB_ROW: [f32; 2] = [150.0, 45.0];
const HEADING: f32 = 30.0;
const PADDING: f32 = 6.0;
/// The middle of the volume's figure, from its row's right edge. A click to either side turns it that way.
const VOLUME_INSET: f32 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Item {
    Play,
    Continue,
    Resume,
    QuickSave,
    QuickLoad,
    KeepRun,
    ReplaceRun,
    Watch,
    Volume,
    Fullscreen,
    QuitToTitle,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    Item(Item),
    Quieter,
    Louder,
    Close,
}

#[derive(Debug)]
pub(super) struct Menu {
    heading: &'static str,
    /// Each with the name of its shortcut, if it has one.
    items: Vec<(Item, String)>,
    selected: usize,
    is_touch: bool,
}

impl Item {
    fn label(self) -> &'static str {
        match self {
            Self::Play => "NEW GAME",
            Self::Continue => "CONTINUE",
            Self::Resume => "RESUME",
            Self::QuickSave => "QUICK SAVE",
            Self::QuickLoad => "QUICK LOAD",
            Self::KeepRun => "NO, KEEP MY RUN",
            Self::ReplaceRun => "YES, LOAD THE SAVE",
            Self::Watch => "WATCH REPLAY",
            Self::Volume => "VOLUME",
            Self::Fullscreen => "FULLSCREEN",
            Self::QuitToTitle => "QUIT TO TITLE",
            Self::Quit => "QUIT",
        }
    }
}

impl Menu {
    pub(super) fn paused(settings: &Settings, host: &Host) -> Self {
        use Item::*;
        let items = [Resume, QuickSave, QuickLoad, Watch, Volume, Fullscreen, QuitToTitle, Quit];
        Self::new("PAUSED", &items, settings, host)
    }

    pub(super) fn at_title(can_continue: bool, settings: &Settings, host: &Host) -> Self {
        use Item::*;
        let items = [Continue, Play, QuickLoad, Watch, Volume, Fullscreen, Quit];
        Self::new("MENU", &items[usize::from(!can_continue)..], settings, host)
    }

    /// Asks whether the quick save may take the place of an unfinished run.
    pub(super) fn before_quick_load(settings: &Settings, host: &Host) -> Self {
        Self::new("REPLACE RUN?", &[Item::KeepRun, Item::ReplaceRun], settings, host)
    }

    fn new(heading: &'static str, items: &[Item], settings: &Settings, host: &Host) -> Self {
        let shortcut = |item| match item {
            _ if host.is_touch() => None,
            Item::Resume => settings.key_name(Purpose::Pause),
            Item::QuickSave => settings.key_name(Purpose::QuickSave),
            Item::QuickLoad => settings.key_name(Purpose::QuickLoad),
            Item::Fullscreen => Some(format!("{:?}", Key::F11)),
            _ => None,
        };
        let items = items.iter().filter(|item| match item {
            // A page cannot close itself.
            Item::Quit => !cfg!(target_arch = "wasm32"),
            Item::Fullscreen => host.can_fullscreen(),
            _ => true,
        });
        let items = items.map(|&item| (item, shortcut(item).unwrap_or_default())).collect();
        Self { heading, items, selected: 0, is_touch: host.is_touch() }
    }

    pub(super) fn update(&mut self, controls: &Controls) -> Option<Choice> {
        let count = self.items.len();
        let (click, pressed) = (controls.click(), |intent: Intent| intent.is_pressed(controls));
        let pointer = click.or_else(|| intent::hover(controls));
        let pointed = pointer.and_then(|point| (0..count).find(|&index| self.row(index).contains(point)));
        let moved = count + usize::from(pressed(Intent::Down)) - usize::from(pressed(Intent::Up));
        self.selected = (pointed.unwrap_or(self.selected) + moved) % count;

        let item = self.items[self.selected].0;
        match click {
            Some(point) if !self.panel().contains(point) => Some(Choice::Close),
            Some(_) if pointed.is_none() => None,
            Some([x, _]) if item == Item::Volume => Some(if x < volume_middle(self.row(self.selected)) {
                Choice::Quieter
            } else {
                Choice::Louder
            }),
            Some(_) => Some(Choice::Item(item)),
            None if pressed(Intent::Confirm) => Some(Choice::Item(item)),
            None if pressed(Intent::Back) => Some(Choice::Close),
            None if item == Item::Volume && pressed(Intent::Left) => Some(Choice::Quieter),
            None if item == Item::Volume && pressed(Intent::Right) => Some(Choice::Louder),
            None => None,
        }
    }

    pub(super) fn draw(&self, volume: u8, theme: Theme, canvas: &mut Canvas) {
        let panel = self.panel();
        canvas.rect([0.0; 2], View::SIZE, Color::BLACK.faded(0.55));
        canvas.rect(panel.corner, panel.size, theme.backdrop);
        canvas.outline(panel.corner, panel.size, 1.0, theme.trim);
        let heading = Text::at([panel.center()[0], panel.corner[1] + 9.0]).centered().scale(2.0);
        canvas.text(self.heading, heading.color(theme.accent));

        for (index, (item, shortcut)) in self.items.iter().enumerate() {
            let row = self.row(index);
            let is_selected = index == self.selected;
            if is_selected || self.is_touch {
                row.face(is_selected, theme, canvas);
            }
            let ink = if is_selected { theme.accent } else { Color::WHITE };
            let (left, right, y) = (row.corner[0] + 8.0, row.corner[0] + row.size[0] - 8.0, row.center()[1]);
            canvas.text(item.label(), Text::at([left, y - 3.0]).color(ink));
            canvas.text(shortcut, Text::at([right, y - 3.0]).right().color(theme.faint));
            if *item == Item::Volume {
                let x = volume_middle(row);
                canvas.text(volume, Text::at([x, y - 3.0]).centered().color(ink));
                Theme::symbols("<", [x - 21.0, y], 1.0, if volume > 0 { ink } else { theme.trim }, canvas);
                Theme::symbols(">", [x + 22.0, y], 1.0, if volume < 100 { ink } else { theme.trim }, canvas);
            }
        }
    }

    /// The size of a row, the rows in a column, and the columns.
    fn grid(&self) -> ([f32; 2], usize, usize) {
        if self.is_touch { (THUMB_ROW, self.items.len().div_ceil(2), 2) } else { (ROW, self.items.len(), 1) }
    }

    fn panel(&self) -> Area {
        let ([width, height], rows, columns) = self.grid();
        let size = [width * columns as f32 + 2.0 * PADDING, HEADING + height * rows as f32 + PADDING];
        let middle = if self.is_touch { View::SIZE[0] / 2.0 } else { MIDDLE };
        Area::new([middle - size[0] / 2.0, (View::SIZE[1] - size[1]) / 2.0], size)
    }

    fn row(&self, index: usize) -> Area {
        let ([left, top], ([width, height], rows, columns)) = (self.panel().corner, self.grid());
        let corner =
            [left + PADDING + width * (index / rows) as f32, top + HEADING + height * (index % rows) as f32];
        Area::new(corner, [width - (columns - 1) as f32, height - 1.0])
    }
}

fn volume_middle(row: Area) -> f32 {
    row.corner[0] + row.size[0] - VOLUME_INSET
}
