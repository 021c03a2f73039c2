//! What surrounds most games: notices, menus, settings, saves, an autosave, the last replay, hold-to-rewind, a replay viewer and a lobby.
//!
//! Each piece stands alone, and draws only when it is asked to, in a [`Theme`]. [`Play`](crate::Play) joins them.
//! In an [`App`](crate::App) of your own:
//!
//! ```
//! # use tickwright::{Game, Key, Pad, Runner, Step};
//! # use tickwright_canvas::Canvas;
//! # use tickwright_window::{App, Host};
//! use tickwright_window::shell::{Notices, Rewind, SaveSlot, Theme};
//! # struct Count;
//! # impl Game for Count {
//! #     type World = u32; type Input = Pad; type Effect = ();
//! #     fn update(&self, _: &mut u32, _: &mut Step<Self>) {}
//! # }
//!
//! struct Arcade { runner: Runner<Count>, quick: SaveSlot, rewind: Rewind, notices: Notices }
//!
//! impl App for Arcade {
//!     fn update(&mut self, host: &mut Host) {
//!         let Self { runner, quick, rewind, notices } = self;
//!         if host.controls().pressed(Key::F5) && notices.check(quick.save(runner)).is_some() {
//!             notices.say("SAVED");
//!         }
//!         if !rewind.update(host.controls().held(Key::R), runner, host, notices) {
//!             runner.frame(host.elapsed(), host.controls_mut());
//!         }
//!         notices.report(runner);
//!         notices.update(host.elapsed());
//!     }
//!
//!     fn draw(&self, canvas: &mut Canvas) {
//!         self.rewind.draw(Theme::default(), canvas);
//!         self.notices.draw(Theme::default(), canvas);
//!     }
//! }
//! ```

mod autosave;
mod last_replay;
#[cfg(feature = "net")]
pub(crate) mod lobby;
mod menu;
pub(crate) mod menu_input;
pub(crate) mod menu_layout;
mod notices;
pub(crate) mod phrase;
pub(crate) mod repeat;
mod rewind;
mod save_slot;
mod settings;
mod theme;
mod viewer;
mod writing;

pub use autosave::Autosave;
pub use last_replay::LastReplay;
#[cfg(feature = "net")]
pub use lobby::Lobby;
pub use menu::Menu;
pub use notices::Notices;
pub use phrase::PHRASES;
pub use rewind::Rewind;
pub use save_slot::SaveSlot;
pub use settings::Settings;
pub use theme::Theme;
pub use viewer::{Order, Viewer};
