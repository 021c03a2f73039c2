//! Sounds and sparks that are entities. A step that runs again spawns them again, and so may a restore's observers.

use std::any::TypeId;

use bevy::ecs::archetype::Archetype;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::prelude::*;
use bevy::reflect::ReflectRef;

use super::{Registry, Saved};
use crate::Effect;
use crate::archetypes::Chosen;
use crate::names::{full_name, is_sound};

#[derive(Component)]
#[component(storage = "SparseSet")]
pub(crate) struct OneOff;

#[derive(Default)]
pub(crate) struct OneOffs {
    /// Each with its component that is a sound, if it has one.
    unmarked: Chosen<Option<ComponentId>>,
    /// Those that no frame has been told of. An entity that has another job loses only its sound.
    undelivered: Vec<(Entity, Option<ComponentId>)>,
}

impl OneOffs {
    /// Finds those that have come since a tick. A looping sound counts only if it is `from_systems` of a step and stands
    /// alone. Any other loop belongs to something that a restore takes away too, such as a state or a vehicle.
    pub(crate) fn collect(&mut self, world: &mut World, since: Tick, from_systems: bool) -> Vec<Effect> {
        let now = world.change_tick();
        let is_new = |entity: &EntityRef| entity.spawn_tick().is_newer_than(since, now);
        let mut found = Vec::new();
        for (entity, &sound) in self.unmarked.entities(world, |archetype| judge(world, archetype)) {
            let parent = entity.get().and_then(|child_of: &ChildOf| world.get_entity(child_of.parent()).ok());
            let is_own = is_new(&entity) && !entity.contains::<Saved>();
            let stands_alone = is_own && !parent.as_ref().is_some_and(is_new);
            let is_due = match sound.and_then(|sound| entity.get_change_ticks_by_id(sound)) {
                Some(ticks) => {
                    ticks.is_changed(since, now) && (stands_alone && from_systems || !loops(world, entity))
                }
                None => stands_alone,
            };
            let is_whole = stands_alone || is_own && !entity.contains::<Children>();
            found.extend(is_due.then(|| (entity.id(), entity.archetype().id(), sound.filter(|_| !is_whole))));
        }
        for &(entity, _, part) in &found {
            if part.is_none() {
                world.entity_mut(entity).insert(OneOff);
            }
            self.undelivered.push((entity, part));
        }
        found.into_iter().map(|(entity, archetype, _)| Effect::one_off(entity, archetype)).collect()
    }

    /// Lets those among a frame's effects live.
    pub(crate) fn deliver(&mut self, effects: &[Effect]) {
        self.undelivered.retain(|&(entity, _)| effects.iter().all(|effect| effect.entity() != Some(entity)));
    }

    pub(crate) fn remove_undelivered(&mut self, world: &mut World) {
        for (entity, part) in self.undelivered.drain(..) {
            let Ok(mut entity) = world.get_entity_mut(entity) else { continue };
            match part {
                Some(sound) => _ = entity.remove_by_id(sound),
                None => entity.despawn(),
            }
        }
    }
}

fn judge(world: &World, archetype: &Archetype) -> Option<Option<ComponentId>> {
    let sound = archetype.iter_components().find(|&id| is_sound(&full_name(world, id)));
    let is_for_show =
        archetype.iter_components().any(|id| world.resource::<Registry>().shown_once.contains(&id));
    let is_marked = world.component_id::<OneOff>().is_some_and(|id| archetype.contains(id));
    ((sound.is_some() || is_for_show) && !is_marked).then_some(sound)
}

/// It asks by reflection, since a game need not have Bevy's audio.
fn loops(world: &World, entity: EntityRef) -> bool {
    let mode = |settings: TypeId| {
        let ReflectRef::Struct(fields) = world.get_reflect(entity.id(), settings).ok()?.reflect_ref() else {
            return None;
        };
        Some(fields.field("mode")?.reflect_ref().as_enum().ok()?.variant_name() == "Loop")
    };
    let all = entity.archetype().iter_components().filter_map(|id| world.components().get_info(id));
    let mut settings = all.filter(|info| &*info.name() == "bevy_audio::audio::PlaybackSettings");
    settings.any(|info| info.type_id().and_then(mode) == Some(true))
}
