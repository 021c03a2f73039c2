//! Carries Bevy's input from frames to steps, so that each press reaches exactly one.

mod buttons;

use bevy::ecs::entity::EntityHashMap;
use bevy::input::gamepad::GamepadButtonStateChangedEvent;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll, MouseButtonInput};
use bevy::prelude::*;
use tickwright::{Clock, Latch};

use self::buttons::{Button, Buttons};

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
    gamepads: EntityHashMap<Buttons<GamepadButton>>,
    motion: Motion,
    scroll: Motion,
    /// No step is taking input, as while a replay is on show.
    pub(crate) is_idle: bool,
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
    pub(crate) fn take(&mut self, clock: &Clock) {
        self.key_codes.take(clock);
        self.keys.take(clock);
        self.mouse.take(clock);
        self.gamepads.values_mut().for_each(|gamepad| gamepad.take(clock));
        self.motion.take(clock);
        self.scroll.take(clock);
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
        let view = view as usize;
        swap_buttons(world.get_resource_mut(), &mut self.key_codes.views[view]);
        swap_buttons(world.get_resource_mut(), &mut self.keys.views[view]);
        swap_buttons(world.get_resource_mut(), &mut self.mouse.views[view]);
        for (&entity, buttons) in &mut self.gamepads {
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
    (key_codes, keys): (Device<ButtonInput<KeyCode>>, Device<ButtonInput<Key>>),
    mut key_changes: Changes<KeyboardInput>,
    (mouse, mut clicks): (Device<ButtonInput<MouseButton>>, Changes<MouseButtonInput>),
    (motion, scroll): (Device<AccumulatedMouseMotion>, Device<AccumulatedMouseScroll>),
    (gamepads, mut gamepad_changes): (Query<(Entity, &Gamepad)>, Changes<GamepadButtonStateChangedEvent>),
) {
    let paused = latches.is_idle || time.is_paused();
    let key_changes: Vec<_> = read(&mut key_changes).collect();
    if let Some(frame) = key_codes {
        let changes = key_changes.iter().map(|key| (key.key_code, key.state.is_pressed()));
        latches.key_codes.feed(&frame, changes, paused);
    }
    if let Some(frame) = keys {
        let changes = key_changes.iter().map(|key| (key.logical_key.clone(), key.state.is_pressed()));
        latches.keys.feed(&frame, changes, paused);
    }
    if let Some(frame) = mouse {
        let changes = read(&mut clicks).map(|click| (click.button, click.state.is_pressed()));
        latches.mouse.feed(&frame, changes, paused);
    }
    latches.motion.feed(motion.map(|motion| motion.delta), paused);
    latches.scroll.feed(scroll.map(|scroll| scroll.delta), paused);

    let gamepad_changes: Vec<_> = read(&mut gamepad_changes).collect();
    latches.gamepads.retain(|&entity, _| gamepads.contains(entity));
    for (entity, gamepad) in &gamepads {
        let changes = gamepad_changes.iter().filter(|change| change.entity == entity);
        let changes = changes.map(|change| (change.button, change.state.is_pressed()));
        latches.gamepads.entry(entity).or_default().feed(gamepad.digital(), changes, paused);
    }
}
