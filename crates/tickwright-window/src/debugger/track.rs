//! The run from left to right: the selected field's plot, a lane for each button, and one for effects.

use std::any::Any;
use std::mem::discriminant;
use std::ops::RangeInclusive;

use tickwright::internals::debugger::{Model, Point, brief};
use tickwright::{Action, Bindings, Control, MAX_PLAYERS, Pad, Stick, Storable};
use tickwright_canvas::{Canvas, Color, Text};

use super::orders::TIMELINE;
use super::screen::DebuggerScreen;
use crate::shell::Theme;

const WIDTH: usize = TIMELINE.size[0] as usize;
const LANE: f32 = 9.0;
const MOST_LANES: usize = 7;
/// The mark of anything in an input but its buttons.
const OTHER: u8 = 32;
const KINDS: [u32; 8] = [0x5fd7ff, 0xff8a5c, 0x8ee06a, 0xe58aff, 0xffdc55, 0x6ae0c0, 0xff7aa8, 0x9aa0ff];

/// A pad's button by its place, since only the game knows its name.
#[derive(Clone, Copy)]
struct Slot(u8);

impl Action for Slot {
    const ALL: &[Self] = &[];

    fn slot(self) -> u8 {
        self.0
    }

    fn name(self) -> &'static str {
        ""
    }
}

fn axes(pad: &Pad) -> impl Iterator<Item = (&'static str, [f32; 2])> {
    let values = [pad.stick(Stick::Left), pad.stick(Stick::Right), pad.pointer(), pad.motion()];
    ["stick", "right stick", "pointer", "motion"]
        .into_iter()
        .zip(values)
        .filter(|(_, axes)| *axes != [0.0; 2])
}

/// A bit for each button that is down, and for [`OTHER`].
fn marks<I: Default + PartialEq + 'static>(input: &I) -> u64 {
    let Some(pad) = (input as &dyn Any).downcast_ref::<Pad>() else {
        return u64::from(*input != I::default()) << OTHER;
    };
    let moved = u64::from(axes(pad).next().is_some()) << OTHER;
    (0..OTHER).fold(moved, |marks, slot| marks | u64::from(pad.held(Slot(slot))) << slot)
}

/// A button is called by its key, if it has one. Online, a player may have only the first one's.
fn name_of(slot: u8, player: usize, bindings: &Bindings) -> String {
    bindings
        .controls(player, Slot(slot))
        .chain(
            bindings
                .controls(0, Slot(slot))
                .filter(|_| bindings.controls(player, Slot(slot)).next().is_none()),
        )
        .min_by_key(|control| !matches!(control, Control::Key(_)))
        .map_or_else(|| format!("button {slot}"), |control| control.to_string())
}

pub(super) fn describe<G: Storable<Input: 'static>>(
    input: &G::Input,
    player: usize,
    bindings: &Bindings,
) -> String {
    let Some(pad) = (input as &dyn Any).downcast_ref::<Pad>() else { return brief(input) };
    let buttons = (0..OTHER).filter(|slot| pad.held(Slot(*slot))).map(|slot| name_of(slot, player, bindings));
    let parts: Vec<_> = buttons.chain(axes(pad).map(|(name, axes)| format!("{name} {axes:.1?}"))).collect();
    if parts.is_empty() { "nothing".into() } else { parts.join(" + ") }
}

pub(super) fn kind_color(kind: usize) -> Color {
    Color::hex(KINDS[kind % KINDS.len()])
}

/// Kinds are numbered in the order in which they first came.
pub(super) fn kind_of<G: Storable>(effect: &G::Effect, model: &Model<G>) -> usize {
    model.effects().0.iter().position(|kind| discriminant(kind) == discriminant(effect)).unwrap_or(0)
}

/// Which positions lie in which column of pixels.
struct Scale(RangeInclusive<u64>);

impl Scale {
    fn column(&self, position: u64) -> usize {
        let (first, last) = (*self.0.start(), *self.0.end());
        ((position.clamp(first, last) - first) * (WIDTH as u64 - 1) / (last - first)) as usize
    }

