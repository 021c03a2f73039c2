//! tickwright for a Bevy game whose state lives in the ECS.
//!
//! [`TickwrightPlugin`] runs `FixedUpdate` on tickwright's clock, makes `just_pressed` right there, and blends
//! the transforms that are [`Blended`]. [`TimelinePlugin`] adds saves, replays, rewind and netplay for what the
//! game registers through [`SaveApp`].

#![warn(unreachable_pub)]

mod blend;
#[cfg(feature = "check")]
mod check;
mod effect;
mod fixed;
mod frame_log;
mod game_loop;
mod input;
mod plugin;
mod sealed;
mod state;
mod timeline;

pub use blend::Blended;
#[cfg(feature = "check")]
pub use check::check_determinism;
pub use effect::Effect;
pub use frame_log::LogFrames;
pub use game_loop::{GameLoop, Mode, is_live, is_online, is_replaying};
pub use plugin::{TickwrightPlugin, TickwrightSystems};
pub use state::{Moment, SaveApp, Saved, Storable};
pub use tickwright::Seat;
pub use timeline::{
    Failed, Input, Inputs, Jumped, Rules, Timeline, TimelineCommands, TimelinePlugin, TimelineWorld,
};
pub use {tickwright, tickwright_net};

/// What most games use.
pub mod prelude {
    pub use crate::{
        Blended, GameLoop, Inputs, SaveApp, Saved, Seat, TickwrightPlugin, Timeline, TimelineCommands,
        TimelinePlugin, TimelineWorld,
    };
}
