use std::time::Duration;
use tickwright::{Game, Latch, Pad, Runner, Sim, Step, actions};

actions! { enum Button { Right } }

struct Walk;

impl Game for Walk {
    type World = f32; // all that changes: here, a position
    type Input = Pad;
    type Effect = ();

    fn update(&self, x: &mut f32, step: &mut Step<Self>) {
        if step.held(0, Button::Right) {
            *x += 50.0 * step.dt();
        }
    }
}

fn main() {
    // Frames of any length lead to the same world.
    for frame_ms in [5, 16, 100] {
        let mut runner = Runner::new(Sim::new(Walk, 0.0));
        let mut input = Latch::new();
        input.set_button(Button::Right, true, None);

        for _ in 0..2000 / frame_ms {
            runner.frame(Duration::from_millis(frame_ms), &mut input);
        }
        let x = runner.sim().world();
        println!("frames of {frame_ms} ms: x = {x:.1} after 2 s");
    }
}
