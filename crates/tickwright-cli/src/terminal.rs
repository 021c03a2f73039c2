//! Text for a terminal. Whatever came from a file passes through [`printable`] on its way out.

use std::io::{self, Write};
use std::time::Duration;

use unicode_width::UnicodeWidthStr;

/// Spells out the characters that a terminal would obey rather than show.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

pub(crate) fn error(error: &anyhow::Error) {
    complain("error", &format!("{error:#}"));
}

pub(crate) fn warn(message: &str) {
    complain("warning", message);
}

fn complain(level: &str, message: &str) {
    // If standard error is closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{level}: {}", printable(message));
}

/// Writes rows in columns: the first to the left, the others to the right.
pub(crate) fn table(out: &mut impl Write, rows: &[Vec<String>]) -> io::Result<()> {
    let rows: Vec<Vec<String>> =
        rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    for row in &rows {
        for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
            let gap = " ".repeat(width - cell.width());
            if column == 0 { write!(out, "  {cell}{gap}")? } else { write!(out, "   {gap}{cell}")? }
        }
        writeln!(out)?;
    }
    Ok(())
}

/// `1 frame`, `1,171 frames`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", grouped(count as u64))
}

pub(crate) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

pub(crate) fn ms(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

/// A length of time, or a moment of a capture: `0.05 s`, `15.3 s`, `2:07`, `1:02:07`.
pub(crate) fn time(ms: f64) -> String {
    match ms {
        ..10_000.0 => format!("{:.2} s", ms / 1000.0),
        ..100_000.0 => format!("{:.1} s", ms / 1000.0),
        _ => clock(ms),
    }
}

pub(crate) fn clock(ms: f64) -> String {
    match (ms / 1000.0).round() as u64 {
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}

/// A number with up to three decimals and no trailing zeros: `60`, `59.94`.
pub(crate) fn short(number: f64) -> String {
    format!("{number:.3}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
