// The display reads its rows from top to bottom, once each refresh.
// All times are in microseconds.
const ROWS: u32 = 20;
const REFRESH: u32 = 16_667;
const COST: u32 = 11_000;
const WAIT: u32 = COST.div_ceil(REFRESH) * REFRESH;

// `read` says which picture a row holds at a moment, if any.
fn watch(name: &str, frame: u32, read: fn(u32, u32) -> Option<u32>) {
    let is_broken = |refresh: &u32| {
        let row = |n| read(refresh * REFRESH + n * REFRESH / ROWS, n);
        (0..ROWS).any(|n| row(n).is_none() || row(n) != row(0))
    };
    let broken = (4..28).filter(is_broken).count();
    let fps = 1e6 / f64::from(frame);
    println!("{name}: {fps:.0} fps, {broken} of 24 broken");
}

fn main() {
    watch("one buffer", COST, |now, row| {
        let drawn = now % COST * ROWS * 2 > row * COST;
        drawn.then_some(now / COST)
    });
    watch("two buffers", COST, |now, _| Some(now / COST - 1));
    watch("with vsync", WAIT, |now, _| Some(now / WAIT - 1));
}
