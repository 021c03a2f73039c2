//! Reads the plain list: one frame time a line, in milliseconds, as people save it.

use std::io::{self, BufRead};
use std::time::Duration;
use std::{error, fmt};

const MAX_LINE_BYTES: usize = 1000;
const MAX_ZEROS: usize = 1 << 20;
/// How much of a bad line an error quotes.
const QUOTED_CHARS: usize = 40;

/// Frame times read from a text with one on each line, in milliseconds. It is never empty.
///
/// Any line ends will do. So will a byte-order mark, blank lines, `#` comments, a heading such as
/// `frame time`, quotes, a trailing `ms` or separator, and decimal commas.
///
/// ```
/// use tickwright::pacing::FrameList;
///
/// let list = FrameList::read("Frame time (ms)\r\n16,5\r\n\r\n17\r\n".as_bytes())?;
/// assert_eq!(list.ms(), [16.5, 17.0]);
///
/// let error = FrameList::read("16.5\n-3\n".as_bytes()).unwrap_err();
/// assert_eq!(error.to_string(), "line 2: the frame time \"-3\" is negative");
/// # Ok::<(), tickwright::pacing::FrameListError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct FrameList {
    ms: Vec<f64>,
    cut_line: Option<u64>,
}

impl FrameList {
    /// The most frames that a list may hold: four days at 144 fps.
    pub const MAX_FRAMES: usize = 50_000_000;
    /// The longest frame that a list may hold: over eleven days.
    pub const MAX_MS: f64 = 1e9;

    /// Reads a list to its end, or to its first bad line.
    pub fn read(text: impl BufRead) -> Result<Self, FrameListError> {
        let mut reader = Reader { number: 1, ..Reader::default() };
        let mut line = Vec::new();
        let (mut previous, mut zeros) = (0, 0);
        for byte in text.bytes() {
            let byte = byte.map_err(|cause| reader.error(Fault::Io(cause)))?;
            match byte {
                b'\n' if previous == b'\r' => {}
                b'\n' | b'\r' => {
                    reader.take(&String::from_utf8_lossy(&line))?;
                    reader.number += 1;
                    line.clear();
                }
                // A crash can leave a block of zeros at the end of a file.
                0 if previous == 0 && zeros < MAX_ZEROS => zeros += 1,
                _ if line.len() == MAX_LINE_BYTES => return Err(reader.error(Fault::LongLine)),
                _ => line.push(byte),
            }
            previous = byte;
        }
        reader.finish(&String::from_utf8_lossy(&line))
    }

    /// The frame times in milliseconds, none negative.
    pub fn ms(&self) -> &[f64] {
        &self.ms
    }

    /// The frame times in milliseconds, without a copy.
    pub fn into_ms(self) -> Vec<f64> {
        self.ms
    }

    /// The frame times, each to the nearest nanosecond.
    pub fn durations(&self) -> impl ExactSizeIterator<Item = Duration> + Clone {
        self.ms.iter().map(|ms| Duration::from_nanos((ms * 1e6).round() as u64))
    }

    /// The number of the last line, if it was left out because it stops in the middle of a number.
    /// Tell the user.
    pub fn cut_line(&self) -> Option<u64> {
        self.cut_line
    }
}

#[derive(Default)]
struct Reader {
    ms: Vec<f64>,
    /// The line being read.
    number: u64,
    points: usize,
    commas: usize,
    /// Whether some comma cannot be a thousands separator.
    decimal_comma: bool,
    first_comma: Option<(u64, String)>,
}

