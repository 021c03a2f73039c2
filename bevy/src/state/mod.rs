//! The game's state: what is registered, a copy of it, and the way between that copy and the ECS.

mod components;
mod file;
mod ids;
mod kind;
mod mirror;
mod moment;
mod registry;
mod relationships;
mod resources;

pub(crate) use file::reading_as;
pub use ids::Saved;
pub use kind::Storable;
pub(crate) use mirror::Mirror;
pub use moment::Moment;
pub(crate) use registry::Registry;
pub use registry::SaveApp;
