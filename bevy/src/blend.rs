//! Transforms that are drawn between two steps, while the steps see only the true ones.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;

/// Draws this entity's `Transform` between its last two steps. Steps see the true one, and all else the blended one.
///
/// An entity that is new, or has a new parent, is drawn where it is. So is whatever part of the transform is set outside
/// the steps, as a camera's rotation may be.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(on_discard = leave_true_transform)]
#[require(Transform)]
pub struct Blended {
    /// The transform before the latest step, and the parent that it was relative to.
    previous: Option<(Transform, Option<Entity>)>,
    on_show: Option<OnShow>,
}

#[derive(Clone, Copy, Debug)]
struct OnShow {
    blended: Transform,
    actual: Transform,
}

impl Blended {
    /// In a step, says that the entity has jumped, so that it is not drawn on the way.
    pub fn teleport(&mut self) {
        self.previous = None;
    }

    /// The true transform, given the one that the entity has now.
    fn unblend(&mut self, now: Transform) -> Transform {
        let Some(OnShow { blended, actual }) = self.on_show.take() else { return now };
        let adopt = |own: Transform| Transform {
            translation: Vec3::select(
                now.translation.cmpeq(blended.translation),
                own.translation,
                now.translation,
            ),
            rotation: if now.rotation == blended.rotation { own.rotation } else { now.rotation },
            scale: Vec3::select(now.scale.cmpeq(blended.scale), own.scale, now.scale),
        };
        self.previous = self.previous.map(|(previous, parent)| (adopt(previous), parent));
        adopt(actual)
    }
}

fn leave_true_transform(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut blended) = world.get::<Blended>(entity).copied()
        && let Some(mut transform) = world.get_mut::<Transform>(entity)
    {
        *transform = blended.unblend(*transform);
    }
}

fn for_each(world: &mut World, mut work: impl FnMut(Entity, &mut Blended, Mut<Transform>, Option<Entity>)) {
    let mut all =
        world.query_filtered::<(Entity, &mut Blended, &mut Transform, Option<&ChildOf>), Allow<Disabled>>();
    for (entity, mut blended, transform, child_of) in all.iter_mut(world) {
        work(entity, blended.bypass_change_detection(), transform, child_of.map(ChildOf::parent));
    }
}

/// Puts the true transforms back.
pub(crate) fn hide(world: &mut World) {
    for_each(world, |_, blended, mut transform, _| {
        let actual = blended.unblend(*transform);
        // Equal numbers can differ in the sign of a zero, which a checksum sees.
        transform.set_if_neq(actual);
        *transform.bypass_change_detection() = actual;
    });
}

pub(crate) fn begin_step(world: &mut World) {
    for_each(world, |_, blended, transform, parent| blended.previous = Some((*transform, parent)));
}

/// The transforms must be the true ones.
pub(crate) fn teleport_all(world: &mut World) {
    for_each(world, |_, blended, _, _| *blended = Blended::default());
}

/// What is left in the picture of the errors that rollbacks have corrected: a way and a turn for each entity.
pub(crate) type Glides = EntityHashMap<(Vec3, Quat)>;

pub(crate) fn show(world: &mut World, alpha: f32, glides: &Glides) {
    for_each(world, |entity, state, mut transform, parent| {
        let actual = *transform;
        let Some((from, _)) = state.previous.filter(|&(_, former)| former == parent) else { return };
        let between = |from: Vec3, to: Vec3| Vec3::select(from.cmpeq(to), to, from.lerp(to, alpha));
        let mut blended = Transform {
            translation: between(from.translation, actual.translation),
            rotation: match from.rotation == actual.rotation {
                true => actual.rotation,
                false => from.rotation.slerp(actual.rotation, alpha),
            },
            scale: between(from.scale, actual.scale),
        };
        if let Some(&(way, turn)) = glides.get(&entity) {
            blended.translation += way;
            blended.rotation = turn * blended.rotation;
        }
        transform.set_if_neq(blended);
        state.on_show = Some(OnShow { blended, actual });
    });
}
