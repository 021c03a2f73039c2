//! What steps read that is neither state nor input: devices, messages, and resources that frames change.

use bevy::app::FixedMainScheduleOrder;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::ComponentId;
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
    learnt_at: Option<Tick>,
}

impl Reads {
    /// Looks at the schedules, if they have been built anew. Returns whether they have.
    pub(super) fn learn(&mut self, world: &World, findings: &mut Findings) -> bool {
        let built_at = world.resource_ref::<StepAccess>().last_changed();
        if self.learnt_at.replace(built_at) == Some(built_at) {
            return false;
        }
        let (all, registry) = (world.resource::<StepAccess>(), world.resource::<Registry>());
        all.read_by_conditions().for_each(|id| self.judge_read(world, "a run condition", id, findings));

        let labels = world.resource::<FixedMainScheduleOrder>().labels.iter();
        let schedules =
            labels.filter_map(|label| world.resource::<Schedules>().get(*label).zip(all.0.get(label)));
        let mut message_readers = HashMap::new();
        for (schedule, known) in schedules {
            for (key, system) in schedule.systems().into_iter().flatten() {
                let full_name = system.name();
                let Some(access) =
                    known.systems.get(&key).filter(|_| !registry.is_crate_left_out(&full_name))
                else {
                    continue;
                };
                let name = full_name.shortname().to_string();
                let has_effect =
                    |id| access.has_write(id) && (registry.saved.contains(&id) || is_message(world, id));
                let matters = system.has_deferred() || accessed(access).any(has_effect);
                for id in accessed(access) {
                    if matters && !access.has_write(id) {
                        self.judge_read(world, &name, id, findings);
                        message_readers.extend(is_message(world, id).then(|| (id, name.clone())));
                    } else if let Some(reader) = message_readers.get(&id).filter(|_| access.has_write(id)) {
                        let messages = short_name(world, id);
                        findings.note(Weight::Doubt, format!("late {messages}"), || {
                            format!(
                                "{reader} reads {messages} before {name} writes them, so they wait for the next step, and \
                                 a restore loses them. Run {reader} after {name}"
                            )
                        });
                    }
                }
            }
        }
        true
    }

    fn judge_read(&mut self, world: &World, reader: &str, id: ComponentId, findings: &mut Findings) {
        let (registry, name) = (world.resource::<Registry>(), full_name(world, id));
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
        } else if is_message_queue(&name) || !is_no_state(world, id) {
            self.watched.entry(id).or_insert_with(|| reader.into());
        }
    }

    pub(super) fn after_frame(&mut self, world: &World, since: Tick, findings: &mut Findings) {
        let now = world.read_change_tick();
        let is_changed =
            |id| world.get_resource_change_ticks_by_id(id).is_some_and(|it| it.is_changed(since, now));
        // A computed state follows its saved source.
        let follows = |id| {
            world.resource::<GameLoop>().has_frame_changed_state && is_state_resource(&full_name(world, id))
        };
        for (id, reader) in self.watched.extract_if(|&id, _| is_changed(id) && !follows(id)) {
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

fn is_message(world: &World, id: ComponentId) -> bool {
    is_message_queue(&full_name(world, id))
}
