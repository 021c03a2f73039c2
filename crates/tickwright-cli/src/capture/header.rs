//! Finds a table's header among whatever stands above it, and tells the format from its columns.

use super::Format;
use super::column::{Column, cell};
use super::rows::csv_reader;

#[derive(Debug)]
pub(super) struct Header {
    pub(super) format: Format,
    pub(super) separator: u8,
    /// Counted from 1.
    pub(super) line: u64,
    pub(super) time: Column,
    /// From CapFrameX's `//ProcessName=` line.
    pub(super) process: Option<String>,
    /// As written, and in lower-case letters alone.
    titles: Vec<String>,
    names: Vec<String>,
}

impl Header {
    /// The first line that names a column of frame times and has one below it, or else the widest that names one.
    /// A title may name one too, and so may a footer.
    pub(super) fn find(head: &[u8]) -> Option<Self> {
        let head = String::from_utf8_lossy(head).replace("\r\n", "\n");
        let lines: Vec<&str> = head.split(['\r', '\n']).collect();
        let candidates = (0..lines.len()).filter(|&at| may_be_header(lines[at])).flat_map(|at| {
            // A lone column is read with semicolons, which leaves decimal commas whole.
            [b';', b',', b'\t'].map(|separator| Self::parse(&lines[..at], lines[at], separator))
        });
        candidates.flatten().min_by_key(|header| {
            let heads_data = header.heads(&lines[header.line as usize..]);
            (if heads_data { header.line } else { u64::MAX }, std::cmp::Reverse(header.width()))
        })
    }

    fn heads(&self, below: &[&str]) -> bool {
        let first = below.iter().find(|line| line.contains(char::is_alphanumeric));
        let row =
            first.and_then(|line| csv_reader(line.as_bytes(), self.separator).byte_records().next()?.ok());
        row.is_some_and(|row| {
            let is_untimed = cell(&row, self.time.place) == b"NA";
            is_untimed || self.time.unit(&row).is_some() || self.time.clone().read(&row).is_ok()
        })
    }

    fn parse(above: &[&str], line: &str, separator: u8) -> Option<Self> {
        let record = csv_reader(line.as_bytes(), separator).byte_records().next()?.ok()?;
        let title = |place| String::from_utf8_lossy(cell(&record, place)).into_owned();
        let titles: Vec<String> = (0..record.len()).map(title).collect();
        let names: Vec<String> = titles.iter().map(|title| plain_name(title)).collect();
        let place = |name: &str| names.iter().position(|known| known == name);
        let has = |name: &str| place(name).is_some();
        let note = |key: &str| above.iter().find_map(|line| line.trim_start_matches('"').strip_prefix(key));

        let presents = place("msbetweenpresents");
        let frame_time = place("frametime").or(place("frametimems"));
        let family = if note("//GameName=").or(note("//ProcessName=")).is_some() {
            Format::CapFrameXCsv
        } else if has("motherboard") {
            Format::Ocat
        } else if has("resolution") {
            Format::FrameView
        } else {
            Format::PresentMon
        };
        let (format, time) = match presents.or(frame_time) {
            Some(time) if presents.is_some() || has("swapchainaddress") || has("application") => {
                (family, time)
            }
            Some(time) if has("events") => (Format::Unreal, time),
            Some(time)
                if titles[time].eq_ignore_ascii_case("frametime") && (has("fps") || has("elapsed")) =>
            {
                (Format::MangoHud, time)
            }
            // That is a plain list with a heading.
            Some(_) if names.len() == 1 => return None,
            Some(time) => (Format::Csv, time),
            None if has("elapsedms") && has("steps") => (Format::Tickwright, place("elapsedms")?),
            None => (Format::Fraps, place("timems").filter(|_| has("frame") || names.len() == 1)?),
        };
        let process =
            note("//ProcessName=").map(|name| name.trim_end_matches([',', ';', '\t', '"']).to_owned());
        let time = Column::new(time, titles[time].clone());
        Some(Self { format, separator, line: above.len() as u64 + 1, time, process, titles, names })
    }

    pub(super) fn width(&self) -> usize {
        self.names.len()
    }

    /// Where a column is, by its name in lower-case letters alone.
    pub(super) fn place(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| known == name)
    }

    pub(super) fn column(&self, name: &str) -> Option<Column> {
        self.place(name).map(|place| Column::new(place, self.titles[place].clone()))
    }
}

/// Spares thousands of data rows a CSV parser each.
fn may_be_header(line: &str) -> bool {
    let line = plain_name(line);
    ["msbetweenpresents", "frametime", "elapsedms", "timems"].iter().any(|name| line.contains(name))
}

fn plain_name(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
