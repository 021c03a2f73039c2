//! The Bevy plugin's snapshots and rollbacks, beside bevy_ggrs's. Both sides run the same systems on one thread.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Result, ensure};
use bevy::prelude::{
    App, Bundle, Commands, Component, Entity, FixedUpdate, In, Query, Transform, Vec3, World, default,
};
use bevy::time::TimePlugin;
use bevy_ggrs::{
    AdvanceWorld, ConfirmedFrameCount, LoadWorld, Rollback, RollbackApp, RollbackFrameCount, SaveWorld,
    SnapshotPlugin,
};
use bevy_tickwright::Moment;
use bevy_tickwright::prelude::{SaveApp, Saved, Seat, Timeline, TimelinePlugin, TimelineWorld};
use serde::{Deserialize, Serialize};

use crate::measure::{cpu_seconds, in_turns};
use crate::table::{Line, Target};

/// How far a rollback goes, and how many snapshots each side keeps.
const DEPTH: u32 = 8;
const REPEATS: u32 = 20;
const STEP: Duration = Duration::from_micros(15_625);

#[derive(Clone, Copy, PartialEq)]
enum Work {
    Snapshot,
    Rollback,
    RollbackWithSpawns,
}

pub fn row() -> Result<Vec<Line>> {
    let works = [
        (Work::Snapshot, "A step and its snapshot"),
        (Work::Rollback, "A rollback of 8 steps"),
        (Work::RollbackWithSpawns, "The same, with spawns and despawns"),
    ];
    let mut lines = Vec::new();
    for (count, written) in [(1000, "1,000"), (10_000, "10,000")] {
        for (work, name) in works {
            let mut apps = [App::new(), App::new()];
            let [our_app, their_app] = &mut apps;
            let mut ours = ours(our_app, count, work)?;
            let mut theirs = theirs(their_app, count, work);
            let rounds = in_turns(21, |side| {
                let once: &mut dyn FnMut() -> Result<()> = if side == 0 { &mut ours } else { &mut theirs };
                Ok(cpu_seconds(|| (0..REPEATS).try_for_each(|_| once()))? * 1e6 / f64::from(REPEATS))
            })?;
            drop((ours, theirs));
            let [ours, theirs] = apps.each_mut().map(|app| heights(app.world_mut()));
            ensure!(ours == theirs && ours.len() == count as usize, "the two sides have played differently");
            let work = format!("{name}, {written} entities, µs");
            lines.push(Line::new(work, "bevy_ggrs", rounds.middle(), Target::Ratio(1.0)));
        }
    }
    Ok(lines)
}

#[derive(Component, Clone, Copy, Serialize, Deserialize)]
struct Mote {
    velocity: Vec3,
    steps_left: u32,
}

/// No two are born alike, since a restore would let one stand in for the other.
fn mote<Marker: Bundle + Default>(
    steps_left: u32,
    [lane, generation]: [f32; 2],
) -> (Mote, Transform, Marker) {
    (Mote { velocity: Vec3::Y, steps_left }, Transform::from_xyz(lane, 0.0, generation), default())
}

fn fly<Marker: Bundle + Default>(
    mut commands: Commands,
    mut motes: Query<(Entity, &mut Mote, &mut Transform)>,
) {
    for (entity, mut own, mut transform) in &mut motes {
        transform.translation += own.velocity;
        own.steps_left -= 1;
        if own.steps_left == 0 {
            commands.entity(entity).despawn();
            commands.spawn(mote::<Marker>(100, [transform.translation.x, transform.translation.z + 1.0]));
        }
    }
}

/// With spawns, one entity in a hundred dies in each step, and another is born.
fn populate<Marker: Bundle + Default>(world: &mut World, count: u32, work: Work) {
    for index in 0..count {
        let steps_left = if work == Work::RollbackWithSpawns { 1 + index % 100 } else { u32::MAX };
        world.spawn(mote::<Marker>(steps_left, [index as f32, 0.0]));
    }
}

fn heights(world: &mut World) -> Vec<u32> {
    let mut all: Vec<_> = world.query::<&Transform>().iter(world).map(|it| it.translation.y as u32).collect();
    all.sort_unstable();
    all
}

fn ours(app: &mut App, count: u32, work: Work) -> Result<impl FnMut() -> Result<()>> {
    app.add_plugins((TimePlugin, TimelinePlugin::new("motes", |_: In<Seat>| ())))
        .add_systems(FixedUpdate, fly::<Saved>)
        .save_component::<Mote>()
        .save_component::<Transform>();
    let world = app.world_mut();
    populate::<Saved>(world, count, work);
    let mut start = world.timeline(|it: &mut Timeline<()>| Ok(it.runner().sim().snapshot().clone()))?;
    let mut kept = VecDeque::new();
    Ok(move || {
        let mut keep = |_, moment: &Moment| {
            kept.truncate(DEPTH as usize);
            kept.push_front(moment.clone());
        };
        let frame = |timeline: &mut Timeline<()>| {
            let runner = timeline.runner();
            if work == Work::Snapshot {
                runner.frame(STEP, &mut keep);
            } else {
                runner.restore(&start);
                runner.frame(STEP, &mut keep);
                start = runner.sim().snapshot().clone();
                runner.frame(STEP * (DEPTH - 1), &mut keep);
            }
            Ok(())
        };
        Ok(world.timeline(frame)?)
    })
}

/// What its `handle_requests` does, less the session and the checksums.
fn theirs(app: &mut App, count: u32, work: Work) -> impl FnMut() -> Result<()> {
    app.add_plugins(SnapshotPlugin)
        .add_systems(AdvanceWorld, fly::<Rollback>)
        .rollback_component_with_copy::<Mote>()
        .rollback_component_with_copy::<Transform>();
    let world = app.world_mut();
    populate::<Rollback>(world, count, work);
    world.run_schedule(SaveWorld);
    let mut start = 0;
    move || {
        if work != Work::Snapshot {
            world.resource_mut::<RollbackFrameCount>().0 = start;
            world.run_schedule(LoadWorld);
        }
        start += 1;
        for frame in (start..).take(if work == Work::Snapshot { 1 } else { DEPTH as usize }) {
            world.resource_mut::<RollbackFrameCount>().0 = frame;
            world.resource_mut::<ConfirmedFrameCount>().0 = frame - DEPTH as i32;
            world.run_schedule(AdvanceWorld);
            world.run_schedule(SaveWorld);
        }
        Ok(())
    }
}
