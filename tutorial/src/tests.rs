//! None of these opens a window or waits for a clock.

use tickwright::file::GameFile;
use tickwright::{Action, Explorer, Pad, Playback, Result, Sim, check_determinism};

use crate::rules::{Button, Hopper, SIZE, World};

/// Starts a round, hops, and spits at the oldest wasp every 0.3 s.
fn bot(_player: usize, world: &World) -> Pad {
    let is_ready = world.round.elapsed().as_millis() % 300 < 100;
    match world.wasps.first() {
        _ if world.round.is_finished() => Pad::default().with(Button::Start),
        Some(wasp) if is_ready => Pad::default().with_pointer(wasp.position).with(Button::Fire),
        _ => Pad::default().with(Button::Jump),
    }
}

#[test]
fn a_round_is_3600_steps_and_its_score_becomes_the_best() {
    let mut sim = Sim::new(Hopper, World::new(1));
    for _ in 0..3600 {
        sim.step(&[bot(0, sim.world())]);
    }
    assert_eq!(sim.world().best, 0);
    sim.step(&[]);
    assert_eq!(sim.world().best, 79);
}

#[test]
fn the_game_is_deterministic() -> Result<()> {
    check_determinism(Sim::new(Hopper, World::new(1)), 4000, bot)
}

#[test]
fn a_recorded_round_still_plays_the_same() -> Result<()> {
    let mut playback = Playback::new(Hopper, GameFile::from_bytes(include_bytes!("round.replay"))?)?;
    playback.verify()?;
    assert_eq!(playback.sim().world().best, 6);
    Ok(())
}

#[test]
fn no_input_takes_the_frog_off_the_screen() -> Result<()> {
    Explorer::pad(Sim::new(Hopper, World::new(1)), Button::ALL)
        .invariant("the frog is on the screen", |world| {
            (0..2).all(|i| (0.0..SIZE[i]).contains(&world.frog.position[i]))
        })
        .budget(100_000)
        .check(std::env::temp_dir().join("hopper.replay"))
}
