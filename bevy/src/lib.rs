//! tickwright for a Bevy game whose state lives in the ECS.
//!
//! [`TickwrightPlugin`] runs `FixedUpdate` on tickwright's clock, makes `just_pressed` right there, and blends
//! the transforms that are [`Blended`]. [`TimelinePlugin`] adds saves, replays, rewind and netplay for what the
//! game registers through [`SaveApp`].

#![warn(unreachable_pub)]
#![allow(clippy::duplicate_mod, reason = "the modules for avian are compiled once for each avian")]

mod access;
mod archetypes;
mod audit;
#[cfg(feature = "avian2d")]
#[path = "avian/two_d.rs"]
mod avian_2d;
#[cfg(feature = "avian3d")]
#[path = "avian/three_d.rs"]
mod avian_3d;
mod blend;
#[cfg(feature = "check")]
mod check;
#[cfg(feature = "debugger")]
mod debugger;
mod effect;
mod executor;
mod fixed;
mod frame_log;
mod game_loop;
mod input;
mod names;
mod plugin;
mod sealed;
mod state;
mod timeline;

pub use audit::Findings;
#[cfg(feature = "avian2d")]
pub use avian_2d::SaveAvian2dPlugin;
#[cfg(feature = "avian3d")]
pub use avian_3d::SaveAvian3dPlugin;
pub use blend::Blended;
#[cfg(feature = "check")]
pub use check::{check_determinism, check_with_keys};
pub use effect::Effect;
pub use frame_log::LogFrames;
pub use game_loop::{GameLoop, Mode, is_first_time, is_live, is_online, is_replaying};
#[cfg(feature = "leafwing")]
pub use input::LatchActionsPlugin;
pub use plugin::{TickwrightPlugin, TickwrightSystems};
pub use state::{Moment, SaveApp, Saved, Storable};
pub use tickwright::Seat;
pub use timeline::{
    BugReport, Failed, Input, Inputs, Jumped, Rules, Timeline, TimelineCommands, TimelinePlugin,
    TimelineWorld,
};
pub use {tickwright, tickwright_net};

/// What most games use.
pub mod prelude {
    pub use crate::{
        Blended, GameLoop, Inputs, SaveApp, Saved, Seat, TickwrightPlugin, Timeline, TimelineCommands,
        TimelinePlugin, TimelineWorld,
    };
}
