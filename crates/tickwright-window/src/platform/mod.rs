//! All that differs between a desktop and a browser. `desktop/` and `browser/` have the same items.

#[cfg_attr(target_arch = "wasm32", path = "browser/mod.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "desktop/mod.rs")]
mod this;

#[cfg(any(target_arch = "wasm32", test))]
mod packed;
#[cfg(windows)]
mod windows;

pub(crate) use this::files::{REPLAY_BYTES, config_folder, data_folder, read, remove, write, write_grown};
pub(crate) use this::{Platform, now, run};
#[cfg(target_arch = "wasm32")]
pub(crate) use this::{choose_file, files::export_saves, gamepad_name, offer, shake_gamepad};
#[cfg(windows)]
pub(crate) use windows::{showing_failure, watched};

/// The largest blob, or opened file.
pub(crate) const MAX_BYTES: usize = 64 << 20;
pub(crate) const TOO_LARGE: &str = "it is larger than 64 MiB";

/// How many of a blob's last bytes show that it begins a longer one. In a replay they hold a CRC of all before them.
const COMPARED_BYTES: usize = 64;

/// Why a file could not be read or written.
type Cause = Box<dyn std::error::Error>;

/// Only Windows needs a message box.
#[cfg(not(windows))]
pub(crate) fn showing_failure<T>(_title: &str, run: impl FnOnce() -> T) -> T {
    run()
}

/// Only Windows takes the event loop away.
#[cfg(not(windows))]
pub(crate) fn watched<T>(turn: impl FnOnce() -> T) -> T {
    turn()
}
