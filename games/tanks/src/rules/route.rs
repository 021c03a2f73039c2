//! Finds the way across the field, for the enemies and the bot. A row of junctions is one integer, so a
//! search floods a whole row at a time and is cheap enough to repeat every step.

use super::driving::junction;
use super::terrain::{COLUMNS, ROWS};
use super::{CELL, Cell, Direction, Point, Square, Terrain};

/// Shooting through a cell of brick takes about as long as driving this many cells.
const DIGGING_COST: usize = 5;

/// A set of places where lanes cross: bit `x` of row `y` is the top left corner of that cell.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Junctions([u32; ROWS + 1]);

impl Junctions {
    /// Adds the junction nearest to a point.
    pub(crate) fn insert(&mut self, point: Point) {
        let (row, bit) = locate(point);
        self.0[row] |= bit;
    }

    pub(crate) fn contains(&self, point: Point) -> bool {
        let (row, bit) = locate(point);
        self.0[row] & bit != 0
    }

    /// Where a tank would stand wholly on cells that `allow` it.
    fn on(terrain: &Terrain, allow: impl Fn(Cell) -> bool) -> Self {
        let rows = terrain.0.map(|row| row.iter().rfold(0, |bits, &cell| bits << 1 | u32::from(allow(cell))));
        let mut set = Self::default();
        for y in 1..ROWS {
            let both = rows[y - 1] & rows[y];
            set.0[y] = both & both << 1;
        }
        set
    }

    /// The junctions of row `y` that are next to a member.
    fn beside(&self, y: usize) -> u32 {
        self.0[y - 1] | self.0[y + 1] | self.0[y] << 1 | self.0[y] >> 1
    }
}

fn locate(point: Point) -> (usize, u32) {
    let Point { x, y } = junction(point);
    (((y / CELL) as usize).min(ROWS), 1 << ((x / CELL) as usize).min(COLUMNS))
}

/// Where a tank can drive, and where it could shoot its way through.
pub(crate) struct Routes {
    open: Junctions,
    diggable: Junctions,
}

impl Routes {
    pub(crate) fn over(terrain: &Terrain) -> Self {
        Self {
            open: Junctions::on(terrain, |cell| !cell.stops_tanks()),
            diggable: Junctions::on(terrain, |cell| !matches!(cell, Cell::Silicon | Cell::Water)),
        }
    }

    /// Rules out driving through a square.
    pub(crate) fn avoid(&mut self, square: Square) {
        self.open = without(self.open, square);
        self.avoid_digging(square);
    }

    /// Rules out shooting a way through a square.
    pub(crate) fn avoid_digging(&mut self, square: Square) {
        self.diggable = without(self.diggable, square);
    }

    /// The way to go from a point to reach any of `goals` soonest, turning as little as possible.
    pub(crate) fn first_move(&self, from: Point, facing: Direction, goals: Junctions) -> Option<Direction> {
        let moves = facing.by_least_turn().map(|direction| (direction, locate(from.moved(direction, CELL))));
        // A flood spreads from the goals, and enters brick only from where it was some rounds ago.
        let mut flood =
            Junctions(std::array::from_fn(|y| goals.0[y] & (self.open.0[y] | self.diggable.0[y])));
        let mut earlier = [Junctions::default(); DIGGING_COST];
        for round in 0.. {
            if let Some(&(direction, _)) = moves.iter().find(|&&(_, (row, bit))| flood.0[row] & bit != 0) {
                return Some(direction);
            }
            let last = flood;
            let old = std::mem::replace(&mut earlier[round % DIGGING_COST], flood);
            for y in 1..ROWS {
                flood.0[y] |= last.beside(y) & self.open.0[y] | old.beside(y) & self.diggable.0[y];
            }
            if flood == old {
                break;
            }
        }
        None
    }
}

/// Removes the junctions at which a tank would overlap a square.
fn without(mut set: Junctions, square: Square) -> Junctions {
    let reach = (square.radius / CELL) as i32;
    for (across, down) in (-reach..=reach).flat_map(|across| (-reach..=reach).map(move |down| (across, down)))
    {
        let point = square.center.moved(Direction::Right, across as f32 * CELL);
        let (row, bit) = locate(point.moved(Direction::Down, down as f32 * CELL));
        set.0[row] &= !bit;
    }
    set
}
