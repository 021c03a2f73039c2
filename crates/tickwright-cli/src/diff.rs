//! `tickwright diff`: where two saves or replays part ways, without the game's code.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use tickwright::file::GameFile;

use crate::terminal::{self, printable};

#[derive(Debug, clap::Args)]
pub(crate) struct Options {
    /// A save or a replay; its values stand on the left
    a: PathBuf,
    /// Another
    b: PathBuf,
    /// The most fields of a world to list
    #[arg(long, value_name = "N", default_value = "50")]
    max_fields: NonZeroUsize,
}

pub(crate) fn run(options: &Options, out: &mut impl Write) -> Result<ExitCode> {
    let files = [GameFile::open(&options.a)?, GameFile::open(&options.b)?];
    let faults: Vec<_> = files.iter().filter_map(GameFile::fault).collect();
    for fault in faults.iter() {
        terminal::warn(&fault.to_string());
    }

    let most = options.max_fields.get();
    let differences = files[0].differences(&files[1], most)?;
    let mut lines: Vec<String> =
        differences.iter().map(|difference| printable(&difference.to_string())).collect();
    if lines.len() >= most && files[0].differences(&files[1], most.saturating_add(1))?.len() > lines.len() {
        lines.push(format!("More than {most} fields differ; --max-fields lists more."));
    }
    // What a damaged file has lost may have differed.
    let same = lines.is_empty() && faults.is_empty();
    if lines.is_empty() {
        lines.push(if same { "No differences." } else { "No differences in what can be read." }.to_owned());
    }
    // The status is the answer, so it stands even if nobody reads the lines.
    let written = lines.iter().try_for_each(|line| writeln!(out, "{line}")).and_then(|()| out.flush());
    match written {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(if same { ExitCode::SUCCESS } else { ExitCode::FAILURE }),
    }
}
