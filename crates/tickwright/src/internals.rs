//! What `tickwright-window`, `bevy_tickwright` and the measurements need of the core, and games do not. It may change in any release.

#[cfg(all(feature = "fs", not(target_family = "wasm")))]
pub use crate::file::disk::retry_while_in_use;
pub use crate::file::join::Join;
pub use crate::report::{NEW_REPORT, REPORT_NAMES, ReportCheck, Reporter, describe_panic, user_names};
pub use crate::state::may_have_free_list;

/// A newtype of this name is stored, but left out of checksums.
pub const UNCOUNTED: &str = crate::state::UNCOUNTED;

/// Whether any player has an action on this control.
pub fn is_bound(bindings: &crate::Bindings, control: crate::Control) -> bool {
    bindings.has(control)
}

/// What a caught panic says.
pub fn panic_text(panic: &(dyn std::any::Any + Send)) -> String {
    crate::trial::message_of(panic)
}

/// A value as a file holds it, without the check that it comes back.
pub fn encode(value: &impl serde::Serialize) -> crate::Result<crate::Stored> {
    crate::Stored::unchecked(value)
}

/// The corrections that are gliding: a world as it was wrongly and rightly taken to be, and how much of that is left.
pub fn corrections<'a, G: crate::Game>(
    frame: &crate::Frame<'a, G>,
) -> impl Iterator<Item = (&'a G::World, &'a G::World, f32)> + use<'a, G> {
    frame.errors()
}

/// What `tickwright dev` and a game tell each other.
pub mod dev {
    pub use crate::dev_link::*;
}

/// All of the debugger that is not keys or drawing.
#[cfg(feature = "debugger")]
pub mod debugger {
    pub use crate::debugger::*;
}
