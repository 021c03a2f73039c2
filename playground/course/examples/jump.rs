use std::time::Duration;
use tickwright::{Clock, Rate, Result, Timestep};

const LAUNCH: f32 = 300.0;
const GRAVITY: f32 = 900.0;

// Plays one jump, and returns the highest point of any step.
fn peak(fps: u32, timestep: Timestep) -> f32 {
    let mut clock = Clock::new(timestep);
    let (mut height, mut rise, mut peak) = (0.0, LAUNCH, 0.0);
    while height >= 0.0 {
        clock.advance(Duration::from_secs(1) / fps);
        while let Some(step) = clock.next_step() {
            height += rise * step.dt();
            rise -= GRAVITY * step.dt();
            peak = f32::max(peak, height);
        }
    }
    peak
}

fn main() -> Result<()> {
    for fps in [15, 30, 60, 144] {
        // A cap of one second never comes into play here.
        let variable = peak(fps, Timestep::capped(1.0)?);
        let fixed = peak(fps, Timestep::fixed(Rate::HZ_60));
        println!(
            "{fps:3} fps: variable {variable:.2}, fixed {fixed:.2}"
        );
    }
    Ok(())
}
