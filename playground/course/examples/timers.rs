use std::time::Duration;
use tickwright::{Clock, Rate, Result, Timer, Timestep};

fn steps_until(mut timer: Timer, rate: Rate) -> u64 {
    let mut clock = Clock::new(Timestep::fixed(rate));
    loop {
        clock.advance(Duration::from_millis(10));
        while let Some(step) = clock.next_step() {
            if timer.advance(step.duration()) > 0 {
                return step.number();
            }
        }
    }
}

fn main() -> Result<()> {
    let rate = Rate::hz(35)?;
    for seconds in [1.2, 2.6, 8.0] {
        let steps = steps_until(Timer::once(seconds), rate);
        let counted = f64::round(seconds * 60.0); // right only at 60 Hz
        let wrong = counted / rate.as_hz();
        println!(
            "{seconds} s is {steps} steps; \
             counting to {counted} takes {wrong:.1} s"
        );
    }
    Ok(())
}
