//! What the pictures show, checked in pixels from the CPU back end.

use tickwright::{Game, Pad, Presenter, Timestep};
use tickwright_canvas::Image;

use super::*;
use crate::rules::{Effect, Point, World};

const FRAME: Duration = Duration::from_millis(20);

fn picture(view: &View, frame: &Frame) -> Image {
    let mut canvas = Canvas::new(View::SIZE);
    view.draw(frame, &mut canvas);
    canvas.render(1.0).unwrap()
}

fn between(view: &View, previous: &World, current: &World, alpha: f32) -> Image {
    picture(view, &Presenter::new(previous).frame(current, alpha))
}

fn with_player_at(world: &World, x: f32) -> World {
    let mut world = world.clone();
    world.players[0].position = Point { x, y: 24.0 };
    world
}

/// Zero Day, a few frames after the bot's first kill, with sparks in the air.
fn after_a_kill() -> (View, Runner<Tanks>) {
    let game = Tanks::new(Edition::ZeroDay);
    let (mut view, mut runner) =
        (View::new(&game), Runner::new(Sim::new(game.clone(), game.world_at_stage(1, 1, 1))));
    while !runner
        .latest_frame()
        .effects()
        .iter()
        .any(|effect| matches!(effect, Effect::EnemyDestroyed { .. }))
    {
        view.update(&runner.frame(Duration::from_millis(5), &mut bot::decide));
    }
    (view, runner)
}

#[test]
fn a_tank_is_drawn_between_its_last_two_places() {
    let game = Tanks::new(Edition::Reboot);
    let (view, world) = (View::new(&game), game.world_at_stage(1, 1, 1));
    let [from, middle, to] = [40.0, 42.0, 48.0].map(|x| with_player_at(&world, x));
    assert!(between(&view, &from, &to, 0.25) == picture(&view, &Frame::still(&middle)));
    assert!(between(&view, &from, &to, 0.25) != picture(&view, &Frame::still(&to)));
}

#[test]
fn a_new_tank_does_not_streak_from_where_the_last_one_fell() {
    let game = Tanks::new(Edition::Reboot);
    let (view, world) = (View::new(&game), game.world_at_stage(1, 1, 1));
    let (fallen, mut back) = (with_player_at(&world, 40.0), with_player_at(&world, 200.0));
    back.players[0].id += 1;
    assert!(between(&view, &fallen, &back, 0.5) == picture(&view, &Frame::still(&back)));
}

#[test]
fn the_picture_holds_for_a_hit_stop_of_35_milliseconds_and_then_moves() {
    let (mut view, mut runner) = after_a_kill();
    let mut pictures = Vec::new();
    for _ in 0..14 {
        let frame = runner.frame(Duration::from_millis(5), &mut bot::decide);
        view.update(&frame);
        pictures.push(picture(&view, &frame));
    }
    let longest_hold = pictures.chunk_by(|a, b| a == b).map(<[_]>::len).max();
    assert_eq!(longest_hold, Some(7));
}

#[test]
fn a_pause_holds_the_particles_too() {
    let (mut view, mut runner) = after_a_kill();
    view.update(&runner.frame(Duration::from_millis(150), &mut bot::decide));
    let before = picture(&view, &runner.latest_frame());
    runner.clock_mut().set_paused(true);
    view.update(&runner.frame(FRAME, &mut bot::decide));
    assert!(picture(&view, &runner.latest_frame()) == before);
}

#[test]
fn a_load_clears_the_particles() {
    let (mut view, mut runner) = after_a_kill();
    let fresh = View::new(runner.sim().game());
    assert!(picture(&view, &runner.latest_frame()) != picture(&fresh, &runner.latest_frame()));
    runner.restore(&runner.sim().snapshot().clone());
    view.update(&runner.frame(Duration::ZERO, &mut bot::decide));
    assert!(picture(&view, &runner.latest_frame()) == picture(&fresh, &runner.latest_frame()));
}

