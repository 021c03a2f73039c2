//! The manual's example, which fails until the bug is fixed.

use planted::Button;
use planted::wall::{Wall, World};
use tickwright::{Action, Explorer, Sim};

#[test]
#[ignore = "the bug is there on purpose"]
fn the_runner_stays_inside() -> tickwright::Result<()> {
    Explorer::pad(Sim::new(Wall, World::default()), Button::ALL)
        .invariant("the runner is inside", |world| !world.runner.is_outside)
        .check(concat!(env!("CARGO_TARGET_TMPDIR"), "/wall.replay"))
}
