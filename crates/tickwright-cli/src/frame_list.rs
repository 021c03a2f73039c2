//! Reads the plain list: one frame time a line, in milliseconds, as people save it.

use std::io::{self, BufRead};
use std::time::Duration;

use tickwright::{Error, ErrorKind, Result};

const FORM: &str = "write one frame time a line, in milliseconds";
const MAX_LINE_BYTES: usize = 1000;
const MAX_ZEROS: usize = 1 << 20;
/// How much of a bad line an error quotes.
const QUOTED_CHARS: usize = 40;

/// Frame times read from a text with one on each line, in milliseconds. It is never empty.
///
/// Any line ends will do. So will a byte-order mark, blank lines, `#` comments, a heading such as
/// `frame time`, a Markdown fence, quotes, a trailing `ms` or separator, and decimal commas.
///
/// ```
/// use tickwright_cli::FrameList;
///
/// let list = FrameList::read("Frame time (ms)\r\n16,5\r\n\r\n17\r\n".as_bytes())?;
/// assert_eq!(list.ms(), [16.5, 17.0]);
///
/// let error = FrameList::read("16.5\n-3\n".as_bytes()).unwrap_err();
/// assert_eq!(error.to_string(), "line 2: the frame time \"-3\" is negative");
/// # Ok::<(), tickwright::Error>(())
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
    /// The units that a list or a table is refused for. The micro sign and the Greek letter are two characters.
    #[doc(hidden)]
    pub const OTHER_UNITS: [&str; 8] = ["s", "sec", "seconds", "us", "µs", "μs", "microseconds", "ns"];

    /// Reads a list to its end, or to its first bad line, which the error names. Text that is no number at all
    /// has the kind [`WrongFormat`](ErrorKind::WrongFormat).
    pub fn read(text: impl BufRead) -> Result<Self> {
        let mut reader = Reader { number: 1, ..Reader::default() };
        let mut line = Vec::new();
        let mut previous = 0;
        let mut zeros = 0;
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
    fn take(&mut self, line: &str) -> Result<()> {
        let line = if is_spreadsheet_error(line) { line } else { line.split('#').next().unwrap_or_default() };
        let cell = line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '"' | ';'));
        let cell = cell.trim_end_matches([',', '"']);
        let is_fence = cell.starts_with("```");
        if cell.is_empty() || is_fence || (self.ms.is_empty() && is_heading(cell)) {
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
    fn finish(mut self, last: &str) -> Result<FrameList> {
        let cut_line = is_cut(last).then_some(self.number);
        if cut_line.is_none() {
            self.take(last)?;
        }
        // Beside 16.5, or alone among whole numbers, 1,250 may well be over a second.
        let doubtful = self.points > 0 || (!self.decimal_comma && self.commas * 2 < self.ms.len());
        match self.first_comma {
            Some((line, cell)) if doubtful => Err(Fault::Comma(cell).at(line)),
            _ if self.ms.is_empty() => {
                Err(Error::new(ErrorKind::Invalid, format!("the list is empty; {FORM}")))
            }
            _ => Ok(FrameList { ms: self.ms, cut_line }),
        }
    }

    fn error(&self, fault: Fault) -> Error {
        fault.at(self.number)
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
    let other_unit = words().any(|word| FrameList::OTHER_UNITS.contains(&word));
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

enum Fault {
    Io(io::Error),
    LongLine,
    NotUtf8,
    NotANumber(String),
    Comma(String),
    Negative(String),
    LongFrame(String),
    TooManyFrames,
}

impl Fault {
    fn at(self, line: u64) -> Error {
        use ErrorKind::{Invalid, Io, TooLarge, WrongFormat};
        let (kind, cause) = match self {
            Self::Io(cause) => (Io, format!("cannot be read: {cause}")),
            Self::LongLine => (WrongFormat, format!("the line is over {MAX_LINE_BYTES} bytes long; {FORM}")),
            Self::NotUtf8 => (WrongFormat, "this is not UTF-8 text; save the list as UTF-8".into()),
            Self::NotANumber(cell) => (WrongFormat, format!("{cell} is not a number; {FORM}")),
            Self::Comma(cell) => {
                let advice = "use one decimal mark throughout and no thousands separator";
                (Invalid, format!("the comma in {cell} could mark decimals or thousands; {advice}"))
            }
            Self::Negative(cell) => (Invalid, format!("the frame time {cell} is negative")),
            Self::LongFrame(cell) => {
                (Invalid, format!("the frame time {cell} is over {} ms; {FORM}", FrameList::MAX_MS))
            }
            Self::TooManyFrames => {
                (TooLarge, format!("over {} frames; split the list", FrameList::MAX_FRAMES))
            }
        };
        Error::new(kind, format!("line {line}: {cause}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use ErrorKind::*;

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
        for (text, kind, start) in [
            ("", Invalid, "the list is empty"),
            ("ms\n\n", Invalid, "the list is empty"),
            ("fps\n60\n", WrongFormat, "line 1: "),
            ("frame time (us)\n16667\n", WrongFormat, "line 1: "),
            ("frame time (\u{3bc}s)\n16667\n", WrongFormat, "line 1: "),
            ("frame time (sec)\n0.5\n", WrongFormat, "line 1: "),
            ("16\r\n\r\nslow\r\n", WrongFormat, "line 3: "),
            ("16\nslow", WrongFormat, "line 2: "),
            ("16\n#DIV/0!\n", WrongFormat, "line 2: "),
            ("16\nNaN\n", WrongFormat, "line 2: "),
            ("16\ninf\n", WrongFormat, "line 2: "),
            ("16,17,18\n", WrongFormat, "line 1: "),
            ("1\x006\x00\n\x00", WrongFormat, "line 1: "),
            ("16\n-0.1", Invalid, "line 2: "),
            ("1e300\n", Invalid, "line 1: "),
            ("16.5\n1,250\n", Invalid, "line 2: "),
            ("16\n1,250\n17\n", Invalid, "line 2: "),
        ] {
            let error = FrameList::read(text.as_bytes()).unwrap_err();
            assert!(error.kind() == kind && error.to_string().starts_with(start), "{text:?}: {error}");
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
