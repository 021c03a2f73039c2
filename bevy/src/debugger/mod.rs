//! The debugger's keys and picture. The core's model does the rest.

mod live_edit;
mod orders;
mod panel;
mod sheet;

use std::path::PathBuf;

use bevy::input::InputSystems;
use bevy::prelude::*;
use bevy::ui::UiSystems;
use tickwright::internals::dev::DevLink;

use self::live_edit::Banner;
pub(crate) use self::live_edit::dev_link;
pub(crate) use self::orders::Order;
pub(crate) use self::sheet::Sheet;

#[derive(Resource, Default)]
pub(crate) struct Debugger {
    /// What a person has asked for since the last frame's steps.
    pub(crate) orders: Vec<Order>,
    /// There is one while the debugger is open.
    pub(crate) sheet: Option<Sheet>,
    /// One that the environment names or that was dropped on the window, until it has been opened.
    pub(crate) replay: Option<PathBuf>,
    /// To `tickwright dev`, until the first frame.
    pub(crate) link: Option<DevLink>,
    pub(crate) banner: Banner,
}

pub(crate) fn plugin(app: &mut App) {
    let read_input = (orders::read_pointer, orders::read_keys, orders::read_dropped_files).chain();
    let link = dev_link();
    let is_first_build = link.as_ref().is_none_or(|link| !link.incoming().exists());
    let named = std::env::var_os("TICKWRIGHT_REPLAY").filter(|path| !path.is_empty() && is_first_build);
    if let Some(link) = &link {
        app.add_plugins(live_edit::LiveEditPlugin(link.clone()));
    }
    app.insert_resource(Debugger { replay: named.map(PathBuf::from), link, ..default() })
        .add_systems(PreUpdate, read_input.after(InputSystems).after(UiSystems::Focus))
        .add_systems(Update, (panel::open_or_close, panel::fill).chain());
}