#[test]
fn the_demo_plays_on_behind_the_title_and_leaves_the_world_alone() {
    let game = Tanks::new(Edition::Reboot);
    let (mut view, mut runner) = (View::new(&game), Runner::new(Sim::new(game, World::new(1, 1))));
    for _ in 0..4000 {
        view.update(&runner.frame(FRAME, &mut |_, _: &World| Pad::default()));
    }
    assert_eq!((view.demos_played, view.demo.sim().world().stage), (2, 2));
    assert_eq!((runner.sim().world().screen, runner.sim().world().best_score), (Screen::Title, 0));
}

#[test]
fn the_table_keeps_the_five_highest_scores_in_order() {
    let mut view = View::new(&Tanks::new(Edition::Reboot));
    view.set_high_scores(&[3, 9, 1, 7, 5, 8].map(|score| HighScore { score, stage: 1 }));
    assert_eq!(view.high_scores, [9, 8, 7, 5, 3].map(|score| HighScore { score, stage: 1 }));
}

#[test]
fn a_score_is_a_new_best_only_if_no_other_is_as_high() {
    let game = Tanks::new(Edition::Reboot);
    let (mut view, mut world) = (View::new(&game), game.world_at_stage(1, 1, 1));
    world.screen = Screen::GameOver;
    world.score = 500;
    let [beaten, tied, higher] = [400, 500, 600].map(|other| {
        view.set_high_scores(&[500, other].map(|score| HighScore { score, stage: 1 }));
        let image = picture(&view, &Frame::still(&world));
        let mut line = (104..116).flat_map(|y| (0..image.size()[0]).map(move |x| [x, y]));
        line.any(|place| image.pixel(place) == Some(view.look.accent))
    });
    assert_eq!([beaten, tied, higher], [true, false, false]);
}

#[test]
fn every_screen_of_both_games_has_its_own_picture() {
    use Screen::*;
    let mut pictures = Vec::new();
    for game in Edition::ALL.map(Tanks::new) {
        let (view, mut world) = (View::new(&game), game.world_at_stage(game.stage_count(), 1, 4));
        for screen in [Title, Card, Play, Won, Tally, GameOver, Victory] {
            world.screen = screen;
            let image = picture(&view, &Frame::still(&world));
            assert!(!pictures.contains(&image), "{screen:?}");
            pictures.push(image);
        }
    }
}

/// A save can be edited. Whatever number is changed, a world that loads must play and draw.
#[test]
fn no_number_in_a_save_can_crash_the_game() {
    fn numbers(value: &serde_json::Value, path: String) -> Vec<String> {
        match value {
            serde_json::Value::Number(_) => vec![path],
            serde_json::Value::Array(items) => items
                .iter()
                .enumerate()
                .flat_map(|(key, item)| numbers(item, format!("{path}/{key}")))
                .collect(),
            serde_json::Value::Object(items) => {
                items.iter().flat_map(|(key, item)| numbers(item, format!("{path}/{key}"))).collect()
            }
            _ => Vec::new(),
        }
    }
    let game = Tanks::new(Edition::ZeroDay);
    let mut sim = Sim::new(game.clone(), game.world_at_stage(6, 1, 1));
    while sim.world().enemies.len() < 2 || sim.world().shots.len() < 2 {
        sim.step(&[bot::decide(0, sim.world())]);
    }
    let saved = serde_json::to_value(sim.world()).unwrap();
    let (view, mut canvas, mut loaded) = (View::new(&game), Canvas::new(View::SIZE), 0);
    for path in numbers(&saved, String::new()) {
        for number in ["0", "1", "207.9", "255", "4294967295", "18446744073709551615", "-1e30", "1e300"] {
            let mut edited = saved.clone();
            *edited.pointer_mut(&path).unwrap() = number.parse().unwrap();
            let Ok(world) = serde_json::from_value(edited) else { continue };
            if game.validate(&world).is_err() {
                continue;
            }
            let mut sim = Sim::new(game.clone(), world).with_timestep(Timestep::capped(0.25).unwrap());
            for _ in 0..12 {
                sim.step(&[bot::decide(0, sim.world())]);
            }
            view.draw(&Frame::still(sim.world()), &mut canvas);
            loaded += 1;
        }
    }
    assert!(loaded > 100, "only {loaded} edited saves loaded");
}
