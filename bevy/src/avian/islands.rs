//! Islands, the groups of bodies that sleep and wake together.
//!
//! avian splits one island a step, chosen by the order of a query. Here all are split at once, so that they follow from
//! the contacts and the joints alone, and need no saving.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::avian::dynamics::solver::constraint_graph::ConstraintGraph;
use super::avian::dynamics::solver::islands::{BodyIslandNode, PhysicsIslands};
use super::avian::dynamics::solver::joint_graph::JointGraph;
use super::avian::prelude::*;

/// The type that avian's own functions take.
type Nodes<'w, 's> = Query<'w, 's, &'static mut BodyIslandNode, Or<(With<Disabled>, Without<Disabled>)>>;

/// avian's records of what touches what. They refer to each other, so they change together.
#[derive(SystemParam)]
pub(super) struct Graphs<'w, 's> {
    pub(super) contacts: ResMut<'w, ContactGraph>,
    pub(super) constraints: ResMut<'w, ConstraintGraph>,
    pub(super) joints: ResMut<'w, JointGraph>,
    /// A game may leave out avian's `IslandPlugin`.
    pub(super) islands: Option<ResMut<'w, PhysicsIslands>>,
    pub(super) nodes: Nodes<'w, 's>,
}

pub(super) fn split(mut graphs: Graphs, colliders: Query<&RigidBodyColliders>) {
    let Graphs { contacts, joints, islands: Some(islands), nodes, .. } = &mut graphs else { return };
    let broken = islands.iter().filter(|island| island.constraints_removed() > 0);
    for id in broken.map(|island| island.id()).collect::<Vec<_>>() {
        islands.split_island(id, nodes, &colliders, contacts, joints);
    }
    islands.split_candidate = None;
}

pub(super) fn wake_all(world: &mut World) {
    let all = world.get_resource::<PhysicsIslands>().into_iter().flat_map(PhysicsIslands::iter);
    WakeIslands(all.filter(|island| island.is_sleeping()).map(|island| island.id()).collect()).apply(world);
    world.flush();
}

type IsDisabled = Or<(With<Disabled>, With<RigidBodyDisabled>)>;

/// A body that is disabled in its sleep keeps the marker, and has no island.
pub(super) fn wake_disabled(mut commands: Commands, bodies: Query<Entity, (With<Sleeping>, IsDisabled)>) {
    for body in &bodies {
        _ = commands.entity(body).remove::<Sleeping>();
    }
}

pub(super) fn put_to_sleep(world: &mut World, bodies: &[Entity]) {
    let mut ids: Vec<_> =
        bodies.iter().filter_map(|&body| Some(world.get::<BodyIslandNode>(body)?.island_id())).collect();
    ids.sort();
    ids.dedup();
    SleepIslands(ids).apply(world);
    for &body in bodies {
        _ = world.get_entity_mut(body).map(|mut body| _ = body.insert_if_new(Sleeping));
    }
    world.flush();
}
