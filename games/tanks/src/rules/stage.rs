//! Reads a stage from text: four `key: value` settings, then a map with one symbol for each cell.

use std::fmt;

use super::terrain::{COLUMNS, ROWS};
use super::{CELL, Cell, MAX_PLAYERS, Malware, Point, Terrain};

/// The most enemies that a stage may put on the field together, against one player.
pub(super) const MAX_AT_ONCE: usize = 8;

/// As many as the side panel can show.
const MAX_QUEUE: usize = 30;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Stage {
    pub(crate) name: String,
    /// In order of entry.
    pub(crate) enemies: Vec<Malware>,
    /// Seconds from one enemy's entry to the next.
    pub(super) interval: f32,
    /// The most enemies on the field together, against one player.
    pub(super) at_once: usize,
    pub(super) terrain: Terrain,
    pub(super) core: Point,
    pub(crate) gates: Vec<Point>,
    pub(super) starts: [Point; MAX_PLAYERS],
    pub(crate) boss: Option<Point>,
}

#[derive(Debug)]
pub(super) struct StageError {
    line: usize,
    column: usize,
    problem: String,
}

impl fmt::Display for StageError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.problem)
    }
}

/// A line of the file that is not empty.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    indent: usize,
    text: &'a str,
}

impl Line<'_> {
    /// An error `offset` characters into the text.
    fn error(self, offset: usize, problem: impl Into<String>) -> StageError {
        StageError { line: self.number, column: self.indent + offset + 1, problem: problem.into() }
    }

    /// An error at `part`, which is a slice of the text.
    fn error_in(self, part: &str, problem: impl Into<String>) -> StageError {
        let before = &self.text[..part.as_ptr().addr() - self.text.as_ptr().addr()];
        self.error(before.chars().count(), problem)
    }
}

impl Stage {
    pub(super) fn parse(text: &str) -> Result<Self, StageError> {
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        let lines = (1..).zip(lines).map(|(number, line)| Line {
            number,
            indent: line.chars().take_while(|c| c.is_whitespace()).count(),
            text: line.trim(),
        });
        let lines: Vec<_> = lines.filter(|line| !line.text.is_empty()).collect();
        let (settings, map) = lines.split_at(lines.iter().take_while(|line| line.text.contains(':')).count());
        let mut stage = Self::default();
        for &line in settings {
            stage.read_setting(line)?;
        }
        let next = *map.first().or(settings.last()).unwrap_or(&Line { number: 1, indent: 0, text: "" });
        let missing = [
            ("name", stage.name.is_empty()),
            ("enemies", stage.enemies.is_empty()),
            ("interval", stage.interval == 0.0),
            ("at once", stage.at_once == 0),
        ];
        if let Some((key, _)) = missing.iter().find(|(_, is_missing)| *is_missing) {
            return Err(next.error(0, format!("expected the setting `{key}:` before the map")));
        }
        if map.len() != ROWS {
            let line = map.get(ROWS).or(map.last()).unwrap_or(&next);
            return Err(line.error(0, format!("the map has {} rows; it needs {ROWS}", map.len())));
        }
        stage.read_map(map)?;
        Ok(stage)
    }

    fn read_setting(&mut self, line: Line) -> Result<(), StageError> {
        let (key, value) = line.text.split_once(':').unwrap_or_default();
        let value = value.trim_start();
        let expected = |what: &str| line.error_in(value, format!("expected {what}"));
        match key.trim().to_lowercase().as_str() {
            "name" => self.name = value.to_uppercase(),
            "enemies" => value.split(',').try_for_each(|group| self.read_enemies(line, group.trim()))?,
            "interval" => {
                let seconds = value.parse().ok().filter(|seconds| (0.1..=60.0).contains(seconds));
                self.interval = seconds.ok_or_else(|| expected("seconds from 0.1 to 60, such as 2.6"))?;
            }
            "at once" => {
                let count = value.parse().ok().filter(|count| (1..=MAX_AT_ONCE).contains(count));
                self.at_once = count.ok_or_else(|| expected(&format!("a number from 1 to {MAX_AT_ONCE}")))?;
            }
            _ => return Err(line.error(0, "the settings are `name`, `enemies`, `interval` and `at once`")),
        }
        Ok(())
    }

    fn read_enemies(&mut self, line: Line, group: &str) -> Result<(), StageError> {
        let parsed = group.split_once(char::is_whitespace).and_then(|(count, name)| {
            let is_named = |kind: &Malware| kind.name().eq_ignore_ascii_case(name.trim());
            Some((count.parse::<usize>().ok()?, Malware::NORMAL.into_iter().find(is_named)?))
        });
        let expected =
            "expected a count, then worm, trojan, spyware or ransomware, with commas between groups";
        let (count, kind) = parsed.ok_or_else(|| line.error_in(group, expected))?;
        if count > MAX_QUEUE - self.enemies.len() {
            return Err(line.error_in(group, format!("a stage has at most {MAX_QUEUE} enemies")));
        }
        self.enemies.extend(std::iter::repeat_n(kind, count));
        Ok(())
    }

    fn read_map(&mut self, map: &[Line]) -> Result<(), StageError> {
        let mut symbols: Vec<Vec<char>> =
            map.iter().map(|line| line.text.chars().map(|c| c.to_ascii_uppercase()).collect()).collect();
        if let Some((line, row)) = map.iter().zip(&symbols).find(|(_, row)| row.len() != COLUMNS) {
            let problem = format!("this row has {} cells; it needs {COLUMNS}", row.len());
            return Err(line.error(row.len().min(COLUMNS), problem));
        }
        let mut placed = Vec::new();
        for (row, column) in (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (row, column))) {
            let symbol = symbols[row][column];
            let error = |problem: &str| map[row].error(column, format!("`{symbol}` {problem}"));
            if !"CGR1234".contains(symbol) {
                let cell =
                    Cell::from_symbol(symbol).ok_or_else(|| error("is not one of . # % @ ~ * C G R 1-4"))?;
                // Markers leave floor behind them, and the core's cells are set already.
                if cell != Cell::Floor {
                    self.terrain.0[row][column] = cell;
                }
                continue;
            }
            for (y, x) in [(row, column), (row, column + 1), (row + 1, column), (row + 1, column + 1)] {
                let part = symbols.get_mut(y).and_then(|row| row.get_mut(x)).filter(|part| **part == symbol);
                *part.ok_or_else(|| error("must fill a block of 2 by 2 cells"))? = '.';
                self.terrain.0[y][x] = Cell::from_symbol(symbol).unwrap_or_default();
            }
            let center = Point { x: (column + 1) as f32 * CELL, y: (row + 1) as f32 * CELL };
            match symbol {
                'G' => self.gates.push(center),
                _ if placed.contains(&symbol) => return Err(error("is on the map twice")),
                'C' => self.core = center,
                'R' => self.boss = Some(center),
                _ => self.starts[symbol as usize - '1' as usize] = center,
            }
            placed.push(symbol);
        }
        match "CG1234".chars().find(|symbol| !placed.contains(symbol)) {
            Some(symbol) => Err(map[0].error(0, format!("the map needs a 2 by 2 block of `{symbol}`"))),
            None => Ok(()),
        }
    }
}
