//! Hopper for up to four, with menus, online play and a kill-cam.

// No console opens beside the finished game on Windows.
#![cfg_attr(not(any(debug_assertions, test)), windows_subsystem = "windows")]

mod party;
mod rules;
#[cfg(test)]
mod tests;
mod view;

use std::error::Error;
use std::net::SocketAddr;

use party::Party;
use rules::{Button, Hopper, SIZE, World};
use tickwright_window::prelude::*;

fn main() -> Result<(), Box<dyn Error>> {
    let address = std::env::args().nth(1).unwrap_or("127.0.0.1:7777".into());
    let play = play(Storage::data("hopper-party")?, address.parse()?)?;
    Ok(window().run(play)?)
}

fn window() -> Window {
    let bindings = Bindings::new()
        .bind(Button::Left, Key::A)
        .bind(Button::Right, Key::D)
        .bind(Button::Jump, Key::Space)
        .bind(Button::Start, Key::Enter)
        .bind(Button::Fire, MouseButton::Left)
        .bind_pointer(0);
    Window::new("Hopper", SIZE).bindings(bindings)
}

fn play(storage: Storage, address: SocketAddr) -> Result<Play<Hopper, Party>, Box<dyn Error>> {
    let mut runner = Runner::new(Sim::new(Hopper, World::new(1)));
    runner.keep_history(4 << 20)?;
    let menus = Menus::new(&storage).title("HOPPER").rebind(Button::ALL);
    Ok(Play::new(runner, Party::new(address)?).menus(menus).autosave(storage))
}
