//! Reads every format that is a table with a row for each frame.

use std::io::BufRead;

use anyhow::{Context, Result, bail};
use csv::ByteRecord;

use super::column::{Column, Unit, cell};
use super::display::DisplayCells;
use super::header::Header;
use super::mangohud::MangoHud;
use super::rows::Rows;
use super::stream::Frame;
use super::streams::Streams;
use super::{Capture, Format, check_frame_count, check_frame_time, cut_warning};
use crate::terminal::counted;

/// How the rows begin that people add below a table in a spreadsheet.
const SUMMARY_ROWS: [&str; 6] = ["total", "sum", "average", "mean", "min", "max"];
/// What a cell of display times holds, if not 0, for a frame that was never shown.
const NEVER_SHOWN: [&str; 5] = ["", "NA", "N/A", "#N/A", "-"];
/// The frame types that are not generated.
const OWN_FRAMES: [&str; 6] = ["Application", "Repeated", "Unspecified", "NotSet", "NA", ""];

pub(super) fn read(text: impl BufRead, header: Header, process: Option<&str>) -> Result<Capture> {
    let mut rows = Rows::new(text, header.separator, header.line);
    let mut table = Table::new(header);
    let mut row = ByteRecord::new();
    while let Some(place) = rows.next(&mut row)? {
        if place.unfinished && table.is_cut(&row) {
            table.warnings.push(cut_warning(place.line));
        } else {
            table.take(&row, place.line).with_context(|| format!("line {}", place.line))?;
        }
    }
    table.finish(process)
}

/// Rows of one odd kind: how many, and the first one's line.
#[derive(Default)]
struct Tally(Option<(usize, u64)>);

impl Tally {
    fn add(&mut self, line: u64) {
        self.0.get_or_insert((0, line)).0 += 1;
    }

    fn warning(&self, which: &str) -> Option<String> {
        self.0.map(|(rows, line)| format!("line {line}: skipped {} {which}", counted(rows, "row")))
    }
}

struct Table {
    header: Header,
    streams: Streams,
    frames: usize,
    /// The fewest filled cells of any row so far. OCAT's first row is longer than the rest.
    narrowest: Option<usize>,
    too_wide: Tally,
    /// The most filled cells of any row, and of any header: one that is repeated at the end may name more.
    widest: usize,
    widest_header: usize,
    unmeasured: Tally,
    summaries: Tally,
    /// FRAPS's running clock.
    clock_ms: Option<f64>,
    /// A running clock beside the frame times, and the milliseconds in its unit.
    clock: Option<(Column, f64)>,
    shown: Option<Column>,
    until_shown: Option<Column>,
    frame_type: Option<usize>,
    mangohud: Option<MangoHud>,
    dropped: Option<(Column, f64)>,
    warnings: Vec<String>,
}

impl Table {
    fn new(header: Header) -> Self {
        let is = |format| header.format == format;
        Self {
            streams: Streams::new(&header),
            frames: 0,
            narrowest: None,
            too_wide: Tally::default(),
            widest: 0,
            widest_header: header.width(),
            unmeasured: Tally::default(),
            summaries: Tally::default(),
            clock_ms: None,
            clock: match header.format {
                Format::MangoHud => header.column("elapsed").zip(Some(1e-6)),
                _ => header.column("timeinseconds").zip(Some(1e3)),
            },
            shown: header.column("msbetweendisplaychange").or(header.column("displayedtime")),
            until_shown: header.column("msuntildisplayed"),
            frame_type: header.place("frametype"),
            mangohud: is(Format::MangoHud).then(|| MangoHud::new(&header)),
            dropped: header
                .column("droppedms")
                .filter(|_| is(Format::Tickwright))
                .map(|column| (column, 0.0)),
            warnings: Vec::new(),
            header,
        }
    }

    /// Whether a last row that has no line end is also visibly incomplete.
    fn is_cut(&self, row: &ByteRecord) -> bool {
        let time = cell(row, self.header.time.place);
        let ends_in_time = row.len() == self.header.time.place + 1;
        let went_back = || self.header.time.clone().read(row).is_ok_and(|now| Some(now) < self.clock_ms);
        let width = filled_width(row);
        let short = match self.narrowest {
            Some(narrowest) => row.len() < narrowest || (width < narrowest && row.len() == width + 1),
            None => row.len() < self.header.width(),
        };
        let broken_number =
            ends_in_time && (time.last().is_some_and(|end| b".,".contains(end)) || went_back());
        let clock_cut = self.mangohud.as_ref().is_some_and(|mangohud| mangohud.goes_back(row));
        width > 0 && !is_note(row) && (short || broken_number || clock_cut || row.as_slice().ends_with(b"\0"))
    }

