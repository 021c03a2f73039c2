use std::time::Duration;
use tickwright::{Game, Result, Runner, Sim, Step};

struct Range;

impl Game for Range {
    type World = f32; // where the shot is
    type Input = ();
    type Effect = String;

    fn update(&self, shot: &mut f32, step: &mut Step<Self>) {
        let before = *shot;
        *shot += 140.0 * step.dt();
        if before < 299.0 && *shot >= 299.0 {
            step.hit_stop(0.3);
            let number = step.number();
            step.emit(format!(
                "hit on step {number}, at x = {shot:.1}"
            ));
        }
    }
}

fn main() -> Result<()> {
    let mut runner = Runner::new(Sim::new(Range, 20.0));
    let mut frames = 0;
    while runner.sim().steps() < 150 {
        frames += 1;
        let slowed = (91..=150).contains(&frames);
        let clock = runner.clock_mut();
        clock.set_paused((31..=60).contains(&frames));
        clock.set_speed(if slowed { 0.25 } else { 1.0 })?;

        let elapsed = Duration::from_secs_f64(1.0 / 60.0);
        let frame = runner.frame(elapsed, &mut |_, _: &f32| ());
        for news in frame.effects() {
            println!("{news}");
        }
    }
    let seconds = runner.clock().real_time().as_secs_f64();
    println!("150 steps took {seconds:.2} s of real time");
    Ok(())
}
