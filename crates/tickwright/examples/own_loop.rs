//! A loop of your own that takes only the clock: a ball bounces in the terminal.
//!
//! The physics runs at just 10 steps a second, and blending makes it look smooth.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use tickwright::{Blend, Clock, Rate, Timestep};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut clock = Clock::new(Timestep::fixed(Rate::hz(10)?));
    let mut height = 60.0_f32;
    let mut previous_height = 60.0;
    let mut speed = 0.0;

    let start = Instant::now();
    while clock.game_time() < Duration::from_secs(4) {
        clock.advance_to(start.elapsed());
        while let Some(step) = clock.next_step() {
            previous_height = height;
            speed -= 150.0 * step.dt();
            height += speed * step.dt();
            if height < 0.0 {
                height = 0.0;
                speed *= -0.9;
            }
        }

        let column = previous_height.blend(height, clock.alpha()) as usize;
        write!(io::stdout(), "\r|{:<62}", format!("{:column$}o", ""))?;
        io::stdout().flush()?;
        std::thread::sleep(Duration::from_millis(8));
    }
    writeln!(io::stdout(), "\n{} steps in {:?} of game time", clock.steps(), clock.game_time())?;
    Ok(())
}
