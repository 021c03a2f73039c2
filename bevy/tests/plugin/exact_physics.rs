//! avian with everything at once: a pile that sleeps, joints, a motor, sensors, casters, spawns and despawns.

use avian2d::prelude::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy_tickwright::tickwright_net::Options;
use bevy_tickwright::{Findings, SaveAvian2dPlugin};
use serde::{Deserialize, Serialize};

use super::netplay::{link_up, mashing, play};
use super::*;

#[derive(Component, Clone, Serialize, Deserialize)]
struct Gun(f32);

#[derive(Component, Clone, Serialize, Deserialize)]
struct Shot(u64);

#[derive(Component, Clone, Serialize, Deserialize)]
struct Boxed;

/// A hash of the collisions in their order, as the next step's systems and as observers get them.
#[derive(Resource, Clone, Default, Serialize, Deserialize)]
struct Log(u64);

fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

fn build(mut commands: Commands) {
    commands.spawn_batch(
        [-10.0, 0.0, 10.0].map(|x| (RigidBody::Static, Collider::rectangle(10.0, 1.0), at(x, -0.5))),
    );
    for (x, y) in [(-0.52, 0.5), (0.52, 0.5), (0.0, 1.5), (4.0, 0.5), (4.0, 1.5)] {
        let looks = (TransformInterpolation, CollidingEntities::default());
        commands.spawn((
            Boxed,
            RigidBody::Dynamic,
            Collider::rectangle(1.0, 1.0),
            at(x, y),
            GravityScale(1.5),
            looks,
        ));
    }
    let mut link = commands.spawn((RigidBody::Static, at(-6.0, 4.0))).id();
    for index in 1..=3 {
        let next =
            commands.spawn((RigidBody::Dynamic, Collider::circle(0.3), at(-6.0 - index as f32, 4.0))).id();
        let mut joint = commands.spawn(RevoluteJoint::new(link, next).with_local_anchor2(Vec2::X));
        // Joints of several archetypes.
        if index == 2 {
            joint.insert((JointDamping { linear: 0.5, angular: 0.5 }, JointCollisionDisabled));
        }
        link = next;
    }
    let hub = commands.spawn((RigidBody::Static, at(8.0, 2.0))).id();
    let arms =
        children![(Collider::rectangle(2.0, 0.2), at(0.3, 0.0)), (Collider::circle(0.2), at(1.3, 0.0))];
    let wheel = commands.spawn((RigidBody::Dynamic, at(8.0, 2.0), arms)).id();
    commands.spawn(
        RevoluteJoint::new(hub, wheel).with_motor(
            AngularMotor::new(MotorModel::AccelerationBased { stiffness: 0.0, damping: 5.0 })
                .with_target_velocity(2.0),
        ),
    );
    commands.spawn((Collider::circle(1.5), Sensor, CollisionEventsEnabled, at(0.0, 2.0)));
    commands.spawn((RayCaster::new(Vec2::new(5.0, 3.0), Dir2::NEG_Y), at(0.0, 0.0)));
    commands.spawn_batch([Gun(-3.0), Gun(-0.2), Gun(4.3)]);
}

/// The pile falls asleep before the guns begin, in the order of their query.
fn fire(mut commands: Commands, game_loop: Res<GameLoop>, inputs: Res<Inputs<bool>>, guns: Query<&Gun>) {
    let step = game_loop.step();
    let pressed = (0..inputs.players()).filter(|&player| *inputs.get(player)).count() as f32;
    for gun in guns.iter().filter(|_| step >= 60 && step.is_multiple_of(20)) {
        let motion = (LinearVelocity(Vec2::new(pressed, -9.0)), CollisionEventsEnabled);
        commands.spawn((Shot(step + 37), RigidBody::Dynamic, Collider::circle(0.3), at(gun.0, 4.0), motion));
    }
}

fn log(mut started: MessageReader<CollisionStart>, places: Query<&Position>, mut log: ResMut<Log>) {
    for place in started.read().filter_map(|start| places.get(start.collider1).ok()) {
        log.0 = log.0.wrapping_mul(31).wrapping_add(place.x.to_bits().into());
    }
}

