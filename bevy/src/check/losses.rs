//! What an entity loses when it is revived, or when a game that has just started loads it.

use bevy::ecs::archetype::ArchetypeId;
use bevy::ecs::component::ComponentId;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use crate::audit::Weight;
use crate::names::short_name;
use crate::state::{Ids, Registry, unsaved_children};
use crate::{Findings, Moment, Saved};

/// A moment, and those entities in it that were the first of their shape.
pub(super) struct Sample {
    pub(super) moment: Moment,
    entities: Vec<(u64, Shape)>,
}

struct Shape {
    components: Vec<ComponentId>,
    /// The components of each unsaved child.
    children: Vec<Vec<ComponentId>>,
}

impl Shape {
    fn of(world: &World, entity: Entity) -> Self {
        let registry = world.resource::<Registry>();
        let components = |entity: Entity| world.entity(entity).archetype().components().to_vec();
        let children = unsaved_children(world, entity).into_iter().map(components);
        let is_left_out = |&id: &ComponentId| registry.is_left_out(world, id) && !is_link(world, id);
        let children = children.filter(|own| !own.iter().any(is_left_out)).collect();
        let own = components(entity).into_iter().filter(|&id| !registry.is_left_out(world, id));
        Self { components: own.collect(), children }
    }
}

fn is_link(world: &World, id: ComponentId) -> bool {
    world.components().get_info(id).is_some_and(|info| info.relationship_accessor().is_some())
}

/// The names of those that no other requires, which are the ones that the game's code shows.
fn names(world: &World, ids: &[ComponentId]) -> String {
    let infos = ids.iter().filter_map(|&id| world.components().get_info(id));
    let required: HashSet<_> = infos.flat_map(|info| info.required_components().iter_ids()).collect();
    let shown = ids.iter().filter(|id| !required.contains(*id)).map(|&id| short_name(world, id));
    shown.collect::<Vec<_>>().join(", ")
}

impl Sample {
    pub(super) fn take(world: &World, moment: &Moment, seen: &mut HashSet<ArchetypeId>) -> Option<Self> {
        let firsts = world.archetypes().iter().filter_map(|archetype| {
            let entity = archetype.entities().first()?.id();
            let key = world.get::<Saved>(entity)?.key;
            seen.insert(archetype.id()).then(|| (key, Shape::of(world, entity)))
        });
        let entities: Vec<_> = firsts.collect();
        (!entities.is_empty()).then(|| Self { moment: moment.clone(), entities })
    }

    /// The ECS holds the sample's moment again, after what is named as the `occasion`.
    pub(super) fn judge(&self, world: &mut World, occasion: &str) {
        for (key, had) in &self.entities {
            let Some(has) = world.resource::<Ids>().entity(*key).map(|entity| Shape::of(world, entity))
            else {
                continue;
            };
            let lost: Vec<_> =
                had.components.iter().filter(|id| !has.components.contains(id)).copied().collect();
            let mut losses = Vec::from_iter((!lost.is_empty()).then(|| names(world, &lost)));
            let mut children = has.children;
            for child in &had.children {
                let child: Vec<_> = child.iter().copied().filter(|&id| !is_link(world, id)).collect();
                match children.iter().position(|own| child.iter().all(|id| own.contains(id))) {
                    Some(place) => _ = children.remove(place),
                    None => losses.push(format!("its child with {}", names(world, &child))),
                }
            }
            for loss in losses {
                world.resource_mut::<Findings>().note(Weight::Fault, format!("lost {loss}"), || {
                    format!(
                        "entity {key} loses {loss} when {occasion}. Save what is state, and give the looks with \
                         `#[require]` or in an observer"
                    )
                });
            }
        }
    }
}
