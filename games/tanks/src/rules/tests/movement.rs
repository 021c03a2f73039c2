//! How driving feels.

use tickwright::Stick;

use super::*;

/// A wall across the field at y = 80 to 88, with a gap one tank wide at x = 120.
fn doorway(x: f32) -> Arena {
    Arena::new().fill(Cell::Silicon, 0..30, 10..11).fill(Cell::Floor, 14..16, 10..11).player_at(at(x, 96.0))
}

#[test]
fn a_turn_slides_into_the_nearest_lane_without_a_jump() {
    let mut sim = Arena::new().player_at(at(123.0, 104.0)).start(hz(60));
    run(&mut sim, 1, holding(&[Button::Up]));
    assert_near(player(&sim).position, at(122.167, 103.167));
    run(&mut sim, 5, holding(&[Button::Up]));
    assert_near(player(&sim).position, at(120.0, 99.0));
}

#[test]
fn a_tank_up_to_seven_pixels_off_still_gets_through_a_doorway() {
    for rate in [4, 30, 60, 500] {
        for offset in -7..=7_i8 {
            let mut sim = doorway(120.0 + f32::from(offset)).start(hz(rate));
            run(&mut sim, rate, holding(&[Button::Up]));
            assert!(player(&sim).position.y < 60.0, "stuck {offset} px off at {rate} Hz");
        }
    }
}

#[test]
fn holding_two_directions_runs_along_a_wall_and_turns_into_the_gap() {
    for rate in [15, 60, 144] {
        let mut sim = doorway(80.0).start(hz(rate));
        run(&mut sim, 1, holding(&[Button::Right]));
        run(&mut sim, 2 * rate, holding(&[Button::Right, Button::Up]));
        assert_eq!((player(&sim).position.x, player(&sim).facing), (120.0, Direction::Up), "at {rate} Hz");
        assert!(player(&sim).position.y < 60.0);
    }
}

#[test]
fn the_newer_of_two_held_directions_wins_until_it_is_let_go() {
    let mut sim = Arena::new().start(hz(60));
    let presses: [&[Button]; 3] = [&[Button::Left], &[Button::Left, Button::Up], &[Button::Left]];
    let facings = presses.map(|buttons| {
        run(&mut sim, 10, holding(buttons));
        player(&sim).facing
    });
    assert_eq!(facings, [Direction::Left, Direction::Up, Direction::Left]);
}

#[test]
fn the_stick_drives_the_way_it_leans_most_and_does_not_flicker_on_a_diagonal() {
    let mut sim = Arena::new().start(hz(60));
    let mut lean = |x, y| {
        run(&mut sim, 6, Pad::default().with_stick(Stick::Left, [x, y]));
        player(&sim)
    };
    assert_eq!(lean(0.2, 0.1).position, at(120.0, 104.0));
    assert_near(lean(0.9, 0.4).position, at(125.0, 104.0));
    assert_eq!(lean(0.68, 0.73).facing, Direction::Right);
    assert_eq!(lean(0.5, 0.85).facing, Direction::Down);
}

#[test]
fn a_tank_stops_flush_against_walls_and_water_but_passes_under_cover() {
    for (cell, stop) in [(Cell::Brick, 96.0), (Cell::Silicon, 96.0), (Cell::Water, 96.0), (Cell::Cover, 8.0)]
    {
        for rate in [4, 60] {
            let mut sim = Arena::new().fill(cell, 0..30, 10..11).start(hz(rate));
            run(&mut sim, 3 * rate, holding(&[Button::Up]));
            assert_near(player(&sim).position, at(120.0, stop));
        }
    }
}

#[test]
fn a_tank_stops_flush_against_another() {
    let mut sim = Arena::new().enemy(Malware::Worm, at(130.0, 40.5), Direction::Up).frozen().start(hz(4));
    run(&mut sim, 12, holding(&[Button::Up]));
    assert_near(player(&sim).position, at(120.0, 56.5));
}

#[test]
fn a_tank_that_comes_back_on_top_of_an_enemy_can_drive_off() {
    let mut sim = Arena::new().enemy(Malware::Worm, at(122.0, 100.0), Direction::Up).frozen().start(hz(60));
    run(&mut sim, 60, holding(&[Button::Up]));
    assert_near(player(&sim).position, at(120.0, 54.0));
}

#[test]
fn a_firewall_does_not_wall_in_a_tank_that_stands_in_a_breach() {
    let mut sim = Arena::new().player_at(at(120.0, 184.0)).item(Power::Firewall).start(hz(60));
    run(&mut sim, 1, Pad::default());
    assert_eq!(sim.world().terrain.0[23][13..17], [Cell::Silicon, Cell::Floor, Cell::Floor, Cell::Silicon]);
    run(&mut sim, 12, holding(&[Button::Up]));
    assert_eq!(sim.world().terrain.0[23][13..17], [Cell::Silicon; 4]);
}

#[test]
fn a_route_digs_through_brick_only_when_the_way_round_is_long() {
    let way = |wall, gap: usize| {
        let arena = Arena::new().fill(wall, 0..30, 10..11).fill(Cell::Floor, gap..gap + 2, 10..11);
        let mut goals = Junctions::default();
        goals.insert(at(120.0, 40.0));
        Routes::over(&arena.world.terrain).first_move(at(120.0, 96.0), Direction::Up, goals)
    };
    assert_eq!(way(Cell::Brick, 16), Some(Direction::Right));
    assert_eq!(way(Cell::Brick, 0), Some(Direction::Up));
    assert_eq!(way(Cell::Water, 0), Some(Direction::Left));
}

#[test]
fn an_enemy_stopped_by_a_players_corner_goes_round_instead_of_shooting_past() {
    let mut arena =
        Arena::new().enemy(Malware::Worm, at(120.0, 88.0), Direction::Down).player_at(at(133.0, 104.0));
    arena.world.enemies[0].goal = Goal::Core;
    let mut sim = arena.start(hz(60));
    run(&mut sim, 10, Pad::default());
    assert_ne!(sim.world().enemies[0].position, at(120.0, 88.0));
}

#[test]
fn an_enemy_holds_fire_for_0_3_seconds_after_a_turn() {
    let mut arena = Arena::new().enemy(Malware::Ransomware, at(8.0, 8.0), Direction::Up);
    arena.world.enemies[0].reload = Some(Timer::once(0.001));
    let mut sim = arena.start(hz(60));
    assert_eq!(steps_until(&mut sim, |world| world.enemies[0].facing == Direction::Right), 1);
    assert_eq!(steps_until(&mut sim, |world| !world.shots.is_empty()), 18);
}
