use std::f32::consts::PI;
use std::time::Duration;
use tickwright::{
    Game, Rate, Result, Runner, Sim, Step, Timestep, math,
};

const RATE: u32 = 8;

struct Orbit;

impl Game for Orbit {
    type World = f32; // the angle
    type Input = ();
    type Effect = ();

    fn update(&self, angle: &mut f32, step: &mut Step<Self>) {
        *angle += PI * step.dt();
    }
}

fn place(angle: &f32) -> [f32; 2] {
    [80.0 * math::cos(*angle), 80.0 * math::sin(*angle)]
}

fn main() -> Result<()> {
    let timestep = Timestep::fixed(Rate::hz(RATE)?);
    let sim = Sim::new(Orbit, 0.0).with_timestep(timestep);
    // The runner keeps the previous world for us.
    let mut runner = Runner::new(sim);

    let mut nearest = f32::MAX;
    for _ in 0..240 {
        let elapsed = Duration::from_secs_f64(1.0 / 60.0);
        let frame = runner.frame(elapsed, &mut |_, _: &f32| ());
        let [x, y] = frame.blend(place);
        nearest = nearest.min(math::hypot(x, y));
    }
    println!("240 frames, {} steps", runner.sim().steps());
    println!("the blend is {} ms behind", 1000 / RATE);
    println!("it cuts corners by {:.1} px", 80.0 - nearest);
    Ok(())
}
