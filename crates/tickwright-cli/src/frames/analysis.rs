//! All that is said about one capture. It is small however long the capture is, so many can be compared.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;
use tickwright::Rate;
use tickwright::pacing::{Summary, hitches};

use crate::capture::Capture;
use crate::terminal::{counted, short, time};

/// Slices of a timeline: a multiple of the terminal graph's width.
pub(super) const SLICES: usize = 840;
/// Bins of a distribution in each doubling of the frame time.
pub(super) const BINS_PER_DOUBLING: f64 = 32.0;
const SHORTEST_BINNED_MS: f64 = 0.1;
const HITCHES_KEPT: usize = 100;
const HITCHES_NAMED: usize = 3;

pub(super) struct Analysis {
    pub(super) file: String,
    /// The file's name, with its folders only if it has a namesake.
    pub(super) name: String,
    /// Without its frames.
    pub(super) capture: Capture,
    pub(super) budget: Rate,
    pub(super) summary: Summary,
    /// Whether it is uneven even without its hitches. One long hitch can raise the unevenness of all.
    uneven_throughout: bool,
    /// The wall time that the capture covers.
    pub(super) span_ms: f64,
    /// The longest hitches, longest first.
    pub(super) hitches: Vec<Hitch>,
    pub(super) timeline: Vec<Slice>,
    /// Frames by bin. Bin `n` begins at 2^(n / [`BINS_PER_DOUBLING`]) ms.
    pub(super) distribution: BTreeMap<i32, usize>,
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct Hitch {
    /// Counted from 1.
    pub(super) frame: usize,
    pub(super) at_ms: f64,
    pub(super) ms: f64,
}

/// The shortest and longest frame on screen during an equal share of the time.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    pub(super) shortest: f64,
    pub(super) longest: f64,
}

impl Analysis {
    pub(super) fn new(path: &Path, mut capture: Capture, budget: Rate) -> Result<Self> {
        let mut ms = std::mem::take(&mut capture.ms);
        let summary = Summary::of(&ms, budget).context("there are no frames")?;
        let span_ms = capture.sampled_every_ms.map_or(summary.total_ms(), |every| every * ms.len() as f64);
        let mut distribution = BTreeMap::new();
        for frame in &ms {
            let bin = (frame.max(SHORTEST_BINNED_MS).log2() * BINS_PER_DOUBLING).floor() as i32;
            *distribution.entry(bin).or_default() += 1;
        }
        // A sample stands for the time until the next, whatever its frame took.
        let lasts = |frame: f64| capture.sampled_every_ms.unwrap_or(frame);
        let (longest, timeline) = (longest_hitches(&ms, lasts), timeline(&ms, lasts, span_ms));
        let uneven_throughout = summary.is_uneven() && {
            let mut places = hitches(&ms).collect::<Vec<_>>().into_iter().peekable();
            let mut indices = 0..;
            ms.retain(|_| indices.next().and_then(|index| places.next_if_eq(&index)).is_none());
            Summary::of(&ms, budget).is_some_and(|rest| rest.is_uneven())
        };
        let file = path.display().to_string();
        Ok(Self {
            name: file.clone(),
            file,
            capture,
            budget,
            summary,
            uneven_throughout,
            span_ms,
            hitches: longest,
            timeline,
            distribution,
        })
    }

    pub(super) fn budget_ms(&self) -> f64 {
        1000.0 / self.budget.as_hz()
    }

    /// The top of a graph: the longest frame, unless that would flatten all the others.
    pub(super) fn ceiling_ms(&self) -> f64 {
        self.summary.max_ms().min(8.0 * self.summary.p95_ms()).max(SHORTEST_BINNED_MS)
    }

    /// `FarCry.exe, PresentMon, 1,171 frames in 15.3 s`
    pub(super) fn description(&self) -> String {
        let process = self.capture.process.as_ref().map_or(String::new(), |process| format!("{process}, "));
        let noun = if self.capture.sampled_every_ms.is_some() { "sample" } else { "frame" };
        let (format, frames) = (self.capture.format.names().1, counted(self.summary.frames(), noun));
        format!("{process}{format}, {frames} in {}", time(self.span_ms))
    }

