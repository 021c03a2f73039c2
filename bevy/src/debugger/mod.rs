//! The debugger's keys and picture. The core's model does the rest.

mod orders;
mod panel;
mod sheet;

use bevy::input::InputSystems;
use bevy::prelude::*;
use bevy::ui::UiSystems;

pub(crate) use self::orders::Order;
pub(crate) use self::sheet::Sheet;

#[derive(Resource, Default)]
pub(crate) struct Debugger {
    /// What a person has asked for since the last frame's steps.
    pub(crate) orders: Vec<Order>,
    /// There is one while the debugger is open.
    pub(crate) sheet: Option<Sheet>,
}

pub(crate) fn plugin(app: &mut App) {
    let read_input = (orders::read_pointer, orders::read_keys).chain();
    app.init_resource::<Debugger>()
        .add_systems(PreUpdate, read_input.after(InputSystems).after(UiSystems::Focus))
        .add_systems(Update, (panel::open_or_close, panel::fill).chain());
}
