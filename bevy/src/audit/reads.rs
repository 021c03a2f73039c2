//! What steps read that is neither state nor input: devices, messages, and resources that frames change.

use bevy::app::FixedMainScheduleOrder;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
use bevy::ecs::schedule::{InternedScheduleLabel, SystemKey};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::{Findings, Weight, is_no_state};
use crate::GameLoop;
use crate::access::{StepAccess, accessed};
use crate::names::{crate_of, full_name, is_avian, is_message_queue, is_state_resource, short_name};
use crate::state::Registry;

#[derive(Default)]
pub(super) struct Reads {
    /// The unsaved resources that steps read, each with one of its readers.
    watched: HashMap<ComponentId, String>,
    message_readers: Vec<(InternedScheduleLabel, SystemKey, ComponentId)>,
    learnt_at: Option<Tick>,
}

impl Reads {
    /// Looks at the schedules, if they have been built anew. Returns whether they have.
    pub(super) fn learn(&mut self, world: &World, findings: &mut Findings) -> bool {
        let built_at = world.resource_ref::<StepAccess>().last_changed();
        if self.learnt_at.replace(built_at) == Some(built_at) {
            return false;
        }
        let all = world.resource::<StepAccess>();
        let registry = world.resource::<Registry>();
        for id in all.read_by_conditions() {
            self.judge_read(world, "a run condition", id, findings);
        }

        for name in all.0.values().flat_map(|it| &it.condition_names) {
            judge_condition(name, findings);
        }

        let labels = world.resource::<FixedMainScheduleOrder>().labels.iter();
        let schedules =
            labels.filter_map(|label| world.resource::<Schedules>().get(*label).zip(all.0.get(label)));
        self.message_readers.clear();
        for (schedule, known) in schedules {
            for (key, system) in schedule.systems().into_iter().flatten() {
                let path = system.name();
                let Some(access) = known.systems.get(&key).filter(|_| !registry.is_crate_left_out(&path))
                else {
                    continue;
                };
                let name = path.shortname().to_string();
                let has_effect =
                    |id| access.has_write(id) && (registry.saved.contains(&id) || is_message(world, id));
                let matters = system.has_deferred() || accessed(access).any(has_effect);
                for id in accessed(access).filter(|&id| matters && !access.has_write(id)) {
                    self.judge_read(world, &name, id, findings);
                    // avian's are saved while they wait.
                    if is_message(world, id) && !full_name(world, id).contains("<avian") {
                        self.message_readers.push((schedule.label(), key, id));
                    }
                }
            }
        }
        true
    }

    /// Looks for messages that a step has written after their reader ran.
    pub(super) fn after_step(&self, world: &World, began: Tick, findings: &mut Findings) {
        for &(label, key, id) in self.message_readers.iter().filter(|&&(.., id)| is_changed(world, id, began))
        {
            let mut systems = world
                .resource::<Schedules>()
                .get(label)
                .and_then(|it| it.systems().ok())
                .into_iter()
                .flatten();
            let Some((_, reader)) = systems.find(|(own, _)| *own == key) else { continue };
            let has_run = reader.get_last_run().is_newer_than(began, world.read_change_tick());
            if has_run && is_changed(world, id, reader.get_last_run()) {
                let reader = reader.name().shortname().to_string();
                let messages = short_name(world, id);
                findings.note(Weight::Doubt, format!("late {messages}"), || {
                    format!(
                        "a step writes {messages} after {reader} has read them, so they wait for the next step, and a \
                         restore loses them. Run {reader} later"
                    )
                });
            }
        }
    }

    fn judge_read(&mut self, world: &World, reader: &str, id: ComponentId, findings: &mut Findings) {
        let registry = world.resource::<Registry>();
        let name = full_name(world, id);
        if registry.saved.contains(&id) || registry.is_left_out(world, id) || is_avian(&name) {
            return;
        }
        let is_device = match crate_of(&name) {
            "bevy_input" => !name.ends_with("Settings"),
            "leafwing_input_manager" => name.contains("::ActionState<"),
            _ => is_message_queue(&name) && name.contains("<bevy_input::"),
        };
        if is_device {
            let device = short_name(world, id);
            findings.note(Weight::Fault, format!("device {device}"), || {
                format!(
                    "{reader} reads {device} in a step, where a replay or a peer has no devices. Read it in the input \
                     system that `TimelinePlugin` takes, and read `Inputs` in the steps"
                )
            });
        } else if [world.component_id::<Time<Real>>(), world.component_id::<Time<Virtual>>()]
            .contains(&Some(id))
        {
            let time = short_name(world, id);
            findings.note(Weight::Doubt, format!("read {time}"), || {
                format!(
                    "{reader} reads {time} in a step, which differs in a replay and on a peer. Read `Time`"
                )
            });
        } else if is_message_queue(&name) || !is_no_state(world, id) {
            self.watched.entry(id).or_insert_with(|| reader.into());
        }
    }

    pub(super) fn after_transitions(&mut self, world: &World, since: Tick, findings: &mut Findings) {
        let is_state = |id| is_state_resource(&full_name(world, id));
        for (id, reader) in self.watched.extract_if(|&id, _| is_changed(world, id, since) && !is_state(id)) {
            let name = short_name(world, id);
            findings.note(Weight::Fault, format!("read {name}"), || {
                format!("{reader} reads {name} in the steps, and a state transition changes that, but it is not saved")
            });
        }
    }

    pub(super) fn after_frame(&mut self, world: &World, since: Tick, findings: &mut Findings) {
        // A computed state follows its saved source.
        let follows = |id| {
            world.resource::<GameLoop>().has_frame_changed_state && is_state_resource(&full_name(world, id))
        };
        for (id, reader) in self.watched.extract_if(|&id, _| is_changed(world, id, since) && !follows(id)) {
            let name = short_name(world, id);
            let advice = match full_name(world, id) {
                full_name if is_state_resource(&full_name) => "Call `save_state`",
                full_name if is_message_queue(&full_name) => {
                    "Read them in the input system, and pass them on as input"
                }
                _ => "Save it, or pass it on as input",
            };
            findings.note(Weight::Fault, format!("read {name}"), || {
                format!("{reader} reads {name} in the steps, and a frame changes that, which a replay or a peer does not see. {advice}")
            });
        }
    }
}

fn is_changed(world: &World, id: ComponentId, since: Tick) -> bool {
    world.get_resource_change_ticks_by_id(id).is_some_and(|it| it.is_changed(since, world.read_change_tick()))
}

/// Bevy's run conditions that keep a count or a time of their own, or go by change detection.
fn judge_condition(name: &str, findings: &mut Findings) {
    const WITH_MEMORY: [&str; 7] = [
        "on_timer",
        "on_real_timer",
        "after_delay",
        "run_once",
        "state_changed",
        "resource_changed",
        "resource_added",
    ];
    if let Some(own) = WITH_MEMORY.iter().find(|own| name.contains(**own) && name.contains("bevy_")) {
        findings.note(Weight::Doubt, format!("condition {own}"), || {
            format!("a step has the run condition `{own}`, whose memory is not saved. Keep a `Timer` or a flag in the state")
        });
    }
}

fn is_message(world: &World, id: ComponentId) -> bool {
    is_message_queue(&full_name(world, id))
}
