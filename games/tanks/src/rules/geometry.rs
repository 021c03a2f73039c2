//! Points, the four directions, and squares that sweep along them. Only basic arithmetic is used, which
//! every machine rounds alike.

use serde::{Deserialize, Serialize};

/// Squares that overlap by less than this only touch. It is far above any rounding error on the field.
pub(super) const TOUCH: f32 = 1.0 / 256.0;

/// A place in pixels from the field's top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Point {
    pub(crate) x: f32,
    pub(crate) y: f32,
}

impl Point {
    pub(crate) fn moved(self, direction: Direction, distance: f32) -> Self {
        let [x, y] = direction.unit();
        Self { x: self.x + x * distance, y: self.y + y * distance }
    }

    /// How far `other` lies in a direction; negative if it lies the other way.
    pub(crate) fn ahead(self, direction: Direction, other: Self) -> f32 {
        let [x, y] = direction.unit();
        (other.x - self.x) * x + (other.y - self.y) * y
    }

    /// How far `other` lies from the line through this point in a direction.
    pub(crate) fn aside(self, direction: Direction, other: Self) -> f32 {
        self.ahead(direction.clockwise(), other).abs()
    }

    /// The distance as a tank drives it: across, then down.
    pub(crate) fn distance(self, other: Self) -> f32 {
        (other.x - self.x).abs() + (other.y - self.y).abs()
    }
}

impl From<Point> for [f32; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Direction {
    Up,
    Right,
    Down,
    Left,
}

impl Direction {
    pub(crate) const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    pub(crate) fn unit(self) -> [f32; 2] {
        [[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]][self as usize]
    }

    pub(crate) fn velocity(self, speed: f32) -> [f32; 2] {
        self.unit().map(|part| part * speed)
    }

    pub(crate) fn clockwise(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    pub(crate) fn opposite(self) -> Self {
        self.clockwise().clockwise()
    }

    /// All four, from the least turning to the most.
    pub(crate) fn by_least_turn(self) -> [Self; 4] {
        [self, self.clockwise(), self.opposite().clockwise(), self.opposite()]
    }
}

/// The shape of every tank, shot and cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Square {
    pub(crate) center: Point,
    /// Half of a side.
    pub(crate) radius: f32,
}

impl Square {
    pub(crate) fn moved(self, direction: Direction, distance: f32) -> Self {
        Self { center: self.center.moved(direction, distance), ..self }
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.gap(Direction::Up, other).is_some_and(|gap| gap < -TOUCH)
    }

    /// How far this square can go before it meets `other`: negative if they overlap already, and `None`
    /// if `other` is beside or behind it.
    pub(crate) fn gap(self, direction: Direction, other: Self) -> Option<f32> {
        let reach = self.radius + other.radius;
        let ahead = self.center.ahead(direction, other.center);
        let is_in_the_way =
            self.center.aside(direction, other.center) < reach - TOUCH && ahead > TOUCH - reach;
        is_in_the_way.then_some(ahead - reach)
    }

    /// The seconds until two moving squares first overlap, if they ever do.
    pub(crate) fn time_to_meet(
        self,
        velocity: [f32; 2],
        other: Self,
        other_velocity: [f32; 2],
    ) -> Option<f32> {
        let reach = self.radius + other.radius - TOUCH;
        let apart = [other.center.x - self.center.x, other.center.y - self.center.y];
        // They overlap while they overlap on both axes.
        let mut from = 0.0_f32;
        let mut until = f32::INFINITY;
        for axis in 0..2 {
            let closing = velocity[axis] - other_velocity[axis];
            if closing != 0.0 {
                let (middle, half) = (apart[axis] / closing, reach / closing.abs());
                from = from.max(middle - half);
                until = until.min(middle + half);
            } else if apart[axis].abs() >= reach {
                return None;
            }
        }
        (from < until).then_some(from)
    }
}