    fn x(&self, position: u64) -> f32 {
        TIMELINE.corner[0] + self.column(position) as f32
    }

    /// The part of `items`, which has one for each position, that falls in each column. Many are empty when zoomed in.
    fn columns<'a, T>(&self, items: &'a [T]) -> impl Iterator<Item = (f32, &'a [T])> {
        let (first, span) = (*self.0.start(), self.0.end() - self.0.start());
        let start =
            move |column: u64| (first + (column * span).div_ceil(WIDTH as u64 - 1)).min(first + span + 1);
        (0..WIDTH as u64).map(move |column| {
            let [from, to] = [column, column + 1].map(|column| (start(column) as usize).min(items.len()));
            (TIMELINE.corner[0] + column as f32, &items[from..to])
        })
    }
}

pub(super) fn draw<G: Storable<Input: 'static>>(
    screen: &DebuggerScreen<G>,
    theme: Theme,
    canvas: &mut Canvas,
) {
    let (model, scale) = (&screen.model, Scale(screen.in_view()));
    let ([left, top], [width, height]) = (TIMELINE.corner, TIMELINE.size);
    canvas.rect(TIMELINE.corner, TIMELINE.size, theme.backdrop.mix(theme.trim, 0.4));
    if let Some(looped) = &model.looped {
        let [from, to] = [looped.start(), looped.end()].map(|position| scale.x(*position));
        canvas.rect([from, top], [to - from + 1.0, height], theme.accent.faded(0.12));
    }
    let faint = |x, y| Text::at([x, y]).color(theme.faint);
    canvas.text(model.step_at(*scale.0.start()), faint(left + 2.0, top + 1.0));
    canvas.text(model.step_at(model.end().min(*scale.0.end())), faint(left + width - 2.0, top + 1.0).right());

    let lanes = lanes(screen, &scale);
    let effects_y = top + height - LANE;
    let lanes_y = effects_y - LANE * lanes.len() as f32;
    plot(model, &scale, [top + 11.0, lanes_y - 4.0], theme, canvas);
    for (index, (name, cells)) in lanes.iter().enumerate() {
        let mut x = left;
        let y = lanes_y + LANE * index as f32;
        canvas.text(format_args!("{name:.15}"), faint(left - 4.0, y).right());
        for run in cells.chunk_by(PartialEq::eq) {
            canvas.rect(
                [x, y],
                [run.len() as f32, 7.0],
                if run[0] { theme.faint } else { theme.backdrop.faded(0.5) },
            );
            x += run.len() as f32;
        }
    }
    canvas.text("effects", faint(left - 4.0, effects_y).right());
    for (x, steps) in scale.columns(model.effects().1) {
        let kinds = steps.iter().fold(0, |all, kinds| all | kinds);
        let share = 8.0 / kinds.count_ones() as f32;
        for (place, kind) in (0..32).filter(|kind| kinds >> kind & 1 == 1).enumerate() {
            canvas.rect([x - 1.0, effects_y + share * place as f32], [3.0, share], kind_color(kind));
        }
    }

    let cuts = model.cuts().map(|at| (at, kind_color(0).faded(0.6)));
    let faults =
        model.fault().map(|_| model.end()).into_iter().chain(model.difference().map(|it| it.position));
    let lines = cuts.chain(faults.map(|at| (at, theme.danger))).chain([(model.position(), Color::WHITE)]);
    for (position, color) in lines.filter(|(position, _)| scale.0.contains(position)) {
        canvas.rect([scale.x(position), top], [1.0, height], color);
    }
}

