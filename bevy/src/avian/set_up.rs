//! What both avians need.

use bevy::prelude::*;

use super::avian::prelude::*;
use super::{changes, components, contacts, events, interpolation, joints, trees};

pub(super) fn plugin(app: &mut App) {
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
