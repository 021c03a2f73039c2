//! No shot passes through anything, however long the step.

use tickwright::{Game, Rng};

use super::*;

/// The player's own shot, and one that crosses the field in a quarter of a second.
const SPEEDS: [f32; 2] = [170.0, 900.0];
const ME: Shooter = Shooter::Player(0);
const FOE: Shooter = Shooter::Enemy(0);

/// Plays a scene until its shots are gone, at every rate from 4 to 64 Hz and some above, and checks that
/// they ended in exactly one effect, near a place.
fn always_ends_at(scene: impl Fn(f32) -> Arena, place: Point, is_right: fn(&Effect) -> Option<[f32; 2]>) {
    for speed in SPEEDS {
        let Arena { game, world } = scene(speed);
        for rate in (4..=64).chain([120, 144, 240, 1000]) {
            let mut sim = Sim::new(game.clone(), world.clone()).with_timestep(hz(rate));
            let mut effects = Vec::new();
            while !sim.world().shots.is_empty() {
                sim.step(&[]);
                effects.extend(sim.effects().iter().map(is_right));
            }
            let is_near = |[x, y]: [f32; 2]| at(x, y).distance(place) < 0.05;
            assert!(
                matches!(effects[..], [Some(end)] if is_near(end)),
                "{speed} px/s at {rate} Hz: {effects:?}"
            );
        }
    }
}

fn deflection(effect: &Effect) -> Option<[f32; 2]> {
    if let Effect::Deflected { at, .. } = effect { Some(*at) } else { None }
}

#[test]
fn a_shot_stops_at_a_wall_one_cell_thick() {
    let scene = |speed| {
        Arena::new().fill(Cell::Silicon, 20..21, 0..26).shot(ME, at(9.3, 24.0), Direction::Right, speed)
    };
    always_ends_at(scene, at(158.0, 24.0), deflection);
}

#[test]
fn a_shot_stops_at_the_first_tank_in_its_way() {
    let scene = |speed| {
        let arena = Arena::new().enemy(Malware::Worm, at(176.0, 24.0), Direction::Up).frozen();
        arena.enemy(Malware::Worm, at(160.0, 33.0), Direction::Up).shot(
            ME,
            at(9.3, 24.0),
            Direction::Right,
            speed,
        )
    };
    let kill =
        |effect: &Effect| if let Effect::EnemyDestroyed { at, .. } = effect { Some(*at) } else { None };
    always_ends_at(scene, at(160.0, 33.0), kill);
}

#[test]
fn shots_that_meet_head_on_cancel() {
    let scene = |speed| {
        let arena = Arena::new().shot(FOE, at(230.0, 27.0), Direction::Left, speed);
        arena.shot(ME, at(10.0, 24.0), Direction::Right, speed)
    };
    always_ends_at(scene, at(118.0, 24.0), deflection);
}

#[test]
fn shots_that_meet_at_a_crossing_cancel() {
    let scene = |speed| {
        let arena = Arena::new().shot(FOE, at(200.0, 174.0), Direction::Up, speed);
        arena.shot(ME, at(50.0, 24.0), Direction::Right, speed)
    };
    always_ends_at(scene, at(196.0, 24.0), deflection);
}

#[test]
fn a_wall_between_two_shots_takes_them_both() {
    let arena =
        Arena::new().fill(Cell::Brick, 15..16, 0..26).shot(FOE, at(140.0, 24.0), Direction::Left, 170.0);
    let mut sim = arena.shot(ME, at(100.0, 24.0), Direction::Right, 170.0).start(hz(4));
    sim.step(&[]);
    assert!(matches!(sim.effects(), [Effect::BrickHit { by_player: false, .. }, Effect::BrickHit { .. }]));
}

#[test]
fn a_tank_cannot_drive_through_a_shot() {
    for rate in 1..=30 {
        let mut sim = Arena::new().shot(FOE, at(131.0, 104.0), Direction::Left, 90.0).start(hz(rate));
        run(&mut sim, rate, holding(&[Button::Right]));
        assert_eq!(player(&sim).lives, 2, "at {rate} Hz");
    }
}

/// Four players mash their buttons through every stage, with steps of any length up to a quarter second.
#[test]
fn nothing_ever_overlaps_a_wall_and_no_shot_crosses_one() {
    let mut rng = Rng::new(5);
    let mut shots_followed = 0;
    for game in Edition::ALL.map(Tanks::new) {
        for stage in 1..=game.stage_count() {
            let sim = Sim::new(game.clone(), game.world_at_stage(stage, 3, 4)).with_players(4).unwrap();
            let mut sim = sim.with_timestep(Timestep::capped(0.25).unwrap());
            while sim.world().screen == Screen::Play && sim.steps() < 600 {
                let before = sim.world().clone();
                let pads = [(); 4]
                    .map(|()| holding(&[Button::from(Direction::ALL[rng.below(4) as usize]), Button::Fire]));
                sim.step_for(0.25 * rng.unit() * rng.unit(), &pads);
                game.validate(sim.world()).unwrap();
                shots_followed += check_step(&before, sim.world());
            }
        }
    }
    assert!(shots_followed > 10_000, "only {shots_followed}");
}

/// Checks by sampling points, so that it shares no geometry with the rules. Returns the shots checked.
fn check_step(before: &World, after: &World) -> usize {
    for point in after.tanks().flat_map(corners) {
        assert!(after.terrain.at(point).is_some_and(|cell| !cell.stops_tanks()), "a tank is at {point:?}");
    }
    let flights = after
        .shots
        .iter()
        .filter_map(|shot| Some((before.shots.iter().find(|old| old.id == shot.id)?, shot)));
    let check = |(old, shot): &(&Shot, &Shot)| {
        for pixel in 0..=old.position.distance(shot.position) as u16 {
            for point in corners(old.body().moved(shot.direction, pixel.into())) {
                // A wall broken or raised during the step may have been open when the shot went by.
                let is_wall = |world: &World| world.terrain.at(point).is_none_or(Cell::stops_shots);
                assert!(!(is_wall(before) && is_wall(after)), "{old:?} went through {point:?}");
            }
        }
    };
    flights.inspect(check).count()
}

/// With the middles of its sides, and its centre.
pub(super) fn corners(Square { center, radius }: Square) -> impl Iterator<Item = Point> {
    let offsets = [0.01 - radius, 0.0, radius - 0.01];
    offsets.into_iter().flat_map(move |x| offsets.map(|y| at(center.x + x, center.y + y)))
}
