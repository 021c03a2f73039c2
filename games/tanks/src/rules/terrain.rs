//! The field: a grid of cells, each a quarter of a tank.

use std::ops::Range;

use serde::{Deserialize, Serialize, Serializer};

use super::geometry::TOUCH;
use super::{Direction, Point, Square};

pub(super) const COLUMNS: usize = 30;
pub(super) const ROWS: usize = 26;
/// The side of a cell, in pixels.
pub(crate) const CELL: f32 = 8.0;
/// The width and height of the field, in pixels.
pub(crate) const FIELD: [f32; 2] = [COLUMNS as f32 * CELL, ROWS as f32 * CELL];

/// What fills a cell. Each has its symbol in stage maps and saves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Cell {
    #[default]
    Floor = b'.',
    Brick = b'#',
    Cracked = b'%',
    Silicon = b'@',
    Water = b'~',
    Cover = b'*',
    Core = b'C',
}

impl Cell {
    pub(super) fn from_symbol(symbol: char) -> Option<Self> {
        let all =
            [Self::Floor, Self::Brick, Self::Cracked, Self::Silicon, Self::Water, Self::Cover, Self::Core];
        all.into_iter().find(|&cell| char::from(cell as u8) == symbol)
    }

    pub(crate) fn stops_tanks(self) -> bool {
        !matches!(self, Self::Floor | Self::Cover)
    }

    pub(crate) fn stops_shots(self) -> bool {
        !matches!(self, Self::Floor | Self::Cover | Self::Water)
    }

    pub(crate) fn is_brick(self) -> bool {
        matches!(self, Self::Brick | Self::Cracked)
    }
}

/// Saved as rows of symbols, which is compact and makes a diff of two worlds readable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub(crate) struct Terrain(pub(super) [[Cell; COLUMNS]; ROWS]);

impl Terrain {
    /// Every cell, with its column and row.
    pub(crate) fn cells(&self) -> impl Iterator<Item = ([usize; 2], Cell)> {
        (0..ROWS).flat_map(move |row| (0..COLUMNS).map(move |column| ([column, row], self.0[row][column])))
    }

    /// The cell at a point, if that is on the field.
    pub(crate) fn at(&self, point: Point) -> Option<Cell> {
        let index = |pixels: f32| (pixels >= 0.0).then_some((pixels / CELL) as usize);
        self.0.get(index(point.y)?)?.get(index(point.x)?).copied()
    }

    /// The cells that a square overlaps, with the square of each.
    pub(super) fn under(&mut self, square: Square) -> impl Iterator<Item = (Square, &mut Cell)> {
        let [columns, rows] = cells_between(square, square);
        rows.clone().zip(&mut self.0[rows]).flat_map(move |(row, cells)| {
            let cells = columns.clone().zip(&mut cells[columns.clone()]);
            cells.map(move |(column, cell)| (Square::of_cell(column, row), cell))
        })
    }

    /// How far a square can go, up to `limit`, before the field ends or a cell `stops` it.
    pub(crate) fn room(
        &self,
        square: Square,
        direction: Direction,
        limit: f32,
        stops: fn(Cell) -> bool,
    ) -> f32 {
        let corners = [Point::default(), Point { x: FIELD[0], y: FIELD[1] }];
        let [near, far] = corners.map(|corner| square.center.ahead(direction, corner));
        let mut room = limit.min(near.max(far) - square.radius);
        let [columns, rows] = cells_between(square, square.moved(direction, room + 2.0 * TOUCH));
        for row in rows {
            for column in columns.clone().filter(|&column| stops(self.0[row][column])) {
                room = room.min(square.gap(direction, Square::of_cell(column, row)).unwrap_or(room));
            }
        }
        if room > 0.0 { room } else { 0.0 }
    }
}

impl Square {
    pub(crate) fn of_cell(column: usize, row: usize) -> Self {
        let center = Point { x: (column as f32 + 0.5) * CELL, y: (row as f32 + 0.5) * CELL };
        Self { center, radius: CELL / 2.0 }
    }
}

/// The columns and rows that a square overlaps on its way from one place to another.
fn cells_between(from: Square, to: Square) -> [Range<usize>; 2] {
    let span = |a: f32, b: f32, count: usize| {
        let reach = from.radius - TOUCH;
        let end = (((a.max(b) + reach) / CELL) as usize).min(count - 1) + 1;
        (((a.min(b) - reach) / CELL) as usize).min(end)..end
    };
    [span(from.center.x, to.center.x, COLUMNS), span(from.center.y, to.center.y, ROWS)]
}

impl Serialize for Terrain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rows = self.0.map(|row| row.map(|cell| cell as u8));
        let text = str::from_utf8(rows.as_flattened()).expect("symbols are ASCII");
        serializer.collect_seq((0..ROWS).map(|row| &text[row * COLUMNS..][..COLUMNS]))
    }
}

impl TryFrom<Vec<String>> for Terrain {
    type Error = String;

    fn try_from(rows: Vec<String>) -> Result<Self, String> {
        let row =
            |text: &String| text.chars().map(Cell::from_symbol).collect::<Option<Vec<_>>>()?.try_into().ok();
        let rows = rows.iter().map(row).collect::<Option<Vec<_>>>().and_then(|rows| rows.try_into().ok());
        rows.map(Self).ok_or_else(|| format!("the terrain is not {ROWS} rows of {COLUMNS} known symbols"))
    }
}
