//! All that differs between a desktop and a browser. Both files have the same items.

#[cfg_attr(target_arch = "wasm32", path = "browser.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "desktop.rs")]
mod this;

#[cfg(target_arch = "wasm32")]
pub(crate) use this::offer;
pub(crate) use this::{
    Platform, REPLAY_BYTES, complete, config_folder, data_folder, now, read, remove, run, write,
};

/// The largest blob, or opened file.
pub(crate) const MAX_BYTES: usize = 64 << 20;
pub(crate) const TOO_LARGE: &str = "it is larger than 64 MiB";

/// How many of a blob's last bytes show that it begins a longer one. In a replay they hold a CRC of all before them.
const COMPARED_BYTES: usize = 64;

/// Why a file could not be read or written.
type Cause = Box<dyn std::error::Error>;
