//! The example.

#[path = "../../examples/breakout/game.rs"]
mod game;
#[path = "../../examples/breakout/timeline.rs"]
mod timeline;

use bevy_tickwright::tickwright_net::{Conditions, LinkEnd, Options, SimulatedLink};
use bevy_tickwright::{Failed, check_determinism};
use game::{Ball, Brick, Intent, Paddle, Score};

use super::*;

type Breakout = Timeline<Intent>;

fn app() -> App {
    let mut app = bare_app();
    app.add_plugins((game::plugin, timeline::plugin));
    app.register_required_components::<Ball, Blended>().register_required_components::<Paddle, Blended>();
    app
}

/// Follows the ball with the arrows, and taps Space.
fn press_keys(app: &mut App, player: usize) {
    let x = |app: &App, entity| app.world().get::<Transform>(entity).unwrap().translation.x;
    let (ball, paddle) = (app.all::<Ball>()[0].0, app.all::<Paddle>()[player].0);
    let lead = x(app, ball) - x(app, paddle);
    app.key(KeyCode::ArrowLeft, lead < -30.0);
    app.key(KeyCode::ArrowRight, lead > 30.0);
    app.key(KeyCode::Space, app.step_number() % 40 < 3);
}

fn outcome(app: &mut App) -> (u64, u32, Vec<Vec3>) {
    let bricks = app
        .all::<Brick>()
        .into_iter()
        .map(|(brick, _)| app.world().get::<Transform>(brick).unwrap().translation);
    let bricks = bricks.collect();
    (app.step_number(), app.world().resource::<Score>().0, bricks)
}

fn assert_plays_back(file: &MemoryFile, expected: &(u64, u32, Vec<Vec3>)) {
    for fps in [30, 240] {
        let mut app = app();
        app.frame(Duration::ZERO);
        let replay = GameFile::from_bytes(&file.bytes()).unwrap();
        app.world_mut().timeline(|it: &mut Breakout| it.watch(replay).map(drop)).unwrap();
        while !app.world().resource::<GameLoop>().has_quit() {
            app.key(KeyCode::ArrowLeft, true);
            app.frame(frame_at(fps));
            assert!(app.messages::<Failed>().is_empty());
        }
        assert_eq!(outcome(&mut app), *expected, "{fps} fps");
        app.world_mut().timeline(|it: &mut Breakout| it.playback().unwrap().verify()).unwrap();
    }
}

#[test]
fn one_line_keeps_a_tap_that_plain_bevy_loses() {
    let is_served = |plugin: fn(&mut App)| {
        let mut app = bare_app();
        app.add_plugins((game::plugin, plugin)).frame(Duration::ZERO);
        [true, false].into_iter().for_each(|down| app.key(KeyCode::Space, down));
        (0..240).for_each(|_| app.frame(frame_at(240)));
        app.world().resource::<Score>().0 > 0
    };
    assert_eq!((is_served(|_| ()), is_served(|app| _ = app.add_plugins(TickwrightPlugin))), (false, true));
}

#[test]
fn a_replay_with_a_rewind_and_a_load_verifies_at_30_and_240_fps() {
    let (mut app, file) = (app(), MemoryFile::new());
    app.frame(Duration::ZERO);
    let begin = |it: &mut Breakout| it.runner().keep_history(1 << 22).and(it.runner().record(file.clone()));
    app.world_mut().timeline(begin).unwrap();
    let mut save = Vec::new();
    for frame in 0..3000 {
        press_keys(&mut app, 0);
        app.frame(frame_at(144));
        let meddle = |it: &mut Breakout| match frame {
            500..600 => it.rewind(0.02),
            1000 => it.runner().sim().save().map(|bytes| save = bytes),
            1500 => it.runner().load(&GameFile::from_bytes(&save)?),
            2999 => it.runner().stop_recording(),
            _ => Ok(()),
        };
        app.world_mut().timeline(meddle).unwrap();
    }
    let played = outcome(&mut app);
    assert!(played.1 > 3 && played.2.len() == 50 - played.1 as usize, "{played:?}");
    assert_plays_back(&file, &played);
}

#[test]
fn two_apps_finish_a_rollback_match_in_agreement() {
    let link = SimulatedLink::new(1, Conditions::perfect().with_delay(0.07).with_loss(0.05));
    let (here, there, file) = (link.add_end(), link.add_end(), MemoryFile::new());
    let mut apps = [app(), app()];
    apps.iter_mut().for_each(|app| app.frame(Duration::ZERO));
    let address = here.address();
    let host =
        |it: &mut Breakout| it.host(2, Options::rollback(), here).map(|session| session.set_last_step(1500));
    apps[0].world_mut().timeline(host).unwrap();
    let join = |it: &mut Breakout| {
        let session = it.join(there, address);
        session.set_last_step(1500);
        session.record(file.clone())
    };
    apps[1].world_mut().timeline(join).unwrap();

    // The host draws at 240 fps, and the guest at 30.
    for tick in 0..7200 {
        link.advance(frame_at(240));
        for (player, every) in [(0, 1), (1, 8)].into_iter().filter(|(_, every)| tick % every == 0) {
            press_keys(&mut apps[player], player);
            apps[player].frame(frame_at(240) * every);
        }
    }
    let [host, guest] = apps.each_mut().map(|app| {
        let session = |it: &mut Breakout| {
            let session = it.session::<LinkEnd>().unwrap();
            assert!(session.error().is_none() && session.stats().rollbacks > 10, "{:?}", session.error());
            Checksum::of(session.confirmed().unwrap().world())
        };
        (app.world_mut().timeline(session).unwrap(), outcome(app))
    });
    assert!(host == guest && host.1.0 == 1500 && host.1.1 > 3, "{host:?}\n{guest:?}");
    assert_plays_back(&file, &host.1);
}

#[test]
fn it_passes_the_check() {
    let bot = |In(seat): In<Seat>, game_loop: Res<GameLoop>| Intent {
        steer: (game_loop.step() / (20 + 7 * seat.player as u64) % 3) as i8 - 1,
        serve: game_loop.step().is_multiple_of(30),
    };
    check_determinism(app(), 400, bot).unwrap();
}
