//! `GlobalTransform` as the steps see it. Bevy sets it once a frame from the blended transforms, and not at all on a
//! disabled entity, so it would depend on the frame rate and on restores.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;

use super::Saved;

type Place<'a> = (&'a Transform, Option<&'a ChildOf>, Option<&'a Children>);

/// Sets it on the saved entities and their unsaved descendants.
pub(crate) fn update_global_transforms(
    saved: Query<Entity, (With<Saved>, Allow<Disabled>)>,
    places: Query<Place, Allow<Disabled>>,
    mut globals: Query<&mut GlobalTransform, Allow<Disabled>>,
) {
    let mut open: Vec<_> = saved.iter().collect();
    while let Some(entity) = open.pop() {
        let Some(global) = global_of(entity, &places) else { continue };
        if let Ok(mut own) = globals.get_mut(entity) {
            _ = own.set_if_neq(global);
        }
        let children = places.get(entity).ok().and_then(|(.., children)| children);
        open.extend(children.into_iter().flatten().filter(|&&child| !saved.contains(child)));
    }
}

fn global_of(entity: Entity, places: &Query<Place, Allow<Disabled>>) -> Option<GlobalTransform> {
    let (&own, child_of, _) = places.get(entity).ok()?;
    let parent = child_of.and_then(|child_of| global_of(child_of.parent(), places));
    Some(parent.map_or_else(|| own.into(), |parent| parent.mul_transform(own)))
}
