//! Contacts, with the impulses that warm-start the solver, and which bodies sleep.
//!
//! avian's results depend on the order in which it has found its contacts. So in each step they are put in the order of
//! their entities' keys. The pairs that touch are then all that there is to save.

use bevy::ecs::entity::{EntityMapper, MapEntities};
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::avian::collision::contact_types::ContactEdgeFlags;
use super::avian::data_structures::pair_key::PairKey;
use super::avian::prelude::*;
use super::islands::{self, Graphs};
use super::joints;
use crate::state::{Birth, Phase, Register, key_of, number_newborns};
use crate::{SaveApp, Saved};

#[derive(Resource, MapEntities, Clone, Default, Serialize, Deserialize)]
#[component(map_entities)]
struct Contacts {
    #[entities]
    pairs: Vec<Pair>,
    #[entities]
    asleep: Vec<Entity>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Pair {
    colliders: [Entity; 2],
    bodies: [Option<Entity>; 2],
    manifolds: Vec<ContactManifold>,
    is_solid: bool,
    is_asleep: bool,
    has_events: bool,
    has_hook: bool,
}

impl MapEntities for Pair {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.colliders = self.colliders.map(|collider| mapper.get_mapped(collider));
        self.bodies = self.bodies.map(|body| body.map(|body| mapper.get_mapped(body)));
    }
}

pub(super) fn plugin(app: &mut App) {
    let number = |world: &mut World| number_newborns(world, Birth::Play);
    let systems = (
        number.before(PhysicsStepSystems::First),
        turn_new_pairs.after(BroadPhaseSystems::CollectCollisions).before(BroadPhaseSystems::Last),
        order_constraints.after(PhysicsStepSystems::NarrowPhase).before(PhysicsStepSystems::Solver),
        islands::split.after(PhysicsStepSystems::Solver).before(PhysicsStepSystems::Sleeping),
    );
    app.init_resource::<Contacts>()
        .save_resource_as::<Contacts>("avian_Contacts")
        .add_systems(PhysicsSchedule, systems.ambiguous_with_all())
        .hook(Phase::BeforeStep, |world| {
            _ = world.run_system_cached(drop_near_pairs);
            _ = world.run_system_cached(islands::split);
        })
        .hook(Phase::BeforeCapture, |world| _ = world.run_system_cached(capture))
        .hook(Phase::BeforeRestore, clear)
        .hook(Phase::AfterRestore, restore);
}

fn keys(saved: &Query<&Saved>, pair: &ContactPair) -> [u64; 2] {
    [pair.collider1, pair.collider2].map(|collider| key_of(saved.get(collider).ok()))
}

fn remove(graph: &mut ContactGraph, pair: &ContactPair) -> Option<ContactEdge> {
    graph.remove_edge_by_id(
        &PairKey::new(pair.collider1.index_u32(), pair.collider2.index_u32()),
        pair.contact_id,
    )
}

/// The broad phase finds the pairs that do not touch anew in each step.
fn drop_near_pairs(mut graph: ResMut<ContactGraph>) {
    let near: Vec<_> = graph.iter_active().filter(|pair| !pair.is_touching()).cloned().collect();
    for pair in &near {
        _ = remove(&mut graph, pair);
    }
    for pair in graph.iter_active_mut() {
        pair.flags.remove(ContactPairFlags::STARTED_GENERATING_CONSTRAINTS);
    }
}

/// Puts the lower key first.
fn turn_new_pairs(mut graph: ResMut<ContactGraph>, saved: Query<&Saved>) {
    let is_backwards = |pair: &&ContactPair| !pair.is_touching() && !keys(&saved, pair).is_sorted();
    for pair in graph.iter_active().filter(is_backwards).cloned().collect::<Vec<_>>() {
        let Some(ContactEdge { flags, .. }) = remove(&mut graph, &pair) else { continue };
        let edge = ContactEdge {
            body1: pair.body2,
            body2: pair.body1,
            flags,
            ..ContactEdge::new(pair.collider2, pair.collider1)
        };
        graph.add_edge_with(edge, |turned| {
            turned.body1 = pair.body2;
            turned.body2 = pair.body1;
            turned.flags = pair.flags;
        });
    }
}

fn order_constraints(mut graphs: Graphs, saved: Query<&Saved>) {
    let solid = graphs.contacts.iter_active_touching().filter(|pair| pair.generates_constraints());
    let mut order: Vec<_> = solid.map(|pair| (keys(&saved, pair), pair.contact_id)).collect();
    order.sort_unstable();
    graphs.constraints.clear();
    for edge in graphs.contacts.edges.all_edge_weights_mut() {
        edge.constraint_handles.clear();
    }
    for (_, id) in order {
        let Some((edge, pair)) = graphs.contacts.get_mut_by_id(id) else { continue };
        for _ in &pair.manifolds {
            graphs.constraints.push_manifold(edge, pair);
        }
    }
}

