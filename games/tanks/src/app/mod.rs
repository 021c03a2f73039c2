//! The games as a player meets them: menus, saves, scores, rewind and replays. It is the same on a desktop
//! and in a browser, so it reads no clock and keeps everything in a [`Storage`](tickwright_window::Storage).
//!
//! ```no_run
//! use tanks::internals::{Arcade, Edition, Options};
//! use tickwright_window::Storage;
//!
//! let (window, play) = Arcade::open(Options::new(Edition::Reboot, 7, Storage::data("tanks")?));
//! window.run(play)?;
//! # Ok::<(), tickwright_window::Error>(())
//! ```

mod arcade;
mod choices;
mod documents;
mod intent;
mod online;
mod presentation;
mod replay;
mod rows;
mod runs;
mod scores;
mod settings;
mod title;
mod watch;

pub use arcade::{Arcade, Options};
pub use online::{Online, Sequel};
pub use replay::Replay;
pub use settings::Settings;
use tickwright_window::shell::Notices;
pub use watch::Watch;

type Shell = tickwright_window::Shell<crate::rules::Tanks>;

/// The name of each file that the games keep in their storage.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn stored_names() -> impl Iterator<Item = String> {
    use tickwright_window::shell::{LastReplay, Settings};

    let of_each_game = crate::rules::Edition::ALL.map(|edition| {
        let own = [runs::QUICK_SAVE, "auto.save", "auto.replay", "finished.save"];
        own.map(|kind| runs::file_name(edition, kind)).into_iter().chain([scores::file_name(edition)])
    });
    let shared =
        [LastReplay::NAME, Settings::NAME, choices::OLD_FILE_NAME].into_iter().chain(LastReplay::CRASH_NAMES);
    of_each_game.into_iter().flatten().chain(shared.map(String::from))
}
