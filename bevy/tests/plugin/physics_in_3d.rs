//! avian3d runs on the same code as avian2d, with a few more types.

use avian3d::prelude::*;
use bevy_tickwright::SaveAvian3dPlugin;

use super::*;

fn build(mut commands: Commands) {
    commands.spawn((
        RigidBody::Static,
        Collider::cuboid(20.0, 1.0, 20.0),
        Transform::from_xyz(0.0, -0.5, 0.0),
    ));
    for y in [0.5, 1.5, 2.5] {
        commands.spawn((
            RigidBody::Dynamic,
            Collider::cuboid(1.0, 1.0, 1.0),
            Transform::from_xyz(0.1 * y, y, 0.0),
        ));
    }
    let mut link = commands.spawn((RigidBody::Static, Transform::from_xyz(-6.0, 4.0, 0.0))).id();
    for x in [-7.0, -8.0] {
        let ball = (RigidBody::Dynamic, Collider::sphere(0.3), ConstantLocalTorque::new(0.0, 0.01, 0.0));
        let next = commands.spawn((ball, Transform::from_xyz(x, 4.0, 0.0))).id();
        commands.spawn(SphericalJoint::new(link, next).with_local_anchor2(Vec3::X));
        link = next;
    }
}

fn drop_a_rock(mut commands: Commands) {
    let rock = Collider::convex_hull(vec![Vec3::X, Vec3::Y, Vec3::Z, Vec3::splat(-0.5)]).unwrap();
    commands.spawn((RigidBody::Dynamic, rock, Transform::from_xyz(0.5, 4.0, 0.2)));
}

fn app() -> App {
    let mut app = timeline_app();
    app.add_plugins((TransformPlugin, PhysicsPlugins::default(), SaveAvian3dPlugin))
        .add_systems(Startup, build)
        .add_systems(FixedUpdate, drop_a_rock.run_if(|game_loop: Res<GameLoop>| game_loop.step() == 60))
        .finish();
    app.frame(Duration::ZERO);
    app
}

#[test]
fn a_stack_that_sleeps_and_is_woken_passes_the_check_and_verifies() {
    bevy_tickwright::check_determinism(app(), 110, |_: In<Seat>| false).unwrap();

    let mut played = app();
    let file = played.record();
    played.steps(59);
    assert_eq!(played.count::<With<Sleeping>>(), 3);
    played.steps(50);
    assert_eq!(played.count::<With<Sleeping>>(), 0);
    played.with(|timeline| timeline.rewind(0.3));
    played.steps(30);
    played.assert_verifies(&file, app());
}
