//! The debugger as UI nodes: the tree at the right, and the timeline below.

use bevy::prelude::*;
use bevy::ui::{FocusPolicy, RelativeCursorPosition};
use tickwright::internals::debugger::Tree;

use super::orders::BUTTONS;
use super::sheet::{BARS, Sheet};
use super::{Debugger, Order};

const BACKGROUND: Color = Color::srgba(0.05, 0.06, 0.09, 0.94);
const RAISED: Color = Color::srgb(0.16, 0.19, 0.26);
const PLAIN: Color = Color::srgb(0.85, 0.87, 0.92);
const CHANGED: Color = Color::srgb(1.0, 0.78, 0.25);
const STEADY: Color = Color::srgb(0.32, 0.45, 0.62);
const HINT: &str = "Click a field to plot it, then press C to find its last change.";

#[derive(Component, Clone, Copy, PartialEq)]
pub(super) enum Part {
    Panel,
    Heading,
    News,
    Row(usize),
    Timeline,
    Bar(usize),
    Cursor,
}

pub(super) fn open_or_close(mut commands: Commands, debugger: Res<Debugger>, parts: Query<(Entity, &Part)>) {
    match (parts.iter().find(|(_, part)| **part == Part::Panel), &debugger.sheet) {
        (Some((panel, _)), None) => commands.entity(panel).despawn(),
        (None, Some(_)) => _ = commands.spawn(panel()),
        _ => {}
    }
}

fn text(words: &str) -> impl Bundle {
    (Text::new(words), TextFont::from_font_size(12.0), TextColor(PLAIN), TextLayout::no_wrap())
}

fn column() -> Node {
    Node {
        flex_direction: FlexDirection::Column,
        padding: UiRect::all(px(6)),
        overflow: Overflow::clip(),
        ..default()
    }
}

fn panel() -> impl Bundle {
    let whole = Node {
        position_type: PositionType::Absolute,
        width: percent(100),
        height: percent(100),
        flex_direction: FlexDirection::Column,
        ..default()
    };
    (Part::Panel, whole, GlobalZIndex(i32::MAX), FocusPolicy::Block, children![tree(), controls()])
}

fn tree() -> impl Bundle {
    let node =
        Node { width: px(340), align_self: AlignSelf::End, flex_grow: 1.0, flex_basis: px(0), ..column() };
    let row = |index| {
        (Part::Row(index), Button, Order::Click(index), Node { flex_shrink: 0.0, ..default() }, text(""))
    };
    (node, BackgroundColor(BACKGROUND), Children::spawn(SpawnIter((0..Tree::HEIGHT).map(row))))
}

fn controls() -> impl Bundle {
    let button = |(order, _, label): (Order, KeyCode, &'static str)| {
        let node = Node { padding: UiRect::axes(px(6), px(2)), ..default() };
        (Button, order, node, BackgroundColor(RAISED), children![text(label)])
    };
    let row = Node { column_gap: px(4), row_gap: px(4), flex_wrap: FlexWrap::Wrap, ..default() };
    let buttons = (row, Children::spawn(SpawnIter(BUTTONS.into_iter().map(button))));
    (
        Node { row_gap: px(4), flex_shrink: 0.0, ..column() },
        BackgroundColor(BACKGROUND),
        children![(Part::Heading, text("")), timeline(), buttons, (Part::News, text(""))],
    )
}

fn timeline() -> impl Bundle {
    let bar = |index| (Part::Bar(index), Node { flex_grow: 1.0, ..default() });
    let cursor =
        Node { position_type: PositionType::Absolute, width: px(2), height: percent(100), ..default() };
    (
        Part::Timeline,
        Button,
        RelativeCursorPosition::default(),
        Node { height: px(40), align_items: AlignItems::End, ..default() },
        BackgroundColor(RAISED),
        Children::spawn((
            SpawnIter((0..BARS).map(bar)),
            Spawn((Part::Cursor, cursor, BackgroundColor(Color::WHITE))),
        )),
    )
}

pub(super) fn fill(
    debugger: Res<Debugger>,
    mut parts: Query<(&Part, &mut Node, &mut BackgroundColor)>,
    mut texts: Query<(&Part, &mut Text, &mut TextColor)>,
) {
    let Some(sheet) = &debugger.sheet else { return };
    for (part, mut text, mut color) in &mut texts {
        let (words, has_changed) = words(sheet, *part);
        text.set_if_neq(Text(words));
        color.set_if_neq(TextColor(if has_changed { CHANGED } else { PLAIN }));
    }
    for (part, mut node, mut background) in &mut parts {
        match *part {
            Part::Row(index) => {
                let is_selected = sheet.rows.get(index).is_some_and(|(_, is_selected)| *is_selected);
                background.0 = if is_selected { RAISED } else { Color::NONE };
            }
            Part::Bar(index) => {
                let bar = sheet.bars[index];
                node.height = percent(100.0 * if bar.has_changed { bar.height.max(0.1) } else { bar.height });
                background.0 = if bar.has_changed { CHANGED } else { STEADY };
            }
            Part::Cursor => node.left = percent(99.8 * sheet.share),
            _ => {}
        }
    }
}

fn words(sheet: &Sheet, part: Part) -> (String, bool) {
    match part {
        Part::Heading => (sheet.heading.clone(), false),
        Part::News => (sheet.news.clone().unwrap_or(HINT.into()), sheet.news.is_some()),
        Part::Row(index) => {
            let Some((row, _)) = sheet.rows.get(index) else { return default() };
            let sign = row.is_open.map_or(' ', |is_open| if is_open { '-' } else { '+' });
            let name = if row.depth == 0 { "state" } else { &row.name };
            (format!("{}{sign} {name}  {}", " ".repeat(row.depth), row.text), row.has_changed)
        }
        _ => default(),
    }
}
