//! The screens, and the world as data.

use tickwright::{Game, check_determinism};

use super::*;
use crate::bot;

fn next_screen(sim: &mut Sim<Tanks>) -> Screen {
    let screen = sim.world().screen;
    steps_until(sim, |world| world.screen != screen);
    sim.world().screen
}

#[test]
fn the_title_waits_for_any_players_fire_or_start() {
    for button in [Button::Fire, Button::Start] {
        let mut sim = Sim::new(Tanks::new(Edition::Reboot), World::new(1, 2)).with_players(2).unwrap();
        run(&mut sim, 300, holding(&[Button::Up]));
        assert_eq!(sim.world().screen, Screen::Title);
        sim.step(&[Pad::default(), holding(&[button])]);
        assert_eq!([sim.world().screen, next_screen(&mut sim)], [Screen::Card, Screen::Play]);
    }
}

#[test]
fn the_third_hit_on_the_core_ends_the_run_and_a_new_one_keeps_the_best_score() {
    let core = at(120.0, 200.0);
    let mut arena = Arena::new().hit_on(core);
    arena.world.add_score(700);
    arena.world.core.health = 1;
    let mut sim = arena.start(hz(60));
    assert_eq!([(); 2].map(|()| next_screen(&mut sim)), [Screen::Lost, Screen::GameOver]);
    assert_eq!(sim.effects(), [Effect::GameOver { score: 700, stage: 1 }]);

    // Mashing Fire does not skip the game over, which is 90 steps long.
    let screens = [44, 2, 1].map(|taps| {
        for _ in 0..taps {
            run(&mut sim, 1, holding(&[Button::Fire]));
            run(&mut sim, 1, Pad::default());
        }
        sim.world().screen
    });
    assert_eq!(screens, [Screen::GameOver, Screen::Title, Screen::Card]);
    assert_eq!((sim.world().score, sim.world().best_score, sim.world().core.health), (0, 700, 3));
}

#[test]
fn a_run_goes_on_while_any_player_has_a_tank_and_the_fallen_rejoin_on_the_next_stage() {
    let mut arena = Arena::of(Edition::Reboot, 2).hit_on(at(120.0, 104.0));
    arena.game.stages.push(arena.game.stages[0].clone());
    arena.game.stages[0].enemies.clear();
    arena.world.players[0].lives = 1;
    let mut sim = arena.start(hz(60));
    assert_eq!((next_screen(&mut sim), player(&sim).lives), (Screen::Won, 0));
    assert_eq!((next_screen(&mut sim), sim.world().score), (Screen::Tally, 600));
    assert_eq!((next_screen(&mut sim), sim.world().stage, player(&sim).lives), (Screen::Card, 2, 1));
}

#[test]
fn a_shot_still_in_the_air_cannot_spoil_a_win() {
    let mut arena = Arena::new().shot(Shooter::Enemy(0), at(120.0, 150.0), Direction::Down, 100.0);
    arena.game.stages[0].enemies.clear();
    arena.world.core.health = 1;
    let mut sim = arena.start(hz(60));
    assert_eq!([(); 3].map(|()| next_screen(&mut sim)), [Screen::Won, Screen::Tally, Screen::Victory]);
    assert_eq!(sim.effects(), [Effect::Victory { score: 200, stage: 1 }]);
}

#[test]
fn an_enemy_waits_for_room_and_for_a_free_gate() {
    let mut arena = Arena::new().player_at(at(8.0, 8.0)).frozen();
    arena.game.stages[0].at_once = 3;
    let mut sim = arena.start(hz(60));
    run(&mut sim, 900, Pad::default());
    let places: Vec<_> = sim.world().enemies.iter().map(|enemy| enemy.position.x).collect();
    assert_eq!(places, [120.0, 232.0]);
}

fn busy_world() -> World {
    let game = Tanks::new(Edition::ZeroDay);
    let mut sim = Sim::new(game.clone(), game.world_at_stage(5, 1, 2));
    steps_until(&mut sim, |world| world.enemies.len() > 3 && world.shots.len() > 1);
    sim.world().clone()
}

#[test]
fn a_starting_world_saves_in_under_2_kilobytes() {
    let bytes = Sim::new(Tanks::new(Edition::ZeroDay), World::new(u64::MAX, 4)).save().unwrap();
    assert!(bytes.len() < 2000, "{} bytes", bytes.len());
}

#[test]
fn a_world_survives_saving_and_names_its_parts() {
    let world = busy_world();
    let saved = serde_json::to_value(&world).unwrap();
    assert_eq!(saved["enemies"][1]["position"]["x"], world.enemies[1].position.x);
    assert_eq!(saved["terrain"][11], "~~~~..~~~~~~~~~~~~~~~~~~..~~~~");
    assert_eq!(serde_json::from_value::<World>(saved).unwrap(), world);
}

#[test]
fn a_save_with_broken_terrain_is_refused() {
    let mut saved = serde_json::to_value(busy_world()).unwrap();
    saved["terrain"][3] = "..?".into();
    let error = serde_json::from_value::<World>(saved).unwrap_err();
    assert_eq!(error.to_string(), "the terrain is not 26 rows of 30 known symbols");
}

#[test]
fn copying_a_busy_world_over_an_empty_one_reuses_its_memory() {
    let (busy, mut copy) = (busy_world(), World::new(0, 1).clone());
    let memory = |world: &World| {
        let World { players, enemies, shots, .. } = world;
        [
            (players.as_ptr().addr(), players.capacity()),
            (enemies.as_ptr().addr(), enemies.capacity()),
            (shots.as_ptr().addr(), shots.capacity()),
        ]
    };
    let before = memory(&copy);
    copy.clone_from(&busy);
    assert_eq!((memory(&copy), copy), (before, busy));
}

#[test]
fn a_world_that_could_not_have_been_played_is_refused() {
    let error = |edit: fn(&mut World)| {
        let mut world = busy_world();
        edit(&mut world);
        Tanks::new(Edition::ZeroDay).validate(&world).unwrap_err().to_string()
    };
    assert_eq!(error(|world| world.stage = 7), "the world's stage is out of range");
    assert_eq!(error(|world| world.players.clear()), "the world's number of players is out of range");
    assert_eq!(
        error(|world| world.shots = world.shots.repeat(99)),
        "the world's number of shots is out of range"
    );
    assert_eq!(
        error(|world| world.enemies[0].position.x = f32::NAN),
        "the world's position of an enemy is out of range"
    );
}

#[test]
fn both_games_are_deterministic_under_both_time_steps() {
    for game in Edition::ALL.map(Tanks::new) {
        for timestep in [hz(60), Timestep::CAPPED] {
            let sim =
                Sim::new(game.clone(), World::new(9, 2)).with_players(2).unwrap().with_timestep(timestep);
            check_determinism(sim, 900, bot::decide).unwrap();
        }
    }
}
