//! Tells the game's types and systems from the engine's, by name.

use bevy::ecs::component::ComponentId;
use bevy::prelude::*;

/// Bevy's crates whose data is its own bookkeeping, or only ever shown.
const ENGINE: [&str; 28] = [
    "a11y",
    "animation",
    "app",
    "asset",
    "audio",
    "camera",
    "core_pipeline",
    "diagnostic",
    "ecs",
    "gizmos",
    "input",
    "input_focus",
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
    "transform_interpolation",
    "ui",
    "window",
    "winit",
    "world_serialization",
];

pub(crate) fn full_name(world: &World, id: ComponentId) -> String {
    world.components().get_name(id).map(|name| name.to_string()).unwrap_or_default()
}

pub(crate) fn short_name(world: &World, id: ComponentId) -> String {
    ShortName(&full_name(world, id)).to_string()
}

pub(crate) fn crate_of(name: &str) -> &str {
    name.trim_start_matches('<').split("::").next().unwrap_or_default()
}

pub(crate) fn is_engine_data(name: &str) -> bool {
    let is_derived = crate_of(name) == "bevy_transform" && !name.ends_with("::Transform");
    is_derived || crate_of(name).strip_prefix("bevy_").is_some_and(|rest| ENGINE.contains(&rest))
}

pub(crate) fn is_avian(name: &str) -> bool {
    matches!(crate_of(name), "avian2d" | "avian3d")
}

/// Whether a type or a system is the game's, or from a plugin that we do not know.
pub(crate) fn is_games(name: &str) -> bool {
    let is_known = matches!(crate_of(name), "bevy_state" | "bevy_transform" | "leafwing_input_manager");
    !is_known && !is_avian(name) && !is_engine_data(name)
}

pub(crate) fn is_state_resource(name: &str) -> bool {
    name.starts_with("bevy_state::state::resources::State<")
}

pub(crate) fn is_message_queue(name: &str) -> bool {
    name.starts_with("bevy_ecs::message::messages::Messages<")
}

/// The component with which Bevy, or bevy_seedling, plays a sound.
pub(crate) fn is_sound(name: &str) -> bool {
    name.starts_with("bevy_audio::audio::AudioPlayer") || name == "bevy_seedling::sample::SamplePlayer"
}
