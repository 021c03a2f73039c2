//! The tables of figures that the terminal and the report both show.

use super::analysis::Analysis;
use super::series::Series;
use crate::terminal::{grouped, short};

/// A heading, or none, above a series.
type Column<'a> = (&'a str, &'a Analysis, &'a Series);

/// Rows of a label and a value for each column. A first row of headings has the table's title for its label.
pub(super) struct Table {
    pub(super) has_headings: bool,
    pub(super) rows: Vec<Vec<String>>,
}

/// What was shown comes before what was presented. There must be a capture.
pub(super) fn tables(analyses: &[Analysis]) -> Vec<Table> {
    let by_file = |title, series: fn(&Analysis) -> &Series| {
        table(title, &analyses.iter().map(|file| (&*file.name, file, series(file))).collect::<Vec<_>>())
    };
    match analyses {
        [file @ Analysis { displayed: Some(displayed), .. }] => {
            vec![table("", &[("on screen", file, displayed), ("presented", file, &file.presented)])]
        }
        _ if analyses.iter().all(|file| file.displayed.is_none()) => vec![by_file("", Analysis::seen)],
        _ => vec![
            by_file("On screen, where known", Analysis::seen),
            by_file("Presented", |file| &file.presented),
        ],
    }
}

fn table(title: &str, columns: &[Column]) -> Table {
    let by_column = |label: &str, value: &dyn Fn(&Column) -> String| {
        std::iter::once(label.to_owned()).chain(columns.iter().map(value)).collect::<Vec<_>>()
    };
    let row = |label: &str, value: &dyn Fn(&tickwright::pacing::Summary) -> String| {
        by_column(label, &|(.., series)| value(&series.summary))
    };
    let fps = |fps: f64| format!("{fps:.1} fps");
    let ms = |ms: f64| format!("{ms:.2} ms");
    let share = |frames: usize, of: usize| {
        format!("{} ({:.1}%)", grouped(frames as u64), 100.0 * frames as f64 / of as f64)
    };
    let budget = short(columns[0].1.budget.as_hz());
    let budget_ms = columns[0].1.budget_ms();

    let has_headings = columns.len() > 1;
    let mut rows = Vec::new();
    if has_headings {
        rows.push(by_column(title, &|(heading, ..)| (*heading).to_owned()));
        rows.push(row("Verdict", &|s| s.verdict().to_string()));
    }
    rows.extend([
        row("Average", &|s| fps(s.average_fps())),
        row("1% low, mean of the worst (FrameView)", &|s| fps(s.low_1_percent_fps())),
        row("1% low, 99th percentile (PresentMon)", &|s| fps(s.low_1_percent_percentile_fps())),
        row("1% low, by time (CapFrameX)", &|s| fps(s.low_1_percent_by_time_fps())),
        row("0.1% low, mean of the worst", &|s| fps(s.low_0_1_percent_fps())),
        row("Median frame", &|s| ms(s.median_ms())),
        row("95th percentile", &|s| ms(s.p95_ms())),
        row("99th percentile", &|s| ms(s.p99_ms())),
        row("Longest frame", &|s| ms(s.max_ms())),
        row("Unevenness (over 0.25 is uneven)", &|s| format!("{:.3}", s.unevenness())),
        row("Frames in hitches", &|s| grouped(s.hitches() as u64)),
        row(&format!("Clearly over budget ({budget} fps, {})", ms(budget_ms)), &|s| {
            share(s.over_budget(), s.frames())
        }),
        row(&format!("Over 1.5 budgets ({})", ms(1.5 * budget_ms)), &|s| share(s.late(), s.frames())),
    ]);
    if columns.iter().any(|(_, file, _)| file.capture.dropped_ms.is_some()) {
        rows.push(by_column("Game time dropped", &|(_, file, _)| {
            file.capture.dropped_ms.map_or("-".to_owned(), ms)
        }));
    }
    Table { has_headings, rows }
}
