//! Taps that a fixed update misses or sees twice. Both sides get the same events at the top of the same
//! frames, and step at Bevy's default of 64 Hz.

use std::time::Duration;

use anyhow::Result;
use bevy::input::keyboard::{self, KeyCode, KeyboardInput};
use bevy::input::{ButtonInput, ButtonState, InputPlugin};
use bevy::prelude::{App, Entity, FixedUpdate, MessageReader, Res, ResMut, Resource};
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_tickwright::{GameLoop, TickwrightPlugin};
use tickwright::{
    Bindings, Controls, Event, Game, Key, Pad, Rate, Rng, Runner, Sim, Step, Timestep, actions,
};

use crate::table::{Line, Target};

const TAPS: usize = 10_000;

pub fn row() -> Result<Vec<Line>> {
    let mut lines = Vec::new();
    let mut by_messages = [0.0; 2];
    for fps in [30, 60, 144, 240] {
        let frame = Rate::hz(fps)?.time_of(1);
        let [ours] = faults(frame, ours(frame)?);
        let [[just_pressed, messages], [with_plugin, _]] =
            [false, true].map(|it| faults(frame, bevy(frame, it)));
        let work = format!("Presses lost or doubled of 10,000, {fps} fps");
        lines.push(Line::new(work, "Bevy's just_pressed", [ours, just_pressed], Target::Zero));
        let work = format!("The same in Bevy with our plugin, {fps} fps");
        lines.push(Line::new(work, "Bevy's just_pressed", [with_plugin, just_pressed], Target::Zero));
        by_messages = [by_messages[0] + ours, by_messages[1] + messages];
    }
    lines.push(Line::new("The same, all four rates", "Bevy's key messages", by_messages, Target::None));
    Ok(lines)
}

/// Plays taps of 5 to 40 ms, 100 to 140 ms apart, and counts those that were not seen exactly once.
/// `run_frame` takes a frame's changes of the key, and says how many presses each of its readers has seen.
fn faults<const N: usize>(frame: Duration, mut run_frame: impl FnMut(&[bool]) -> [u32; N]) -> [f64; N] {
    let mut rng = Rng::new(1);
    let mut millis = |least, most| Duration::from_secs_f32(rng.between(least, most) / 1000.0);
    let mut now = Duration::ZERO;
    let mut press = Duration::from_secs(1);
    let mut seen = [0; N];
    let mut faults = [0.0; N];
    for _ in 0..TAPS {
        let mut edges = vec![(press, true), (press + millis(5.0, 40.0), false)];
        let before = seen;
        press += millis(100.0, 140.0);
        while now + frame < press {
            now += frame;
            let due: Vec<bool> = edges.extract_if(.., |(at, _)| *at <= now).map(|(_, down)| down).collect();
            seen = run_frame(&due);
        }
        for reader in 0..N {
            faults[reader] += f64::from(seen[reader] - before[reader] != 1);
        }
    }
    faults
}

actions! { enum Button { Fire } }

struct Count;

impl Game for Count {
    type World = u32;
    type Input = Pad;
    type Effect = ();

    fn update(&self, presses: &mut u32, step: &mut Step<Self>) {
        *presses += u32::from(step.pressed(0, Button::Fire));
    }
}

fn ours(frame: Duration) -> Result<impl FnMut(&[bool]) -> [u32; 1]> {
    let mut runner = Runner::new(Sim::new(Count, 0).with_timestep(Timestep::fixed(Rate::hz(64)?)));
    let mut controls = Controls::new(Bindings::new().bind(Button::Fire, Key::Space));
    Ok(move |changes: &[bool]| {
        controls.end_frame();
        for &down in changes.iter() {
            controls.handle(Event::Key(Key::Space, down));
        }
        [*runner.frame(frame, &mut controls).current()]
    })
}

/// The presses seen through `just_pressed`, and through messages.
#[derive(Resource, Default)]
struct Seen([u32; 2]);

fn count(keys: Res<ButtonInput<KeyCode>>, mut inputs: MessageReader<KeyboardInput>, mut seen: ResMut<Seen>) {
    seen.0[0] += u32::from(keys.just_pressed(KeyCode::Space));
    seen.0[1] += inputs.read().filter(|input| input.state.is_pressed()).count() as u32;
}

fn bevy(frame: Duration, has_plugin: bool) -> impl FnMut(&[bool]) -> [u32; 2] {
    let mut app = App::new();
    app.add_plugins((TimePlugin, InputPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(frame))
        .init_resource::<Seen>()
        .add_systems(FixedUpdate, count);
    if has_plugin {
        app.add_plugins(TickwrightPlugin).world_mut().resource_mut::<GameLoop>().set_smoothing(true);
    }
    move |changes| {
        for &down in changes {
            app.world_mut().write_message(KeyboardInput {
                key_code: KeyCode::Space,
                logical_key: keyboard::Key::Space,
                state: if down { ButtonState::Pressed } else { ButtonState::Released },
                text: None,
                repeat: false,
                window: Entity::PLACEHOLDER,
            });
        }
        app.update();
        app.world().resource::<Seen>().0
    }
}
