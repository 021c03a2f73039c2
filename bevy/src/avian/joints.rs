//! Joints. avian solves them in the order of a query, which differs between machines. These systems take the place of
//! its own, and call the same solvers in the order of the joints' keys.

use bevy::ecs::component::Mutable;
use bevy::ecs::entity::MapEntities;
use bevy::ecs::schedule::{ScheduleCleanupPolicy, SystemSet};
use bevy::prelude::*;

use super::avian::dynamics::joints::EntityConstraint;
use super::avian::dynamics::solver::joint_graph::JointGraphEdge;
use super::avian::dynamics::solver::schedule::SubstepSolverSystems;
use super::avian::dynamics::solver::solver_body::{SolverBody, SolverBodyInertia};
use super::avian::dynamics::solver::xpbd::{
    XpbdConstraint, XpbdSolverSystems, solve_xpbd_joint, warm_start_xpbd_motors,
};
use super::avian::dynamics::solver::{SolverConfig, joint_damping};
use super::avian::math::Vector;
use super::avian::prelude::*;
use super::components::{self, WithEntities};
use super::islands::Graphs;
use crate::state::Register;
use crate::{Saved, Storable};

pub(super) trait Joint:
    Component<Mutability = Mutable>
    + Storable
    + MapEntities
    + EntityConstraint<2>
    + XpbdConstraint<2, SolverData: Component<Mutability = Mutable> + Storable>
{
}

impl<T> Joint for T where
    T: Component<Mutability = Mutable>
        + Storable
        + MapEntities
        + EntityConstraint<2>
        + XpbdConstraint<2, SolverData: Component<Mutability = Mutable> + Storable>
{
}

/// For each type of joint, what enters its joints in avian's graph.
#[derive(Resource, Default)]
struct Linkers(Vec<fn(&mut World)>);

/// The systems of one type of joint follow those of the type before.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum Turn {
    WarmStart(usize),
    Solve(usize),
    Damp(usize),
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Linkers>();
}

pub(super) fn save<J: Joint>(app: &mut App) {
    components::save_with::<WithEntities<J>>(app);
    // It holds what warm-starts a motor.
    components::save::<J::SolverData>(app);
    let mut linkers = app.world_mut().resource_mut::<Linkers>();
    linkers.0.push(|world| _ = world.run_system_cached(link::<J>));
    let turn = linkers.0.len();
    let systems = (
        (warm_start::<J>.in_set(Turn::WarmStart(turn)).after(Turn::WarmStart(turn - 1)))
            .after(SubstepSolverSystems::WarmStart)
            .before(SubstepSolverSystems::SolveConstraints),
        (solve::<J>.in_set(Turn::Solve(turn)).after(Turn::Solve(turn - 1)))
            .after(XpbdSolverSystems::SolveConstraints)
            .before(XpbdSolverSystems::SolveUserConstraints),
        damp::<J>.in_set(Turn::Damp(turn)).after(Turn::Damp(turn - 1)).in_set(SubstepSolverSystems::Damping),
    );
    app.entities_with::<J>()
        .add_systems(SubstepSchedule, systems.ambiguous_with_all())
        .add_systems(PreStartup, remove_avians::<J>);
}

fn remove_avians<J: Joint>(world: &mut World) {
    world.schedule_scope(SubstepSchedule, |world, schedule| {
        // Only some joints have motors, so avian may have no such system.
        let policy = || ScheduleCleanupPolicy::RemoveSystemsOnly;
        _ = schedule.remove_systems_in_set(warm_start_xpbd_motors::<J>, world, policy());
        _ = schedule.remove_systems_in_set(solve_xpbd_joint::<J>, world, policy());
        _ = schedule.remove_systems_in_set(joint_damping::<J>, world, policy());
    });
}

pub(super) fn unlink(mut graphs: Graphs) {
    let Graphs { contacts, joints, islands, nodes, .. } = &mut graphs;
    for id in joints.graph().all_edge_weights().map(|edge| edge.id).collect::<Vec<_>>() {
        if let Some(islands) = islands.as_mut() {
            _ = islands.remove_joint(id, nodes, contacts, joints);
        }
    }
    **joints = default();
}

pub(super) fn link_all(world: &mut World) {
    _ = world.run_system_cached(unlink);
    for link in world.resource::<Linkers>().0.clone() {
        link(world);
    }
}

