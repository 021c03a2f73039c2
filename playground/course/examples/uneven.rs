use std::time::Duration;
use tickwright::Rate;
use tickwright::pacing::{FrameStats, FrameTiming};

const MEAN_MS: f64 = 1000.0 / 60.0;

fn main() {
    for swing in [0.0, 0.5] {
        let [a, b] = [MEAN_MS * (1.0 - swing), MEAN_MS * (1.0 + swing)];
        let mut stats = FrameStats::new(1000);
        for ms in [a, b].repeat(9) {
            let elapsed = Duration::from_secs_f64(ms / 1000.0);
            stats.record(FrameTiming::new(elapsed));
        }

        let summary = stats.summary(Rate::HZ_60).expect("some frames");
        let fps = summary.average_fps();
        let pace = if summary.is_uneven() { "uneven" } else { "even" };
        println!("{a:.2} and {b:.2} ms: {fps:.0} fps, {pace}");
    }
}