type IsAsleep = (With<Sleeping>, Allow<Disabled>);

fn capture(
    graph: Res<ContactGraph>,
    mut contacts: ResMut<Contacts>,
    saved: Query<&Saved>,
    asleep: Query<(Entity, &Saved), IsAsleep>,
) {
    let mut touching: Vec<_> = graph.iter_active_touching().chain(graph.iter_sleeping_touching()).collect();
    touching.sort_by_cached_key(|pair| keys(&saved, pair));
    let pairs = touching.into_iter().filter_map(|pair| {
        let edge = graph.get_edge_by_id(pair.contact_id)?;
        Some(Pair {
            colliders: [pair.collider1, pair.collider2],
            bodies: [pair.body1, pair.body2],
            manifolds: pair.manifolds.clone(),
            is_solid: pair.generates_constraints(),
            is_asleep: edge.is_sleeping(),
            has_events: edge.events_enabled(),
            has_hook: pair.flags.contains(ContactPairFlags::MODIFY_CONTACTS),
        })
    });
    contacts.pairs = pairs.collect();
    contacts.asleep =
        asleep.iter().sort_by_key::<&Saved, _>(|saved| saved.key).map(|(body, _)| body).collect();
}

/// With no contacts and no joints, avian's observers have nothing to trip over while entities come and go.
fn clear(world: &mut World) {
    islands::wake_all(world);
    _ = world.run_system_cached(islands::wake_disabled);
    _ = world.run_system_cached(|mut graphs: Graphs| {
        let Graphs { contacts, constraints, joints, islands, nodes } = &mut graphs;
        let linked = contacts.edges.all_edge_weights().filter(|edge| edge.island.is_some());
        for id in linked.map(|edge| edge.id).collect::<Vec<_>>() {
            if let Some(islands) = islands.as_mut() {
                _ = islands.remove_contact(id, nodes, &mut contacts.edges, joints);
            }
        }
        **contacts = default();
        constraints.clear();
    });
    _ = world.run_system_cached(joints::unlink);
}

fn restore(world: &mut World) {
    joints::link_all(world);
    let Some(Contacts { pairs, asleep }) = world.get_resource::<Contacts>().cloned() else { return };
    // avian puts pairs to sleep only by the entity, so the others come afterwards.
    let (sleeping, awake): (Vec<_>, _) = pairs.into_iter().partition(|pair| pair.is_asleep);
    let colliders: Vec<_> = sleeping.iter().map(|pair| pair.colliders[0]).collect();
    _ = world.run_system_cached_with(add_pairs, sleeping);
    _ = world.run_system_cached(islands::split);
    islands::put_to_sleep(world, &asleep);
    for collider in colliders {
        world.resource_mut::<ContactGraph>().sleep_entity_with(collider, |_, _| ());
    }
    _ = world.run_system_cached_with(add_pairs, awake);
}

fn add_pairs(
    In(pairs): In<Vec<Pair>>,
    mut graphs: Graphs,
    colliders: Query<(), With<Collider>>,
    bodies: Query<&RigidBody>,
) {
    let Graphs { contacts, constraints, joints, islands, nodes } = &mut graphs;
    for pair in
        pairs.into_iter().filter(|pair| !pair.manifolds.is_empty() && pair.colliders[0] != pair.colliders[1])
    {
        if colliders.get_many(pair.colliders).is_err() {
            continue;
        }
        let [body1, body2] = pair.bodies;
        let is_static =
            [body1, body2].map(|body| body.is_some_and(|it| bodies.get(it).is_ok_and(RigidBody::is_static)));
        let has_island =
            body1.zip(body2).is_some_and(|(one, other)| nodes.contains(one) || nodes.contains(other));
        let is_solid = pair.is_solid && is_static != [true; 2] && (has_island || islands.is_none());

        let mut edge = ContactEdge { body1, body2, ..ContactEdge::new(pair.colliders[0], pair.colliders[1]) };
        edge.flags = ContactEdgeFlags::TOUCHING;
        edge.flags.set(ContactEdgeFlags::CONTACT_EVENTS, pair.has_events);
        let Some(id) = contacts.add_edge(edge) else { continue };
        let Some((edge, own)) = contacts.get_mut_by_id(id) else { continue };
        own.manifolds = pair.manifolds;
        own.flags = ContactPairFlags::TOUCHING;
        own.flags.set(ContactPairFlags::GENERATE_CONSTRAINTS, is_solid);
        own.flags.set(ContactPairFlags::MODIFY_CONTACTS, pair.has_hook);
        own.flags.set(ContactPairFlags::STATIC1, is_static[0]);
        own.flags.set(ContactPairFlags::STATIC2, is_static[1]);
        if is_solid {
            for _ in &own.manifolds {
                constraints.push_manifold(edge, own);
            }
            if let Some(islands) = islands.as_mut() {
                _ = islands.add_contact(id, nodes, contacts, joints);
            }
        }
    }
}
