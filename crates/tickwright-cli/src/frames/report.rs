//! The report: one page with no script and nothing to fetch. Text from files enters through [`escaped`].

use std::fmt::{self, Write};

use super::analysis::Analysis;
use super::charts::Scales;
use super::comparison;
use super::figures::{self, Table};
use crate::terminal::printable;

const STYLE: &str = include_str!("report.css");

pub(super) fn page(analyses: &[Analysis]) -> Result<String, fmt::Error> {
    let mut page = String::new();
    let names: Vec<String> = analyses.iter().map(|analysis| escaped(&analysis.name)).collect();
    write!(
        page,
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Frame times: {}</title>
<style>{STYLE}</style>
<main>
<h1>Frame times</h1>
"#,
        names.join(", ")
    )?;
    let scales = Scales::fitting(analyses);
    let comparison = comparison::compare(analyses);
    if let Some(comparison) = &comparison {
        writeln!(page, "<p><b>{}</b></p>", escaped(&comparison.sentence))?;
    }
    for (place, analysis) in analyses.iter().enumerate() {
        let verdict = analysis.seen().summary.verdict();
        // Side by side, colours read as a ranking, and a verdict is none: three short hitches beat constant judder.
        let badges = match &comparison {
            None => format!(r#"<span class="verdict {verdict}">{verdict}</span>"#),
            Some(comparison) if comparison.smoothest == Some(place) => {
                format!(
                    r#"<span class="verdict">{verdict}</span> <span class="verdict steady">smoothest</span>"#
                )
            }
            Some(_) => format!(r#"<span class="verdict">{verdict}</span>"#),
        };
        writeln!(page, "<section><h2>{} {badges}</h2>", escaped(&analysis.name))?;
        section(&mut page, analysis, &scales)?;
    }
    writeln!(page, r#"<section><h2>Figures</h2><div class="wide">"#)?;
    figures::tables(analyses).iter().try_for_each(|figures| table(&mut page, figures))?;
    writeln!(page, "</div></section></main>\n</html>")?;
    Ok(page)
}

fn section(page: &mut String, analysis: &Analysis, scales: &Scales) -> fmt::Result {
    writeln!(page, r#"<p class="note">{}</p>"#, escaped(&analysis.description()))?;
    for finding in analysis.findings() {
        writeln!(page, "<p>{}</p>", escaped(&finding))?;
    }
    let warnings = analysis.capture.warnings.iter().map(|warning| format!("Warning: {warning}."));
    for note in warnings.chain(analysis.other_streams()) {
        writeln!(page, r#"<p class="note">{}</p>"#, escaped(&note))?;
    }
    let place = if analysis.displayed.is_some() { " on screen" } else { "" };
    writeln!(
        page,
        "<figure><figcaption><b>Timeline</b> The shortest to the longest frame{place} of each moment."
    )?;
    writeln!(page, "Every hitch has a dot, which close ones share. ▲ is off the scale.</figcaption>")?;
    scales.timeline(page, analysis)?;
    writeln!(page, "</figure>\n<figure><figcaption><b>Distribution</b> Frames by length. Both scales are")?;
    writeln!(page, "logarithmic, so that a single frame shows.</figcaption>")?;
    scales.distribution(page, analysis)?;
    writeln!(page, "</figure></section>")
}

fn table(page: &mut String, table: &Table) -> fmt::Result {
    let (headings, rows) = table.rows.split_at(table.has_headings.into());
    write!(page, "<table>")?;
    for row in headings {
        write!(page, "<tr>")?;
        row.iter().try_for_each(|name| {
            write!(page, r#"<th scope="col">{}</th>"#, escaped(name).replace('_', "_<wbr>"))
        })?;
        writeln!(page, "</tr>")?;
    }
    for row in rows {
        write!(page, r#"<tr><th scope="row">{}</th>"#, escaped(&row[0]))?;
        row[1..].iter().try_for_each(|cell| write!(page, "<td>{}</td>", escaped(cell)))?;
        writeln!(page, "</tr>")?;
    }
    writeln!(page, "</table>")
}

/// For use between tags. Nothing from a file goes into an attribute.
fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
