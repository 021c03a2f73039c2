//! Keeps Bevy's change detection out of the physics.
//!
//! avian wakes a body that has changed, and lets a changed `Position` win over its `Transform`. But to Bevy a restore
//! changes everything. So whatever has changed since the physics last ran is acted on or noted before each snapshot, and
//! then each step begins with nothing else marked as changed.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::Mutable;
use bevy::ecs::entity::MapEntities;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemChangeTick;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::avian::prelude::*;
use super::avian::schedule::LastPhysicsTick;
use super::islands;
use crate::state::{Phase, Register, key_of};
use crate::{SaveApp, Saved};

/// The entities whose `Position`, `Rotation` or `Collider` was set after the physics last ran.
#[derive(Resource, MapEntities, Clone, Default, Serialize, Deserialize)]
#[component(map_entities)]
struct Pending {
    #[entities]
    positions: Vec<Entity>,
    #[entities]
    rotations: Vec<Entity>,
    #[entities]
    colliders: Vec<Entity>,
}

#[derive(Resource, Default)]
struct Ticks {
    /// The physics has seen all changes up to this.
    seen: Tick,
    /// The changes up to this have been acted on, or came from a restore.
    settled: Tick,
}

pub(super) fn plugin(app: &mut App) {
    let at_the_end = note_end.after(PhysicsStepSystems::Sleeping).before(PhysicsStepSystems::Finalize);
    app.init_resource::<Ticks>()
        .init_resource::<Pending>()
        .save_resource_as::<Pending>("avian_Pending")
        .add_systems(PhysicsSchedule, at_the_end.ambiguous_with_all())
        .insert_resource(Watched(Vec::new()))
        .hook(Phase::BeforeCapture, settle)
        .hook(Phase::AfterRestore, |world| {
            world.resource_mut::<Ticks>().settled = world.increment_change_tick()
        })
        .hook(Phase::BeforeStep, begin_step);
    wakes::<Position>(app);
    wakes::<Rotation>(app);
    wakes::<LinearVelocity>(app);
    wakes::<AngularVelocity>(app);
    wakes::<SleepTimer>(app);
    wakes::<GravityScale>(app);
    wakes::<ConstantForce>(app);
    wakes::<ConstantTorque>(app);
    wakes::<ConstantLocalForce>(app);
    wakes::<ConstantLinearAcceleration>(app);
    wakes::<ConstantAngularAcceleration>(app);
    wakes::<ConstantLocalLinearAcceleration>(app);
}

type Since = fn(&mut World, Tick);

/// For each component whose change wakes a body: how to wake those bodies, and how to forget the changes.
#[derive(Resource)]
struct Watched(Vec<(Since, Since)>);

pub(super) fn wakes<C: Component<Mutability = Mutable>>(app: &mut App) {
    app.world_mut().resource_mut::<Watched>().0.push((wake::<C>, forget::<C>));
}

fn note_end(world: &mut World) {
    let now = world.increment_change_tick();
    *world.resource_mut() = Ticks { seen: now, settled: now };
    *world.resource_mut() = Pending::default();
}

fn settle(world: &mut World) {
    let since = world.resource::<Ticks>().settled;
    let mut pending = std::mem::take(&mut *world.resource_mut::<Pending>());
    add_changed::<Position>(world, since, &mut pending.positions);
    add_changed::<Rotation>(world, since, &mut pending.rotations);
    add_changed::<Collider>(world, since, &mut pending.colliders);
    *world.resource_mut() = pending;
    for (wake, _) in world.resource::<Watched>().0.clone() {
        wake(world, since);
    }
    if world
        .get_resource_change_ticks::<Gravity>()
        .is_some_and(|it| it.is_changed(since, world.read_change_tick()))
    {
        islands::wake_all(world);
    }
    world.resource_mut::<Ticks>().settled = world.increment_change_tick();
}

fn add_changed<C: Component>(world: &mut World, since: Tick, list: &mut Vec<Entity>) {
    let changed = |In(since): In<Tick>, all: Query<(Entity, Ref<C>)>, now: SystemChangeTick| -> Vec<_> {
        let is_new = |tick: Tick| tick.is_newer_than(since, now.this_run());
        all.iter()
            .filter(|(_, it)| is_new(it.last_changed()) && !is_new(it.added()))
            .map(|(it, _)| it)
            .collect()
    };
    list.extend(world.run_system_cached_with(changed, since).unwrap_or_default());
    list.retain(|&entity| world.get::<Saved>(entity).is_some());
    list.sort_by_key(|&entity| key_of(world.get(entity)));
    list.dedup();
}

fn wake<C: Component>(world: &mut World, since: Tick) {
    let wake = |In(since): In<Tick>,
                asleep: Query<(Entity, Ref<C>), With<Sleeping>>,
                now: SystemChangeTick,
                mut commands: Commands| {
        for (body, _) in
            asleep.iter().filter(|(_, it)| it.last_changed().is_newer_than(since, now.this_run()))
        {
            commands.queue_silenced(WakeBody(body));
        }
    };
    _ = world.run_system_cached_with(wake, since);
}

/// So long ago that it is no news even to a system that has never run.
fn long_before(now: Tick) -> Tick {
    Tick::new(now.get().wrapping_sub(Tick::MAX.get()))
}

fn forget<C: Component<Mutability = Mutable>>(world: &mut World, since: Tick) {
    let forget = |In(since): In<Tick>, mut all: Query<&mut C, Allow<Disabled>>, now: SystemChangeTick| {
        for mut value in all.iter_mut().filter(|it| it.last_changed().is_newer_than(since, now.this_run())) {
            value.set_last_added(long_before(now.this_run()));
            value.set_last_changed(long_before(now.this_run()));
        }
    };
    _ = world.run_system_cached_with(forget, since);
}

fn begin_step(world: &mut World) {
    let since = world.resource::<Ticks>().seen;
    for (_, forget) in world.resource::<Watched>().0.clone() {
        forget(world, since);
    }
    let now = world.increment_change_tick();
    if let Some(mut it) = world.get_resource_mut::<Gravity>() {
        it.set_last_changed(long_before(now));
    }
    world.insert_resource(LastPhysicsTick(now));
    *world.resource_mut() = Ticks { seen: now, settled: now };

    let pending = world.resource::<Pending>().clone();
    mark_changed::<Position>(world, &pending.positions);
    mark_changed::<Rotation>(world, &pending.rotations);
    mark_changed::<Collider>(world, &pending.colliders);
}

fn mark_changed<C: Component<Mutability = Mutable>>(world: &mut World, entities: &[Entity]) {
    for &entity in entities {
        if let Some(mut value) = world.get_mut::<C>(entity) {
            value.set_changed();
        }
    }
}
