//! Carries Bevy's input from frames to steps, so that each press reaches exactly one.

mod buttons;
mod gates;
#[cfg(feature = "leafwing")]
mod leafwing;
mod touches;

use bevy::ecs::entity::EntityHashMap;
use bevy::input::gamepad::{GamepadButtonStateChangedEvent, GamepadInput};
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseButtonInput};
use bevy::prelude::*;
use tickwright::{Clock, Latch};

use self::buttons::{Button, Buttons};
use self::gates::Gates;
pub(crate) use self::gates::{end_steps, watch_gates};
#[cfg(feature = "leafwing")]
pub use self::leafwing::LatchActionsPlugin;
use self::touches::Fingers;

/// What can stand in for the frame's own input.
#[derive(Clone, Copy)]
pub(crate) enum View {
    /// The input of the step that was last [taken](Latches::take).
    Latched,
    /// Nothing held and nothing moved.
    Idle,
}

#[derive(Resource, Default)]
pub(crate) struct Latches {
    key_codes: Buttons<KeyCode>,
    keys: Buttons<Key>,
    mouse: Buttons<MouseButton>,
    /// Each with what stands in for its sticks and triggers while it is idle.
    gamepads: EntityHashMap<(Buttons<GamepadButton>, Axis<GamepadInput>)>,
    fingers: Fingers,
    motion: Motion,
    scroll: Motion,
    /// No step is taking input, as while a replay is on show.
    pub(crate) is_idle: bool,
    was_paused: bool,
    gates: Gates,
    /// Steps get the levels of buttons from an input system, and tell a press by those.
    pub(crate) has_timeline: bool,
    /// What other input plugins do with each step's devices.
    readers: Vec<fn(&mut World)>,
}

#[derive(Clone, Copy)]
struct Situation {
    is_paused: bool,
    /// The frame before has left a menu or a pause, or entered one. Its presses were meant for that.
    has_gate_moved: bool,
}

#[derive(Default)]
struct Motion {
    latch: Latch,
    views: [Vec2; 2],
}

impl Motion {
    fn feed(&mut self, delta: Option<Vec2>, paused: bool) {
        self.latch.set_paused(paused);
        self.latch.add_motion(delta.unwrap_or_default().into());
    }

    fn take(&mut self, clock: &Clock) {
        self.views[View::Latched as usize] = self.latch.take(clock).motion().into();
    }
}

impl Latches {
    /// Moves on to the step that was just pulled from `clock`.
    pub(crate) fn take(&mut self, world: &mut World, clock: &Clock) {
        self.key_codes.take(clock, self.has_timeline);
        self.keys.take(clock, self.has_timeline);
        self.mouse.take(clock, self.has_timeline);
        for (buttons, _) in self.gamepads.values_mut() {
            buttons.take(clock, self.has_timeline);
        }
        self.fingers.take(world);
        self.motion.take(clock);
        self.scroll.take(clock);
        for reader in self.readers.clone() {
            self.showing(View::Latched, world, reader);
        }
    }

    /// Runs `work` while a view stands in for the input that the world has.
    pub(crate) fn showing<T>(
        &mut self,
        view: View,
        world: &mut World,
        work: impl FnOnce(&mut World) -> T,
    ) -> T {
        self.swap(view, world);
        let outcome = work(world);
        self.swap(view, world);
        outcome
    }

    /// Puts a view in the place of the world's input, or back again.
    pub(crate) fn swap(&mut self, view: View, world: &mut World) {
        // The input system runs while the devices are idle, so this gives it the true sticks back.
        if self.has_timeline {
            for (&entity, (_, axes)) in &mut self.gamepads {
                swap(world.get_mut::<Gamepad>(entity).map(|it| it.map_unchanged(Gamepad::analog_mut)), axes);
            }
        }
        let view = view as usize;
        swap(world.get_resource_mut(), &mut self.fingers.views[view]);
        swap_buttons(world.get_resource_mut(), &mut self.key_codes.views[view]);
        swap_buttons(world.get_resource_mut(), &mut self.keys.views[view]);
        swap_buttons(world.get_resource_mut(), &mut self.mouse.views[view]);
        for (&entity, (buttons, _)) in &mut self.gamepads {
            let gamepad = world.get_mut::<Gamepad>(entity);
            swap_buttons(gamepad.map(|it| it.map_unchanged(Gamepad::digital_mut)), &mut buttons.views[view]);
        }
        if let Some(mut motion) = world.get_resource_mut::<AccumulatedMouseMotion>() {
            std::mem::swap(&mut motion.delta, &mut self.motion.views[view]);
        }
        if let Some(mut scroll) = world.get_resource_mut::<AccumulatedMouseScroll>() {
            std::mem::swap(&mut scroll.delta, &mut self.scroll.views[view]);
        }
    }
}

