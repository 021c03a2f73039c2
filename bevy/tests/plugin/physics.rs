//! avian steps in `FixedPostUpdate`, on `Time<Fixed>`.

use avian2d::prelude::*;

use super::*;

/// A ball that is thrown onto a floor: its true place after each step, and its place on show in each frame.
fn throw(plugin: fn(&mut App), fps: u32) -> (Vec<Vec2>, Vec<Vec2>) {
    #[derive(Resource, Default)]
    struct Path(Vec<Vec2>);
    let note = |ball: Single<&Position, With<Blended>>, mut path: ResMut<Path>| path.0.push(ball.0);
    let mut app = bare_app();
    app.add_plugins((TransformPlugin, PhysicsPlugins::default(), plugin));
    app.init_resource::<Path>().add_systems(FixedLast, note).finish();
    let world = app.world_mut();
    world.spawn((RigidBody::Static, Collider::rectangle(100.0, 1.0)));
    let ball = (RigidBody::Dynamic, Collider::circle(0.5), LinearVelocity(Vec2::X), Restitution::new(0.8));
    let ball = world.spawn((ball, Transform::from_xyz(0.0, 4.0, 0.0), Blended::default())).id();
    let shown = (0..=3 * fps).map(|_| {
        app.frame(frame_at(fps));
        app.world().get::<GlobalTransform>(ball).unwrap().translation().truncate()
    });
    let shown = shown.collect();
    (app.world().resource::<Path>().0[..190].to_vec(), shown)
}

#[test]
fn avian_plays_as_it_does_on_bevys_loop_and_is_drawn_smoothly() {
    let (plain, plain_shown) = throw(|_| (), 240);
    assert!(plain.iter().all(|at| at.y > 0.8) && plain.is_sorted_by_key(|at| at.x) && plain[189].y < 1.5);
    for fps in [30, 240] {
        assert_eq!(throw(|app| _ = app.add_plugins(TickwrightPlugin), fps).0, plain, "{fps} fps");
    }
    let frames_still = |shown: &[Vec2]| shown[10..130].windows(2).filter(|pair| pair[0] == pair[1]).count();
    let (_, shown) = throw(|app| _ = app.add_plugins(TickwrightPlugin), 240);
    assert!(frames_still(&plain_shown) > 80 && frames_still(&shown) == 0);
}

#[test]
fn the_check_asks_for_the_plugin_that_saves_avians_state() {
    let mut app = timeline_app();
    app.add_plugins((TransformPlugin, PhysicsPlugins::default())).save_component::<Transform>();
    app.world_mut().spawn((RigidBody::Static, Collider::rectangle(100.0, 1.0)));
    app.world_mut().spawn((
        RigidBody::Dynamic,
        Collider::circle(0.5),
        Transform::from_xyz(0.0, 1.2, 0.0),
        Saved::default(),
    ));
    let report = bevy_tickwright::check_determinism(app, 30, |_: In<Seat>| false).unwrap_err().to_string();
    assert!(report.contains("add `SaveAvian2dPlugin`"), "{report}");
}
