//! The report's two charts, as SVG. They hold numbers only, and all captures share their scales.

use std::fmt::{self, Write};

use super::analysis::Analysis;
use super::series::{BINS_PER_DOUBLING, SLICES, Series};
use crate::terminal::{clock, counted, grouped, short, time};

// Across, positions are percentages, so that a chart fits any screen and its text keeps its size. Down, pixels.
const TOP: f64 = 26.0;
const TIMELINE_BOTTOM: f64 = 200.0;
const DISTRIBUTION_BOTTOM: f64 = 136.0;

pub(super) struct Scales {
    top_ms: f64,
    /// The bins that the distribution spans, the last excluded.
    bins: (f64, f64),
    most_frames: usize,
}

impl Scales {
    pub(super) fn fitting(analyses: &[Analysis]) -> Self {
        let budget_ms = analyses[0].budget_ms();
        let ceiling = analyses.iter().map(Analysis::seen).map(Series::ceiling_ms).fold(0.0, f64::max);
        // The budget is in view unless it is far above every frame.
        let top = if budget_ms < 3.0 * ceiling { ceiling.max(budget_ms * 1.1) } else { ceiling };
        let bins = || analyses.iter().flat_map(|analysis| &analysis.seen().distribution);
        let first = bins().map(|(&bin, _)| bin).min().unwrap_or(0);
        let last = bins().map(|(&bin, _)| bin).max().unwrap_or(0);
        let margin = BINS_PER_DOUBLING / 2.0;
        Self {
            top_ms: (top / round_step(top / 5.0)).ceil() * round_step(top / 5.0),
            bins: (f64::from(first) - margin, f64::from(last + 1) + margin),
            most_frames: bins().map(|(_, &frames)| frames).max().unwrap_or(1),
        }
    }

