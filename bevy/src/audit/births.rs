//! Looks that a step gives as it spawns an entity. A load, a replay or a guest has no way to get those.

use bevy::ecs::archetype::ArchetypeId;
use bevy::ecs::component::ComponentId;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::{Findings, Weight};
use crate::names::short_name;
use crate::state::Registry;
use crate::{GameLoop, Saved};

/// The archetypes that saved entities were spawned with.
#[derive(Resource, Default)]
struct Births {
    in_step: HashSet<ArchetypeId>,
    judged: HashSet<ArchetypeId>,
}

pub(super) fn watch(world: &mut World) {
    world.init_resource::<Births>();
    world.add_observer(|add: On<Add, Saved>, mut births: ResMut<Births>| {
        births.in_step.extend(add.trigger().new_archetype.map(|archetype| archetype.id()));
    });
}

pub(super) fn forget(world: &mut World) {
    world.resource_mut::<Births>().in_step.clear();
}

pub(super) fn judge(world: &mut World, findings: &mut Findings) {
    let births = world.resource_mut::<Births>().into_inner();
    let new: Vec<_> = births.in_step.drain().filter(|&archetype| births.judged.insert(archetype)).collect();
    let (registry, step) = (world.resource::<Registry>(), world.resource::<GameLoop>().step());
    for archetype in new {
        let all = world.archetypes()[archetype].components();
        let required = all.iter().filter_map(|&id| world.components().get_info(id));
        let required: HashSet<_> = required.flat_map(|info| info.required_components().iter_ids()).collect();
        let is_lost = |id: &ComponentId| {
            let is_kept = registry.saved.contains(id) || Some(*id) == world.component_id::<Saved>();
            !is_kept && !required.contains(id) && !registry.is_left_out(world, *id)
        };
        let names = |ids: Vec<&ComponentId>| {
            ids.iter().map(|&&id| short_name(world, id)).collect::<Vec<_>>().join(", ")
        };
        let lost = names(all.iter().filter(|id| is_lost(id)).collect());
        if !lost.is_empty() {
            findings.note(Weight::Doubt, format!("born with {lost}"), || {
                format!(
                    "step {step} spawns a saved entity with {lost}, which a load or a guest would not get. Save what is \
                     state, and give the looks with `#[require]` or in an observer"
                )
            });
        }
    }
}
