//! avian2d as a part of the game's state. The modules are shared with the other avian.

mod changes;
mod components;
mod contacts;
mod events;
mod interpolation;
mod islands;
mod joints;
mod trees;

use avian2d as avian;
use avian2d::prelude::*;
use bevy::prelude::*;

use crate::SaveApp;

/// Saves all of avian2d's state, so that rewinds, loads, replays and rollbacks are exact. Bodies, colliders, joints and
/// casters become [`Saved`](crate::Saved), and `Transform` is saved.
///
/// Add it beside avian's `PhysicsPlugins`, which must run in their default schedule, and a
/// [`TimelinePlugin`](crate::TimelinePlugin).
#[derive(Debug, Default)]
pub struct SaveAvian2dPlugin;

impl Plugin for SaveAvian2dPlugin {
    fn build(&self, app: &mut App) {
        app.leave_crate_unsaved("avian2d");
        // Hooks run in the order in which they are added.
        components::plugin(app);
        changes::plugin(app);
        joints::plugin(app);
        contacts::plugin(app);
        trees::plugin(app);
        events::plugin(app);
        interpolation::plugin(app);
        joints::save::<FixedJoint>(app);
        joints::save::<RevoluteJoint>(app);
        joints::save::<PrismaticJoint>(app);
        joints::save::<DistanceJoint>(app);
    }
}