fn swap<T>(own: Option<Mut<T>>, view: &mut T) {
    if let Some(mut own) = own {
        std::mem::swap(own.bypass_change_detection(), view);
    }
}

fn swap_buttons<T: Button>(input: Option<Mut<ButtonInput<T>>>, view: &mut ButtonInput<T>) {
    let Some(mut input) = input else { return };
    std::mem::swap(input.bypass_change_detection(), view);
    if input.get_just_pressed().len() + input.get_just_released().len() > 0 {
        input.set_changed();
    }
}

fn read<'a, M: Message>(changes: &'a mut Changes<M>) -> impl Iterator<Item = &'a M> {
    changes.iter_mut().flat_map(|reader| reader.read())
}

/// A headless app may lack any device, and its messages.
type Device<'w, T> = Option<Res<'w, T>>;
type Changes<'w, 's, M> = Option<MessageReader<'w, 's, M>>;

pub(crate) fn feed(
    mut latches: ResMut<Latches>,
    time: Res<Time<Virtual>>,
    (key_codes, keys, mut key_changes): (
        Device<ButtonInput<KeyCode>>,
        Device<ButtonInput<Key>>,
        Changes<KeyboardInput>,
    ),
    (touches, mut touch_changes): (Device<Touches>, Changes<TouchInput>),
    (mouse, mut clicks): (Device<ButtonInput<MouseButton>>, Changes<MouseButtonInput>),
    (motion, scroll): (Device<AccumulatedMouseMotion>, Device<AccumulatedMouseScroll>),
    (gamepads, mut gamepad_changes): (Query<(Entity, &Gamepad)>, Changes<GamepadButtonStateChangedEvent>),
) {
    let paused = latches.is_idle || time.is_paused();
    let has_gate_moved = std::mem::replace(&mut latches.was_paused, time.is_paused()) != time.is_paused()
        || latches.gates.has_moved;
    let situation = Situation { is_paused: paused, has_gate_moved };
    if let Some(frame) = touches {
        latches.fingers.feed(&frame, read(&mut touch_changes), situation);
    }
    let key_changes: Vec<_> = read(&mut key_changes).collect();
    if let Some(frame) = key_codes {
        let changes = key_changes.iter().map(|key| (key.key_code, key.state.is_pressed()));
        latches.key_codes.feed(&frame, changes, situation);
    }
    if let Some(frame) = keys {
        let changes = key_changes.iter().map(|key| (key.logical_key.clone(), key.state.is_pressed()));
        latches.keys.feed(&frame, changes, situation);
    }
    if let Some(frame) = mouse {
        let changes = read(&mut clicks).map(|click| (click.button, click.state.is_pressed()));
        latches.mouse.feed(&frame, changes, situation);
    }
    latches.motion.feed(motion.map(|motion| motion.delta), paused);
    latches.scroll.feed(scroll.map(|scroll| scroll.delta), paused);

    let gamepad_changes: Vec<_> = read(&mut gamepad_changes).collect();
    latches.gamepads.retain(|&entity, _| gamepads.contains(entity));
    for (entity, gamepad) in &gamepads {
        let changes = gamepad_changes.iter().filter(|change| change.entity == entity);
        let changes = changes.map(|change| (change.button, change.state.is_pressed()));
        latches.gamepads.entry(entity).or_default().0.feed(gamepad.digital(), changes, situation);
    }
}

/// Notes the presses that this frame's systems have taken out of the input, as a menu does with `clear_just_pressed`.
pub(crate) fn note_consumed(
    mut latches: ResMut<Latches>,
    (key_codes, keys): (Device<ButtonInput<KeyCode>>, Device<ButtonInput<Key>>),
    (mouse, touches): (Device<ButtonInput<MouseButton>>, Device<Touches>),
    gamepads: Query<(Entity, &Gamepad)>,
) {
    if let Some(frame) = key_codes {
        latches.key_codes.note_consumed(&frame);
    }
    if let Some(frame) = keys {
        latches.keys.note_consumed(&frame);
    }
    if let Some(frame) = mouse {
        latches.mouse.note_consumed(&frame);
    }
    if let Some(frame) = touches {
        latches.fingers.note_consumed(&frame);
    }
    for (entity, gamepad) in &gamepads {
        latches.gamepads.entry(entity).or_default().0.note_consumed(gamepad.digital());
    }
}
