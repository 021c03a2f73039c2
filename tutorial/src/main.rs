//! Hopper: a frog spits seeds at wasps for a minute, and flies on the recoil.

// No console opens beside the finished game on Windows.
#![cfg_attr(not(any(debug_assertions, test)), windows_subsystem = "windows")]

mod rules;
#[cfg(test)]
mod tests;
mod view;

use rules::{Button, Hopper, SIZE, World};
use tickwright::{Bindings, Key, MouseButton, Runner, Sim};
use tickwright_window::{Error, Play, Storage, Window};

fn main() -> Result<(), Error> {
    let bindings = Bindings::new()
        .bind(Button::Left, Key::A)
        .bind(Button::Right, Key::D)
        .bind(Button::Jump, Key::Space)
        .bind(Button::Start, Key::Enter)
        .bind(Button::Fire, MouseButton::Left)
        .bind_pointer(0);
    let runner = Runner::new(Sim::new(Hopper, World::new(1)));
    let play = Play::new(runner, view::Garden::new()?).autosave(Storage::data("hopper")?);
    Window::new("Hopper", SIZE).bindings(bindings).run(play)
}
