//! The map that the path-finding examples share.

/// A cell's column and row.
pub type Cell = (i32, i32);

/// A map written as text: `#` is a wall, `.` floor, `S` the start and
/// `G` the goal.
#[derive(Debug)]
pub struct Grid {
    rows: Vec<&'static str>,
}

impl Grid {
    /// Reads a map with white space between its rows.
    pub fn new(text: &'static str) -> Self {
        Self { rows: text.split_whitespace().collect() }
    }

    /// Where a mark is. Panics if the map has none.
    pub fn find(&self, mark: char) -> Cell {
        (self.rows.iter().zip(0..))
            .find_map(|(row, y)| Some((row.find(mark)? as i32, y)))
            .expect("the map has this mark")
    }

    /// Every cell that is no wall, in reading order.
    pub fn floor(&self) -> Vec<Cell> {
        (self.rows.iter().zip(0..))
            .flat_map(|(row, y)| {
                (0..row.len() as i32).map(move |x| (x, y))
            })
            .filter(|&cell| self.mark(cell) != Some(b'#'))
            .collect()
    }

    /// The cells one move away, walls aside: right, down, left, up.
    pub fn neighbors(&self, (x, y): Cell) -> Vec<Cell> {
        let around = [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)];
        let is_open = |&cell: &Cell| {
            self.mark(cell).is_some_and(|mark| mark != b'#')
        };
        around.into_iter().filter(is_open).collect()
    }

    fn mark(&self, (x, y): Cell) -> Option<u8> {
        let row = self.rows.get(usize::try_from(y).ok()?)?;
        row.as_bytes().get(usize::try_from(x).ok()?).copied()
    }
}
