use tickwright::pacing::Summary;
use tickwright::{Rate, Rng};

fn main() {
    let rate = Rate::HZ_60;
    let mut rng = Rng::new(3);

    // Most frames are cheap. Now and then something explodes.
    let work_ms = [(); 60].map(|()| {
        let explosion = if rng.below(10) == 0 { 14 } else { 0 };
        f64::from(5 + rng.below(8) + explosion)
    });

    let summary = Summary::of(&work_ms, rate).expect("some frames");
    println!("budget: {:.2} ms", 1000.0 / rate.as_hz());
    println!("{} of 60 frames are late", summary.over_budget());
}
