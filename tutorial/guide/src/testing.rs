use tickwright::Explorer;
use tickwright::file::GameFile;
use tickwright_window::prelude::*;

use crate::rules::{Button, Hopper, World};

fn check() -> tickwright::Result<()> {
    let bot = |_player, world: &World| match world.wasps.first() {
        Some(wasp) => Pad::default().with_pointer(wasp.position).with(Button::Fire),
        None => Pad::default().with(Button::Start),
    };
    tickwright::check_determinism(Sim::new(Hopper, World::new(1)), 10_000, bot)
}

struct Versioned;

impl Game for Versioned {
    type World = ();
    type Input = Pad;
    type Effect = ();

    fn update(&self, world: &mut (), step: &mut Step<Self>) {}

    fn version(&self) -> &str {
        env!("CARGO_PKG_VERSION")
    }
}

fn shrink() -> tickwright::Result<()> {
    let report = GameFile::open("report.replay")?;
    let finding = Explorer::pad(Sim::new(Hopper, World::new(1)), Button::ALL).shrink(&report)?;
    println!("{finding}");
    std::fs::write("replays/crash.replay", finding.replay())?;
    Ok(())
}

#[test]
fn old_games_still_play() -> tickwright::Result<()> {
    tickwright::check_replays(Hopper, "replays")
}
