//! Looks that a step gives as it spawns an entity. A load, a replay or a guest has no way to get those.

use bevy::ecs::archetype::ArchetypeId;
use bevy::ecs::component::ComponentId;
use bevy::ecs::lifecycle::{ADD, INSERT};
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::{Findings, Weight};
use crate::names::{crate_of, full_name, is_games, is_sound, short_name};
use crate::state::{Registry, unsaved_children};
use crate::{GameLoop, Saved};

#[derive(Resource, Default)]
struct Births {
    /// Each with the archetype that it was spawned with.
    in_step: Vec<(Entity, ArchetypeId)>,
    judged: HashSet<ArchetypeId>,
}

pub(super) fn watch(world: &mut World) {
    world.init_resource::<Births>();
    world.add_observer(|add: On<Add, Saved>, mut births: ResMut<Births>| {
        births.in_step.extend(add.trigger().new_archetype.map(|archetype| (add.entity, archetype.id())));
    });
}

pub(super) fn forget(world: &mut World) {
    world.resource_mut::<Births>().in_step.clear();
}

pub(super) fn judge(world: &mut World, findings: &mut Findings) {
    for (entity, first) in std::mem::take(&mut world.resource_mut::<Births>().in_step) {
        let Ok(last) = world.get_entity(entity).map(|entity| entity.archetype().id()) else { continue };
        if !world.resource_mut::<Births>().judged.insert(last) {
            continue;
        }
        // What came after the spawning may be from an observer.
        let is_observed = is_observed(world, first);
        let mut lost = unsaved(world, if is_observed { first } else { last });
        lost.extend((!is_observed && !unsaved_children(world, entity).is_empty()).then(|| "children".into()));
        if !lost.is_empty() {
            let lost = lost.join(", ");
            let step = world.resource::<GameLoop>().step();
            findings.note(Weight::Doubt, format!("born with {lost}"), || {
                format!(
                    "step {step} spawns a saved entity with {lost}, which a load or a guest would not get. Save what is \
                     state, and give the looks with `#[require]` or in an observer"
                )
            });
        }
    }
}

fn is_observed(world: &mut World, archetype: ArchetypeId) -> bool {
    world.query::<&Observer>().iter(world).filter(|observer| is_games(&observer.system_name())).any(
        |observer| {
            let events = observer.descriptor().event_keys();
            let components = observer.descriptor().components();
            events.iter().any(|event| [ADD, INSERT].contains(event))
                && components.iter().any(|&id| world.archetypes()[archetype].contains(id))
        },
    )
}

fn unsaved(world: &World, archetype: ArchetypeId) -> Vec<String> {
    let all = world.archetypes()[archetype].components();
    let registry = world.resource::<Registry>();
    let required = all.iter().filter_map(|&id| world.components().get_info(id));
    let required: HashSet<_> = required.flat_map(|info| info.required_components().iter_ids()).collect();
    let is_lost = |id: &&ComponentId| {
        let name = full_name(world, **id);
        let is_kept = registry.saved.contains(*id) || crate_of(&name) == "bevy_tickwright" || is_sound(&name);
        !is_kept && !required.contains(*id) && !registry.is_left_out(world, **id)
    };
    all.iter().filter(is_lost).map(|&id| short_name(world, id)).collect()
}
