//! Tells the game's data from the engine's, by name.

use bevy::ecs::component::ComponentId;
use bevy::prelude::*;

use crate::state::Registry;

/// Bevy's crates whose data is its own bookkeeping, or only ever shown.
const ENGINE: [&str; 22] = [
    "app",
    "asset",
    "audio",
    "camera",
    "diagnostic",
    "ecs",
    "gizmos",
    "input",
    "light",
    "mesh",
    "pbr",
    "picking",
    "render",
    "scene",
    "sprite",
    "sprite_render",
    "text",
    "tickwright",
    "time",
    "ui",
    "window",
    "winit",
];

pub(super) fn full_name(world: &World, id: ComponentId) -> String {
    world.components().get_name(id).map(|name| name.to_string()).unwrap_or_default()
}

pub(super) fn short_name(world: &World, id: ComponentId) -> String {
    ShortName(&full_name(world, id)).to_string()
}

/// Whether a step may change this without its being saved.
pub(super) fn is_no_state(world: &World, id: ComponentId) -> bool {
    let name = full_name(world, id);
    let bevy_crate = name.strip_prefix("bevy_").and_then(|rest| rest.split("::").next());
    let is_derived = bevy_crate == Some("transform") && Some(id) != world.component_id::<Transform>();
    let registry = world.resource::<Registry>();
    !registry.saved.contains(&id)
        && (is_derived
            || bevy_crate.is_some_and(|it| ENGINE.contains(&it))
            || registry.left_unsaved.contains(&id))
}
