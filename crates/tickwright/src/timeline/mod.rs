//! The past of a running game, as inputs and a few whole worlds. Any step is reached from the world before it.

mod clip;
mod history;
mod inputs;
mod journal;
mod keyframes;
pub(crate) mod lineage;
#[cfg(feature = "internals")]
mod recent;
mod recorder;
mod recorders;
#[cfg(feature = "internals")]
pub(crate) mod reporter;
#[cfg(feature = "debugger")]
pub(crate) mod run;
#[cfg(feature = "debugger")]
pub(crate) mod trail;

pub use clip::Clip;
pub use recorders::RecordingId;

pub(crate) use clip::ClipStep;
pub(crate) use history::History;
pub(crate) use journal::{Journal, Note};
pub(crate) use keyframes::Keyframes;
pub(crate) use recorder::Recorder;
