//! What no play may bring about, on any stage.

use tickwright::{Action, Explorer};

use super::*;

fn overlap(one: Square, other: Square) -> bool {
    let apart = (one.center.x - other.center.x).abs().max((one.center.y - other.center.y).abs());
    apart < one.radius + other.radius - 0.01
}

#[test]
fn the_explorer_finds_no_fault() -> tickwright::Result<()> {
    let is_in_open = |world: &World| {
        let is_open = |point| world.terrain.at(point).is_some_and(|cell| !cell.stops_tanks());
        world.tanks().flat_map(sweep::corners).all(is_open)
    };
    let is_apart = |world: &World| {
        let mut enemies = world.enemies.iter().map(Enemy::body).enumerate();
        enemies.all(|(index, one)| world.enemies[..index].iter().all(|other| !overlap(one, other.body())))
    };
    for game in Edition::ALL.map(Tanks::new) {
        for stage in 1..=game.stage_count() {
            let sim = Sim::new(game.clone(), game.world_at_stage(stage, 3, 2)).with_players(2)?;
            let explorer = Explorer::pad(sim, Button::ALL)
                .invariant("no tank is in a wall", is_in_open)
                .invariant("no two enemies overlap", is_apart);
            explorer.budget(20_000).check(std::env::temp_dir().join("tanks-fault.replay"))?;
        }
    }
    Ok(())
}
