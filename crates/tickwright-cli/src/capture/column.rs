//! Numbers in a table's cells, as tools write them and as spreadsheets save them again.

use anyhow::{Result, anyhow, bail};
use csv::ByteRecord;
use tickwright_cli::FrameList;

/// How much of a bad cell an error quotes.
const QUOTED_CHARS: usize = 40;
const MILLISECONDS: [&str; 4] = ["ms", "msec", "millis", "milliseconds"];

/// A cell without padding or the quotes inside it. A missing one is empty.
pub(super) fn cell(row: &ByteRecord, place: usize) -> &[u8] {
    let cell = row.get(place).unwrap_or_default().trim_ascii();
    cell.strip_prefix(b"\"").and_then(|inner| inner.strip_suffix(b"\"")).unwrap_or(cell)
}

/// What a cell in a row of units says.
pub(super) enum Unit {
    Milliseconds,
    Other(String),
}

/// A column of numbers, which must keep to one decimal mark.
#[derive(Clone, Debug)]
pub(super) struct Column {
    pub(super) place: usize,
    pub(super) name: String,
    decimal_mark: Option<char>,
}

impl Column {
    pub(super) fn new(place: usize, name: String) -> Self {
        Self { place, name, decimal_mark: None }
    }

    /// The unit of time that the cell names in place of a number, as `ms` or `[ms]` does.
    pub(super) fn unit(&self, row: &ByteRecord) -> Option<Unit> {
        let text = String::from_utf8_lossy(cell(row, self.place)).to_lowercase();
        match text.trim_matches(['(', ')', '[', ']']) {
            unit if MILLISECONDS.contains(&unit) => Some(Unit::Milliseconds),
            unit if FrameList::OTHER_UNITS.contains(&unit) => Some(Unit::Other(unit.into())),
            _ => None,
        }
    }

    pub(super) fn read(&mut self, row: &ByteRecord) -> Result<f64> {
        let text = String::from_utf8_lossy(cell(row, self.place));
        let quoted = || text.chars().take(QUOTED_CHARS).collect::<String>();
        let (number, mark) = parse(&text).ok_or_else(|| match text.is_empty() {
            true if row.len() <= self.place => anyhow!("the row ends before the column {}", self.name),
            true => anyhow!("there is no value in the column {}", self.name),
            false => anyhow!("{:?} in the column {} is not a number", quoted(), self.name),
        })?;
        if mark.is_some_and(|mark| *self.decimal_mark.get_or_insert(mark) != mark) {
            bail!(
                "{:?} in the column {} has another decimal mark than the rows above; \
                 use one throughout, and no thousands separator",
                quoted(),
                self.name
            );
        }
        Ok(number)
    }
}

/// A finite number, and the decimal mark that it was written with.
fn parse(text: &str) -> Option<(f64, Option<char>)> {
    let text = text.strip_suffix("ms").unwrap_or(text).trim_end();
    // The last mark is the decimal one, unless it is repeated, as in 1,000,000.
    let mark = text.chars().rfind(|c| matches!(c, '.' | ',')).filter(|&mark| text.matches(mark).count() == 1);
    let number = text.parse::<f64>().ok().or_else(|| {
        let (whole, fraction) = mark.and_then(|mark| text.split_once(mark)).unwrap_or((text, "0"));
        let groups = || whole.split(['.', ',', ' ', '\u{a0}', '\u{202f}', '\'']);
        let in_threes = groups().skip(1).all(|group| group.len() == 3);
        let number = format!("{}.{fraction}", groups().collect::<String>()).parse().ok();
        number.filter(|_| in_threes && whole.ends_with(|c: char| c.is_ascii_digit()))
    })?;
    number.is_finite().then_some((number, mark))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_reads_the_same_in_every_locale() {
        for text in
            ["1234.5", "1234,5", "1,234.5", "1.234,5", "1\u{a0}234,5", "1'234.5", "1,2345E3", "1234.5 ms"]
        {
            assert_eq!(parse(text).map(|(number, _)| number), Some(1234.5), "{text}");
        }
        assert_eq!(parse("316.500.000"), Some((316_500_000.0, None)));
    }

    #[test]
    fn what_only_looks_like_a_number_is_none() {
        for text in ["", "ms", "-", ".", "NaN", "inf", "1e999", "16.5.2019", "16 17", "1,2,3", "16. Mai"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