impl Reader {
    fn take(&mut self, line: &str) -> Result<(), FrameListError> {
        let line = if is_spreadsheet_error(line) { line } else { line.split('#').next().unwrap_or_default() };
        let cell = line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '"' | ';'));
        let cell = cell.trim_end_matches([',', '"']);
        if cell.is_empty() || (self.ms.is_empty() && is_heading(cell)) {
            return Ok(());
        }
        let digits = cell.strip_suffix("ms").unwrap_or(cell).trim_end();
        let parsed = match digits.split_once(',') {
            Some((whole, fraction)) => {
                self.commas += 1;
                self.decimal_comma |= fraction.len() != 3 || whole == "0";
                self.first_comma.get_or_insert_with(|| (self.number, quote(cell)));
                format!("{whole}.{fraction}").parse::<f64>()
            }
            None => {
                self.points += usize::from(digits.contains('.'));
                digits.parse()
            }
        };
        let fault = match parsed {
            Ok(_) if self.ms.len() == FrameList::MAX_FRAMES => Fault::TooManyFrames,
            Ok(ms) if (0.0..=FrameList::MAX_MS).contains(&ms) => {
                self.ms.push(ms.abs());
                return Ok(());
            }
            Ok(ms) if ms < 0.0 => Fault::Negative(quote(cell)),
            Ok(ms) if ms.is_finite() => Fault::LongFrame(quote(cell)),
            _ if cell.contains(['\0', char::REPLACEMENT_CHARACTER]) => Fault::NotUtf8,
            _ => Fault::NotANumber(quote(cell)),
        };
        Err(self.error(fault))
    }

    /// `last` is what follows the last line end.
    fn finish(mut self, last: &str) -> Result<FrameList, FrameListError> {
        let cut_line = is_cut(last).then_some(self.number);
        if cut_line.is_none() {
            self.take(last)?;
        }
        // Beside 16.5, or alone among whole numbers, 1,250 may well be over a second.
        let doubtful = self.points > 0 || (!self.decimal_comma && self.commas * 2 < self.ms.len());
        match self.first_comma {
            Some((line, cell)) if doubtful => {
                Err(FrameListError { line: Some(line), fault: Fault::Comma(cell) })
            }
            _ if self.ms.is_empty() => Err(FrameListError { line: None, fault: Fault::Empty }),
            _ => Ok(FrameList { ms: self.ms, cut_line }),
        }
    }

    fn error(&self, fault: Fault) -> FrameListError {
        FrameListError { line: Some(self.number), fault }
    }
}

/// `#N/A` and `#DIV/0!` stand where a frame time should. They are no comments.
fn is_spreadsheet_error(line: &str) -> bool {
    line.strip_prefix('#').is_some_and(|word| {
        word.starts_with(char::is_uppercase)
            && !word.trim_end().contains(|c: char| c == ' ' || c.is_lowercase())
    })
}

/// Only words for milliseconds or frame times make a heading: a column of `fps` must not pass.
fn is_heading(line: &str) -> bool {
    let line = line.to_lowercase();
    let words = || line.split(|c: char| !c.is_alphanumeric());
    let names_it = words().any(|word| matches!(word, "ms" | "milliseconds"))
        || words().collect::<String>().contains("frametime");
    let other_unit =
        words().any(|word| matches!(word, "s" | "seconds" | "us" | "µs" | "microseconds" | "ns"));
    line.starts_with(char::is_alphabetic) && !line.contains([',', ';', '\t']) && names_it && !other_unit
}

/// Whether an unfinished line stops where no number can, or in the zeros that a crash leaves.
fn is_cut(line: &str) -> bool {
    let begun = line.trim_start().trim_end_matches('\0');
    let could_go_on = format!("{begun}0").parse::<f64>().is_ok_and(f64::is_sign_positive);
    could_go_on && line.ends_with(['\0', '.', 'e', 'E', '-', '+'])
}

fn quote(cell: &str) -> String {
    format!("{:?}", cell.chars().take(QUOTED_CHARS).collect::<String>())
}

/// Why a [`FrameList`] could not be read. Its message names the line and the cause.
#[derive(Debug)]
pub struct FrameListError {
    line: Option<u64>,
    fault: Fault,
}

/// The kinds of [`FrameListError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FrameListErrorKind {
    /// The reader failed.
    Io,
    /// There is no frame time at all.
    Empty,
    /// A line is not a number.
    NotANumber,
    /// A comma could be a decimal mark or a thousands separator.
    Ambiguous,
    /// A frame time is negative, or over [`FrameList::MAX_MS`].
    OutOfRange,
    /// There are more than [`FrameList::MAX_FRAMES`] frames.
    TooManyFrames,
}

#[derive(Debug)]
enum Fault {
    Io(io::Error),
    Empty,
    LongLine,
    NotUtf8,
    NotANumber(String),
    Comma(String),
    Negative(String),
    LongFrame(String),
    TooManyFrames,
}

impl FrameListError {
    /// What went wrong.
    pub fn kind(&self) -> FrameListErrorKind {
        match self.fault {
            Fault::Io(_) => FrameListErrorKind::Io,
            Fault::Empty => FrameListErrorKind::Empty,
            Fault::LongLine | Fault::NotUtf8 | Fault::NotANumber(_) => FrameListErrorKind::NotANumber,
            Fault::Comma(_) => FrameListErrorKind::Ambiguous,
            Fault::Negative(_) | Fault::LongFrame(_) => FrameListErrorKind::OutOfRange,
            Fault::TooManyFrames => FrameListErrorKind::TooManyFrames,
        }
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.line
    }
}

