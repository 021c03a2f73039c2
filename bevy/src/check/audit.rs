//! Watches each step for changes that no save would hold.

use bevy::ecs::archetype::ArchetypeId;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::resource::IsResource;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use tickwright::Difference;

use super::names::{is_no_state, short_name};
use crate::state::{Mirror, Registry};
use crate::timeline::Watcher;
use crate::{GameLoop, Input, Inputs, Moment, Saved};

#[derive(Default)]
pub(super) struct Audit<I> {
    /// Each step's inputs, and what it led to.
    pub(super) played: Vec<(Vec<I>, Moment)>,
    pub(super) samples: Vec<Sample>,
    sampled: HashSet<ArchetypeId>,
    before: EntityHashMap<(ArchetypeId, Option<Saved>)>,
    began_at: Tick,
    is_state: HashMap<ComponentId, bool>,
    /// The first of each topic.
    faults: Vec<(String, String)>,
}

/// A moment, and the components of those entities in it that were the first of their shape.
pub(super) struct Sample {
    pub(super) moment: Moment,
    shapes: Vec<(u64, Vec<ComponentId>)>,
}

impl<I> Audit<I> {
    pub(super) fn faults(&self) -> impl Iterator<Item = String> {
        self.faults.iter().map(|(_, fault)| fault.clone())
    }

    fn note(&mut self, topic: String, fault: impl FnOnce() -> String) {
        if self.faults.iter().all(|(other, _)| *other != topic) {
            self.faults.push((topic, fault()));
        }
    }

    /// The sample's entities have just been spawned anew.
    pub(super) fn note_losses(&mut self, world: &mut World, sample: &Sample) {
        let left_unsaved = &world.resource::<Registry>().left_unsaved;
        for (id, had) in &sample.shapes {
            let Some(entity) = world.iter_entities().find(|it| it.get().map(Saved::id) == Some(*id)) else {
                continue;
            };
            let lost = had.iter().filter(|&&it| !entity.contains_id(it) && !left_unsaved.contains(&it));
            let lost: Vec<_> = lost.map(|&component| short_name(world, component)).collect();
            if !lost.is_empty() {
                let lost = lost.join(", ");
                self.note(format!("lost {lost}"), || {
                    format!(
                        "entity {id} loses {lost} when a load or a rollback spawns it anew. Save what is state, and give \
                         the looks with `#[require]` or in an observer"
                    )
                });
            }
        }
    }

    fn judge(
        &mut self,
        world: &World,
        entity: Entity,
        component: ComponentId,
        saved: Option<Saved>,
        deed: &str,
    ) {
        let is_resource = world.get::<IsResource>(entity).is_some();
        let is_registered = world.resource::<Registry>().saved.contains(&component);
        let is_state = *self.is_state.entry(component).or_insert_with(|| !is_no_state(world, component));
        if !is_state || is_registered && (is_resource || saved.is_some()) {
            return;
        }
        let (step, name) = (world.resource::<GameLoop>().step(), short_name(world, component));
        let what = match saved {
            _ if is_resource => format!("the resource {name}, which is not saved. Call `save_resource`"),
            Some(saved) => {
                format!("{name} of entity {}, which is not saved. Call `save_component`", saved.id())
            }
            None => format!("{name} of {entity}, an entity that is not `Saved`. Make it so"),
        };
        self.note(format!("unsaved {name} {}", saved.is_some()), || {
            format!("step {step} {deed} {what}, or `leave_unsaved` if no step depends on it")
        });
    }

    fn judge_changes(&mut self, world: &World) {
        let (mut before, now) = (std::mem::take(&mut self.before), world.read_change_tick());
        // An entity that comes or goes with nothing else of the game's is mere looks.
        let is_own = |component: &ComponentId| Some(*component) != world.component_id::<Transform>();
        let components = |archetype: ArchetypeId| world.archetypes()[archetype].iter_components();
        for entity in world.iter_entities() {
            let (id, own, saved) = (entity.id(), entity.archetype().id(), entity.get().copied());
            let Some((former, _)) = before.remove(&id) else {
                let unsaved = components(own).filter(|_| saved.is_none()).filter(is_own);
                unsaved.for_each(|component| self.judge(world, id, component, None, "adds"));
                continue;
            };
            for component in components(own) {
                if entity
                    .get_change_ticks_by_id(component)
                    .is_some_and(|it| it.is_changed(self.began_at, now))
                {
                    self.judge(world, id, component, saved, "changes");
                }
            }
            let removed = components(former).filter(|&component| !entity.contains_id(component));
            removed.for_each(|component| self.judge(world, id, component, saved, "removes"));
        }
        for (id, (former, _)) in before.into_iter().filter(|(_, (_, saved))| saved.is_none()) {
            components(former)
                .filter(is_own)
                .for_each(|component| self.judge(world, id, component, None, "removes"));
        }
    }
}

impl<I: Input> Watcher for Audit<I> {
    fn before_step(&mut self, world: &mut World) {
        let all = world.iter_entities();
        self.before =
            all.map(|entity| (entity.id(), (entity.archetype().id(), entity.get().copied()))).collect();
        self.began_at = world.increment_change_tick();
    }

    fn after_step(&mut self, world: &mut World, mirror: &mut Mirror, after: &Moment) {
        self.judge_changes(world);
        let step = world.resource::<GameLoop>().step();
        for (name, entity) in mirror.unsaved_references(world) {
            self.note(format!("reference {name}"), || {
                format!("after step {step}, {name} refers to {entity}, which is not `Saved`. A restore loses that reference")
            });
        }

        let firsts = world
            .iter_entities()
            .filter(|it| it.contains::<Saved>() && self.sampled.insert(it.archetype().id()));
        let shapes: Vec<_> = firsts
            .filter_map(|it| Some((it.get::<Saved>()?.id(), it.archetype().components().to_vec())))
            .collect();
        if !shapes.is_empty() {
            self.samples.push(Sample { moment: after.clone(), shapes });
        }
        let inputs = world.resource::<Inputs<I>>();
        self.played
            .push(((0..inputs.players()).map(|player| inputs.get(player).clone()).collect(), after.clone()));
    }

    fn changed_outside(&mut self, world: &World, before: &Moment, after: &Moment) {
        let step = world.resource::<GameLoop>().step();
        self.note("outside".into(), || {
            let field = Difference::first(before, after).ok().flatten().map(|it| it.to_string()).unwrap_or_default();
            format!("after step {step}, the state changes outside the steps: {field}. Move that system to `FixedUpdate`")
        });
    }
}
