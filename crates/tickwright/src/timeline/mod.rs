//! The past of a running game, as inputs and a few whole worlds. Any step is reached from the world before it.

mod history;
mod inputs;
mod journal;
mod keyframes;
pub(crate) mod lineage;
mod recorder;
#[cfg(feature = "debugger")]
pub(crate) mod run;

pub(crate) use history::History;
pub(crate) use journal::{Journal, Note};
pub(crate) use keyframes::Keyframes;
