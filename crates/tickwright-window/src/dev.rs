//! Whether `tickwright dev` has started this game. Only a desktop build with the debugger asks.

use tickwright::internals::dev::DevLink;

pub(crate) fn link() -> Option<DevLink> {
    if !cfg!(feature = "debugger") || cfg!(target_arch = "wasm32") {
        return None;
    }
    std::env::var_os(DevLink::VARIABLE).map(DevLink::new)
}
