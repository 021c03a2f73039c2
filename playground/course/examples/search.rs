use std::collections::HashMap;
use tickwright_course::{Cell, Grid};

const MAP: &str = "
    .........................
    .........................
    .........................
    ...............#.........
    ...............#.........
    ...............#.........
    .......S.......#.....G...
    ...............#.........
    ...............#.........
    .........................
    .........................
    .........................
    .........................";

// Explores the most promising cell next, until it meets the goal.
// `guess` says how far a cell may still be from the goal.
fn search(name: &str, grid: &Grid, guess: impl Fn(Cell) -> i32) {
    let (start, goal) = (grid.find('S'), grid.find('G'));
    let mut moves = HashMap::from([(start, 0)]);
    let (mut open, mut count) = (vec![start], 0);
    while !open.is_empty() {
        open.sort_by_key(|&cell| {
            (moves[&cell] + guess(cell), guess(cell))
        });
        let cell = open.remove(0);
        let length = moves[&cell];
        count += 1;
        if cell == goal {
            println!(
                "{name}: {count} cells explored, a path of {length}"
            );
            return;
        }
        for next in grid.neighbors(cell) {
            let best = moves.entry(next).or_insert_with(|| {
                open.push(next);
                i32::MAX
            });
            *best = (length + 1).min(*best);
        }
    }
    println!("{name}: {count} cells explored, no path");
}

fn main() {
    let grid = Grid::new(MAP);
    let (gx, gy) = grid.find('G');
    search("Dijkstra", &grid, |_| 0);
    search("A*", &grid, |(x, y)| (gx - x).abs() + (gy - y).abs());
}