/// All this happens after the physics.
fn meddle(
    mut commands: Commands,
    game_loop: Res<GameLoop>,
    shots: Query<(Entity, &Shot)>,
    mut boxes: Query<(Entity, &Saved, &mut Position, &mut LinearVelocity), With<Boxed>>,
    joints: Query<Entity, With<JointDamping>>,
) {
    let step = game_loop.step();
    shots.iter().filter(|(_, shot)| shot.0 == step).for_each(|(shot, _)| commands.entity(shot).despawn());
    let mut boxes: Vec<_> = boxes.iter_mut().sort::<&Saved>().collect();
    match step {
        55 => boxes[4].3.x = 0.5,
        70 => boxes[3].2.y += 3.0,
        90 => commands.entity(boxes[0].0).despawn(),
        110 => joints.iter().for_each(|joint| commands.entity(joint).despawn()),
        _ => {}
    }
}

fn app() -> App {
    let mut app = timeline_app();
    app.add_plugins((TransformPlugin, PhysicsPlugins::default(), SaveAvian2dPlugin))
        .init_resource::<Log>()
        .add_systems(Startup, build)
        .add_systems(FixedUpdate, (fire, log).chain())
        .add_systems(FixedLast, meddle)
        .add_observer(|_: On<CollisionEnd>, mut log: ResMut<Log>| log.0 = log.0.wrapping_mul(37))
        .save_entities_with::<Gun>()
        .save_component::<Shot>()
        .save_component::<Boxed>()
        .save_resource::<Log>()
        .finish();
    app.frame(Duration::ZERO);
    app
}

#[test]
fn a_rewind_and_a_load_in_a_new_game_go_on_exactly() {
    let mut played = app();
    let file = played.record();
    let (mut past, mut most_asleep) = (Vec::new(), 0);
    for step in 0..160 {
        past.push((played.checksum(), [45, 55, 70, 82, 90, 110].contains(&step).then(|| played.save())));
        (0..2).for_each(|_| played.frame(STEP / 2));
        most_asleep = most_asleep.max(played.count::<With<Sleeping>>());
    }
    assert_eq!((most_asleep, played.with(|it| Ok(it.runner().sim().history()))), (5, 0..=160));
    assert!(played.count::<With<Sleeping>>() < 4 && played.world().resource::<Log>().0 != 0);
    assert_eq!(played.world().resource::<Findings>().iter().collect::<Vec<_>>(), [""; 0]);

    for (step, save) in
        past.iter().enumerate().filter_map(|(step, (_, save))| Some((step, save.as_ref()?))).rev()
    {
        let mut loaded = app();
        loaded.load(save);
        played.with(|timeline| timeline.runner().seek(step as u64));
        for (later, (expected, _)) in past.iter().enumerate().skip(step).take(25) {
            assert_eq!([loaded.checksum(), played.checksum()], [*expected; 2], "step {later}, from {step}");
            loaded.steps(1);
            played.steps(1);
        }
    }
    played.assert_verifies(&file, app());
}

#[test]
fn it_passes_the_check() {
    bevy_tickwright::check_determinism(app(), 120, |_: In<Seat>, it: Res<GameLoop>| it.step() > 90).unwrap();
}

#[test]
fn a_rollback_match_ends_alike() {
    let mut apps = [app(), app()];
    let link = link_up(&mut apps, Options::rollback(), 160);
    play(&link, &mut apps, mashing(|app, _| assert!(app.messages::<bevy_tickwright::Failed>().is_empty())));
    let ends = apps.map(|mut app| {
        app.with(|it| Ok((it.runner().steps(), Checksum::of(it.runner().latest_frame().current())?)))
    });
    assert_eq!((ends[0].0, ends[0]), (160, ends[1]));
}

/// Without warm starting a tall stack sinks and sways, and our order of solving must not make joints behave otherwise.
#[test]
fn a_stack_stands_and_a_chain_swings_as_they_do_in_plain_avian() {
    let scene = |mut commands: Commands| {
        commands.spawn((RigidBody::Static, Collider::rectangle(10.0, 1.0), at(0.0, -0.5)));
        let stack = (0..8).map(|it| {
            (RigidBody::Dynamic, Collider::rectangle(1.0, 1.0), SleepingDisabled, at(0.0, 0.5 + it as f32))
        });
        commands.spawn_batch(stack.collect::<Vec<_>>());
        let mut link = commands.spawn((RigidBody::Static, at(-9.0, 9.0))).id();
        for x in [-10.0, -11.0] {
            let next = commands.spawn((RigidBody::Dynamic, Collider::circle(0.3), at(x, 9.0))).id();
            commands.spawn((
                RevoluteJoint::new(link, next).with_local_anchor2(Vec2::X),
                JointDamping { linear: 1.0, angular: 1.0 },
            ));
            link = next;
        }
    };
    let places = |mut app: App| {
        app.add_plugins((TransformPlugin, PhysicsPlugins::default())).add_systems(Startup, scene).finish();
        app.steps(100);
        let mut all: Vec<_> = app.world_mut().query::<&Position>().iter(app.world()).map(|it| it.0).collect();
        all.sort_by(|one, other| one.y.total_cmp(&other.y));
        all
    };
    let mut ours = timeline_app();
    ours.add_plugins(SaveAvian2dPlugin);
    let (ours, plain) = (places(ours), places(bare_app()));
    assert!(ours.iter().zip(&plain).all(|(ours, plain)| ours.distance(*plain) < 0.01), "{ours:?}\n{plain:?}");
}

