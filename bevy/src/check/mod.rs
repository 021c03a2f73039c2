//! A test for game authors: finds what would break a Bevy game's saves, replays and netplay.

mod audit;
mod names;
mod order;

use std::any::Any;
use std::time::Duration;

use bevy::app::PluginsState;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use tickwright::{Checksum, Difference, Error, ErrorKind, Rng, Sim};

use self::audit::Audit;
use crate::state::Mirror;
use crate::timeline::{InputSystem, Stage, Watcher};
use crate::{GameLoop, Input, Moment, Rules, Seat, Timeline, TimelineWorld};

/// Checks that a game's state follows from its start and its inputs alone. Call it from a test, on a headless app with a
/// [`TimelinePlugin`](crate::TimelinePlugin). The `bot` takes the place of the input system for `steps` steps.
///
/// First it runs whole frames of erratic length, and lists:
///
/// - what the steps change and is not saved, and what is saved and changes outside them;
/// - saved references to entities that are not saved;
/// - components that an entity loses when a load spawns it anew;
/// - systems in the fixed schedules that share data and have no order.
///
/// Then it plays the same inputs with no frames between the steps, through [`tickwright::check_determinism`], which
/// saves, loads and rolls back. Each restore spawns every entity anew, in changing order. The error names the first
/// step, entity and field that differ.
pub fn check_determinism<I: Input, M>(
    mut app: App,
    steps: u64,
    bot: impl IntoSystem<In<Seat>, I, M> + 'static,
) -> tickwright::Result<()> {
    if app.plugins_state() != PluginsState::Cleaned {
        app.finish();
        app.cleanup();
    }
    let bot = app.register_system(bot);
    app.insert_resource(InputSystem(bot));
    frame(&mut app, Duration::ZERO);
    let sim = app.world_mut().timeline(|timeline: &mut Timeline<I>| {
        timeline.rules().stage().watcher = Some(Box::new(Audit::<I>::default()));
        let players = timeline.runner().sim().players();
        timeline.sim(players)
    })?;

    let rules = sim.game().clone();
    play_frames(&mut app, sim.steps().saturating_add(steps))?;
    let audit: Box<dyn Any> = rules.stage().watcher.take().expect("it was put there");
    let mut audit = audit.downcast::<Audit<I>>().expect("it was put there");
    for sample in std::mem::take(&mut audit.samples) {
        app.world_mut().timeline(|timeline: &mut Timeline<I>| {
            timeline.runner().set_world(sample.moment.clone());
            let Stage { world, mirror, .. } = &mut *rules.stage();
            mirror.despawn_all_but(world, |_| false);
            mirror.restore(world, &sample.moment);
            Ok(())
        })?;
        // Looks may be given by a system in `Update`.
        app.world_mut().resource_mut::<Time<Virtual>>().pause();
        frame(&mut app, Duration::ZERO);
        audit.note_losses(app.world_mut(), &sample);
    }

    let faults: Vec<_> = order::unordered_systems(app.world()).into_iter().chain(audit.faults()).collect();
    if !faults.is_empty() {
        return Err(Error::new(ErrorKind::Diverged, faults.join("\n")));
    }
    app.world_mut().timeline(|_: &mut Timeline<I>| play_again(sim, &audit.played))
}

fn frame(app: &mut App, length: Duration) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(length)).update();
}

fn play_frames(app: &mut App, last_step: u64) -> tickwright::Result<()> {
    const MOST_IDLE_FRAMES: u32 = 10_000;
    let (mut dice, mut idle_frames) = (Rng::new(0), 0);
    loop {
        let game_loop = app.world().resource::<GameLoop>();
        let step = game_loop.step();
        if step >= last_step || game_loop.has_quit() {
            return Ok(());
        }
        if idle_frames == MOST_IDLE_FRAMES {
            return Err(Error::new(
                ErrorKind::Invalid,
                format!("no step follows step {step}: is the game paused?"),
            ));
        }
        let timestep = app.world().resource::<Time<Fixed>>().timestep();
        frame(app, timestep.mul_f32(dice.unit() * dice.pick(&[0.5, 1.0, 2.0, 6.0]).unwrap_or(&1.0)));
        idle_frames = if app.world().resource::<GameLoop>().step() == step { idle_frames + 1 } else { 0 };
    }
}

/// A load or a rollback leaves the entities in another order, and under other `Entity`s. This makes sure of both.
struct Jostle(Rng);

impl Watcher for Jostle {
    fn before_restore(&mut self, world: &mut World, mirror: &mut Mirror) {
        mirror.despawn_all_but(world, |_| false);
        mirror.spawns_backwards = self.0.chance(0.5);
    }
}

fn play_again<I: Input>(sim: Sim<Rules<I>>, played: &[(Vec<I>, Moment)]) -> tickwright::Result<()> {
    const SUSPECTS: &str = "In Bevy, look for a query whose order matters (sort it by `Saved`), an `Entity` field \
        without `#[entities]` or its resource without `#[component(map_entities)]`, a `Local`, a `Changed` or `Added` \
        filter, or a message that is read in a later step";
    const FRAME_SUSPECTS: &str = "Look for a step that reads what frames change, such as a `GlobalTransform`, \
        `Time<Real>`, a `State` or a device";
    let (rules, start) = (sim.game().clone(), sim.steps());
    rules.stage().watcher = Some(Box::new(Jostle(Rng::new(0))));
    let (mut taken, mut first_apart) = (0_usize, None);
    let outcome = tickwright::check_determinism(sim, played.len() as u64, |player, moment| {
        if player == 0 {
            if let Some((_, framed)) = played.get(taken.wrapping_sub(1)).filter(|_| first_apart.is_none())
                && Checksum::of(framed).ok() != Checksum::of(moment).ok()
            {
                first_apart =
                    Difference::first(framed, moment).ok().flatten().map(|it| (start + taken as u64, it));
            }
            taken += 1;
        }
        played.get(taken - 1).and_then(|(inputs, _)| inputs.get(player)).cloned().unwrap_or_default()
    });
    let report = match (outcome, first_apart) {
        (Ok(()), None) => return Ok(()),
        (Err(error), _) if error.kind() != ErrorKind::Diverged => return Err(error),
        (Err(error), None) => format!("{error}. {SUSPECTS}"),
        (Err(error), Some((step, _))) if error.step() <= Some(step) => format!("{error}. {SUSPECTS}"),
        (_, Some((step, field))) => {
            format!(
                "step {step} differs when played again without frames: {field}. {FRAME_SUSPECTS}. {SUSPECTS}"
            )
        }
    };
    Err(Error::new(ErrorKind::Diverged, report))
}
