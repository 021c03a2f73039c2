//! The smallest game: a ball that jumps on Space. The same source runs in a browser.

use tickwright::{Bindings, Game, Key, Pad, Runner, Sim, Step, actions};
use tickwright_canvas::Color;
use tickwright_window::{Error, Window};

actions! { enum Button { Jump } }

#[derive(Clone, Default)]
struct Ball {
    height: f32,
    speed: f32,
}

struct Bounce;

impl Game for Bounce {
    type World = Ball;
    type Input = Pad;
    type Effect = ();

    fn update(&self, ball: &mut Ball, step: &mut Step<Self>) {
        ball.speed = if step.pressed(0, Button::Jump) { 300.0 } else { ball.speed - 900.0 * step.dt() };
        ball.height = (ball.height + ball.speed * step.dt()).max(0.0);
    }
}

fn main() -> Result<(), Error> {
    let window =
        Window::new("Bounce", [320.0, 180.0]).bindings(Bindings::new().bind(Button::Jump, Key::Space));
    window.play(Runner::new(Sim::new(Bounce, Ball::default())), |frame, canvas| {
        canvas.clear(Color::hex(0x1b2838));
        canvas.circle([160.0, 172.0 - frame.blend(|ball| ball.height)], 8.0, Color::hex(0xffcc44));
    })
}
