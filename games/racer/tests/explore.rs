//! What no driving may bring about.

use racer::race::{Act, Race, TOP_SPEED, TREE_REACH, TREES, World};
use tickwright::file::GameFile;
use tickwright::{Action, Explorer, Playback, Sim};

fn is_clear(car: &World) -> bool {
    TREES.iter().all(|tree| tree.distance(car.position) > TREE_REACH - 0.1)
}

#[test]
fn a_replay_of_the_first_rules_still_ends_in_a_tree() -> tickwright::Result<()> {
    let replay = GameFile::from_bytes(include_bytes!("rules-1.replay"))?;
    let mut playback = Playback::new(Race::of(&replay), replay)?;
    playback.verify()?;
    assert!(!is_clear(playback.sim().world()));
    Ok(())
}

#[test]
fn the_car_keeps_out_of_trees_and_under_its_top_speed() -> tickwright::Result<()> {
    Explorer::pad(Sim::new(Race::LATEST, World::default()), Act::ALL)
        .invariant("the car is in no tree", is_clear)
        .invariant("it is not too fast", |car| car.velocity.length() <= 1.1 * TOP_SPEED)
        .budget(100_000)
        .check(concat!(env!("CARGO_TARGET_TMPDIR"), "/racer.replay"))
}
