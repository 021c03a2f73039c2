//! What `tickwright-window` and `bevy_tickwright` need of the core, and games do not. It may change in any release.

pub use crate::file::join::Join;
pub use crate::state::may_have_free_list;

/// All of the debugger that is not keys or drawing.
#[cfg(feature = "debugger")]
pub mod debugger {
    pub use crate::debugger::*;
}
