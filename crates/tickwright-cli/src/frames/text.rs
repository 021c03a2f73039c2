//! The verdict, a small graph and the figures, for a terminal.

use std::io::{self, Write};

use super::analysis::Analysis;
use super::series::{SLICES, Series};
use super::{comparison, figures};
use crate::terminal::{self, printable, time};

const GRAPH_COLUMNS: usize = 60;
const GRAPH_ROWS: usize = 5;
const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

pub(super) fn write(out: &mut impl Write, analyses: &[Analysis]) -> io::Result<()> {
    // One scale for all, so that the graphs compare.
    let top = analyses.iter().map(|analysis| analysis.seen().ceiling_ms()).fold(0.0, f64::max);
    for analysis in analyses {
        writeln!(out, "{}: {}", printable(&analysis.name), printable(&analysis.description()))?;
        for line in analysis.findings().into_iter().chain(analysis.other_streams()) {
            writeln!(out, "  {}", printable(&line))?;
        }
        writeln!(out)?;
        graph(out, analysis.seen(), top)?;
        writeln!(out)?;
    }
    if let Some(comparison) = comparison::compare(analyses) {
        writeln!(out, "{}\n", printable(&comparison.sentence))?;
    }
    for (index, table) in figures::tables(analyses).iter().enumerate() {
        write!(out, "{}", if index > 0 { "\n" } else { "" })?;
        terminal::table(out, &table.rows)?;
    }
    Ok(())
}

/// The longest frame of each moment. `▲` marks one that is off the scale.
fn graph(out: &mut impl Write, series: &Series, top: f64) -> io::Result<()> {
    let columns = series.timeline.chunks(SLICES / GRAPH_COLUMNS);
    let longest: Vec<f64> =
        columns.map(|slices| slices.iter().map(|slice| slice.longest).fold(0.0, f64::max)).collect();
    for row in (0..GRAPH_ROWS).rev() {
        let is_top = row + 1 == GRAPH_ROWS;
        let bar = |&ms: &f64| {
            let eighths = (ms / top * (8 * GRAPH_ROWS) as f64).round().max(1.0) as usize;
            if is_top && ms > top { '▲' } else { EIGHTHS[eighths.saturating_sub(8 * row).min(8)] }
        };
        let axis = if is_top { format!("{top:.1} ms ┤") } else { "│".to_owned() };
        writeln!(out, "{axis:>12}{}", longest.iter().map(bar).collect::<String>().trim_end())?;
    }
    let end = format!(" {}", time(series.span_ms));
    writeln!(out, "{:>12}{end:─>GRAPH_COLUMNS$}", "0 └")
}
