//! A frame with one step of avian that can be saved and rolled back, beside one of plain avian.

use std::time::Duration;

use anyhow::Result;
use avian2d::prelude::{Collider, PhysicsPlugins, RigidBody, SleepingDisabled};
use bevy::prelude::{App, In, TaskPoolPlugin, Transform, TransformPlugin};
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_tickwright::{SaveAvian2dPlugin, Seat, TimelinePlugin};

use crate::measure::{cpu_seconds, in_turns};
use crate::table::{Line, Target};

const REPEATS: u32 = 10;
const STACK_HEIGHT: u32 = 5;

pub fn row() -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    for (count, is_awake, name) in
        [(50, true, "50 boxes"), (1000, true, "1,000 boxes"), (1000, false, "1,000 sleeping boxes")]
    {
        let mut apps = [true, false].map(|is_saved| stacks(count, is_awake, is_saved));
        let rounds = in_turns(21, |side| {
            let frames = || {
                for _ in 0..REPEATS {
                    apps[side].update();
                }
                Ok(())
            };
            Ok(cpu_seconds(frames)? * 1e6 / f64::from(REPEATS))
        })?;
        lines.push(Line::new(format!("A step of {name}, µs"), "plain avian", rounds.middle(), Target::None));
    }
    Ok(lines)
}

fn stacks(count: u32, is_awake: bool, is_saved: bool) -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, PhysicsPlugins::default()));
    if is_saved {
        app.add_plugins((TimelinePlugin::new("stacks", |_: In<Seat>| ()), SaveAvian2dPlugin));
    }
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_micros(15_625))).finish();
    let world = app.world_mut();
    world.spawn((RigidBody::Static, Collider::rectangle(1000.0, 1.0), Transform::from_xyz(0.0, -0.5, 0.0)));
    for index in 0..count {
        let place =
            Transform::from_xyz((index / STACK_HEIGHT * 2) as f32, (index % STACK_HEIGHT) as f32 + 0.5, 0.0);
        let mut body = world.spawn((RigidBody::Dynamic, Collider::rectangle(1.0, 1.0), place));
        if is_awake {
            body.insert(SleepingDisabled);
        }
    }
    // The stacks settle.
    for _ in 0..200 {
        app.update();
    }
    app
}
