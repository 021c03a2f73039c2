//! A test for game authors: finds what would break a Bevy game's saves, replays and netplay.

mod losses;
mod replay;

use std::time::Duration;

use bevy::app::PluginsState;
use bevy::ecs::archetype::ArchetypeId;
use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput, NativeKey};
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use tickwright::{Error, ErrorKind, Rng, Snapshot, Stored};

use self::losses::Sample;
use self::replay::Stretch;
use crate::state::{Remains, Respawning};
use crate::timeline::InputSystem;
use crate::{Findings, GameLoop, Input, Inputs, Moment, Rules, Seat, Timeline, TimelineWorld, executor};

/// Checks that a game's state follows from its start and its inputs alone. Call it from a test, on a headless app with a
/// [`TimelinePlugin`](crate::TimelinePlugin). The `bot` takes the place of the input system for `steps` steps.
///
/// First it runs whole frames of erratic length, and lists the faults among the [`Findings`]. It adds what an entity
/// loses when it is revived, or loaded by a game that has just started.
///
/// Then it plays the same inputs with no frames between the steps, through [`tickwright::check_determinism`], which
/// saves, loads and rolls back. Each restore spawns every entity anew, in changing order. The error names the first
/// step, entity and field that differ, and the system if the cause is the order of its query.
pub fn check_determinism<I: Input, M>(
    mut app: App,
    steps: u64,
    bot: impl IntoSystem<In<Seat>, I, M> + 'static,
) -> tickwright::Result<()> {
    let bot = app.register_system(bot);
    app.insert_resource(InputSystem(bot));
    check_with_keys::<I>(app, steps, |_| Vec::new())
}

/// Like [`check_determinism`], with a bot that presses keys, so that it can pass a menu and test the input system too.
/// It is asked before each frame which keys are down. The app needs Bevy's `InputPlugin`.
pub fn check_with_keys<I: Input>(
    mut app: App,
    steps: u64,
    bot: impl FnMut(&mut World) -> Vec<KeyCode>,
) -> tickwright::Result<()> {
    if app.plugins_state() != PluginsState::Cleaned {
        app.finish();
        app.cleanup();
    }
    app.world_mut().get_resource_or_init::<Findings>().is_wanted = true;
    frame(&mut app, Duration::ZERO);
    let (rules, start) = app.world_mut().timeline(|timeline: &mut Timeline<I>| {
        timeline.rules().stage().watcher = Some(Record::<I>::after_step);
        Ok((timeline.rules(), timeline.runner().sim().snapshot().clone()))
    })?;
    let (stretches, samples, sampled) = default();
    app.insert_non_send(Record { latest: start.clone(), stretches, samples, sampled });
    play_frames::<I>(&mut app, start.steps().saturating_add(steps), bot)?;
    // What follows is no play that the game could be blamed for.
    rules.stage().audit = None;
    rules.stage().watcher = None;
    let record: Record<I> = app.world_mut().remove_non_send().expect("it was put there");

    for sample in &record.samples {
        find_losses::<I>(&mut app, start.world(), sample)?;
    }
    let mut faults: Vec<_> = app.world().resource::<Findings>().faults().collect();
    executor::install(app.world_mut());
    app.world_mut().timeline(|timeline: &mut Timeline<I>| {
        let runner = &*timeline.runner();
        let mut found =
            record.stretches.iter().map(|stretch| replay::play_again(stretch.begin(runner.fork()), stretch));
        faults.extend(found.find_map(Result::transpose).transpose()?);
        Ok(())
    })?;
    if faults.is_empty() { Ok(()) } else { Err(Error::new(ErrorKind::Diverged, faults.join("\n"))) }
}

struct Record<I: Input> {
    /// Where the game stood before this frame.
    latest: Snapshot<Rules<I>>,
    stretches: Vec<Stretch<I>>,
    samples: Vec<Sample>,
    sampled: HashSet<ArchetypeId>,
}

