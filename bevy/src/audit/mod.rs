//! The cheap part of the determinism check. It watches the game as it is played, in every debug build.

mod births;
mod changes;
mod order;
mod reads;

use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::prelude::*;
use tickwright::Difference;

use self::changes::Changes;
use crate::names::{full_name, is_engine_data, short_name};
use crate::state::{Mirror, Registry};
use crate::{GameLoop, Moment};

/// What a debug build has noticed that would break the game's saves, replays or netplay. Each is logged once too.
#[derive(Resource, Debug, Default)]
pub struct Findings {
    /// The first of each topic.
    all: Vec<Finding>,
    /// The full check wants them in any build.
    pub(crate) is_wanted: bool,
}

#[derive(Debug)]
struct Finding {
    topic: String,
    text: String,
    #[cfg_attr(not(feature = "check"), expect(dead_code))]
    weight: Weight,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Weight {
    /// It fails the full check.
    Fault,
    /// It may be harmless, or else the full check finds out for itself.
    Doubt,
}

impl Findings {
    /// Each as a sentence or two, in the order of their finding.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|finding| &*finding.text)
    }

    #[cfg(feature = "check")]
    pub(crate) fn faults(&self) -> impl Iterator<Item = String> {
        self.all.iter().filter(|finding| finding.weight == Weight::Fault).map(|finding| finding.text.clone())
    }

    pub(crate) fn note(&mut self, weight: Weight, topic: String, text: impl FnOnce() -> String) {
        if self.all.iter().all(|other| other.topic != topic) {
            let text = text();
            warn!("{text}");
            self.all.push(Finding { topic, text, weight });
        }
    }
}

/// Whether a step may change this without its being saved.
fn is_no_state(world: &World, id: ComponentId) -> bool {
    let registry = world.resource::<Registry>();
    !registry.saved.contains(&id) && is_engine_data(&full_name(world, id)) || registry.is_left_out(world, id)
}

#[derive(Default)]
pub(crate) struct Audit {
    changes: Changes,
    reads: reads::Reads,
    steps: u64,
}

impl Audit {
    pub(crate) fn if_wanted(world: &mut World) -> Option<Self> {
        if !cfg!(debug_assertions) && !world.resource::<Findings>().is_wanted {
            return None;
        }
        births::watch(world);
        Some(Self::default())
    }

    pub(crate) fn before_step(&mut self, world: &mut World) {
        births::forget(world);
        self.changes.before_step(world);
    }

    pub(crate) fn after_step(&mut self, world: &mut World, mirror: &mut Mirror, began: Tick) {
        self.steps += 1;
        world.resource_scope(|world, findings: Mut<Findings>| {
            let findings = findings.into_inner();
            self.changes.after_step(world, began, findings);
            births::judge(world, findings);
            if self.reads.learn(world, findings) {
                order::judge(world, findings);
            }
            self.reads.after_step(world, began, findings);
            // It costs as much as a snapshot, and what it finds seldom passes quickly.
            if findings.is_wanted || self.steps % 16 == 1 {
                judge_values(world, mirror, findings);
            }
        });
    }

    /// A frame's own systems have run since the tick.
    pub(crate) fn after_frame(&mut self, world: &mut World, since: Tick) {
        world.resource_scope(|world, mut findings: Mut<Findings>| {
            self.reads.after_frame(world, since, &mut findings)
        });
    }

    /// A step's state transitions have run since the tick.
    pub(crate) fn after_transitions(&mut self, world: &mut World, since: Tick) {
        world.resource_scope(|world, mut findings: Mut<Findings>| {
            self.reads.after_transitions(world, since, &mut findings)
        });
    }

    pub(crate) fn changed_outside(&mut self, world: &mut World, before: &Moment, after: &Moment) {
        // A menu's transition is a change that belongs there.
        if world.resource::<GameLoop>().has_frame_changed_state {
            return;
        }
        let step = world.resource::<GameLoop>().step();
        world.resource_mut::<Findings>().note(Weight::Fault, "outside".into(), || {
            let field = Difference::first(before, after).ok().flatten().map(|it| it.to_string()).unwrap_or_default();
            format!("after step {step}, the state changes outside the steps: {field}. Move that system to `FixedUpdate`")
        });
    }
}

fn judge_values(world: &World, mirror: &mut Mirror, findings: &mut Findings) {
    let step = world.resource::<GameLoop>().step();
    for (name, entity) in mirror.unsaved_references(world) {
        findings.note(Weight::Fault, format!("reference {name}"), || {
            format!("after step {step}, {name} refers to {entity}, which is not `Saved`. A restore loses that reference")
        });
    }
    for name in mirror.with_lost_handles(world) {
        findings.note(Weight::Doubt, format!("skipped {name}"), || {
            format!("{name} has a field that serde skips, which a load resets. If that is a `Handle`, derive `Reflect` for {name}")
        });
    }
    for name in world.resource::<Registry>().partly_saved(world).map(|id| short_name(world, id)) {
        findings.note(Weight::Fault, format!("fields {name}"), || {
            format!("a load keeps only the target of the relationship {name}. Call `save_component` for its other fields")
        });
    }
}
