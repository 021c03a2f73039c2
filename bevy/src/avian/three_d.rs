//! avian3d as a part of the game's state. The modules are shared with the other avian.

mod changes;
mod components;
mod contacts;
mod events;
mod interpolation;
mod islands;
mod joints;
mod set_up;
mod shapes;
mod trees;

use avian3d as avian;
use avian3d::prelude::*;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::SaveApp;

/// Saves all of avian3d's state, so that rewinds, loads, replays and rollbacks are exact. Bodies, colliders, joints and
/// casters become [`Saved`](crate::Saved), and `Transform` is saved.
///
/// Add it beside avian's `PhysicsPlugins`, which must run in their default schedule, and a
/// [`TimelinePlugin`](crate::TimelinePlugin).
#[derive(Debug, Default)]
pub struct SaveAvian3dPlugin;

impl Plugin for SaveAvian3dPlugin {
    fn build(&self, app: &mut App) {
        app.leave_crate_unsaved("avian3d");
        set_up::plugin(app);
        joints::save::<SphericalJoint>(app);
        components::save::<ConstantLocalTorque>(app);
        components::save::<ConstantLocalAngularAcceleration>(app);
        changes::wakes::<ConstantLocalTorque>(app);
        changes::wakes::<ConstantLocalAngularAcceleration>(app);
    }
}

/// In three dimensions all shapes are parry's.
#[derive(Serialize, Deserialize)]
enum OwnShape {}

impl OwnShape {
    fn of(_: &Collider) -> Option<Self> {
        None
    }

    fn collider(self) -> Collider {
        match self {}
    }
}
