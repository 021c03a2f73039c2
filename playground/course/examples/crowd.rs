use std::collections::HashMap;
use tickwright::Rng;

const SIDE: i32 = 20;
const REACH: i32 = 8; // balls this close are touching

type Ball = (i32, i32);

fn report(name: &str, pairs: &[(Ball, Ball)]) {
    let touch = |(a, b): &&(Ball, Ball)| {
        (a.0 - b.0).pow(2) + (a.1 - b.1).pow(2) < REACH.pow(2)
    };
    let touching = pairs.iter().filter(touch).count();
    println!("{name}: {} tests, {touching} touching", pairs.len());
}

fn main() {
    let mut rng = Rng::new(1);
    let balls =
        [(); 300].map(|()| (rng.range(0..400), rng.range(0..240)));

    // The plain way: each ball against every one before it.
    let mut pairs = Vec::new();
    for (n, &ball) in balls.iter().enumerate() {
        pairs.extend(balls[..n].iter().map(|&other| (ball, other)));
    }
    report("every pair", &pairs);

    // A spatial hash: against those in the nine cells around it.
    let mut cells: HashMap<_, Vec<Ball>> = HashMap::new();
    pairs.clear();
    for ball in balls {
        let (column, row) = (ball.0 / SIDE, ball.1 / SIDE);
        for x in column - 1..=column + 1 {
            for y in row - 1..=row + 1 {
                let others = cells.get(&(x, y)).into_iter().flatten();
                pairs.extend(others.map(|&other| (ball, other)));
            }
        }
        cells.entry((column, row)).or_default().push(ball);
    }
    report("spatial hash", &pairs);
}
