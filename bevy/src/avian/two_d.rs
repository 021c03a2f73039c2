//! avian2d as a part of the game's state. The modules are shared with the other avian.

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

use avian2d as avian;
use avian2d::prelude::*;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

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
        set_up::plugin(app);
    }
}

/// The shapes that avian has and parry lacks.
#[derive(Serialize, Deserialize)]
enum OwnShape {
    Ellipse(Ellipse),
    RegularPolygon(RegularPolygon),
}

impl OwnShape {
    fn of(collider: &Collider) -> Option<Self> {
        use avian::collision::collider::{EllipseColliderShape, RegularPolygonColliderShape};
        let ellipse = collider.shape().as_shape().map(|it: &EllipseColliderShape| Self::Ellipse(it.0));
        ellipse.or(collider
            .shape()
            .as_shape()
            .map(|it: &RegularPolygonColliderShape| Self::RegularPolygon(it.0)))
    }

    fn collider(self) -> Collider {
        match self {
            Self::Ellipse(shape) => shape.into(),
            Self::RegularPolygon(shape) => shape.into(),
        }
    }
}
