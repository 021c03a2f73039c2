//! Systems that may run in either order, with different results.

use bevy::app::FixedMainScheduleOrder;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::{Findings, Weight, is_no_state};
use crate::names::{crate_of, full_name, is_avian, is_games, is_message_queue, short_name};
use crate::state::Registry;

pub(super) fn judge(world: &World, findings: &mut Findings) {
    let schedules = world.resource::<Schedules>();
    let registry = world.resource::<Registry>();
    let is_own = |name: &str| is_games(name) && !registry.is_crate_left_out(name);
    for schedule in
        world.resource::<FixedMainScheduleOrder>().labels.iter().filter_map(|&label| schedules.get(label))
    {
        let systems = schedule.systems().into_iter().flatten();
        let names: HashMap<_, _> = systems.map(|(key, system)| (key, system.name().to_string())).collect();
        let takes_part =
            |name: &&String| is_own(name) || is_avian(name) || crate_of(name) == "bevy_transform";
        for (one, other, shared) in schedule.graph().conflicting_systems().iter() {
            let pair = names.get(one).filter(takes_part).zip(names.get(other).filter(takes_part));
            let Some((one, other)) = pair.filter(|(one, other)| is_own(one) || is_own(other)) else {
                continue;
            };
            let matters = |id: &&_| !is_no_state(world, **id) || is_message_queue(&full_name(world, **id));
            let data: Vec<_> = shared.iter().filter(matters).map(|&id| short_name(world, id)).collect();
            // An exclusive system shares the whole world.
            let data = if shared.is_empty() { "the world".into() } else { data.join(" and ") };
            if !data.is_empty() {
                findings.note(Weight::Fault, format!("order {one} {other}"), || {
                    format!(
                        "in {:?}, {} and {} share {data} and may run in either order. Order them, or say with \
                         `ambiguous_with` that it cannot matter",
                        schedule.label(),
                        ShortName(one),
                        ShortName(other)
                    )
                });
            }
        }
    }
}