impl fmt::Display for FrameListError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const FORM: &str = "write one frame time a line, in milliseconds";
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        match &self.fault {
            Fault::Io(cause) => write!(f, "cannot be read: {cause}"),
            Fault::Empty => write!(f, "the list is empty; {FORM}"),
            Fault::LongLine => write!(f, "the line is over {MAX_LINE_BYTES} bytes long; {FORM}"),
            Fault::NotUtf8 => write!(f, "this is not UTF-8 text; save the list as UTF-8"),
            Fault::NotANumber(cell) => write!(f, "{cell} is not a number; {FORM}, and put # before any note"),
            Fault::Comma(cell) => write!(
                f,
                "the comma in {cell} could mark decimals or thousands; \
                 use one decimal mark throughout and no thousands separator"
            ),
            Fault::Negative(cell) => write!(f, "the frame time {cell} is negative"),
            Fault::LongFrame(cell) => {
                write!(f, "the frame time {cell} is over {} ms; {FORM}", FrameList::MAX_MS)
            }
            Fault::TooManyFrames => write!(f, "over {} frames; split the list", FrameList::MAX_FRAMES),
        }
    }
}

impl error::Error for FrameListError {}

#[cfg(test)]
mod tests {
    use super::*;
    use FrameListErrorKind::*;

    #[test]
    fn a_list_reads_the_same_however_it_was_saved() {
        for text in [
            "16.5\n17\n",
            "16.5\n17",
            "\u{feff}16.5\r\n17\r\n\r\n",
            "16.5\r17\r",
            "  16.5 \n \n\t1.7e1\n",
            "16,5\n17,0\n",
            "16,500\n17,000\n",
            "\"16,5\",\n\"17\",\n,\n",
            "16.5;\n17;\n",
            "# level 2\nFrameTime\n16.5 ms\n17ms # a boss\n",
        ] {
            let list = FrameList::read(text.as_bytes()).unwrap();
            assert_eq!((list.ms(), list.cut_line()), (&[16.5, 17.0][..], None), "{text:?}");
        }
    }

    #[test]
    fn a_bad_line_is_named() {
        for (text, kind, line) in [
            ("", Empty, None),
            ("ms\n\n", Empty, None),
            ("fps\n60\n", NotANumber, Some(1)),
            ("frame time (us)\n16667\n", NotANumber, Some(1)),
            ("16\r\n\r\nslow\r\n", NotANumber, Some(3)),
            ("16\nslow", NotANumber, Some(2)),
            ("16\n#DIV/0!\n", NotANumber, Some(2)),
            ("16\nNaN\n", NotANumber, Some(2)),
            ("16\ninf\n", NotANumber, Some(2)),
            ("16,17,18\n", NotANumber, Some(1)),
            ("1\x006\x00\n\x00", NotANumber, Some(1)),
            ("16\n-0.1", OutOfRange, Some(2)),
            ("1e300\n", OutOfRange, Some(1)),
            ("16.5\n1,250\n", Ambiguous, Some(2)),
            ("16\n1,250\n17\n", Ambiguous, Some(2)),
        ] {
            let error = FrameList::read(text.as_bytes()).unwrap_err();
            assert_eq!((error.kind(), error.line()), (kind, line), "{text:?}");
        }
    }

    #[test]
    fn a_last_line_cut_by_a_crash_is_left_out() {
        for last in ["17.", "1.7e", "1\0\0\0", &"\0".repeat(4096)] {
            let list = FrameList::read(format!("16.5\n{last}").as_bytes()).unwrap();
            assert_eq!((list.ms(), list.cut_line()), (&[16.5][..], Some(2)));
        }
    }

    #[test]
    fn an_endless_line_is_refused_at_once() {
        for byte in [b'1', 0] {
            let error = FrameList::read(io::BufReader::new(io::repeat(byte))).unwrap_err();
            assert!(error.to_string().starts_with("line 1: the line is over 1000 bytes long"));
        }
    }

    #[test]
    fn durations_are_exact_to_the_nanosecond() {
        let list = FrameList::read("16.666667\n0.1\n".as_bytes()).unwrap();
        assert_eq!(list.durations().map(|frame| frame.as_nanos()).collect::<Vec<_>>(), [16_666_667, 100_000]);
    }
}
