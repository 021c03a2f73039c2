//! `tickwright frames`: how smooth a capture is.

mod analysis;
mod charts;
mod comparison;
mod figures;
mod json;
mod report;
mod series;
mod text;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail};
use same_file::Handle;
use tickwright::Rate;

use crate::capture::Capture;
use crate::terminal;
use analysis::Analysis;

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// A list of frame times in ms, or a capture from tickwright, PresentMon, OCAT, FrameView, CapFrameX,
    /// MangoHud, Unreal or FRAPS; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The process to report, by name, id or swap chain [default: the busiest that is not the desktop]
    #[arg(long, value_name = "NAME")]
    process: Option<String>,
    /// The frame rate that the game should hold
    #[arg(long, value_name = "FPS", default_value = "60", allow_negative_numbers = true)]
    budget: Rate,
    /// Print one JSON object for each file, a line each
    #[arg(long)]
    json: bool,
    /// Also write a self-contained page with a timeline and a distribution
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
}

/// A file that cannot be read fails the command, but the others are still reported.
pub(crate) fn run(options: &Options, out: &mut impl Write) -> Result<ExitCode> {
    if let Some(report) = &options.report {
        refuse_to_overwrite(report, &options.files)?;
    }
    let mut analyses = Vec::new();
    for path in &options.files {
        let capture = Capture::open(path, options.process.as_deref());
        match capture.and_then(|capture| Analysis::new(path, capture, options.budget)) {
            Ok(analysis) => analyses.push(analysis),
            Err(error) => terminal::error(&error),
        }
    }
    if analyses.is_empty() {
        return Ok(ExitCode::FAILURE);
    }
    analysis::shorten_names(&mut analyses);

    // The page comes first, so that a closed pipe cannot cost it.
    if let Some(path) = &options.report {
        let page = report::page(&analyses)?;
        tickwright::file::write_atomically(path, page.as_bytes())?;
    }
    if options.json {
        analyses.iter().try_for_each(|analysis| json::write(out, analysis))?;
    } else {
        text::write(out, &analyses)?;
    }
    Ok(if analyses.len() == options.files.len() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// `--report *.csv` would otherwise write the page over the first capture.
fn refuse_to_overwrite(report: &Path, captures: &[PathBuf]) -> Result<()> {
    // Opening a pipe may block, and writing to one harms nothing.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let open_capture = |path: &PathBuf| if path == "-" { Handle::stdin().ok() } else { open(path) };
    if open(report)
        .is_some_and(|page| captures.iter().filter_map(open_capture).any(|capture| capture == page))
    {
        bail!("--report {} would overwrite a capture: choose another name", report.display());
    }
    let is_page = report
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("html") || end.eq_ignore_ascii_case("htm"));
    if !is_page && fs::metadata(report).is_ok_and(|file| file.is_file() && file.len() > 0) {
        bail!("{} exists and is not a page; give --report a name that ends in .html", report.display());
    }
    Ok(())
}