fn link<J: Joint>(
    mut graphs: Graphs,
    all: Query<(Entity, &J, Has<JointCollisionDisabled>), Without<JointDisabled>>,
) {
    let Graphs { contacts, joints, islands, nodes, .. } = &mut graphs;
    for (entity, joint, has_no_collision) in &all {
        let [one, other] = joint.entities();
        if islands.is_none() || nodes.contains(one) || nodes.contains(other) {
            let id = joints.add_joint(one, other, JointGraphEdge::new(entity, one, other, has_no_collision));
            if let Some(islands) = islands.as_mut() {
                _ = islands.add_joint(id, nodes, contacts, joints);
            }
        }
    }
}

type Bodies<'w, 's> = Query<'w, 's, (&'static mut SolverBody, &'static SolverBodyInertia)>;
type Active<'w, 's, D> = Query<'w, 's, D, (Without<RigidBody>, Without<JointDisabled>)>;

/// Lets `work` change a joint's two bodies. One that is static or asleep stands still.
fn on_bodies(
    bodies: &mut Bodies,
    entities: [Entity; 2],
    work: impl FnOnce([&mut SolverBody; 2], [&SolverBodyInertia; 2]),
) {
    let mut own =
        entities.map(|entity| bodies.get(entity).map_or(SolverBody::DUMMY, |(body, _)| body.clone()));
    work(
        own.each_mut(),
        entities.map(|entity| bodies.get(entity).map_or(&SolverBodyInertia::DUMMY, |(_, it)| it)),
    );
    for (entity, changed) in entities.into_iter().zip(own) {
        if let Ok((mut body, _)) = bodies.get_mut(entity) {
            *body = changed;
        }
    }
}

/// The more dominant body is not moved by the other.
fn by_dominance(inertias: [&SolverBodyInertia; 2]) -> [&SolverBodyInertia; 2] {
    let least = inertias[0].dominance().min(inertias[1].dominance());
    inertias.map(|own| if own.dominance() > least { &SolverBodyInertia::DUMMY } else { own })
}

fn warm_start<J: Joint>(
    mut bodies: Bodies,
    mut joints: Active<(&J, &mut J::SolverData, &Saved)>,
    (time, config): (Res<Time>, Res<SolverConfig>),
) {
    for (joint, mut data, _) in joints.iter_mut().sort_by_key::<&Saved, _>(|saved| saved.key) {
        on_bodies(&mut bodies, joint.entities(), |own, inertias| {
            let share = config.warm_start_coefficient;
            joint.warm_start_motors(own, by_dominance(inertias), &mut data, time.delta_secs(), share);
        });
    }
}

fn solve<J: Joint>(
    mut bodies: Bodies,
    mut joints: Active<(&mut J, &mut J::SolverData, &Saved)>,
    time: Res<Time>,
) {
    for (mut joint, mut data, _) in joints.iter_mut().sort_by_key::<&Saved, _>(|saved| saved.key) {
        on_bodies(&mut bodies, joint.entities(), |own, inertias| {
            joint.solve(own, by_dominance(inertias), &mut data, time.delta_secs());
        });
    }
}

/// Takes a share of the two bodies' relative motion away, as avian's own damping does.
fn damp<J: Joint>(mut bodies: Bodies, joints: Query<(&J, &JointDamping, &Saved)>, time: Res<Time>) {
    for (joint, damping, _) in joints.iter().sort_by_key::<&Saved, _>(|saved| saved.key) {
        on_bodies(&mut bodies, joint.entities(), |[one, other], inertias| {
            let [linear, angular] =
                [damping.linear, damping.angular].map(|rate| (rate * time.delta_secs()).min(1.0));
            let spin = (other.angular_velocity - one.angular_velocity) * angular;
            let weights = inertias.map(SolverBodyInertia::effective_inv_mass);
            let total = weights[0] + weights[1];
            let per_weight = Vector::select(total.cmpgt(Vector::ZERO), total.recip(), Vector::ZERO);
            let impulse = (other.linear_velocity - one.linear_velocity) * linear * per_weight;
            for (body, weight, sign) in [(one, weights[0], 1.0), (other, weights[1], -1.0)] {
                body.linear_velocity += impulse * weight * sign;
                body.angular_velocity += spin * if body.flags.is_kinematic() { 0.0 } else { sign };
            }
        });
    }
}
