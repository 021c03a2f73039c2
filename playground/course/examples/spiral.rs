use std::time::Duration;
use tickwright::{Clock, Rate, Result, Timestep};

const UPDATE: Duration = Duration::from_millis(20);
const DRAW: Duration = Duration::from_millis(2);

// Plays for five seconds on a machine whose updates cost this much.
fn play(name: &str, clamp: f64, watch: bool) -> Result<()> {
    let mut clock = Clock::new(Timestep::fixed(Rate::HZ_60));
    clock.set_clamp(clamp)?;
    let refresh = Duration::from_secs_f64(1.0 / 60.0);
    let (mut now, mut elapsed) = (Duration::ZERO, refresh);
    while now < Duration::from_secs(5) {
        clock.advance(elapsed);
        while clock.next_step().is_some() {}
        let spent = UPDATE * clock.frame_steps();
        if watch {
            clock.report_update_time(spent);
        }
        elapsed = refresh.max(spent + DRAW);
        now += elapsed;
    }
    let fps = 1.0 / elapsed.as_secs_f64();
    let steps = clock.frame_steps();
    println!("{name}: {fps:.1} fps, {steps} steps a frame");
    Ok(())
}

fn main() -> Result<()> {
    play("no limit", 3600.0, false)?;
    play("clamped", 0.25, false)?;
    play("clamped and watched", 0.25, true)
}
