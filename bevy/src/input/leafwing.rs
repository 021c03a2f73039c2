//! leafwing-input-manager on the latched devices.

use std::marker::PhantomData;

use bevy::ecs::schedule::ScheduleCleanupPolicy;
use bevy::prelude::*;
use leafwing_input_manager::prelude::updating::{CentralInputStore, EnabledInput, UpdatableInput};
use leafwing_input_manager::prelude::{Actionlike, MouseMove, MouseScroll};
use leafwing_input_manager::systems::update_action_state;

use super::Latches;
use crate::TickwrightPlugin;

/// Has the steps' `ActionState<A>` see each press exactly once, however short it is. Add it beside leafwing's
/// `InputManagerPlugin<A>`. It includes [`TickwrightPlugin`].
///
/// Under a timeline, read the `ActionState` in the input system.
#[derive(Debug)]
pub struct LatchActionsPlugin<A>(PhantomData<A>);

impl<A> Default for LatchActionsPlugin<A> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<A: Actionlike> Plugin for LatchActionsPlugin<A> {
    fn build(&self, app: &mut App) {
        app.add_plugins(TickwrightPlugin).add_systems(PreStartup, remove_update_by_frame::<A>);
        app.world_mut().resource_mut::<Latches>().readers.push(update_by_step::<A>);
    }
}

fn remove_update_by_frame<A: Actionlike>(world: &mut World) -> Result {
    world.schedule_scope(RunFixedMainLoop, |world, schedule| {
        schedule.remove_systems_in_set(
            update_action_state::<A>,
            world,
            ScheduleCleanupPolicy::RemoveSystemsOnly,
        )
    })?;
    Ok(())
}

fn update_by_step<A: Actionlike>(world: &mut World) {
    let Some(of_frame) = world.get_resource_mut::<CentralInputStore>().map(|mut it| std::mem::take(&mut *it))
    else {
        return;
    };
    read::<KeyCode>(world);
    read::<MouseButton>(world);
    read::<MouseMove>(world);
    read::<MouseScroll>(world);
    read::<GamepadButton>(world);
    read::<GamepadAxis>(world);
    _ = world.run_system_cached(update_action_state::<A>);
    *world.resource_mut() = of_frame;
}

fn read<I: UpdatableInput>(world: &mut World) {
    if world.get_resource::<EnabledInput<I>>().is_some_and(|input| input.is_enabled) {
        _ = world.run_system_cached(I::compute);
    }
}