impl<I: Input> Record<I> {
    fn after_step(world: &mut World, before: &Moment, after: &Moment) {
        let mut record: Self = world.remove_non_send().expect("it was put there");
        let last = record.stretches.last().and_then(|stretch| stretch.steps.last());
        if last.is_none_or(|(_, last)| !last.is(before)) {
            record.stretches.push(Stretch {
                snapshot: record.latest.clone(),
                start: before.clone(),
                steps: Vec::new(),
            });
        }
        let inputs = world.resource::<Inputs<I>>();
        let inputs = (0..inputs.players()).map(|player| inputs.get(player).clone()).collect();
        record.stretches.last_mut().expect("one was begun").steps.push((inputs, after.clone()));
        record.samples.extend(Sample::take(world, after, &mut record.sampled));
        world.insert_non_send(record);
    }
}

fn frame(app: &mut App, length: Duration) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(length)).update();
}

fn play_frames<I: Input>(
    app: &mut App,
    last_step: u64,
    mut bot: impl FnMut(&mut World) -> Vec<KeyCode>,
) -> tickwright::Result<()> {
    const MOST_IDLE_FRAMES: u32 = 10_000;
    let mut dice = Rng::new(0);
    let mut idle_frames = 0;
    let mut held = Vec::new();
    loop {
        let game_loop = app.world().resource::<GameLoop>();
        let step = game_loop.step();
        if step >= last_step || game_loop.has_quit() {
            hold_keys(app.world_mut(), &mut held, Vec::new());
            return Ok(());
        }
        if idle_frames == MOST_IDLE_FRAMES {
            return Err(Error::new(
                ErrorKind::Invalid,
                format!("no step follows step {step}: is the game paused?"),
            ));
        }
        let latest =
            app.world_mut().timeline(|it: &mut Timeline<I>| Ok(it.runner().sim().snapshot().clone()))?;
        app.world_mut().non_send_mut::<Record<I>>().latest = latest;
        let keys = bot(app.world_mut());
        hold_keys(app.world_mut(), &mut held, keys);
        let timestep = app.world().resource::<Time<Fixed>>().timestep();
        frame(app, timestep.mul_f32(dice.unit() * dice.pick(&[0.5, 1.0, 2.0, 6.0]).unwrap_or(&1.0)));
        idle_frames = if app.world().resource::<GameLoop>().step() == step { idle_frames + 1 } else { 0 };
    }
}

fn hold_keys(world: &mut World, held: &mut Vec<KeyCode>, keys: Vec<KeyCode>) {
    let released = held.iter().filter(|key| !keys.contains(key)).map(|key| (key, ButtonState::Released));
    let pressed = keys.iter().filter(|key| !held.contains(key)).map(|key| (key, ButtonState::Pressed));
    for (&key_code, state) in released.chain(pressed) {
        let logical_key = Key::Unidentified(NativeKey::Unidentified);
        let window = Entity::PLACEHOLDER;
        world.write_message(KeyboardInput {
            key_code,
            logical_key,
            state,
            text: None,
            repeat: false,
            window,
        });
    }
    *held = keys;
}

fn find_losses<I: Input>(app: &mut App, start: &Moment, sample: &Sample) -> tickwright::Result<()> {
    // Looks may be given by a system in `Update`, so a frame follows.
    let go_to = |app: &mut App, moment: &Moment, respawning| -> tickwright::Result<()> {
        app.world_mut().timeline(|timeline: &mut Timeline<I>| {
            let (rules, loaded): (_, Moment) = (timeline.rules(), Stored::new(moment)?.read()?);
            let mut stage = rules.stage();
            stage.mirror.respawning = respawning;
            stage.restore(&loaded);
            stage.mirror.respawning = Respawning::Missing;
            timeline.runner().set_world(loaded);
            Ok(())
        })?;
        app.world_mut().resource_mut::<Time<Virtual>>().pause();
        frame(app, Duration::ZERO);
        Ok(())
    };
    go_to(app, start, Respawning::Missing)?;
    app.world_mut().resource_mut::<Remains>().clear();
    go_to(app, &sample.moment, Respawning::Missing)?;
    sample.judge(app.world_mut(), "a game that has just started loads it or joins");
    go_to(app, &sample.moment, Respawning::All { backwards: false })?;
    sample.judge(app.world_mut(), "it dies and a rewind or a rollback revives it");
    Ok(())
}