    pub(super) fn timeline(&self, svg: &mut String, analysis: &Analysis) -> fmt::Result {
        let series = analysis.seen();
        let span_ms = analysis.seen().span_ms.max(1.0);
        let y = |ms: f64| TIMELINE_BOTTOM - (TIMELINE_BOTTOM - TOP) * (ms / self.top_ms).min(1.0);
        open(svg, TIMELINE_BOTTOM, "Frame times from the start of the capture to its end")?;
        for ms in multiples(round_step(self.top_ms / 5.0), self.top_ms) {
            level(svg, y(ms), &format!("{} ms", short(ms)))?;
        }
        for at_ms in multiples(time_step(span_ms / 10.0), span_ms) {
            let label =
                if span_ms < 100_000.0 { format!("{} s", short(at_ms / 1000.0)) } else { clock(at_ms) };
            mark(svg, 100.0 * at_ms / span_ms, TIMELINE_BOTTOM, &label)?;
        }

        let slices = || series.timeline.iter().enumerate();
        let outline = slices().map(|(at, slice)| (at, slice.longest));
        let size = format!(r#"height="{TIMELINE_BOTTOM}" viewBox="0 0 {} {TIMELINE_BOTTOM}""#, SLICES - 1);
        write!(svg, r#"<svg {size} preserveAspectRatio="none"><polygon class="frames" points=""#)?;
        for (at, ms) in outline.chain(slices().rev().map(|(at, slice)| (at, slice.shortest))) {
            write!(svg, "{at},{:.1} ", y(ms))?;
        }
        writeln!(svg, r#""/></svg>"#)?;

        for (at, slice) in slices() {
            let x = 100.0 * at as f64 / (SLICES - 1) as f64;
            if let Some(hitch) = slice.hitch {
                write!(svg, r#"<circle class="hitch" cx="{x:.2}%" cy="{:.1}" r="3">"#, y(hitch.ms))?;
                writeln!(svg, "<title>{:.1} ms at {}</title></circle>", hitch.ms, time(hitch.at_ms))?;
            }
            if slice.longest > self.top_ms {
                write!(svg, r#"<text class="beyond" x="{x:.2}%" y="{}" text-anchor="middle">▲"#, TOP - 3.0)?;
                writeln!(svg, "<title>{:.1} ms</title></text>", slice.longest)?;
            }
        }
        if let Some(hitch) = series.hitches.first() {
            let x = (100.0 * (hitch.at_ms + hitch.ms / 2.0) / span_ms).clamp(3.0, 96.0);
            let y = y(hitch.ms) - if hitch.ms > self.top_ms { 15.0 } else { 8.0 };
            let ms = hitch.ms;
            writeln!(
                svg,
                r#"<text class="hitch" x="{x:.2}%" y="{y:.1}" text-anchor="middle">{ms:.0} ms</text>"#
            )?;
        }
        if analysis.budget_ms() <= self.top_ms {
            let y = y(analysis.budget_ms());
            budget(svg, analysis, [0.0, y, 100.0, y], [99.5, y - 6.0], "end")?;
        }
        writeln!(svg, "</svg>")
    }

    pub(super) fn distribution(&self, svg: &mut String, analysis: &Analysis) -> fmt::Result {
        let (first, end) = self.bins;
        let x = |bin: f64| 100.0 * (bin - first) / (end - first);
        let bin_of = |ms: f64| ms.log2() * BINS_PER_DOUBLING;
        let ms_of = |bin: f64| (bin / BINS_PER_DOUBLING).exp2();
        let height = |frames: usize| (frames as f64).log10() + 0.4;
        let y = |frames| {
            DISTRIBUTION_BOTTOM - (DISTRIBUTION_BOTTOM - TOP) * height(frames) / height(self.most_frames)
        };
        open(svg, DISTRIBUTION_BOTTOM, "The number of frames of each length")?;
        level(svg, DISTRIBUTION_BOTTOM, "")?;
        for frames in (0..=self.most_frames.ilog10()).map(|power| 10_usize.pow(power)) {
            level(svg, y(frames), &grouped(frames as u64))?;
        }
        let digits: &[f64] = match (end - first) / BINS_PER_DOUBLING {
            ..5.0 => &[1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 7.0],
            ..12.0 => &[1.0, 2.0, 5.0],
            _ => &[1.0],
        };
        for ms in (-1..10).flat_map(|power| digits.iter().map(move |digit| digit * 10_f64.powi(power))) {
            if (first..=end).contains(&bin_of(ms)) {
                let label = if ms < 1000.0 {
                    format!("{} ms", short(ms))
                } else {
                    format!("{} s", short(ms / 1000.0))
                };
                mark(svg, x(bin_of(ms)), DISTRIBUTION_BOTTOM, &label)?;
            }
        }

        for (&bin, &frames) in &analysis.seen().distribution {
            let (from, to) = (f64::from(bin), f64::from(bin + 1));
            let (x, y, width) = (x(from), y(frames), ((x(to) - x(from)) * 0.85).max(0.25));
            let height = DISTRIBUTION_BOTTOM - y;
            write!(
                svg,
                r#"<rect class="bar" x="{x:.2}%" y="{y:.1}" width="{width:.2}%" height="{height:.1}">"#
            )?;
            let frames = counted(frames, "frame");
            writeln!(svg, "<title>{frames} of {:.2} to {:.2} ms</title></rect>", ms_of(from), ms_of(to))?;
        }
        if (first..=end).contains(&bin_of(analysis.budget_ms())) {
            let x = x(bin_of(analysis.budget_ms()));
            budget(
                svg,
                analysis,
                [x, TOP - 4.0, x, DISTRIBUTION_BOTTOM],
                [x.clamp(8.0, 88.0), TOP - 8.0],
                "middle",
            )?;
        }
        writeln!(svg, "</svg>")
    }
}

fn open(svg: &mut String, bottom: f64, description: &str) -> fmt::Result {
    writeln!(svg, r#"<svg class="chart" height="{}" role="img" aria-label="{description}">"#, bottom + 24.0)
}

fn level(svg: &mut String, y: f64, label: &str) -> fmt::Result {
    write!(svg, r#"<line class="grid" x2="100%" y1="{y:.1}" y2="{y:.1}"/>"#)?;
    writeln!(svg, r#"<text x="-6" y="{:.1}" text-anchor="end">{label}</text>"#, y + 4.0)
}

fn mark(svg: &mut String, x: f64, bottom: f64, label: &str) -> fmt::Result {
    write!(
        svg,
        r#"<g class="mark"><line class="grid" x1="{x:.2}%" x2="{x:.2}%" y1="{bottom}" y2="{}"/>"#,
        bottom + 5.0
    )?;
    writeln!(svg, r#"<text x="{x:.2}%" y="{}" text-anchor="middle">{label}</text></g>"#, bottom + 18.0)
}

fn budget(
    svg: &mut String,
    analysis: &Analysis,
    line: [f64; 4],
    label: [f64; 2],
    anchor: &str,
) -> fmt::Result {
    let ([x1, y1, x2, y2], [x, y], fps) = (line, label, short(analysis.budget.as_hz()));
    write!(svg, r#"<g class="budget"><line x1="{x1:.2}%" y1="{y1:.1}" x2="{x2:.2}%" y2="{y2:.1}"/>"#)?;
    writeln!(svg, r#"<text x="{x:.2}%" y="{y:.1}" text-anchor="{anchor}">{fps} fps budget</text></g>"#)
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least `least`.
fn round_step(least: f64) -> f64 {
    let decade = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|digit| digit * decade)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * decade)
}

/// The same in ms, but round in minutes or hours once it is that long.
fn time_step(least_ms: f64) -> f64 {
    let unit = [3_600_000.0, 60_000.0].into_iter().find(|&unit| least_ms > unit / 3.0).unwrap_or(1.0);
    round_step((least_ms / unit).max(1.0)) * unit
}

fn multiples(step: f64, up_to: f64) -> impl Iterator<Item = f64> {
    (0..).map(move |count| f64::from(count) * step).take_while(move |&value| value <= up_to * 1.0001)
}
