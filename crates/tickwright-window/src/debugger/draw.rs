//! The debugger's picture: the game, the tree, the buttons and the words.

use std::fmt::Write;

use tickwright::Storable;
use tickwright::internals::debugger::Tree;
use tickwright_canvas::{Canvas, Color, Text};

use super::orders::{self, INDENT, LETTER, MESSAGE_Y, Order, PICTURE, SCROLL_BAR, SIZE, STATUS_Y, TREE};
use super::screen::DebuggerScreen;
use super::track;
use crate::shell::Theme;

pub(super) fn all<G: Storable<Input: 'static>>(
    screen: &DebuggerScreen<G>,
    effect_name: Option<fn(&G::Effect) -> String>,
    canvas: &mut Canvas,
    draw_game: impl FnOnce(&mut Canvas),
) {
    let (theme, size) = (Theme::default(), screen.game_size);
    canvas.clear(theme.backdrop);
    let scale = (PICTURE.size[0] / size[0]).min(PICTURE.size[1] / size[1]);
    let corner = [0, 1].map(|i| (PICTURE.corner[i] + (PICTURE.size[i] - size[i] * scale) / 2.0).round());
    canvas.inset(size, corner, scale, draw_game);
    canvas.outline(corner.map(|at| at - 1.0), size.map(|side| side * scale + 2.0), 1.0, theme.trim);
    canvas.clip(TREE.corner, TREE.size, |canvas| tree(screen, theme, canvas));
    scroll_bar(&screen.model.tree, theme, canvas);
    status(screen, effect_name, theme, canvas);
    track::draw(screen, theme, canvas);
    buttons(screen, theme, canvas);
    message(screen, theme, canvas);
}

/// The font has no ellipsis.
fn plain(text: &str) -> String {
    text.replace('…', "...").replace(char::is_control, " ")
}

fn tree<G: Storable>(screen: &DebuggerScreen<G>, theme: Theme, canvas: &mut Canvas) {
    let tree = &screen.model.tree;
    let height = TREE.size[1] / Tree::HEIGHT as f32;
    for (index, row) in tree.rows().iter().enumerate() {
        let [x, y] = [TREE.corner[0] + INDENT * row.depth as f32, TREE.corner[1] + height * index as f32];
        let is_selected = row.field.id() == tree.selected().id();
        if is_selected {
            canvas.rect([TREE.corner[0], y], [TREE.size[0], height], theme.trim);
        }
        if let Some(is_open) = row.is_open {
            Theme::symbols(if is_open { "v" } else { ">" }, [x + 5.0, y + 4.0], 1.0, theme.faint, canvas);
        }
        let is_watched = screen.model.watched().is_some_and(|field| field.id() == row.field.id());
        let name = plain(&row.name) + if is_watched { " (stops)" } else { "" };
        let [faint, strong] = if row.has_changed { [theme.accent; 2] } else { [theme.faint, Color::WHITE] };
        canvas.text(&name, Text::at([x + 12.0, y + 1.0]).color(faint));
        let value = Text::at([x + 12.0 + LETTER * (name.chars().count() + 2) as f32, y + 1.0]);
        match screen.typed.as_ref().filter(|_| is_selected) {
            Some(typed) => canvas.text(format_args!("{typed}_"), value),
            None => canvas.text(plain(&row.text), value.color(strong)),
        }
    }
}

fn scroll_bar(tree: &Tree, theme: Theme, canvas: &mut Canvas) {
    let ((top, lines), [x, y], [width, height]) = (tree.extent(), SCROLL_BAR.corner, SCROLL_BAR.size);
    if lines > Tree::HEIGHT {
        let thumb = (height * Tree::HEIGHT as f32 / lines as f32).max(8.0);
        canvas.rect([x, y], [width, height], theme.trim);
        canvas.rect(
            [x, y + (height - thumb) * top as f32 / (lines - Tree::HEIGHT) as f32],
            [width, thumb],
            theme.faint,
        );
    }
}

fn status<G: Storable<Input: 'static>>(
    screen: &DebuggerScreen<G>,
    effect_name: Option<fn(&G::Effect) -> String>,
    theme: Theme,
    canvas: &mut Canvas,
) {
    let (model, (moment, effects)) = (&screen.model, screen.model.moment());
    let step =
        format!("Step {}{}", model.step_at(model.position()), if model.is_ready() { "" } else { "..." });
    canvas.text(step, Text::at([4.0, STATUS_Y]));
    let mut line = String::new();
    for (player, input) in moment.inputs().iter().enumerate() {
        write!(line, "P{}: {}   ", player + 1, track::describe::<G>(input, player, &screen.bindings)).ok();
    }
    let mut x = orders::TIMELINE.corner[0];
    let effects = effects.iter().take(8).map(|effect| {
        let kind = track::kind_of(effect, model);
        let name = effect_name.map_or_else(|| format!("effect {}", kind + 1), |name| name(effect));
        (name + "  ", track::kind_color(kind))
    });
    for (text, color) in [(line, theme.faint)].into_iter().chain(effects) {
        canvas.text(plain(&text), Text::at([x, STATUS_Y]).color(color));
        x += LETTER * text.len() as f32;
    }
}

fn buttons<G: Storable>(screen: &DebuggerScreen<G>, theme: Theme, canvas: &mut Canvas) {
    let model = &screen.model;
    for (order, area, key, label) in orders::buttons() {
        let is_lit = match order {
            Order::PlayOrPause => model.is_playing(),
            Order::LoopFrom | Order::LoopTo => model.looped.is_some(),
            Order::Watch => model.watched().is_some(),
            Order::Edit => screen.typed.is_some(),
            Order::ToDifference => model.difference().is_some(),
            _ => false,
        };
        let color = theme.button(area.corner, area.size, is_lit, canvas);
        let width = LETTER * (key.len() + 1 + label.len()) as f32;
        let [x, y] = [(area.corner[0] + (area.size[0] - width) / 2.0).round(), area.corner[1] + 3.0];
        canvas.text(key, Text::at([x, y]));
        canvas.text(label, Text::at([x + LETTER * (key.len() + 1) as f32, y]).color(color));
    }
}

fn message<G: Storable>(screen: &DebuggerScreen<G>, theme: Theme, canvas: &mut Canvas) {
    let model = &screen.model;
    let fault = model
        .fault()
        .map(|fault| format!("Step {} panics: {fault}", model.step_at(model.end()).saturating_add(1)));
    let color = if screen.is_warning { theme.danger } else { Color::WHITE };
    let text = plain(&screen.message);
    let lines = textwrap::wrap(&text, (SIZE[0] / LETTER) as usize - 2);
    let lines = lines.iter().map(|line| (line.to_string(), color));
    for (index, (line, color)) in
        lines.chain(fault.map(|fault| (plain(&fault), theme.danger))).take(2).enumerate()
    {
        canvas.text(line, Text::at([4.0, MESSAGE_Y + 10.0 * index as f32]).color(color));
    }
}