/// Each with its name. Where the buttons are too many, a player has one lane, and where the players are, they share one.
fn lanes<G: Storable<Input: 'static>>(screen: &DebuggerScreen<G>, scale: &Scale) -> Vec<(String, Vec<bool>)> {
    let mut columns = [[0_u64; WIDTH]; MAX_PLAYERS];
    for (player, columns) in columns.iter_mut().enumerate() {
        let changes = screen.model.inputs(player);
        let ends = changes.clone().skip(1).map(|(position, _)| position - 1).chain([screen.model.end()]);
        for ((first, input), last) in changes.zip(ends) {
            if last > *scale.0.start() && first <= *scale.0.end().min(&last) {
                let marks = marks(input);
                for column in &mut columns[scale.column(first - 1)..=scale.column(last)] {
                    *column |= marks;
                }
            }
        }
    }
    let used = columns.map(|columns| columns.iter().fold(0, |all, marks| all | marks));
    let is_crowded = used.iter().map(|used| used.count_ones() as usize).sum::<usize>() > MOST_LANES;
    let lane = |player: usize, name: String, mask: u64| {
        (format!("P{} {name}", player + 1), columns[player].iter().map(|marks| marks & mask != 0).collect())
    };
    if used.iter().filter(|used| **used != 0).count() > MOST_LANES {
        let anyone = (0..WIDTH).map(|column| columns.iter().any(|columns| columns[column] != 0));
        return vec![("any input".into(), anyone.collect())];
    }
    let mut lanes = Vec::new();
    for (player, used) in used.into_iter().enumerate().filter(|(_, used)| *used != 0) {
        if is_crowded || used == 1 << OTHER {
            lanes.push(lane(player, "input".into(), !0));
            continue;
        }
        let name = |slot| if slot == OTHER { "axes".into() } else { name_of(slot, player, &screen.bindings) };
        lanes.extend(
            (0..=OTHER).filter(|slot| used >> slot & 1 == 1).map(|slot| lane(player, name(slot), 1 << slot)),
        );
    }
    lanes
}

/// The least and the most of the numbers among some points.
fn range(points: &[Point]) -> Option<[f64; 2]> {
    let numbers = points.iter().map(|point| point.number);
    let (least, most) = numbers.fold((f64::NAN, f64::NAN), |(least, most), it| (least.min(it), most.max(it)));
    (!least.is_nan()).then_some([least, most])
}

fn plot<G: Storable>(
    model: &Model<G>,
    scale: &Scale,
    [top, bottom]: [f32; 2],
    theme: Theme,
    canvas: &mut Canvas,
) {
    let label = |y| Text::at([TIMELINE.corner[0] - 4.0, y]).right();
    let name = model.tree.selected().to_string();
    canvas.text(
        name,
        Text::at([TIMELINE.corner[0] + TIMELINE.size[0] / 2.0, top - 10.0]).centered().color(theme.accent),
    );

    let columns = scale.columns(model.points()).filter(|(_, points)| !points.is_empty());
    let columns: Vec<_> = columns.map(|(x, points)| (x, points, range(points))).collect();
    for (x, ..) in columns.iter().filter(|(_, points, _)| points.iter().any(|point| point.has_changed)) {
        canvas.rect([*x, bottom], [1.0, 3.0], theme.accent.faded(0.6));
    }
    let whole = columns.iter().filter_map(|it| it.2).reduce(|[a, b], [c, d]| [a.min(c), b.max(d)]);
    let Some([least, most]) = whole else { return };
    for (number, y) in [(most, top), (least, bottom - 7.0)] {
        canvas.text(format_args!("{:.15}", format!("{:?}", number as f32)), label(y).color(theme.faint));
    }
    let share = |number: f64| ((number - least) / (most - least).max(f64::MIN_POSITIVE)) as f32;
    let y = |number: f64| bottom - 2.0 - (bottom - top - 3.0) * share(number);
    let mut pen = None;
    for (x, points, range) in columns {
        if let Some([low, high]) = range {
            canvas.rect([x, y(high)], [1.0, y(low) - y(high) + 1.0], theme.accent);
        }
        let [from, to] = [points[0], points[points.len() - 1]].map(|point| [x + 0.5, y(point.number) + 0.5]);
        // A line to an absent number has a NaN in it, and is left out.
        if let Some(last) = pen.replace(to) {
            canvas.line(last, from, 1.0, theme.accent);
        }
    }
}
