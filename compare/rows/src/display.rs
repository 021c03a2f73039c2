//! A simulated display.

use std::time::Duration;

use tickwright::Rng;

/// Frame times on a display, from a timer whose readings have 1 ms of normal noise.
pub fn noisy_frames(seed: u64, hz: f64) -> impl Iterator<Item = Duration> {
    let mut rng = Rng::new(seed);
    let mut last_noise = 0.0;
    std::iter::repeat_with(move || {
        let noise = ((0..12).map(|_| f64::from(rng.unit())).sum::<f64>() - 6.0) / 1000.0;
        Duration::from_secs_f64(1.0 / hz + noise - std::mem::replace(&mut last_noise, noise))
    })
}
