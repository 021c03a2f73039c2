//! The game's state: what is registered, a copy of it, and the way between that copy and the ECS.

mod codec;
mod components;
mod entrances;
mod file;
mod handles;
mod hierarchy;
mod ids;
mod kind;
mod matching;
mod messages;
mod migration;
mod mirror;
mod moment;
mod numbering;
mod observers;
mod one_offs;
mod registry;
mod relationships;
mod remains;
mod resources;
mod save_app;
mod skipped;
mod states;

#[cfg(any(feature = "avian2d", feature = "avian3d"))]
pub(crate) use self::{codec::Codec, messages::separate_queue, numbering::key_of};
pub(crate) use file::{migrating_from, reading_as};
pub(crate) use hierarchy::update_global_transforms;
pub(crate) use ids::Ids;
pub use ids::Saved;
pub use kind::Storable;
pub(crate) use mirror::Mirror;
#[cfg(feature = "check")]
pub(crate) use mirror::Respawning;
pub use moment::Moment;
pub(crate) use numbering::{Birth, number_newborns};
pub(crate) use one_offs::{OneOff, OneOffs};
pub(crate) use registry::{Phase, Register, Registry};
pub(crate) use remains::{Remains, drop_doubled_children, unsaved_children};
pub use save_app::SaveApp;
pub(crate) use states::run_transitions;
