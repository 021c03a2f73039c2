//! Takes over Bevy's fixed loop.

use bevy::app::FixedMain;
use bevy::ecs::schedule::ScheduleCleanupPolicy;
use bevy::prelude::*;
use bevy::time::run_fixed_main_schedule;
use tickwright::{Clock, Timestep};

use crate::access::{self, StepAccess};
use crate::fixed::{self, FrameTime};
use crate::input::{self, Latches, View};
use crate::{GameLoop, blend};

/// Runs `FixedUpdate`, and the other fixed schedules, on tickwright's clock.
///
/// There `just_pressed` sees each press of a key, a button or a finger in exactly one step, unless a menu has used it.
/// Mouse motion and scrolling are shared out among the steps. See [`GameLoop`] for hit stop and slow motion, and
/// [`Blended`](crate::Blended) for smooth drawing.
///
/// ```
/// # use bevy::prelude::*;
/// App::new().add_plugins((MinimalPlugins, bevy_tickwright::TickwrightPlugin)).update();
/// ```
#[derive(Debug, Default)]
pub struct TickwrightPlugin;

/// The loop's systems, in this order, within `RunFixedMainLoopSystems::FixedMainLoop`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TickwrightSystems {
    /// Queues this frame's input for the steps.
    Latch,
    /// Runs the steps that are due, and blends the transforms.
    Steps,
}

/// The clock of a game that has no timeline.
#[derive(Resource)]
pub(crate) struct PlainClock(Clock);

impl Plugin for TickwrightPlugin {
    fn build(&self, app: &mut App) {
        if app.world().contains_resource::<Latches>() {
            return;
        }
        let sets = (TickwrightSystems::Latch, TickwrightSystems::Steps);
        app.init_resource::<GameLoop>()
            .init_resource::<Latches>()
            .init_resource::<StepAccess>()
            .insert_resource(PlainClock(Clock::new(Timestep::default())))
            .allow_ambiguous_resource::<GameLoop>()
            .configure_sets(RunFixedMainLoop, sets.chain().in_set(RunFixedMainLoopSystems::FixedMainLoop))
            .add_systems(PreStartup, (remove_bevys_loop, access::record))
            .add_systems(Last, input::note_consumed)
            .add_systems(
                RunFixedMainLoop,
                (input::watch_gates, input::feed).chain().in_set(TickwrightSystems::Latch),
            )
            .add_systems(RunFixedMainLoop, run_frame.in_set(TickwrightSystems::Steps));
    }

    // A timeline adds this plugin too.
    fn is_unique(&self) -> bool {
        false
    }
}

/// It waits for the start, because Bevy's plugins may be added after ours.
fn remove_bevys_loop(world: &mut World) -> Result {
    world.schedule_scope(RunFixedMainLoop, |world, schedule| {
        schedule.remove_systems_in_set(
            run_fixed_main_schedule,
            world,
            ScheduleCleanupPolicy::RemoveSystemsOnly,
        )
    })?;
    Ok(())
}

fn run_frame(world: &mut World) {
    world.try_resource_scope(|world, clock: Mut<PlainClock>| {
        let clock = &mut clock.into_inner().0;
        let mut frame = FrameTime::begin(world, clock);
        clock.advance(frame.elapsed);
        blend::hide(world);
        let effects = world.resource_scope(|world, mut latches: Mut<Latches>| {
            let mut effects = std::mem::take(&mut frame.effects);
            loop {
                if world.resource::<GameLoop>().has_quit {
                    clock.stall();
                }
                let Some(step) = clock.next_step() else { break effects };
                latches.take(world, clock);
                let systems = |world: &mut World| world.run_schedule(FixedMain);
                let run = |world: &mut World| fixed::run_step(world, step.number(), step.duration(), systems);
                let mut asked = latches.showing(View::Latched, world, run);
                asked.pace(clock);
                effects.append(&mut asked.effects);
                world.resource_mut::<GameLoop>().has_quit = asked.quit;
            }
        });
        for effect in effects.iter() {
            effect.write(world);
        }
        blend::show(world, clock.alpha(), &default());
        input::end_steps(world);
        frame.end(world, clock, clock.alpha());
    });
}
