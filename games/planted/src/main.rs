//! The wall game in a window, with the debugger on F2.

use planted::Button;
use planted::wall::{self, Wall};
use tickwright::{Bindings, Key, Runner, Sim};
use tickwright_window::{Error, Window};

fn main() -> Result<(), Error> {
    let bindings = Bindings::new()
        .bind(Button::Left, Key::Left)
        .bind(Button::Right, Key::Right)
        .bind(Button::Act, Key::Space);
    let runner = Runner::new(Sim::new(Wall, wall::World::default()));
    Window::new("Planted wall", [320.0, 200.0]).bindings(bindings).debug(runner, wall::draw)
}
