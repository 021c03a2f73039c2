//! Transforms that are drawn between two steps, while the steps see only the true ones.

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

fn for_each(world: &mut World, mut work: impl FnMut(&mut Blended, Mut<Transform>, Option<Entity>)) {
    let mut all = world.query_filtered::<(&mut Blended, &mut Transform, Option<&ChildOf>), Allow<Disabled>>();
    for (mut blended, transform, child_of) in all.iter_mut(world) {
        work(blended.bypass_change_detection(), transform, child_of.map(ChildOf::parent));
    }
}

/// Puts the true transforms back.
pub(crate) fn hide(world: &mut World) {
    for_each(world, |blended, mut transform, _| {
        let actual = blended.unblend(*transform);
        // Equal numbers can differ in the sign of a zero, which a checksum sees.
        transform.set_if_neq(actual);
        *transform.bypass_change_detection() = actual;
    });
}

pub(crate) fn begin_step(world: &mut World) {
    for_each(world, |blended, transform, parent| blended.previous = Some((*transform, parent)));
}

pub(crate) fn teleport_all(world: &mut World) {
    for_each(world, |blended, _, _| blended.teleport());
}

pub(crate) fn show(world: &mut World, alpha: f32) {
    for_each(world, |state, mut transform, parent| {
        let actual = *transform;
        let Some((from, _)) = state.previous.filter(|&(_, former)| former == parent) else { return };
        let between = |from: Vec3, to: Vec3| Vec3::select(from.cmpeq(to), to, from.lerp(to, alpha));
        let blended = Transform {
            translation: between(from.translation, actual.translation),
            rotation: match from.rotation == actual.rotation {
                true => actual.rotation,
                false => from.rotation.slerp(actual.rotation, alpha),
            },
            scale: between(from.scale, actual.scale),
        };
        transform.set_if_neq(blended);
        state.on_show = Some(OnShow { blended, actual });
    });
}