type Change = fn(EntityCommands, u64);

/// Things that games do to a body, as a pool or a power-up does. The body has a part, and lies asleep at first.
const CHANGES: [Change; 6] = [
    |mut body, step| match step {
        0 => _ = body.insert(Disabled),
        4 => _ = body.remove::<Disabled>().insert(LinearVelocity(Vec2::X)),
        _ => {}
    },
    |mut body, step| _ = (step == 0).then(|| body.insert(RigidBodyDisabled)),
    |mut body, step| _ = (step == 2).then(|| body.remove::<RigidBody>()),
    |mut body, step| match step {
        0 => _ = body.insert(Mass(9.0)),
        3 => _ = body.remove::<Mass>(),
        _ => {}
    },
    |mut body, step| {
        _ = (step == 1).then(|| body.entry::<Transform>().and_modify(|mut it| it.scale.x = 1.4).entity().id())
    },
    |mut body, step| {
        let owner = ColliderOf { body: body.id() };
        (step == 1)
            .then(|| body.commands().spawn((Collider::regular_polygon(0.2, 5), owner, at(0.0, 1.0))).id());
    },
];

#[test]
fn a_body_that_is_disabled_stretched_or_rebuilt_goes_on_exactly_after_a_load() {
    const FIRST: u64 = 14;
    let scene = |mut commands: Commands| {
        commands.spawn((RigidBody::Static, Collider::rectangle(10.0, 1.0), at(0.0, -0.5)));
        let part = (Collider::ellipse(0.2, 0.1), at(0.0, 0.2));
        commands.spawn((Boxed, RigidBody::Dynamic, Collider::circle(0.5), at(0.0, 0.5), children![part]));
    };
    for (index, change) in CHANGES.into_iter().enumerate() {
        let app = || {
            let apply = move |mut commands: Commands,
                              game_loop: Res<GameLoop>,
                              body: Single<Entity, (With<Boxed>, Allow<Disabled>)>| {
                game_loop
                    .step()
                    .checked_sub(FIRST)
                    .into_iter()
                    .for_each(|step| change(commands.entity(*body), step));
            };
            let mut app = timeline_app();
            app.add_plugins((TransformPlugin, PhysicsPlugins::default(), SaveAvian2dPlugin));
            app.insert_resource(TimeToSleep(0.05)).save_component::<Boxed>();
            app.add_systems(Startup, scene).add_systems(FixedUpdate, apply).finish();
            app.frame(Duration::ZERO);
            app
        };
        let (mut played, mut loaded) = (app(), app());
        played.steps(FIRST as u32 - 1);
        assert_eq!(played.count::<With<Sleeping>>(), 1);
        let past: Vec<_> = (0..8).map(|_| ((played.save(), played.checksum()), played.steps(1)).0).collect();
        for (step, pair) in past.windows(2).enumerate().rev() {
            loaded.load(&pair[0].0);
            loaded.steps(1);
            assert_eq!(loaded.checksum(), pair[1].1, "change {index}, step {step}");
        }
    }
}

#[test]
fn a_collision_that_is_ended_after_the_physics_reaches_its_observer() {
    let mut app = timeline_app();
    app.add_plugins((TransformPlugin, PhysicsPlugins::default(), SaveAvian2dPlugin)).init_resource::<Log>();
    app.add_observer(|start: On<CollisionStart>, mut commands: Commands| {
        _ = commands.entity(start.collider1).insert(ColliderDisabled)
    })
    .add_observer(|_: On<CollisionEnd>, mut log: ResMut<Log>| log.0 += 1)
    .finish();
    app.world_mut().spawn((Collider::circle(1.0), Sensor, CollisionEventsEnabled));
    app.world_mut().spawn((RigidBody::Dynamic, Collider::circle(1.0)));
    app.steps(6);
    assert_eq!(app.world().resource::<Log>().0, 1);
}
