//! Watches each step for changes that no save would hold.

use std::sync::Arc;

use bevy::ecs::archetype::Archetype;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::ecs::resource::IsResource;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::time::DelayedCommandQueue;

use super::{Findings, Weight, is_no_state};
use crate::archetypes::Chosen;
use crate::names::{crate_of, full_name, is_avian, short_name};
use crate::state::{OneOff, Registry};
use crate::{GameLoop, Saved};

#[derive(Default)]
pub(super) struct Changes {
    /// Of each archetype, what is not saved there and may be state.
    suspects: Chosen<Arc<[ComponentId]>>,
    /// The entities that had such components before the step.
    before: Vec<(Entity, Holder, Arc<[ComponentId]>)>,
    reported: HashSet<(ComponentId, bool)>,
}

#[derive(Clone, Copy)]
enum Holder {
    Resource,
    Saved(u64),
    /// A sound, a spark, or a child of a saved entity. It may come and go with whatever components it likes.
    Looks,
    Other,
}

impl Holder {
    fn of(world: &World, entity: EntityRef) -> Self {
        let parent = |child: &EntityRef| world.get_entity(child.get::<ChildOf>()?.parent()).ok();
        let mut lineage = std::iter::successors(Some(entity), parent);
        match entity.get::<Saved>() {
            _ if entity.contains::<IsResource>() => Self::Resource,
            Some(saved) => Self::Saved(saved.key),
            None if lineage.any(|it| it.contains::<Saved>() || it.contains::<OneOff>()) => Self::Looks,
            None => Self::Other,
        }
    }
}

impl Changes {
    /// Each entity that has suspects, with those.
    fn holders<'w>(&mut self, world: &'w World) -> Vec<(EntityRef<'w>, Arc<[ComponentId]>)> {
        let judge = |archetype: &Archetype| Some(suspects(world, archetype)).filter(|all| !all.is_empty());
        self.suspects.entities(world, judge).map(|(entity, suspects)| (entity, suspects.clone())).collect()
    }

    pub(super) fn before_step(&mut self, world: &World) {
        let transform = world.component_id::<Transform>();
        let holders = self.holders(world).into_iter();
        let holders = holders.filter(|(_, suspects)| suspects.iter().any(|&id| Some(id) != transform));
        self.before =
            holders.map(|(entity, suspects)| (entity.id(), Holder::of(world, entity), suspects)).collect();
    }

    pub(super) fn after_step(&mut self, world: &World, began: Tick, findings: &mut Findings) {
        let now = world.read_change_tick();
        // An entity that comes or goes with nothing else of the game's is mere looks.
        let is_own = |id: &&ComponentId| Some(**id) != world.component_id::<Transform>();
        let mut deeds = Vec::new();
        for (entity, suspects) in self.holders(world) {
            let is_changed =
                |id: &&_| entity.get_change_ticks_by_id(**id).is_some_and(|it| it.is_changed(began, now));
            let changed: Vec<_> = suspects.iter().filter(is_changed).collect();
            if changed.is_empty() {
                continue;
            }
            let holder = Holder::of(world, entity);
            let deed = |deed| move |id: &ComponentId| (entity.id(), holder, *id, deed);
            match holder {
                _ if !entity.spawn_tick().is_newer_than(began, now) => {
                    deeds.extend(changed.into_iter().map(deed("changes")));
                }
                Holder::Saved(_) | Holder::Looks => {}
                Holder::Resource | Holder::Other => {
                    deeds.extend(changed.into_iter().filter(is_own).map(deed("adds")))
                }
            }
        }
        for (id, holder, suspects) in self.before.drain(..) {
            let entity = world.get_entity(id).ok();
            if entity.is_some() || matches!(holder, Holder::Other) {
                let gone = suspects
                    .iter()
                    .filter(is_own)
                    .filter(|&&it| entity.is_none_or(|own| !own.contains_id(it)));
                deeds.extend(gone.map(|&component| (id, holder, component, "removes")));
            }
        }
        for (entity, holder, component, deed) in deeds {
            if self.reported.insert((component, matches!(holder, Holder::Saved(_)))) {
                let (topic, text) = describe(world, entity, holder, component, deed);
                let weight = if Some(component) == visibility(world) { Weight::Doubt } else { Weight::Fault };
                findings.note(weight, topic, || text);
            }
        }
    }
}

/// It is only looks, but a game often keeps no other record of what is hidden.
fn visibility(world: &World) -> Option<ComponentId> {
    let mut all = world.components().iter_registered();
    all.find(|info| &*info.name() == "bevy_camera::visibility::Visibility").map(|info| info.id())
}

fn suspects(world: &World, archetype: &Archetype) -> Arc<[ComponentId]> {
    let has = |id: Option<ComponentId>| id.is_some_and(|id| archetype.contains(id));
    let is_stored = has(world.component_id::<Saved>()) || has(world.component_id::<IsResource>());
    let visibility = visibility(world);
    let is_suspect = |&id: &ComponentId| {
        let is_saved = is_stored && world.resource::<Registry>().saved.contains(&id);
        Some(id) == world.component_id::<DelayedCommandQueue>()
            || is_stored
                && !is_saved
                && Some(id) == visibility
                && !world.resource::<Registry>().is_left_out(world, id)
            || !is_saved && !is_no_state(world, id) && Some(id) != world.component_id::<ChildOf>()
    };
    archetype.iter_components().filter(is_suspect).collect()
}

fn describe(world: &World, entity: Entity, holder: Holder, id: ComponentId, deed: &str) -> (String, String) {
    let step = world.resource::<GameLoop>().step();
    let name = short_name(world, id);
    let full_name = full_name(world, id);
    if Some(id) == world.component_id::<DelayedCommandQueue>() {
        let advice =
            "They run outside the steps, and no save holds them. Count down a `Timer` in a saved component";
        return (name, format!("step {step} queues `delayed` commands. {advice}"));
    }
    if is_avian(&full_name) && !world.resource::<Registry>().saved.contains(&id) {
        let feature = crate_of(&full_name);
        let plugin = crate_of(&full_name).replace("avian", "SaveAvian") + "Plugin";
        return (
            plugin.clone(),
            format!("avian's state is not saved. Turn on the feature `{feature}`, and add `{plugin}`"),
        );
    }
    if Some(id) == visibility(world) {
        let advice = "which a restore leaves as it is. Set it in `Update`, from a saved component";
        return (name, format!("step {step} changes the Visibility of a saved entity, {advice}"));
    }
    let what = match holder {
        Holder::Saved(key) if full_name.contains("::DespawnOn") => {
            format!("{name} of entity {key}, which is not saved. Call `save_state` or `save_computed_state`")
        }
        Holder::Resource if crate_of(&full_name) == "bevy_state" => {
            format!("{name}, which is not saved. Call `save_state`")
        }
        Holder::Resource => format!("the resource {name}, which is not saved. Call `save_resource`"),
        Holder::Saved(key) => format!("{name} of entity {key}, which is not saved. Call `save_component`"),
        Holder::Looks | Holder::Other => {
            format!("{name} of {entity}, an entity that is not `Saved`. Make it so")
        }
    };
    let if_for_show = match holder {
        Holder::Resource => {
            ". If it is for sounds or the like, also let its system or observer run only if `is_first_time`"
        }
        Holder::Other if deed == "adds" => ". For a spark or the like, call `show_once`",
        _ => "",
    };
    let text = format!("step {step} {deed} {what}, or `leave_unsaved` if no step depends on it{if_for_show}");
    (format!("unsaved {name} {}", matches!(holder, Holder::Saved(_))), text)
}
