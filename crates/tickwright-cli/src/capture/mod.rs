//! Reads frame times from the files that capture tools write. The content tells the format, not the name.

mod capframex;
mod column;
mod display;
mod header;
mod mangohud;
mod rows;
mod stream;
mod streams;
mod table;

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use tickwright::ErrorKind;
use tickwright_cli::FrameList;

use crate::terminal;
use header::Header;
pub(crate) use streams::StreamName;

/// How far into a file its header may lie.
const HEAD_BYTES: u64 = 64 * 1024;
/// How far down a line may stand that names the tool.
const TITLE_LINES: usize = 20;
/// In milliseconds this is 5,000 fps, and in seconds 5 fps.
const SECONDS_BELOW: f64 = 0.2;
const KNOWN_FORMATS: &str = "a capture from tickwright, PresentMon, \
    OCAT, FrameView, CapFrameX, MangoHud, Unreal or FRAPS (a CSV with a column MsBetweenPresents, FrameTime, \
    elapsed_ms or Time (ms))";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Plain,
    Tickwright,
    PresentMon,
    Ocat,
    FrameView,
    CapFrameXCsv,
    CapFrameXJson,
    MangoHud,
    Fraps,
    Unreal,
    /// Any other table with a column of frame times.
    Csv,
}

impl Format {
    /// Its name in JSON, and for people.
    pub(crate) fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Plain => ("plain", "plain list"),
            Self::Tickwright => ("tickwright", "tickwright log"),
            Self::PresentMon => ("presentmon", "PresentMon"),
            Self::Ocat => ("ocat", "OCAT"),
            Self::FrameView => ("frameview", "FrameView"),
            Self::CapFrameXCsv => ("capframex-csv", "CapFrameX CSV"),
            Self::CapFrameXJson => ("capframex-json", "CapFrameX JSON"),
            Self::MangoHud => ("mangohud", "MangoHud"),
            Self::Fraps => ("fraps", "FRAPS"),
            Self::Unreal => ("unreal", "Unreal CSV profile"),
            Self::Csv => ("csv", "CSV"),
        }
    }
}

/// One program's frames.
#[derive(Debug)]
pub(crate) struct Capture {
    pub(crate) format: Format,
    pub(crate) process: Option<String>,
    /// Never empty, and each from 0 to [`FrameList::MAX_MS`].
    pub(crate) ms: Vec<f64>,
    /// For each frame, the time since the last picture, or 0 if it was never shown.
    pub(crate) shown: Option<Vec<f64>>,
    /// The frames that the driver made up between the game's own, if the file tells them apart.
    pub(crate) generated: Option<usize>,
    /// The time between rows, if they are samples rather than every frame.
    pub(crate) sampled_every_ms: Option<f64>,
    /// The time that the game's clock gave up on, which only our own log records.
    pub(crate) dropped_ms: Option<f64>,
    /// The file's other streams and their numbers of frames, busiest first.
    pub(crate) others: Vec<(StreamName, usize)>,
    pub(crate) warnings: Vec<String>,
}

impl Capture {
    fn new(format: Format, ms: Vec<f64>) -> Self {
        Self {
            format,
            process: None,
            ms,
            shown: None,
            generated: None,
            sampled_every_ms: None,
            dropped_ms: None,
            others: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Reads a file, or standard input for `-`, and shows its warnings.
    pub(crate) fn open(path: &Path, process: Option<&str>) -> Result<Self> {
        let capture = match path.to_str() {
            Some("-") => Self::read(io::stdin().lock(), process),
            _ => File::open(path).map_err(Into::into).and_then(|file| Self::read(file, process)),
        };
        let capture = capture.with_context(|| path.display().to_string())?;
        for warning in &capture.warnings {
            terminal::warn(&format!("{}: {warning}", path.display()));
        }
        Ok(capture)
    }

    fn read(bytes: impl Read, process: Option<&str>) -> Result<Self> {
        let mut text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        let mut head = Vec::new();
        text.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        let whole = BufReader::new(head.as_slice().chain(text));

        let is_afterburner = |line: &str| line.to_lowercase().contains("hardware monitoring log");
        if String::from_utf8_lossy(&head).split(['\r', '\n']).take(TITLE_LINES).any(is_afterburner) {
            bail!(
                "this is an MSI Afterburner log, which samples about once a second and has no time for each \
                 frame, so hitches and evenness cannot be judged; capture with PresentMon, CapFrameX or FrameView"
            );
        }
        let mut capture = match (head.trim_ascii_start().first(), Header::find(&head)) {
            (None, _) if (head.len() as u64) < HEAD_BYTES => bail!("the file is empty"),
            (Some(b'{'), _) => capframex::read(whole, process)?,
            (_, Some(header)) => table::read(whole, header, process)?,
            (_, None) => read_list(whole, &head)?,
        };
        capture.check_unit(&head)?;
        if let (Some(wanted), None) = (process, &capture.process) {
            capture.warnings.push(format!("it names no process, so --process {wanted} has no effect"));
        }
        Ok(capture)
    }

    /// A tool's format fixes the unit. Anything else may be in seconds, unless it says that it is not.
    fn check_unit(&self, head: &[u8]) -> Result<()> {
        if self.ms.iter().all(|&ms| ms == 0.0) {
            bail!("every frame time is 0; was the timer too coarse, or were seconds rounded?");
        }
        if !matches!(self.format, Format::Plain | Format::Csv) {
            return Ok(());
        }
        let head = String::from_utf8_lossy(head).to_lowercase();
        let names_unit =
            head.split(|c: char| !c.is_alphabetic()).any(|word| word == "ms" || word == "frametimems");
        let count = |times: std::ops::Range<f64>| self.ms.iter().filter(|&ms| times.contains(ms)).count();
        let seems_seconds = count(f64::MIN_POSITIVE..SECONDS_BELOW) > count(SECONDS_BELOW..f64::INFINITY);
        if seems_seconds && !names_unit {
            bail!(
                "most frame times are below {SECONDS_BELOW}, so they seem to be in seconds; multiply them by \
                 1000, or if they are milliseconds, head them \"frame time (ms)\""
            );
        }
        Ok(())
    }
}

fn read_list(text: impl io::BufRead, head: &[u8]) -> Result<Capture> {
    let is_frame_time = |line: &[u8]| FrameList::read(line).is_ok();
    let list = match FrameList::read(text) {
        Ok(list) => list,
        Err(error)
            if error.kind() == ErrorKind::WrongFormat
                && !head.split(|byte| b"\r\n".contains(byte)).any(is_frame_time) =>
        {
            bail!("unknown format: {error}, or give {KNOWN_FORMATS}")
        }
        Err(error) => return Err(error.into()),
    };
    let warnings = list.cut_line().map(cut_warning).into_iter().collect();
    Ok(Capture { warnings, ..Capture::new(Format::Plain, list.into_ms()) })
}

fn cut_warning(line: u64) -> String {
    format!("line {line}: the last line is cut short, and was skipped")
}

/// The limits that a plain list has hold for every format.
fn check_frame_time(ms: f64) -> Result<f64> {
    match ms {
        ..0.0 => bail!("the frame time {ms} is negative"),
        0.0..=FrameList::MAX_MS => Ok(ms.abs()),
        _ => bail!("the frame time {ms:e} is over {} ms", FrameList::MAX_MS),
    }
}

fn check_frame_count(frames: usize) -> Result<()> {
    if frames > FrameList::MAX_FRAMES {
        bail!("there are over {} frames; split the file", terminal::grouped(FrameList::MAX_FRAMES as u64));
    }
    Ok(())
}
