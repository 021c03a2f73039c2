//! avian's transform interpolation writes to `Transform` between the steps, which would count as a change of the state.
//! [`Blended`] takes its place.

use bevy::prelude::*;
use bevy_transform_interpolation::{
    RotationEasingState, ScaleEasingState, TransformEasingSystems, TranslationEasingState,
};

use crate::Blended;

pub(super) fn plugin(app: &mut App) {
    use TransformEasingSystems::{Ease, UpdateEnd, UpdateStart};
    app.configure_sets(FixedFirst, UpdateStart.run_if(|| false))
        .configure_sets(FixedLast, UpdateEnd.run_if(|| false))
        .configure_sets(RunFixedMainLoop, Ease.run_if(|| false))
        .add_observer(blend);
}

fn blend(
    add: On<Add, (TranslationEasingState, RotationEasingState, ScaleEasingState)>,
    mut commands: Commands,
) {
    commands.entity(add.entity).try_insert_if_new(Blended::default());
}
