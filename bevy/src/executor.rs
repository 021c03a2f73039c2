//! Runs schedules for the tools that play steps which may panic. It outlives a panic, and can stop after any system.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;

use bevy::app::{FixedMain, FixedMainScheduleOrder};
use bevy::ecs::error::ErrorContext;
use bevy::ecs::schedule::{
    ScheduleLabel, SingleThreadedExecutor, SystemExecutor, SystemSchedule, SystemWithAccess,
};
use bevy::prelude::*;
use fixedbitset::FixedBitSet;

#[derive(Resource, Default)]
pub(crate) struct Supervision {
    is_in_step: bool,
    /// Bevy loses every schedule that a panic passes through. So it waits here until the step's have returned.
    panic: Mutex<Option<Box<dyn Any + Send>>>,
    /// How many more systems of the fixed schedules may run, and the name of the last that did.
    pub(crate) limit: Option<(usize, Option<String>)>,
}

pub(crate) fn install(world: &mut World) {
    world.init_resource::<Supervision>();
    let fixed = world.resource::<FixedMainScheduleOrder>().labels.clone();
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        let is_step = [FixedMain.intern(), StateTransition.intern()].contains(&schedule.label());
        let is_fixed = fixed.contains(&schedule.label());
        schedule.set_executor(Supervised { inner: SingleThreadedExecutor::new(), is_step, is_fixed });
    }
}

/// Lets a panic of the step's systems go on.
pub(crate) fn resume_panic(world: &mut World) {
    let supervision = world.get_resource::<Supervision>();
    let Some(panic) = supervision.and_then(|it| it.panic.lock().ok()?.take()) else { return };
    // Commands that were queued before it must not land in a later step.
    let labels: Vec<_> = world.resource::<Schedules>().iter().map(|(_, schedule)| schedule.label()).collect();
    for label in labels {
        world.schedule_scope(label, |world, it| it.apply_deferred(world));
    }
    resume_unwind(panic);
}

struct Supervised {
    inner: SingleThreadedExecutor,
    is_step: bool,
    is_fixed: bool,
}

impl SystemExecutor for Supervised {
    fn init(&mut self, schedule: &SystemSchedule) {
        self.inner.init(schedule);
    }

    fn run(
        &mut self,
        schedule: &mut SystemSchedule,
        world: &mut World,
        skipped: Option<&FixedBitSet>,
        on_error: fn(BevyError, ErrorContext),
    ) {
        let mut supervision = world.resource_mut::<Supervision>();
        supervision.is_in_step |= self.is_step;
        if !supervision.is_in_step {
            return self.inner.run(schedule, world, skipped, on_error);
        }
        if supervision.panic.lock().is_ok_and(|panic| panic.is_some()) {
            return;
        }
        let held_back = if self.is_fixed { hold_back(schedule, world) } else { Vec::new() };
        let outcome = catch_unwind(AssertUnwindSafe(|| self.inner.run(schedule, world, skipped, on_error)));
        let systems = systems(schedule);
        systems.splice(systems.len() - held_back.len().., held_back);

        let mut supervision = world.resource_mut::<Supervision>();
        supervision.is_in_step &= !self.is_step;
        if let Err(panic) = outcome {
            self.inner.init(schedule);
            supervision.panic = Mutex::new(Some(panic));
        }
    }

    fn set_apply_final_deferred(&mut self, value: bool) {
        self.inner.set_apply_final_deferred(value);
    }
}

#[expect(unsafe_code, reason = "Bevy has no safe way to leave out a system")]
fn systems(schedule: &mut SystemSchedule) -> &mut Vec<SystemWithAccess> {
    // SAFETY: the systems keep their number and places, and an executor with one thread does not look at their access.
    unsafe { schedule.systems_mut() }
}

/// Puts systems that do nothing in the place of those past the limit, and returns those.
fn hold_back(schedule: &mut SystemSchedule, world: &mut World) -> Vec<SystemWithAccess> {
    let systems = systems(schedule);
    let Some((left, last)) = &mut world.resource_mut::<Supervision>().into_inner().limit else {
        return Vec::new();
    };
    let allowed = systems.len().min(*left);
    *left -= allowed;
    *last = systems[..allowed].last().map(|system| system.name().to_string()).or(last.take());
    let held_back = systems.split_off(allowed);
    for _ in &held_back {
        let mut idle = SystemWithAccess::new(Box::new(IntoSystem::into_system(|| ())));
        idle.initialize(world);
        systems.push(idle);
    }
    held_back
}
