//! The past of a running game, as inputs and a few whole worlds. Any step is reached from the world before it.

mod clip;
mod history;
mod inputs;
mod journal;
mod keyframes;
pub(crate) mod lineage;
mod recorder;
mod recorders;
#[cfg(feature = "debugger")]
pub(crate) mod run;

pub use clip::Clip;
pub use recorders::RecordingId;

pub(crate) use clip::ClipStep;
pub(crate) use history::History;
pub(crate) use journal::{Journal, Note};
pub(crate) use keyframes::Keyframes;
pub(crate) use recorder::Recorder;