    fn take(&mut self, row: &ByteRecord, line: u64) -> Result<()> {
        let first = cell(row, 0);
        let time = cell(row, self.header.time.place);
        let width = filled_width(row);
        // Captures joined end to end repeat their notes and header, and Unreal ends with `[key],value` pairs.
        let is_unreal = self.header.format == Format::Unreal;
        let is_key = |cell: &[u8]| is_unreal && cell.starts_with(b"[") && cell.ends_with(b"]");
        if width == 0 || is_note(row) || (is_key(first) && (width <= 2 || is_key(cell(row, 2)))) {
            return Ok(());
        }
        if time.eq_ignore_ascii_case(self.header.time.name.as_bytes()) {
            self.widest_header = self.widest_header.max(width);
            return Ok(());
        }
        if self.narrowest.is_none()
            && let Some(unit) = self.header.time.unit(row)
        {
            return self.check_unit(unit);
        }
        if is_among(first, &SUMMARY_ROWS) {
            self.summaries.add(line);
            return Ok(());
        }
        self.narrowest = Some(self.narrowest.map_or(width, |narrowest| narrowest.min(width)));
        if width > self.header.width() {
            self.too_wide.add(line);
            self.widest = self.widest.max(width);
        }
        // PresentMon and its kin write this for a frame that they could not time.
        if time == b"NA" && self.header.place("application").is_some() {
            self.unmeasured.add(line);
            return Ok(());
        }

        let value = self.header.time.read(row)?;
        let ms = match self.header.format {
            Format::Fraps => match self.clock_ms.replace(value) {
                None => return Ok(()),
                Some(before) if value < before => bail!(
                    "the running clock in the column {} goes back from {before} to {value}, which makes a \
                     negative frame time; if these are frame times, name the column FrameTime",
                    self.header.time.name
                ),
                // To the nanosecond, or subtraction would make 16.666999999 of 16.667.
                Some(before) => ((value - before) * 1e6).round() / 1e6,
            },
            _ => value,
        };
        if let Some(mangohud) = &mut self.mangohud {
            mangohud.take(row, value);
        }
        if let Some((column, total)) = &mut self.dropped {
            *total += check_frame_time(column.read(row)?)?;
        }
        self.frames += 1;
        check_frame_count(self.frames)?;
        let frame = Frame {
            line,
            ms: check_frame_time(ms)?,
            display: self.display_cells(row),
            is_generated: self.frame_type.is_some_and(|place| !is_among(cell(row, place), &OWN_FRAMES)),
            clock: self.clock.as_mut().and_then(|(column, unit)| Some(column.read(row).ok()? * *unit)),
        };
        self.streams.push(row, frame)
    }

    fn check_unit(&self, unit: Unit) -> Result<()> {
        match unit {
            // The other columns of a MangoHud log tell its unit.
            Unit::Other(unit) if self.mangohud.is_none() => {
                bail!("the column {} is in {unit}; convert it to milliseconds", self.header.time.name)
            }
            _ => Ok(()),
        }
    }

    fn display_cells(&mut self, row: &ByteRecord) -> Option<DisplayCells> {
        let read = |column: &mut Column| match is_among(cell(row, column.place), &NEVER_SHOWN) {
            true => 0.0,
            false => column.read(row).unwrap_or(f64::NAN),
        };
        Some(DisplayCells {
            between_ms: read(self.shown.as_mut()?),
            until_ms: self.until_shown.as_mut().map(read),
        })
    }

    fn finish(mut self, process: Option<&str>) -> Result<Capture> {
        // Unreal's rows widen as statistics appear, and a crash leaves no last header to name them.
        let are_named = self.widest <= self.widest_header || self.header.format == Format::Unreal;
        if let Some((_, line)) =
            self.too_wide.0.filter(|&(rows, _)| !are_named && rows > 1 && rows * 2 > self.frames)
        {
            bail!(
                "line {line}: the rows have more cells than the header, so the columns are in doubt; \
                 name every column, and with decimal commas separate the cells by semicolons"
            );
        }
        if self.frames == 0 && self.clock_ms.is_some() {
            bail!("there are no frames: a running clock needs two rows to make one");
        }
        self.warnings.extend(self.unmeasured.warning("with NA for a frame time"));
        self.warnings.extend(self.summaries.warning("of totals or averages"));

        let (name, mut stream, others) = self.streams.choose(process)?;
        let mangohud = self.mangohud.map(|mangohud| mangohud.finish(&mut stream.ms, &mut self.warnings));
        let sampled_every_ms = mangohud.transpose()?.flatten();
        let mut contradicted = Tally::default();
        for line in stream.remove_contradicted(sampled_every_ms.is_some()) {
            contradicted.add(line);
        }
        self.warnings
            .extend(contradicted.warning("with a frame time far longer than the file's own clock allows"));
        if stream.ms.is_empty() {
            bail!("there are no frames: every frame time is far longer than the file's own clock allows");
        }

        self.warnings.extend(stream.display.warning());
        if self.header.place("msbetweendisplaychange").is_none() {
            stream.display.shift_to_next_picture();
        }
        Ok(Capture {
            process: Some(name.process).filter(|name| !name.is_empty()).or(self.header.process),
            shown: stream.display.finish(stream.ms.len()),
            generated: self.frame_type.map(|_| stream.generated),
            sampled_every_ms,
            dropped_ms: self.dropped.map(|(_, total)| total),
            others,
            warnings: self.warnings,
            ..Capture::new(self.header.format, stream.ms)
        })
    }
}

/// A comment, or the fence around a table that was copied from Markdown.
fn is_note(row: &ByteRecord) -> bool {
    let first = cell(row, 0);
    let begins_note = first.starts_with(b"# ") || first.starts_with(b"```");
    first.starts_with(b"//") || (begins_note && filled_width(row) == 1)
}

fn is_among(cell: &[u8], words: &[&str]) -> bool {
    words.iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
}

/// The number of cells up to the last that holds anything.
fn filled_width(row: &ByteRecord) -> usize {
    (0..row.len()).rfind(|&place| !cell(row, place).is_empty()).map_or(0, |last| last + 1)
}
