use std::fs::File;

use tickwright::file::GameFile;
use tickwright::{Playback, Refusal};
use tickwright_window::prelude::*;

use crate::rules::{Hopper, World};

fn shell<G: tickwright::Storable<Input = Pad> + Clone>(runner: Runner<G>, view: impl View<G>) {
    let play = Play::new(runner, view).rewind(Key::R).viewer(Key::V);
}

fn record(runner: &mut Runner<Hopper>) -> tickwright::Result<()> {
    runner.record(File::create("run.replay")?)?;
    Ok(())
}

fn play() -> tickwright::Result<()> {
    let mut playback = Playback::new(Hopper, GameFile::open("run.replay")?)?;
    playback.verify()?;
    println!("the score was {}", playback.sim().world().score);
    Ok(())
}

fn undo(runner: &mut Runner<Hopper>) -> tickwright::Result<()> {
    runner.keep_history(16 << 20)?; // Once, with a budget in bytes.

    runner.seek(runner.sim().steps().saturating_sub(60))?; // Goes back by 60 steps.
    Ok(())
}

/// `seed` is the one that the server gave this player.
fn score_of(upload: &[u8], seed: u64) -> Result<u32, Refusal> {
    let start = Sim::new(Hopper, World::new(seed));
    let world = start.judge(upload, 10 * 60 * 60)?; // Ten minutes of steps at most.
    Ok(world.best)
}

#[test]
fn the_tutorials_round_counts_for_its_own_seed_alone() {
    let upload = include_bytes!("../replays/round.replay");
    assert_eq!(score_of(upload, 1).ok(), Some(6));
    assert!(score_of(upload, 2).is_err());
}
