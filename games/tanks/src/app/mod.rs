//! The games as a player meets them: menus, saves, scores, rewind and replays. It is the same on a desktop
//! and in a browser, so it reads no clock and keeps everything in a [`Storage`](tickwright_window::Storage).
//!
//! ```no_run
//! use tanks::internals::{Arcade, Edition, Options};
//! use tickwright_window::Storage;
//!
//! let arcade = Arcade::new(Options::new(Edition::Reboot, 7, Storage::data("tanks")?));
//! arcade.window().run(arcade)?;
//! # Ok::<(), tickwright_window::Error>(())
//! ```

mod arcade;
mod documents;
mod intent;
mod menu;
mod notices;
#[cfg(not(target_arch = "wasm32"))]
mod online;
mod recording;
mod rewind;
mod scores;
mod session;
mod settings;
mod show;
mod title;
mod volume;
mod watch;
mod widgets;

pub use arcade::{Arcade, Options};
pub use notices::Notices;
#[cfg(not(target_arch = "wasm32"))]
pub use online::Online;
pub use recording::Replay;
pub use settings::Settings;
pub use show::Show;
pub use watch::Watch;
