//! avian's trees of colliders. Their shape decides ties in a ray cast and the order of a query's hits, so each step
//! begins with trees that are built from the colliders alone.

use std::hash::{BuildHasher, Hash, Hasher};

use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;

use super::avian::collider_tree::{
    ColliderTree, ColliderTreeProxy, ColliderTreeProxyFlags, ColliderTreeProxyKey, ColliderTreeSystems,
    ColliderTreeType, ColliderTrees, MovedProxies,
};
use super::avian::collision::collider::EnlargedAabb;
use super::avian::prelude::*;
use crate::Saved;
use crate::state::{Phase, Register, key_of};

/// What each tree was last built from, and a hash of what came of it. A level that stands still is built once.
#[derive(Resource, Default)]
struct Built([Option<(Vec<Leaf>, u64)>; 4]);

#[derive(Clone, PartialEq)]
struct Leaf {
    collider: Entity,
    body: Option<Entity>,
    bounds: ColliderAabb,
    layers: CollisionLayers,
    flags: ColliderTreeProxyFlags,
}

pub(super) fn plugin(app: &mut App) {
    let search = search_everywhere
        .after(ColliderTreeSystems::UpdateAabbs)
        .before(BroadPhaseSystems::CollectCollisions);
    // The step's own systems may have changed colliders. Some of avian's observers then leave a stale key behind.
    let again = build.after(PhysicsStepSystems::First).before(PhysicsStepSystems::BroadPhase);
    app.init_resource::<Built>()
        .add_systems(PhysicsSchedule, (again, search).ambiguous_with_all())
        .hook(Phase::BeforeStep, |world| _ = world.run_system_cached(build))
        .hook(Phase::AfterRestore, |world| {
            *world.resource_mut() = Built::default();
            _ = world.run_system_cached(build);
        });
}

/// avian looks for pairs only around what has moved, and remembers the rest.
fn search_everywhere(
    mut moved: ResMut<MovedProxies>,
    colliders: Query<(&ColliderTreeProxyKey, Has<Sensor>), Without<ColliderDisabled>>,
) {
    moved.clear();
    for (&key, is_sensor) in colliders.iter().filter(|(key, _)| **key != ColliderTreeProxyKey::PLACEHOLDER) {
        if is_sensor || key.tree_type() != ColliderTreeType::Static {
            moved.insert(key);
        }
    }
}

type Traits<'a> =
    (&'a CollisionLayers, Has<Sensor>, Has<CollisionEventsEnabled>, Option<&'a ActiveCollisionHooks>);

#[expect(clippy::type_complexity, reason = "it is a query")]
fn build(
    (mut trees, mut moved, mut built): (ResMut<ColliderTrees>, ResMut<MovedProxies>, ResMut<Built>),
    colliders: Query<
        (Entity, Option<&Saved>, Option<&ColliderOf>, &EnlargedAabb, Traits),
        Without<ColliderDisabled>,
    >,
    bodies: Query<(&RigidBody, Has<RigidBodyDisabled>)>,
    mut keys: Query<&mut ColliderTreeProxyKey>,
) {
    let mut leaves: [Vec<Leaf>; 4] = default();
    let sorted = colliders.iter().sort_by_key::<Option<&Saved>, _>(|saved| key_of(*saved));
    for (collider, _, owner, bounds, (&layers, is_sensor, has_events, hooks)) in sorted {
        let body = owner.map(|owner| owner.body);
        let (kind, is_disabled) = body.and_then(|body| bodies.get(body).ok()).unzip();
        let hooks = hooks.copied().unwrap_or_default();
        let flags = ColliderTreeProxyFlags::new(is_sensor, is_disabled == Some(true), has_events, hooks);
        let leaf = Leaf { collider, body, bounds: bounds.get(), layers, flags };
        leaves[ColliderTreeType::from_body(kind.copied()) as usize].push(leaf);
    }
    moved.clear();
    for kind in ColliderTreeType::ALL {
        let tree = trees.tree_for_type_mut(kind);
        let built = &mut built.0[kind as usize];
        let leaves = std::mem::take(&mut leaves[kind as usize]);
        if built.as_ref().is_none_or(|(former, shape)| *former != leaves || *shape != shape_of(tree)) {
            (tree.bvh, tree.proxies) = default();
            for &Leaf { collider, body, bounds, layers, flags } in &leaves {
                let id = tree.add_proxy(bounds.into(), ColliderTreeProxy { collider, body, layers, flags });
                if let Ok(mut key) = keys.get_mut(collider) {
                    *key = ColliderTreeProxyKey::new(id, kind);
                }
            }
            if leaves.len() > 2 {
                tree.rebuild_full();
            }
            *built = Some((leaves, shape_of(tree)));
        }
        tree.moved_proxies.clear();
    }
}

fn shape_of(tree: &ColliderTree) -> u64 {
    let mut hasher = FixedHasher.build_hasher();
    for node in &tree.bvh.nodes {
        let corners = [node.aabb.min, node.aabb.max].map(|corner| corner.to_array().map(f32::to_bits));
        (corners, node.first_index, node.prim_count).hash(&mut hasher);
    }
    tree.bvh.primitive_indices.hash(&mut hasher);
    hasher.finish()
}
