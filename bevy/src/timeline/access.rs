//! Lends the app's world to the timeline, for a frame or for a call.

use bevy::prelude::*;
use tickwright::{Difference, Error, ErrorKind, Timestep};

use super::reports::Reports;
use super::rules::About;
use super::source::Source;
use super::stage::Stage;
use super::{Failed, Input, Jumped, Rules, Timeline};
use crate::fixed::{self, FrameTime};
use crate::input::{self, Latches, View};
use crate::sealed::Sealed;
use crate::state::{Phase, Registry, reading_as};
use crate::{GameLoop, blend};

/// Reaches the [`Timeline`] from an exclusive system or a test.
pub trait TimelineWorld: Sealed {
    /// Runs `work` on the timeline, and then makes the ECS show the moment that it stands at. It cannot be called from
    /// a step. The game starts from the world as it is at the first call, or else at the first frame.
    fn timeline<I: Input, T>(
        &mut self,
        work: impl FnOnce(&mut Timeline<I>) -> tickwright::Result<T>,
    ) -> tickwright::Result<T>;
}

impl TimelineWorld for World {
    fn timeline<I: Input, T>(
        &mut self,
        work: impl FnOnce(&mut Timeline<I>) -> tickwright::Result<T>,
    ) -> tickwright::Result<T> {
        lend(self, |timeline, _| work(timeline))?
    }
}

/// Reaches the [`Timeline`] from any system outside the fixed schedules.
pub trait TimelineCommands: Sealed {
    /// Queues a call of [`TimelineWorld::timeline`]. An error becomes a [`Failed`] message.
    fn timeline<I: Input>(
        &mut self,
        work: impl FnOnce(&mut Timeline<I>) -> tickwright::Result<()> + Send + 'static,
    );
}

impl TimelineCommands for Commands<'_, '_> {
    fn timeline<I: Input>(
        &mut self,
        work: impl FnOnce(&mut Timeline<I>) -> tickwright::Result<()> + Send + 'static,
    ) {
        self.queue(|world: &mut World| world.timeline(work).unwrap_or_else(|error| report(world, error)));
    }
}

pub(super) fn report(world: &mut World, error: Error) {
    error!("{error}");
    world.write_message(Failed(error));
}

/// A timeline that has not begun.
#[derive(Resource)]
pub(super) struct Plan<I: Input> {
    pub(super) about: About<I>,
    pub(super) players: usize,
    pub(super) reports: Option<std::path::PathBuf>,
}

/// A timeline that is not in use.
struct Kept<I: Input> {
    timeline: Timeline<I>,
    /// How many times in a row the state was found changed outside the steps.
    changes_in_a_row: u32,
}

fn take_or_begin<I: Input>(world: &mut World) -> tickwright::Result<Kept<I>> {
    if let Some(kept) = world.remove_non_send() {
        return Ok(kept);
    }
    let Some(Plan { about, players, .. }) = world.get_resource::<Plan<I>>() else {
        let input = ShortName::of::<I>();
        let why = format!(
            "there is no timeline of {input} to be had. It needs a `TimelinePlugin` with that input, and cannot be used \
             in a step: emit a message there, and act on it in `Update`"
        );
        return Err(Error::new(ErrorKind::Invalid, why));
    };
    let about = about.clone();
    let players = *players;
    let timestep = Timestep::fixed(fixed::rate(world));
    blend::hide(world);
    let mut timeline = Timeline::new(Rules::new(Stage::new(world)?, about, timestep), players)?;
    let folder = world.remove_resource::<Plan<I>>().and_then(|plan| plan.reports);
    timeline.reports = folder.map(|folder| Reports::start(folder, &mut timeline.runner));
    Ok(Kept { timeline, changes_in_a_row: 0 })
}

/// Gives the world back, also after a panic in a step.
struct Loan<'a, I>(&'a mut World, &'a Rules<I>);

