//! All that is said about one capture.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use tickwright::Rate;
use tickwright::pacing::Verdict;

use super::series::{Series, Stall};
use crate::capture::Capture;
use crate::terminal::{counted, grouped, short, time};

pub(super) struct Analysis {
    pub(super) file: String,
    /// The file's name, with its folders only if it has a namesake.
    pub(super) name: String,
    /// Without its frames.
    pub(super) capture: Capture,
    pub(super) budget: Rate,
    pub(super) presented: Series,
    /// The frames that reached the screen, if the capture says when.
    pub(super) displayed: Option<Series>,
}

impl Analysis {
    pub(super) fn new(path: &Path, mut capture: Capture, budget: Rate) -> Result<Self> {
        let ms = std::mem::take(&mut capture.ms);
        let presented =
            Series::new(&ms, 0.0, capture.sampled_every_ms, budget).context("there are no frames")?;
        let displayed = capture.shown.take().and_then(|mut shown| {
            // The frames before the first picture took time too.
            let first = shown.iter().position(|&ms| ms > 0.0)?;
            let start_ms = (ms[..=first].iter().sum::<f64>() - shown[first]).max(0.0);
            drop(ms);
            shown.retain(|&ms| ms > 0.0);
            Series::new(&shown, start_ms, None, budget)
        });
        let file = path.display().to_string();
        Ok(Self { name: file.clone(), file, capture, budget, presented, displayed })
    }

    /// The nearest that the capture comes to what the player saw.
    pub(super) fn seen(&self) -> &Series {
        self.displayed.as_ref().unwrap_or(&self.presented)
    }

    pub(super) fn never_shown(&self) -> Option<usize> {
        Some(self.presented.summary.frames() - self.displayed.as_ref()?.summary.frames())
    }

    pub(super) fn budget_ms(&self) -> f64 {
        1000.0 / self.budget.as_hz()
    }

    /// `FarCry.exe, PresentMon, 1,171 frames in 15.3 s`
    pub(super) fn description(&self) -> String {
        let process = self.capture.process.as_ref().map_or(String::new(), |process| format!("{process}, "));
        let noun = if self.capture.sampled_every_ms.is_some() { "sample" } else { "frame" };
        let format = self.capture.format.names().1;
        let frames = counted(self.presented.summary.frames(), noun);
        format!("{process}{format}, {frames} in {}", time(self.presented.span_ms))
    }

    /// The verdict in sentences.
    pub(super) fn findings(&self) -> Vec<String> {
        let seen = &self.seen().summary;
        let presented = &self.presented.summary;
        let place = if self.displayed.is_some() { " on screen" } else { "" };
        let fps = format!("{:.1} fps", seen.average_fps());
        let mut findings = vec![match seen.verdict() {
            Verdict::Steady => format!("Steady{place} at {fps}, with no hitches."),
            Verdict::Uneven => format!(
                "Uneven{place}: it averages {fps}, but neighbouring frames differ by {:.0}% of a frame.",
                seen.unevenness() * 100.0
            ),
            _ => format!("Hitches{place}: it averages {fps}, but some frames take far longer than the rest."),
        }];
        findings.extend(stalls(self.seen()));
        if seen.is_slow() {
            findings.push(format!("That is short of the budget of {} fps.", short(self.budget.as_hz())));
        }
        if seen.verdict() != presented.verdict() {
            let verdict = presented.verdict();
            findings.push(format!(
                "The presents disagree: by their times, which most tools go by, it is \"{verdict}\"."
            ));
        }
        for (frames, what) in
            [(self.never_shown(), "never shown"), (self.capture.generated, "generated, not the game's own")]
        {
            if let Some(frames @ 1..) = frames {
                let all = counted(presented.frames(), "frame");
                let verb = if frames == 1 { "was" } else { "were" };
                findings.push(format!("{} of {all} {verb} {what}.", grouped(frames as u64)));
            }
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

/// When the longest hitches came, and how long they lasted.
fn stalls(series: &Series) -> Option<String> {
    let mut longest = series.stalls.clone();
    longest.sort_by(|a, b| a.at_ms.total_cmp(&b.at_ms));
    let describe = |&Stall { frames, at_ms, ms }: &Stall| match frames {
        1 => format!("{ms:.0} ms at {}", time(at_ms)),
        _ => format!(
            "{} of {:.0} ms for {} at {}",
            counted(frames, "frame"),
            ms / frames as f64,
            time(ms),
            time(at_ms)
        ),
    };
    let named: Vec<_> = longest.iter().map(describe).collect();
    let spread = series.spread?;
    let stretch = format!("from {} to {}", time(spread.first_ms), time(spread.last_ms));
    let which = match series.stall_count {
        count if count == named.len() => ":".to_owned(),
        count if spread.is_regular() => {
            let gap_ms = (spread.last_ms - spread.first_ms) / (count - 1) as f64;
            format!(" {stretch}, one every {}; the longest", time(gap_ms))
        }
        _ => format!(" {stretch}; the longest"),
    };
    Some(format!("{}{which} {}.", counted(series.stall_count, "hitch"), named.join(", ")))
}
