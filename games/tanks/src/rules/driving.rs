//! How every tank moves. Lanes run along the lines between cells; a tank that turns slides into one, so
//! it fits a gap of its own width without careful aim. All movement is swept, so no step is too long.

use super::geometry::TOUCH;
use super::{CELL, Cell, Direction, Point, Square, World};

/// A tank this close to a lane is taken to be aiming along it.
pub(crate) const ON_LANE: f32 = 0.9;

/// Where a tank ends up after driving `distance` pixels, or as far as it can, while it slides toward the
/// lane that runs through a point.
pub(super) fn drive(world: &World, tank: Square, lane: Point, direction: Direction, distance: f32) -> Point {
    // Less than a tank's length, however long the step, so that it cannot hop over a shot.
    let distance = distance.min(2.0 * CELL);
    let side = direction.clockwise();
    let offset = tank.center.ahead(side, lane);
    let toward_lane = if offset < 0.0 { side.opposite() } else { side };
    let tank = tank.moved(toward_lane, room_ahead(world, tank, toward_lane, distance.min(offset.abs())));
    tank.center.moved(direction, room_ahead(world, tank, direction, distance))
}

/// Whether the terrain lets a tank go on in a direction, once it has slid into its lane.
pub(super) fn is_open(world: &World, tank: Square, direction: Direction) -> bool {
    has_way(world, Square { center: forgiving_lane(world, tank, direction), ..tank }, direction)
}

/// How far a tank can go, up to `limit`, before the terrain or another tank stops it.
pub(crate) fn room_ahead(world: &World, tank: Square, direction: Direction, limit: f32) -> f32 {
    // A tank that it overlaps is itself, or one that it came back on top of and may drive out of.
    let gaps = world.tanks().filter_map(|other| tank.gap(direction, other)).filter(|&gap| gap >= -TOUCH);
    world.terrain.room(tank, direction, gaps.fold(limit, f32::min), Cell::stops_tanks)
}

/// The nearest place where two lanes cross.
pub(crate) fn junction(point: Point) -> Point {
    Point { x: (point.x / CELL).round() * CELL, y: (point.y / CELL).round() * CELL }
}

/// The lane that a player means: the nearer of the two that the tank is between, unless only the farther
/// is open. So a turn made a little early or late does not snag on the corner.
pub(super) fn forgiving_lane(world: &World, tank: Square, direction: Direction) -> Point {
    let side = direction.clockwise();
    let offset = tank.center.ahead(side, junction(tank.center));
    let near = tank.moved(side, offset);
    let far = tank.moved(side, offset - CELL.copysign(offset));
    let takes_far =
        offset.abs() > ON_LANE && !has_way(world, near, direction) && has_way(world, far, direction);
    if takes_far { far.center } else { near.center }
}

fn has_way(world: &World, tank: Square, direction: Direction) -> bool {
    world.terrain.room(tank, direction, CELL, Cell::stops_tanks) > CELL / 2.0
}
