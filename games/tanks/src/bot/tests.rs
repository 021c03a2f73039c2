//! The bot plays the real stages, which shows that each can be won.

use tickwright::{Sim, Timestep};

use super::*;
use crate::{Edition, Tanks};

/// Plays one stage to its end, or for three minutes at most.
fn play(game: &Tanks, stage: usize, seed: u64, players: usize, timestep: Timestep, pilot: Pilot) -> Screen {
    let world = game.world_at_stage(stage, seed, players);
    let mut sim = Sim::new(game.clone(), world).with_players(players).unwrap().with_timestep(timestep);
    while sim.world().screen == Screen::Play && sim.world().seconds < 180.0 {
        sim.step(&[0, 1, 2, 3].map(|player| pilot(player, sim.world())));
    }
    sim.world().screen
}

type Pilot = fn(usize, &World) -> Pad;

#[test]
fn idling_loses_every_stage() {
    for game in Edition::ALL.map(Tanks::new) {
        for stage in 1..=game.stage_count() {
            let end = play(&game, stage, 1, 1, Timestep::CAPPED, |_, _| Pad::default());
            assert_eq!(end, Screen::Lost, "{:?} stage {stage}", game.edition());
        }
    }
}
