//! A capture's figures as one line of JSON. Keys may be added, but never renamed.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use super::analysis::Analysis;
use super::series::Hitch;
use crate::capture::StreamName;

#[derive(Serialize)]
struct Line<'a> {
    file: &'a str,
    format: &'a str,
    process: Option<&'a str>,
    verdict: String,
    frames: usize,
    duration_ms: f64,
    average_fps: f64,
    min_ms: f64,
    median_ms: f64,
    p95_ms: f64,
    p99_ms: f64,
    max_ms: f64,
    low_1_percent_fps: f64,
    low_0_1_percent_fps: f64,
    low_1_percent_percentile_fps: f64,
    low_1_percent_by_time_fps: f64,
    unevenness: f64,
    uneven: bool,
    sampled: bool,
    hitch_count: usize,
    hitches: &'a [Hitch],
    budget_fps: f64,
    over_budget: usize,
    late: usize,
    dropped_ms: Option<f64>,
    displayed: Option<Displayed>,
    never_shown: Option<usize>,
    generated: Option<usize>,
    other_streams: Vec<OtherStream<'a>>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct Displayed {
    frames: usize,
    average_fps: f64,
    unevenness: f64,
    uneven: bool,
    verdict: String,
}

#[derive(Serialize)]
struct OtherStream<'a> {
    #[serde(flatten)]
    name: &'a StreamName,
    frames: usize,
}

pub(super) fn write(out: &mut impl Write, analysis: &Analysis) -> Result<()> {
    let Analysis { capture, presented, displayed, .. } = analysis;
    let summary = &presented.summary;
    let line = Line {
        file: &analysis.file,
        format: capture.format.names().0,
        process: capture.process.as_deref(),
        verdict: summary.verdict().to_string(),
        frames: summary.frames(),
        duration_ms: presented.span_ms,
        average_fps: summary.average_fps(),
        min_ms: summary.min_ms(),
        median_ms: summary.median_ms(),
        p95_ms: summary.p95_ms(),
        p99_ms: summary.p99_ms(),
        max_ms: summary.max_ms(),
        low_1_percent_fps: summary.low_1_percent_fps(),
        low_0_1_percent_fps: summary.low_0_1_percent_fps(),
        low_1_percent_percentile_fps: summary.low_1_percent_percentile_fps(),
        low_1_percent_by_time_fps: summary.low_1_percent_by_time_fps(),
        unevenness: summary.unevenness(),
        uneven: summary.is_uneven(),
        sampled: capture.sampled_every_ms.is_some(),
        hitch_count: summary.hitches(),
        hitches: &presented.hitches,
        budget_fps: analysis.budget.as_hz(),
        over_budget: summary.over_budget(),
        late: summary.late(),
        dropped_ms: capture.dropped_ms,
        displayed: displayed.as_ref().map(|series| &series.summary).map(|summary| Displayed {
            frames: summary.frames(),
            average_fps: summary.average_fps(),
            unevenness: summary.unevenness(),
            uneven: summary.is_uneven(),
            verdict: summary.verdict().to_string(),
        }),
        never_shown: analysis.never_shown(),
        generated: capture.generated,
        other_streams: capture
            .others
            .iter()
            .map(|(name, frames)| OtherStream { name, frames: *frames })
            .collect(),
        warnings: &capture.warnings,
    };
    Ok(writeln!(out, "{}", serde_json::to_string(&line)?)?)
}
