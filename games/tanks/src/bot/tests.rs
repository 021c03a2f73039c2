//! The bot plays the real stages, which shows that each can be won.

use tickwright::{Rate, Sim, Timestep};

use super::*;
use crate::rules::{Edition, Tanks};

type Pilot = fn(usize, &World) -> Pad;

const TIMESTEPS: [Timestep; 2] = [Timestep::fixed(Rate::HZ_60), Timestep::CAPPED];

/// Plays one stage to its end, or for three minutes at most.
fn play(game: &Tanks, stage: usize, seed: u64, players: usize, timestep: Timestep, pilot: Pilot) -> Screen {
    let world = game.world_at_stage(stage, seed, players);
    let mut sim = Sim::new(game.clone(), world).with_players(players).unwrap().with_timestep(timestep);
    while sim.world().screen == Screen::Play && sim.world().seconds < 180.0 {
        sim.step(&[0, 1, 2, 3].map(|player| pilot(player, sim.world())));
    }
    sim.world().screen
}

#[test]
fn idling_loses_every_stage() {
    for game in Edition::ALL.map(Tanks::new) {
        for stage in 1..=game.stage_count() {
            let end = play(&game, stage, 1, 1, Timestep::CAPPED, |_, _| Pad::default());
            assert_eq!(end, Screen::Lost, "{:?} stage {stage}", game.edition());
        }
    }
}

/// The bot is decent, not perfect, so it gets three tries.
#[test]
fn the_bot_wins_every_stage_under_both_time_steps_alone_and_with_a_friend() {
    for game in Edition::ALL.map(Tanks::new) {
        for stage in 1..=game.stage_count() {
            for (players, timestep) in
                [1, 2].into_iter().flat_map(|players| TIMESTEPS.map(|step| (players, step)))
            {
                let wins =
                    (1..=3).any(|seed| play(&game, stage, seed, players, timestep, decide) == Screen::Won);
                assert!(wins, "{:?} stage {stage}, {players} players, {timestep:?}", game.edition());
            }
        }
    }
}

#[test]
fn four_bots_play_from_the_title_to_victory_and_start_again() {
    let mut sim = Sim::new(Tanks::new(Edition::ZeroDay), World::new(1, 4)).with_players(4).unwrap();
    let mut screens = vec![Screen::Title];
    while screens.len() < 28 && sim.steps() < 36_000 {
        sim.step(&[0, 1, 2, 3].map(|player| decide(player, sim.world())));
        screens.extend(Some(sim.world().screen).filter(|screen| screens.last() != Some(screen)));
    }
    let stages = [Screen::Card, Screen::Play, Screen::Won, Screen::Tally].repeat(6);
    assert_eq!(
        screens,
        [&[Screen::Title], &stages[..], &[Screen::Victory, Screen::Title, Screen::Card]].concat()
    );
}

#[test]
fn the_bot_starts_again_after_a_game_over() {
    let game = Tanks::new(Edition::Reboot);
    let mut world = game.world_at_stage(4, 1, 1);
    world.core.health = 0;
    let mut sim = Sim::new(game, world);
    for _ in 0..180 {
        sim.step(&[decide(0, sim.world())]);
    }
    assert_eq!((sim.world().screen, sim.world().stage), (Screen::Play, 1));
}

#[test]
fn the_bot_does_not_flicker_between_directions() {
    let game = Tanks::new(Edition::ZeroDay);
    let mut sim = Sim::new(game.clone(), game.world_at_stage(3, 1, 1));
    let facings: Vec<_> = (0..1800)
        .map(|_| {
            sim.step(&[decide(0, sim.world())]);
            sim.world().players[0].facing
        })
        .collect();
    let flickers = facings.windows(3).filter(|three| three[0] == three[2] && three[0] != three[1]).count();
    assert!(flickers < 15, "{flickers} flickers in half a minute");
}
