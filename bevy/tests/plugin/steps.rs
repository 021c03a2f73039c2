use std::sync::atomic::{AtomicU64, Ordering};

use bevy_tickwright::LogFrames;
use tickwright::file::MemoryFile;

use super::*;

const MS: Duration = Duration::from_millis(1);

#[derive(Resource, Default)]
struct Seen(Vec<(u64, Duration, Duration)>);

fn noting_steps(app: &mut App) {
    let note = |game_loop: Res<GameLoop>, time: Res<Time>, mut seen: ResMut<Seen>| {
        seen.0.push((game_loop.step(), time.delta(), time.elapsed()));
    };
    app.init_resource::<Seen>().add_systems(FixedUpdate, note);
}

#[test]
fn ten_seconds_at_sixty_hertz_are_exactly_that_at_any_frame_rate() {
    for fps in [10, 50, 250] {
        for mut app in both_apps(|app| noting_steps(app.insert_resource(Time::<Fixed>::from_hz(60.0)))) {
            (0..10 * fps).for_each(|_| app.frame(frame_at(fps)));
            let seen = &app.world().resource::<Seen>().0;
            assert_eq!((seen.len(), seen[599].0, seen[599].2), (600, 600, Duration::from_secs(10)));
        }
    }
}

#[test]
fn the_plugin_may_come_before_bevys_own() {
    let mut app = App::new();
    noting_steps(app.add_plugins((TickwrightPlugin, TimePlugin)));
    app.steps(11);
    assert_eq!(app.world().resource::<Seen>().0.len(), 10);
}

#[test]
fn a_test_that_advances_by_timesteps_gets_that_many_steps_of_that_length() {
    let seconds = [1.0 / 30.0, 1.0 / 60.0, 1.0 / 59.94, 1.0 / 144.0, f64::from(1.0_f32 / 30.0), 0.007, 0.2];
    for fixed in seconds.map(Time::<Fixed>::from_seconds) {
        for mut app in both_apps(|app| noting_steps(app.insert_resource(fixed))) {
            app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
            for step in 1..=200 {
                app.update();
                assert_eq!(app.step_number(), step, "{:?}", fixed.timestep());
            }
            let length = app.world().resource::<Seen>().0[0].1;
            assert!(length.abs_diff(fixed.timestep()).as_nanos() < 5, "{length:?}");
        }
    }
}

#[test]
fn update_sees_the_frames_time_and_how_far_the_next_step_is() {
    for mut app in both_apps(|_| ()) {
        app.frame(STEP * 5 / 4);
        assert_eq!(app.world().resource::<Time>().delta(), STEP * 5 / 4);
        assert_eq!(app.world().resource::<Time<Fixed>>().overstep_fraction(), 0.25);
    }
}

#[test]
fn virtual_time_pauses_speeds_up_and_clamps_the_steps() {
    for mut app in both_apps(|_| ()) {
        let mut steps_after = |change: fn(&mut World), elapsed| {
            let before = app.step_number();
            change(app.world_mut());
            (0..4).for_each(|_| app.frame(elapsed));
            app.step_number() - before
        };
        assert_eq!(steps_after(|world| world.resource_mut::<Time<Virtual>>().pause(), STEP), 0);
        assert_eq!(steps_after(|world| world.resource_mut::<Time<Virtual>>().unpause(), STEP), 4);
        assert_eq!(steps_after(|world| world.resource_mut::<GameLoop>().single_step(), STEP), 1);
        assert_eq!(steps_after(|world| world.resource_mut::<Time<Virtual>>().unpause(), STEP / 2), 3);
        assert_eq!(
            steps_after(|world| world.resource_mut::<Time<Virtual>>().set_relative_speed(2.0), STEP),
            8
        );
        assert_eq!(
            steps_after(|world| world.resource_mut::<Time<Virtual>>().set_max_delta(STEP), STEP * 9),
            8
        );
        assert_eq!(steps_after(|world| world.resource_mut::<Time<Fixed>>().set_timestep(STEP * 2), STEP), 4);
    }
}

fn at_step(number: u64, ask: fn(&mut GameLoop)) -> [App; 2] {
    both_apps(|app| {
        app.add_systems(FixedUpdate, move |mut game_loop: ResMut<GameLoop>| {
            if game_loop.step() == number {
                ask(&mut game_loop);
            }
        });
    })
}

#[test]
fn a_step_can_stop_slow_and_end_the_steps_in_mid_frame() {
    type Ask = fn(&mut GameLoop);
    let asks: [(Ask, _); 3] = [
        (|game_loop| game_loop.hit_stop(STEP * 10), [2, 22]),
        (|game_loop| game_loop.slow_motion(0.5, STEP * 12), [5, 26]),
        (GameLoop::quit, [2, 2]),
    ];
    for (ask, expected) in asks {
        for mut app in at_step(2, ask) {
            app.frame(STEP * 8);
            let at_once = app.step_number();
            app.steps(24);
            assert_eq!([at_once, app.step_number()], expected);
        }
    }
}

#[derive(Message, Clone, Debug, PartialEq)]
struct Thud(u8);

#[test]
fn an_emitted_message_arrives_once() {
    for mut app in at_step(2, |game_loop| game_loop.emit(Thud(7))) {
        app.add_message::<Thud>().frame(STEP * 3);
        assert_eq!(app.messages::<Thud>(), [Thud(7)]);
        app.world_mut().resource_mut::<GameLoop>().emit(Thud(8));
        app.steps(1);
        assert_eq!(app.messages::<Thud>(), [Thud(8)]);
    }
}

#[test]
fn steps_that_cost_more_than_they_last_slow_the_game_and_not_the_frames() {
    static MILLIS: AtomicU64 = AtomicU64::new(0);
    let now = || MS * MILLIS.load(Ordering::Relaxed) as u32;
    for mut app in
        both_apps(|app| _ = app.add_systems(FixedUpdate, || _ = MILLIS.fetch_add(20, Ordering::Relaxed)))
    {
        app.world_mut().resource_mut::<GameLoop>().set_stopwatch(now);
        let mut frame = STEP;
        for _ in 0..200 {
            let start = now();
            app.frame(frame);
            frame = now() - start + MS;
        }
        assert!(frame < MS * 70, "{frame:?}");
    }
}

#[test]
fn frames_are_logged_as_csv() {
    for mut app in both_apps(|_| ()) {
        let file = MemoryFile::new();
        app.insert_resource(LogFrames::new(file.clone()).unwrap());
        [MS * 32, MS * 300].into_iter().for_each(|elapsed| app.frame(elapsed));
        drop(app);
        assert_eq!(
            String::from_utf8(file.bytes()).unwrap(),
            "frame,elapsed_ms,input_ms,update_ms,draw_ms,wait_ms,steps,dropped_ms,latency_ms\n\
             1,32.000000,0.000000,0.000000,0.000000,32.000000,2,0.000000,\n\
             2,300.000000,0.000000,0.000000,0.000000,300.000000,16,50.000000,\n"
        );
    }
}
