//! Speeds and times are the same on every time step.

use std::time::Duration;

use tickwright::{Game, Runner};

use super::*;

#[test]
fn the_player_drives_50_pixels_a_second() {
    for rate in [4, 15, 35, 60, 144] {
        let mut sim = Arena::new().start(hz(rate));
        run(&mut sim, rate, holding(&[Button::Right]));
        assert_near(player(&sim).position, at(170.0, 104.0));
    }
}

#[test]
fn a_stall_of_a_tenth_of_a_second_moves_the_player_1_67_pixels_in_reboot() {
    let arena = Arena::new();
    let mut runner = Runner::new(Sim::new(arena.game, arena.world));
    let frame = runner.frame(Duration::from_millis(100), &mut |_, _: &World| holding(&[Button::Right]));
    assert_near(frame.current().players[0].position, at(121.667, 104.0));
}

#[test]
fn a_worm_drives_30_pixels_a_second_and_a_trojan_58() {
    for (kind, distance) in [(Malware::Worm, 30.0), (Malware::Trojan, 58.0)] {
        for rate in [15, 60, 144] {
            let mut arena = Arena::new().player_at(at(8.0, 8.0)).enemy(kind, at(120.0, 8.0), Direction::Down);
            arena.world.enemies[0].goal = Goal::Core;
            let mut sim = arena.start(hz(rate));
            run(&mut sim, rate, Pad::default());
            assert_near(sim.world().enemies[0].position, at(120.0, 8.0 + distance));
        }
    }
}

#[test]
fn a_lost_tank_is_back_after_1_2_seconds() {
    for (rate, steps) in [(60, 72), (35, 42)] {
        let mut sim = Arena::new().hit_on(at(120.0, 104.0)).start(hz(rate));
        let first_id = player(&sim).id;
        assert_eq!(steps_until(&mut sim, |world| !world.players[0].is_alive()), 1);
        assert_eq!(steps_until(&mut sim, |world| world.players[0].is_alive()), steps);
        assert_eq!((player(&sim).lives, player(&sim).position), (2, at(88.0, 200.0)));
        assert_ne!(player(&sim).id, first_id);
    }
}

#[test]
fn on_stage_one_an_enemy_enters_every_2_6_seconds() {
    for (rate, steps) in [(60, 156), (35, 91)] {
        let game = Tanks::new(Edition::Reboot);
        let mut sim = Sim::new(game.clone(), game.world_at_stage(1, 1, 1)).with_timestep(hz(rate));
        let waits = [1, 2, 3].map(|count| steps_until(&mut sim, |world| world.enemies.len() == count));
        assert_eq!(waits, [1, steps, steps]);
    }
}

#[test]
fn breakpoint_freezes_enemies_for_8_seconds() {
    for (rate, steps) in [(60, 480), (35, 280)] {
        let arena = Arena::new().enemy(Malware::Worm, at(8.0, 8.0), Direction::Down).item(Power::Breakpoint);
        let mut sim = arena.start(hz(rate));
        sim.step(&[]);
        let frozen = sim.world().enemies[0];
        assert_eq!(steps_until(&mut sim, |world| world.enemies[0] != frozen), steps + 1);
    }
}

#[test]
fn firewall_makes_the_wall_silicon_for_15_seconds_and_leaves_it_whole_brick() {
    let count = |world: &World, wanted| world.terrain.cells().filter(|&(_, cell)| cell == wanted).count();
    let mut sim = Arena::new().item(Power::Firewall).start(hz(60));
    sim.step(&[]);
    assert_eq!(count(sim.world(), Cell::Silicon), 8);
    assert_eq!(1 + steps_until(&mut sim, |world| count(world, Cell::Silicon) == 0), 900);
    assert_eq!([Cell::Brick, Cell::Core].map(|cell| count(sim.world(), cell)), [8, 4]);
}

#[test]
fn reboot_is_capped_and_zero_day_is_fixed_at_60_hertz() {
    assert_eq!(Edition::ALL.map(|edition| Tanks::new(edition).timestep()), [Timestep::CAPPED, hz(60)]);
}

#[test]
fn only_zero_day_stops_for_35_milliseconds_on_a_kill() {
    let stops = Edition::ALL.map(|edition| {
        let arena = Arena::of(edition, 1).enemy(Malware::Worm, at(120.0, 88.0), Direction::Up);
        arena.start(hz(60)).step(&[holding(&[Button::Fire])]).hit_stop()
    });
    assert_eq!(stops, [None, Some(Duration::from_millis(35))]);
}

#[test]
fn only_zero_day_slows_down_when_a_tank_is_lost() {
    let slowed = Edition::ALL
        .map(|edition| Arena::of(edition, 1).hit_on(at(120.0, 104.0)).start(hz(60)).step(&[]).slow_motion());
    assert_eq!(slowed, [None, Some((0.5, Duration::from_millis(600)))]);
}

#[test]
fn a_step_goes_player_enemies_shots_spawner_item_wall() {
    let mut arena = Arena::new().enemy(Malware::Worm, at(40.0, 104.0), Direction::Up).item(Power::Firewall);
    arena = arena.hit_on(at(120.0, 200.0));
    arena.game.stages[0].at_once = 2;
    arena.world.enemies[0].reload = Some(Timer::once(0.001));
    let mut sim = arena.start(hz(60));
    sim.step(&[holding(&[Button::Fire])]);
    assert!(matches!(
        sim.effects(),
        [
            Effect::Fired { by_player: true, .. },
            Effect::Fired { by_player: false, .. },
            Effect::CoreHit { .. },
            Effect::EnemyEntered { .. },
            Effect::ItemTaken { .. }
        ]
    ));
    assert_eq!(sim.world().terrain.0[23][14], Cell::Silicon);
}
