//! What `tickwright-window`, `bevy_tickwright` and the measurements need of the core, and games do not. It may change in any release.

pub use crate::file::join::Join;
pub use crate::state::may_have_free_list;

/// A value as a file holds it, without the check that it comes back.
pub fn encode(value: &impl serde::Serialize) -> crate::Result<crate::Stored> {
    crate::Stored::unchecked(value)
}

/// All of the debugger that is not keys or drawing.
#[cfg(feature = "debugger")]
pub mod debugger {
    pub use crate::debugger::*;
}
