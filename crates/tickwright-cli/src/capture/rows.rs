//! A table's rows, each with its true line number, in bounded memory.

use std::io::{self, BufRead, Read};

use anyhow::{Context, Result, bail};
use csv::ByteRecord;

/// The most that may be read in search of one row's end.
const MAX_ROW_BYTES: usize = 1 << 20;

pub(super) fn csv_reader<R: Read>(text: R, separator: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text)
}

pub(super) struct Rows<R> {
    reader: csv::Reader<Lines<R>>,
    separator: u8,
    lines_above: u64,
}

/// Where a row was found.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) line: u64,
    /// The file ends with this row, and without a line end.
    pub(super) unfinished: bool,
}

impl<R: BufRead> Rows<R> {
    /// Starts below the first `lines_above` lines, which need not be CSV.
    pub(super) fn new(text: R, separator: u8, lines_above: u64) -> Self {
        let lines = Lines { text, skip: lines_above, previous: 0, allowance: MAX_ROW_BYTES, ended: false };
        Self { reader: csv_reader(lines, separator), separator, lines_above }
    }

    pub(super) fn next(&mut self, row: &mut ByteRecord) -> Result<Option<Place>> {
        self.reader.get_mut().allowance = MAX_ROW_BYTES;
        let first_line = self.lines_above + self.reader.position().line();
        if !self.reader.read_byte_record(row).with_context(|| format!("line {first_line}"))? {
            return Ok(None);
        }
        // The parser gives a row up at its line end, so it meets the end of the file only if there is none.
        let unfinished = self.reader.get_ref().ended;
        let line = self.lines_above + self.reader.position().line() - u64::from(!unfinished);
        if line > first_line {
            let count = |wanted: u8| row.as_slice().iter().filter(|&&byte| byte == wanted).count() as u64;
            let breaks = count(b'\n');
            if breaks > 0 && (unfinished || count(self.separator) >= row.len() as u64) {
                bail!("line {}: a quote is not closed, and swallows the rows below", line - breaks);
            }
        }
        Ok(Some(Place { line, unfinished }))
    }
}

/// Text in which every line ends with `\n` alone, because that is all the CSV parser counts.
struct Lines<R> {
    text: R,
    skip: u64,
    previous: u8,
    allowance: usize,
    ended: bool,
}

impl<R: BufRead> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut kept = 0;
        while kept == 0 && !self.ended && !buffer.is_empty() {
            let read = self.text.read(buffer)?;
            self.ended = read == 0;
            self.allowance = (self.allowance.checked_sub(read))
                .ok_or_else(|| io::Error::other("the row is over 1 MiB long; is a quote not closed?"))?;
            if self.skip == 0 && self.previous != b'\r' && !buffer[..read].contains(&b'\r') {
                return Ok(read);
            }
            for at in 0..read {
                let byte = buffer[at];
                match (std::mem::replace(&mut self.previous, byte), byte) {
                    (b'\r', b'\n') => {}
                    (_, b'\r' | b'\n') if self.skip > 0 => self.skip -= 1,
                    _ if self.skip > 0 => {}
                    _ => {
                        buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                        kept += 1;
                    }
                }
            }
        }
        Ok(kept)
    }
}