    /// The worst that can be said, in a word.
    pub(super) fn verdict(&self) -> &'static str {
        match (self.uneven_throughout, self.hitches.is_empty()) {
            (true, _) => "uneven",
            (false, false) => "hitches",
            (false, true) => "steady",
        }
    }

    /// The verdict in sentences.
    pub(super) fn findings(&self) -> Vec<String> {
        let summary = &self.summary;
        let fps = format!("{:.1} fps", summary.average_fps());
        let mut findings = vec![match self.verdict() {
            "uneven" => format!(
                "Uneven: it averages {fps}, but neighbouring frames differ by {:.0}% of a frame.",
                summary.unevenness() * 100.0
            ),
            "hitches" => {
                format!("Hitches: it averages {fps}, but some frames take far longer than those around them.")
            }
            _ => format!("Steady at {fps}, with no hitches."),
        }];
        if !self.hitches.is_empty() {
            let mut named: Vec<_> = self.hitches.iter().take(HITCHES_NAMED).collect();
            named.sort_by_key(|hitch| hitch.frame);
            let named: Vec<_> =
                named.iter().map(|hitch| format!("{:.0} ms at {}", hitch.ms, time(hitch.at_ms))).collect();
            let which = if summary.hitches() > HITCHES_NAMED { ", the longest" } else { ":" };
            findings.push(format!("{}{which} {}.", counted(summary.hitches(), "hitch"), named.join(", ")));
        }
        // Within 2% is a display that calls itself 60 Hz, or a missed refresh now and then.
        if summary.average_fps() < 0.98 * self.budget.as_hz() {
            findings.push(format!("That is short of the budget of {} fps.", short(self.budget.as_hz())));
        }
        if let Some(every) = self.capture.sampled_every_ms {
            findings.push(format!("It is sampled every {every:.0} ms: these are not per-frame figures."));
        }
        findings
    }

    /// Names the streams that were not reported, the five busiest processes at most.
    pub(super) fn other_streams(&self) -> Option<String> {
        let mut processes: BTreeMap<String, (usize, usize)> = BTreeMap::new();
        for (name, frames) in &self.capture.others {
            let entry = processes.entry(name.to_string()).or_default();
            *entry = (entry.0 + frames, entry.1 + 1);
        }
        let mut processes: Vec<_> = processes.into_iter().collect();
        processes.sort_by_key(|(_, (frames, _))| std::cmp::Reverse(*frames));
        let mut named: Vec<_> = (processes.iter().take(5))
            .map(|(name, (frames, streams))| match (self.capture.process.as_ref() == Some(name), streams) {
                (true, _) => {
                    format!("{name} ({} in {})", counted(*frames, "frame"), counted(*streams, "other stream"))
                }
                (false, 1) => format!("{name} ({})", counted(*frames, "frame")),
                (false, _) => format!("{name} ({} in {streams} streams)", counted(*frames, "frame")),
            })
            .collect();
        if processes.len() > named.len() {
            named.push(format!("and {} more", processes.len() - named.len()));
        }
        (!named.is_empty()).then(|| format!("Also in the file, for --process: {}.", named.join(", ")))
    }
}

pub(super) fn shorten_names(analyses: &mut [Analysis]) {
    let last_part = |file: &str| Path::new(file).file_name().map(|name| name.to_string_lossy().into_owned());
    let mut uses = BTreeMap::new();
    for analysis in &*analyses {
        *uses.entry(last_part(&analysis.file)).or_insert(0) += 1;
    }
    for analysis in analyses {
        let name = last_part(&analysis.file);
        if let (1, Some(name)) = (uses[&name], name) {
            analysis.name = name;
        }
    }
}

fn longest_hitches(ms: &[f64], lasts: impl Fn(f64) -> f64) -> Vec<Hitch> {
    let mut longest: Vec<Hitch> = Vec::new();
    let (mut at_ms, mut summed) = (0.0, 0);
    for index in hitches(ms) {
        at_ms = ms[summed..index].iter().fold(at_ms, |sum, &frame| sum + lasts(frame));
        summed = index;
        let rank = longest.partition_point(|hitch| hitch.ms >= ms[index]);
        longest.insert(rank, Hitch { frame: index + 1, at_ms, ms: ms[index] });
        longest.truncate(HITCHES_KEPT);
    }
    longest
}

fn timeline(ms: &[f64], lasts: impl Fn(f64) -> f64, span_ms: f64) -> Vec<Slice> {
    let mut slices = vec![Slice { shortest: f64::INFINITY, longest: 0.0 }; SLICES];
    let place = |at_ms: f64| at_ms / span_ms * SLICES as f64;
    let mut at_ms = 0.0;
    for &frame in ms {
        let first = (place(at_ms) as usize).min(SLICES - 1);
        at_ms += lasts(frame);
        for slice in &mut slices[first..(place(at_ms).ceil() as usize).clamp(first + 1, SLICES)] {
            *slice = Slice { shortest: slice.shortest.min(frame), longest: slice.longest.max(frame) };
        }
    }
    // Only a capture of no length leaves slices empty.
    slices.iter_mut().for_each(|slice| slice.shortest = slice.shortest.min(slice.longest));
    slices
}
