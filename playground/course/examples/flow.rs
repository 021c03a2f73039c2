use std::collections::HashMap;
use tickwright::Rng;
use tickwright_course::Grid;

const UNITS: usize = 1000;
const MAP: &str = "
    .........................
    .........................
    ......#..........#.......
    ......#..........#.......
    ......#....#.....#.......
    ......#....#.....#####...
    ..S...#....#.........G...
    ......#....#.....#####...
    ......#....#.....#.......
    ...........#.....#.......
    ...........#.............
    ...........#.............
    ...........#.............";

fn main() {
    let grid = Grid::new(MAP);
    let goal = grid.find('G');

    // One search, outwards from the goal. Each cell notes the way back.
    let mut toward = HashMap::from([(goal, goal)]);
    let (mut cells, mut explored) = (vec![goal], 0);
    while let Some(&cell) = cells.get(explored) {
        for next in grid.neighbors(cell) {
            toward.entry(next).or_insert_with(|| {
                cells.push(next);
                cell
            });
        }
        explored += 1;
    }

    let mut rng = Rng::new(1);
    let floor = grid.floor();
    let mut crowd = [(); UNITS].map(|()| *rng.pick(&floor).unwrap());
    crowd[0] = grid.find('S');

    let mut moves = 0;
    // One look-up each. With no arrow, a unit stays where it is.
    let follow = |cell| *toward.get(&cell).unwrap_or(&cell);
    while crowd.map(follow) != crowd {
        crowd = crowd.map(follow);
        moves += 1;
    }
    let arrived = crowd.iter().filter(|&&cell| cell == goal).count();
    println!("one search explored {explored} cells");
    println!("{arrived} of {UNITS} units arrived within {moves} moves");
}