impl<I> Loan<'_, I> {
    fn swap(&mut self) {
        std::mem::swap(self.0, &mut self.1.stage().world);
    }
}

impl<I> Drop for Loan<'_, I> {
    fn drop(&mut self) {
        self.swap();
    }
}

fn lend<I: Input, T>(
    world: &mut World,
    work: impl FnOnce(&mut Timeline<I>, &mut Latches) -> T,
) -> tickwright::Result<T> {
    let mut kept = take_or_begin::<I>(world)?;
    let rules = kept.timeline.rules();
    let _types = reading_as(rules.stage().held());
    let outcome = world.resource_scope(|world, mut latches: Mut<Latches>| {
        latches.swap(View::Idle, world);
        world.resource_mut::<GameLoop>().has_the_world = true;
        let mut loan = Loan(world, &rules);
        loan.swap();
        rules.stage().audit_frame();
        Registry::run_hooks(&mut rules.stage().world, Phase::Swap);
        kept.notice_changes(&rules);
        let outcome = work(&mut kept.timeline, &mut latches);
        rules.stage().hand_back(&kept.timeline.frame_on_show());
        drop(loan);
        Registry::run_hooks(world, Phase::Swap);
        latches.swap(View::Idle, world);
        outcome
    });
    let mut game_loop = world.resource_mut::<GameLoop>();
    let timeline = &kept.timeline;
    game_loop.has_the_world = false;
    game_loop.has_frame_changed_state = false;
    game_loop.step = timeline.step_on_show();
    game_loop.undoes_outside_changes = !timeline.shows_live_game();
    game_loop.mode = timeline.mode();
    game_loop.has_quit = timeline.runner.is_finished();
    world.insert_non_send(kept);
    Ok(outcome)
}

impl<I: Input> Kept<I> {
    /// Offline, the game goes on from what was changed outside its steps. A replay or a match undoes it.
    fn notice_changes(&mut self, rules: &Rules<I>) {
        const OFTEN: u32 = 10;
        let is_live = self.timeline.shows_live_game();
        let Some(before) = rules.stage().take_over(is_live) else { return self.changes_in_a_row = 0 };
        let now = rules.stage().held().clone();
        let what =
            || Difference::first(&before, &now).ok().flatten().map(|it| it.to_string()).unwrap_or_default();
        if !is_live {
            return warn_once!("a change outside the steps is undone in a replay or a match: {}", what());
        }
        self.changes_in_a_row += 1;
        if self.changes_in_a_row == OFTEN {
            warn!(
                "the state keeps changing outside the steps, which bloats replays and ends rewinding: {}",
                what()
            );
        }
        self.timeline.runner.set_world(now.clone());
    }
}

pub(super) fn run_frame<I: Input>(world: &mut World) -> Result {
    let (effects, jumped, (errors, bug_report)) = lend(world, |timeline: &mut Timeline<I>, latches| {
        let rules = timeline.rules();
        let mut time = FrameTime::begin(&mut rules.stage().world, timeline.runner.clock_mut());
        let mut effects = std::mem::take(&mut time.effects);
        let (of_steps, jumped) =
            timeline.advance(time.elapsed, &mut Source { rules: rules.clone(), latches });
        rules.stage().deliver(&of_steps);
        effects.extend(of_steps);
        let news = timeline.poll();
        let frame = timeline.frame_on_show();
        let alpha = frame.alpha();
        rules.stage().show(frame.current());
        time.end(&mut rules.stage().world, timeline.runner.clock_mut(), alpha);
        (effects, jumped, news)
    })?;
    input::end_steps(world);
    if jumped {
        world.write_message(Jumped);
    }
    for effect in &effects {
        effect.write(world);
    }
    for error in errors {
        report(world, error);
    }
    if let Some(bug_report) = bug_report {
        warn!("a bug report is kept in {}", bug_report.path.display());
        world.write_message(bug_report);
    }
    Ok(())
}
