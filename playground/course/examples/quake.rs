const GRAVITY: f64 = 800.0;

fn peak(ms: u32) -> f64 {
    let dt = f64::from(ms) / 1000.0;
    let (mut height, mut rise, mut highest) = (0.0, 270.0, 0.0);
    while rise > 0.0 {
        let next = rise - GRAVITY * dt;
        height += (rise + next) / 2.0 * dt;
        rise = f64::round(next); // the culprit
        highest = f64::max(highest, height);
    }
    highest
}

fn main() {
    for ms in [10, 8, 7, 3] {
        println!("{} fps ({ms} ms): {:.2}", 1000 / ms, peak(ms));
    }
}
