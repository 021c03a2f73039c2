use tickwright::{
    Game, Latch, Pad, Rate, Result, Runner, Sim, Step, Timestep,
    actions,
};

const RATE: u32 = 10;
const PRESS: u32 = 26;

actions! { enum Button { Right } }

struct Walk;

impl Game for Walk {
    type World = f32;
    type Input = Pad;
    type Effect = ();

    fn update(&self, x: &mut f32, step: &mut Step<Self>) {
        if step.held(0, Button::Right) {
            *x += 200.0 * step.dt();
        }
    }
}

fn main() -> Result<()> {
    let timestep = Timestep::fixed(Rate::hz(RATE)?);
    let frame_time = Rate::hz(120)?.time_of(1);

    for (name, is_on) in [("blended", false), ("run-ahead", true)] {
        let sim = Sim::new(Walk, 0.0).with_timestep(timestep);
        let (mut runner, mut latch) = (Runner::new(sim), Latch::new());
        runner.set_run_ahead(is_on);

        for number in 1.. {
            latch.set_button(Button::Right, number >= PRESS, None);
            let frame = runner.frame(frame_time, &mut latch);
            if frame.blend(|x| *x) > 0.01 {
                let wait = number - PRESS;
                println!(
                    "{name}: the picture moves {wait} frames later"
                );
                break;
            }
        }
    }
    Ok(())
}
