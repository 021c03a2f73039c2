//! What no driving may bring about.

use racer::race::{Act, Race, TOP_SPEED, TREE_REACH, TREES, World};
use tickwright::{Action, Explorer, Sim};

#[test]
fn the_car_keeps_out_of_trees_and_under_its_top_speed() -> tickwright::Result<()> {
    let is_clear = |car: &World| TREES.iter().all(|tree| tree.distance(car.position) > TREE_REACH - 0.1);
    Explorer::pad(Sim::new(Race, World::default()), Act::ALL)
        .invariant("the car is in no tree", is_clear)
        .invariant("it is not too fast", |car| car.velocity.length() <= 1.1 * TOP_SPEED)
        .budget(100_000)
        .check(concat!(env!("CARGO_TARGET_TMPDIR"), "/racer.replay"))
}
