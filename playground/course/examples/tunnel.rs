use std::time::Duration;
use tickwright::{Clock, Result, Timestep};

const SHOT_SPEED: f32 = 240.0;
const WALL: std::ops::RangeInclusive<f32> = 70.0..=80.0;

fn shoot(name: &str, timestep: Timestep) {
    let mut clock = Clock::new(timestep);
    let (mut x, mut stalled) = (2.0, false);
    while x <= 180.0 && !WALL.contains(&x) {
        // One frame is slow, just before the shot reaches the wall.
        let stall = !stalled && x > WALL.start() - 10.0;
        stalled |= stall;
        let elapsed = if stall { 0.1 } else { 1.0 / 60.0 };

        clock.advance(Duration::from_secs_f64(elapsed));
        while let Some(step) = clock.next_step() {
            let (tank, shot) =
                (50.0 * step.dt(), SHOT_SPEED * step.dt());
            x += shot;
            if stall {
                println!(
                    "{name}: tank {tank:.2} px, shot {shot:.0} px"
                );
            }
        }
    }
    let outcome = if WALL.contains(&x) { "hits" } else { "misses" };
    println!("{name}: the shot {outcome} the wall");
}

fn main() -> Result<()> {
    // There is always a cap. This one is too long to matter.
    shoot("no cap", Timestep::capped(1.0)?);
    shoot("capped", Timestep::capped(1.0 / 30.0)?);
    Ok(())
}
