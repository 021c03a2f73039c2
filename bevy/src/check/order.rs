//! Systems that may run in either order, with different results.

use bevy::app::FixedMainScheduleOrder;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::names::{full_name, is_no_state, short_name};

pub(super) fn unordered_systems(world: &World) -> Vec<String> {
    let mut faults = Vec::new();
    let schedules = world.resource::<Schedules>();
    for schedule in
        world.resource::<FixedMainScheduleOrder>().labels.iter().filter_map(|&label| schedules.get(label))
    {
        let systems = schedule.systems().into_iter().flatten();
        let names: HashMap<_, _> = systems.map(|(key, system)| (key, system.name().to_string())).collect();
        let name =
            |key| names.get(key).filter(|name| !name.starts_with("bevy_ecs::")).map(|name| ShortName(name));
        for (one, other, shared) in schedule.graph().conflicting_systems().iter() {
            let matters =
                |id: &&_| !is_no_state(world, **id) || full_name(world, **id).contains("::Messages<");
            let data: Vec<_> = shared.iter().filter(matters).map(|&id| short_name(world, id)).collect();
            // An exclusive system shares the whole world.
            let data = if shared.is_empty() { "the world".into() } else { data.join(" and ") };
            if let Some((one, other)) = name(one).zip(name(other)).filter(|_| !data.is_empty()) {
                faults.push(format!(
                    "in {:?}, {one} and {other} share {data} and may run in either order. Order them, or say with \
                     `ambiguous_with` that it cannot matter",
                    schedule.label()
                ));
            }
        }
    }
    faults
}
