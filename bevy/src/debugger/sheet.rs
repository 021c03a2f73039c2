//! What the panel shows, as plain data.

use tickwright::Game;
use tickwright::internals::debugger::{Model, Point, Row};

/// The timeline is drawn as this many bars.
pub(super) const BARS: usize = 160;

pub(crate) struct Sheet {
    pub(super) heading: String,
    /// The latest answer, such as when a field has changed.
    pub(crate) news: Option<String>,
    /// Each with whether it is selected.
    pub(super) rows: Vec<(Row, bool)>,
    /// How far along the timeline the moment on show is, from 0 to 1.
    pub(super) share: f32,
    pub(super) bars: Vec<Bar>,
}

/// The selected field over a stretch of the run.
#[derive(Clone, Copy, Default)]
pub(super) struct Bar {
    /// From 0 to 1. It is 0 for a field that is not a number, or not there.
    pub(super) height: f32,
    pub(super) has_changed: bool,
}

impl Sheet {
    pub(crate) fn of<G: Game>(model: &Model<G>, news: Option<String>) -> Self {
        let position = model.position();
        let end = model.end();
        let selected = model.tree.selected();
        let doing = match (model.is_ready(), model.is_playing()) {
            (false, _) => "seeking",
            (true, true) => "playing",
            (true, false) => "paused",
        };
        let mut heading = format!("Step {} of {}, {doing}", model.step_at(position), model.step_at(end));
        if let Some(looped) = &model.looped {
            heading +=
                &format!(", looping {} to {}", model.step_at(*looped.start()), model.step_at(*looped.end()));
        }
        heading += &format!("    {selected}");
        if let Some(fault) = model.fault() {
            heading += &format!("\nStep {} panics: {fault}", model.step_at(end) + 1);
        }
        Self {
            heading,
            news,
            rows: model.tree.rows().iter().map(|row| (row.clone(), row.field == *selected)).collect(),
            share: position as f32 / end.max(1) as f32,
            bars: bars(model.points(), end as usize + 1),
        }
    }
}

fn bars(points: &[Point], positions: usize) -> Vec<Bar> {
    let numbers = || points.iter().map(|point| point.number).filter(|number| number.is_finite());
    let least = numbers().fold(f64::INFINITY, f64::min);
    let most = numbers().fold(f64::NEG_INFINITY, f64::max);
    let bar = |index: usize| {
        let first = index * positions / BARS;
        let own = points.get(first..((index + 1) * positions / BARS).max(first + 1).min(points.len()))?;
        let number = own.last()?.number;
        let share = if most > least { (number - least) / (most - least) } else { 0.5 };
        let height = if number.is_finite() { 0.1 + 0.9 * share as f32 } else { 0.0 };
        Some(Bar { height, has_changed: own.iter().any(|point| point.has_changed) })
    };
    (0..BARS).map(|index| bar(index).unwrap_or_default()).collect()
}
