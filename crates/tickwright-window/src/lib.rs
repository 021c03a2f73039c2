//! Runs a game in a desktop window or a browser, from the same source.
//!
//! | To | Use |
//! |---|---|
//! | get all the usual names with one `use` | [`prelude`] |
//! | show a [`Runner`](tickwright::Runner) with a draw function | [`Window::play`] |
//! | add sound, particles, a save and a replay | [`Play`], [`View`] |
//! | add a title, a pause menu and options | [`Menus`], [`Shell`] |
//! | run a loop of your own | [`App`], [`Host`], [`Window::run`] |
//! | add notices, saves, rewind and a replay viewer to an app | [`shell`] |
//! | loop, fade, pitch and pan a sound | [`Voice`], and `Music` with the feature `ogg` |
//! | play on a phone | [`TouchPad`] |
//! | keep saves and settings | [`Storage`] |
//! | scrub, inspect and edit a run | The feature `debugger`, and F2 |
//! | test an app with no display | [`Window::headless`] |
//!
//! ```no_run
#![doc = include_str!("../examples/smallest.rs")]
//! ```
//!
//! On Linux, sound and gamepads need the features `sound` and `gamepad`, which need the ALSA and udev
//! headers to build. Elsewhere both are always on.

mod app;
mod debug_keys;
#[cfg(feature = "debugger")]
mod debugger;
mod dev;
mod devices;
mod driver;
mod error;
mod gpu;
mod headless;
mod host;
mod layout;
mod overlay;
mod pace;
mod platform;
mod play;
pub mod prelude;
#[cfg(any(target_arch = "wasm32", test))]
mod refresh;
pub mod shell;
mod sound;
mod storage;
mod touch_pad;
mod window;

pub use app::App;
#[cfg(feature = "debugger")]
pub use debugger::{Debuggable, Debugger};
pub use error::{Error, ErrorKind};
pub use headless::Headless;
pub use host::{Cursor, Host, OpenedFile};
pub use play::{Menus, Play, Screen, Shell, View};
#[cfg(feature = "ogg")]
pub use sound::Music;
pub use sound::{Sound, Voice};
pub use storage::Storage;
pub use touch_pad::TouchPad;
pub use window::Window;

/// Hands the player a file through the browser's downloads. It exists only in a browser.
#[cfg(any(target_arch = "wasm32", doc))]
pub fn download(name: &str, bytes: &[u8]) {
    platform::offer(name, bytes);
}
