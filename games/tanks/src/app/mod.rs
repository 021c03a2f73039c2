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
mod cabinet;
mod documents;
mod intent;
mod menu;
mod notices;
#[cfg(not(target_arch = "wasm32"))]
mod online;
mod replay_sink;
mod rewind;
mod scores;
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
pub use replay_sink::Replay;
pub use settings::Settings;
pub use show::Show;
pub use watch::Watch;

/// The name of each file that the games keep in their storage.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn stored_names() -> impl Iterator<Item = String> {
    use cabinet::Slot;
    let of_each_game = crate::rules::Edition::ALL.map(|edition| {
        [Slot::Quick.file_name(edition), Slot::Automatic.file_name(edition), scores::file_name(edition)]
    });
    of_each_game.into_iter().flatten().chain([Replay::LAST, volume::FILE_NAME].map(String::from))
}
