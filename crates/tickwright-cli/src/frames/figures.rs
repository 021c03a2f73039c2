//! The table of figures that the terminal and the report both show.

use super::analysis::Analysis;
use crate::terminal::{grouped, short};

/// A row for each figure: its label, then its value in each capture. There must be a capture.
pub(super) fn rows(analyses: &[Analysis]) -> Vec<Vec<String>> {
    let row = |label: &str, value: &dyn Fn(&Analysis) -> String| {
        std::iter::once(label.to_owned()).chain(analyses.iter().map(value)).collect::<Vec<_>>()
    };
    let fps = |fps: f64| format!("{fps:.1} fps");
    let ms = |ms: f64| format!("{ms:.2} ms");
    let share = |frames: usize, of: &Analysis| {
        format!("{} ({:.1}%)", grouped(frames as u64), 100.0 * frames as f64 / of.summary.frames() as f64)
    };
    let (budget, budget_ms) = (short(analyses[0].budget.as_hz()), analyses[0].budget_ms());

    let mut rows = vec![
        row("Average", &|a| fps(a.summary.average_fps())),
        row("1% low, mean of the worst (FrameView)", &|a| fps(a.summary.low_1_percent_fps())),
        row("1% low, 99th percentile (PresentMon)", &|a| fps(a.summary.low_1_percent_percentile_fps())),
        row("1% low, by time (CapFrameX)", &|a| fps(a.summary.low_1_percent_by_time_fps())),
        row("0.1% low, mean of the worst", &|a| fps(a.summary.low_0_1_percent_fps())),
        row("Median frame", &|a| ms(a.summary.median_ms())),
        row("95th percentile", &|a| ms(a.summary.p95_ms())),
        row("99th percentile", &|a| ms(a.summary.p99_ms())),
        row("Longest frame", &|a| ms(a.summary.max_ms())),
        row("Unevenness (over 0.25 is uneven)", &|a| format!("{:.3}", a.summary.unevenness())),
        row("Hitches (2.5 × the frames around)", &|a| grouped(a.summary.hitches() as u64)),
        row(&format!("Over budget ({budget} fps, {})", ms(budget_ms)), &|a| {
            share(a.summary.over_budget(), a)
        }),
        row(&format!("Over 1.5 budgets ({})", ms(1.5 * budget_ms)), &|a| share(a.summary.late(), a)),
    ];
    if analyses.iter().any(|analysis| analysis.capture.dropped_ms.is_some()) {
        rows.push(row("Game time dropped", &|a| a.capture.dropped_ms.map_or("-".to_owned(), ms)));
    }
    rows
}
