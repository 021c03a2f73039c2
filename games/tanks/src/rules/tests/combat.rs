//! Guns, damage and items.

use std::time::Duration;

use tickwright::{Latch, Runner};

use super::*;

fn fire_once(sim: &mut Sim<Tanks>) {
    run(sim, 1, holding(&[Button::Fire]));
    run(sim, 40, Pad::default());
}

/// The steps, out of the first 60, in which the player fires.
fn firing_steps(is_down: impl Fn(u32) -> bool) -> Vec<u32> {
    let mut sim = Arena::new().start(hz(60));
    let fires = |&step: &u32| {
        sim.step(&[holding(if is_down(step) { &[Button::Fire] } else { &[] })]);
        matches!(sim.effects(), [Effect::Fired { .. }, ..])
    };
    (0..60).filter(fires).collect()
}

#[test]
fn a_tap_of_fire_shorter_than_a_step_fires() {
    let (mut runner, mut latch) = (Runner::new(Arena::new().start(hz(60))), Latch::new());
    latch.set_button(Button::Fire, true, None);
    latch.set_button(Button::Fire, false, None);
    assert_eq!(runner.frame(Duration::from_millis(17), &mut latch).current().shots.len(), 1);
}

#[test]
fn holding_fire_shoots_every_0_4_seconds() {
    assert_eq!(firing_steps(|_| true), [0, 24, 48]);
}

#[test]
fn a_tap_late_in_a_reload_fires_when_it_ends_and_an_early_one_does_not() {
    assert_eq!(firing_steps(|step| step == 0 || step == 20), [0, 24]);
    assert_eq!(firing_steps(|step| step == 0 || step == 4), [0]);
}

#[test]
fn brick_cracks_then_breaks_across_a_tanks_width() {
    let mut sim = Arena::new().fill(Cell::Brick, 0..30, 9..11).start(hz(60));
    for hit in [Cell::Cracked, Cell::Floor] {
        fire_once(&mut sim);
        assert_eq!(sim.world().terrain.0[10][13..17], [Cell::Brick, hit, hit, Cell::Brick]);
        assert_eq!(sim.world().terrain.0[9], [Cell::Brick; 30]);
    }
}

#[test]
fn an_overclocked_shot_crosses_water_and_breaks_brick_at_once() {
    let arena = Arena::new().fill(Cell::Water, 0..30, 10..11).fill(Cell::Brick, 14..16, 5..6);
    let mut sim = arena.item(Power::Overclock).start(hz(60));
    sim.step(&[]);
    fire_once(&mut sim);
    assert_eq!(sim.world().terrain.0[5], [Cell::Floor; 30]);
}

#[test]
fn ransomware_takes_four_hits_and_scores_400() {
    let mut sim =
        Arena::new().enemy(Malware::Ransomware, at(120.0, 60.0), Direction::Up).frozen().start(hz(60));
    let scores = [(); 4].map(|()| {
        fire_once(&mut sim);
        sim.world().score
    });
    assert_eq!((scores, player(&sim).kills), ([0, 0, 0, 400], [0, 0, 0, 1, 0]));
}

#[test]
fn players_cannot_harm_each_other_or_the_core() {
    for friend in [at(120.0, 150.0), at(8.0, 8.0)] {
        let mut arena = Arena::of(Edition::Reboot, 2);
        arena.world.players[0].facing = Direction::Down;
        arena.world.players[1].position = friend;
        let mut sim = arena.start(hz(60));
        fire_once(&mut sim);
        let world = sim.world();
        assert_eq!((world.shots.len(), world.players[1].lives, world.core.health), (0, 3, 3));
    }
}

#[test]
fn a_carrier_drops_an_item_that_lasts_12_seconds() {
    let mut arena = Arena::new().enemy(Malware::Worm, at(120.0, 61.0), Direction::Up).frozen();
    arena.world.enemies[0].carrier = true;
    let mut sim = arena.start(hz(60));
    run(&mut sim, 1, holding(&[Button::Fire]));
    steps_until(&mut sim, |world| world.item.is_some_and(|item| item.position == at(120.0, 64.0)));
    assert_eq!(1 + steps_until(&mut sim, |world| world.item.is_none()), 720);
}

#[test]
fn sandbox_turns_shots_away() {
    let arena =
        Arena::new().item(Power::Sandbox).shot(Shooter::Enemy(0), at(120.0, 60.0), Direction::Down, 100.0);
    let mut sim = arena.start(hz(60));
    steps_until(&mut sim, |world| world.shots.is_empty());
    assert_eq!(player(&sim).lives, 3);
}

#[test]
fn backup_gives_a_tank_up_to_nine() {
    let lives = [3, 9].map(|lives| {
        let mut arena = Arena::new().item(Power::Backup);
        arena.world.players[0].lives = lives;
        let mut sim = arena.start(hz(60));
        sim.step(&[]);
        player(&sim).lives
    });
    assert_eq!(lives, [4, 9]);
}

#[test]
fn purge_destroys_all_but_the_boss() {
    let arena = Arena::new().enemy(Malware::Worm, at(8.0, 8.0), Direction::Down);
    let arena = arena.enemy(Malware::Rootkit, at(120.0, 40.0), Direction::Right);
    let mut sim =
        arena.enemy(Malware::Ransomware, at(232.0, 8.0), Direction::Down).item(Power::Purge).start(hz(60));
    sim.step(&[]);
    assert_eq!((sim.world().enemies.len(), sim.world().score), (1, 500 + 100 + 400));
}

#[test]
fn the_boss_fires_three_abreast_at_a_player_in_line() {
    let mut arena = Arena::new().enemy(Malware::Rootkit, at(40.0, 104.0), Direction::Right);
    arena.world.enemies[0].reload = Some(Timer::once(0.001));
    let mut sim = arena.start(hz(60));
    sim.step(&[]);
    let shots: Vec<_> = sim.world().shots.iter().map(|shot| (shot.direction, shot.position.y)).collect();
    assert_eq!(shots, [92.0, 104.0, 116.0].map(|y| (Direction::Right, y)));
}

#[test]
fn destroying_the_boss_wins_the_stage_whatever_is_left() {
    let arena = Arena::new().enemy(Malware::Rootkit, at(120.0, 60.0), Direction::Right).frozen();
    let mut arena = arena.enemy(Malware::Worm, at(8.0, 8.0), Direction::Down);
    arena.world.enemies[0].health = 1;
    let mut sim = arena.start(hz(60));
    fire_once(&mut sim);
    assert_eq!((sim.world().screen, sim.world().score), (Screen::Won, 5100));
}
