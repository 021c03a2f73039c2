//! Reads gamepads through gilrs, and shakes them.

use std::time::Duration;

use gilrs::ev::filter::{Jitter, axis_dpad_to_button};
use gilrs::{EventType, Filter, GamepadId, Gilrs, GilrsBuilder};
use tickwright::Event;

use super::seats::{Change, Identity, Seats, TRIGGER_PRESS, TRIGGER_RELEASE};
use crate::host::Rumble;

const IS_BROWSER: bool = cfg!(target_arch = "wasm32");

pub(super) struct Gamepads {
    /// `None` where the system offers no gamepads.
    gilrs: Option<Gilrs>,
    seats: Seats,
    /// Each player's rumble, which stops when it is dropped.
    #[cfg(not(target_arch = "wasm32"))]
    effects: [Option<gilrs::ff::Effect>; tickwright::MAX_LOCAL_PLAYERS],
}

impl Default for Gamepads {
    fn default() -> Self {
        // A browser maps pads itself.
        let builder = GilrsBuilder::new().add_included_mappings(!IS_BROWSER);
        // Among the default filters is a dead zone, on top of which the latch would cut its own.
        let builder = builder.with_default_filters(false).set_axis_to_btn(TRIGGER_PRESS, TRIGGER_RELEASE);
        Self {
            gilrs: builder.set_update_state(false).with_force_feedback(!IS_BROWSER).build().ok(),
            seats: Seats::default(),
            #[cfg(not(target_arch = "wasm32"))]
            effects: Default::default(),
        }
    }
}

impl Gamepads {
    /// Gives each event with its age, if that is known.
    pub(super) fn poll(&mut self, mut handle: impl FnMut(Event, Option<Duration>)) {
        let Some(gilrs) = &mut self.gilrs else { return };
        while let Some(event) =
            gilrs.next_event().filter_ev(&axis_dpad_to_button, gilrs).filter_ev(&Jitter::new(), gilrs)
        {
            // The filters compare with the state before the event.
            gilrs.update(&event);
            let change = match event.event {
                EventType::Disconnected => Change::Unplugged,
                EventType::ButtonPressed(button, _) => Change::Button(button, true),
                EventType::ButtonReleased(button, _) => Change::Button(button, false),
                EventType::ButtonChanged(button, depth, _) => Change::Depth(button, depth),
                EventType::AxisChanged(axis, lean, _) => Change::Axis(axis, lean),
                _ => continue,
            };
            // In a browser gilrs only knows when it asked.
            let age = if IS_BROWSER { None } else { event.time.elapsed().ok() };
            for event in self.seats.translate(event.id.into(), change, || identify(gilrs, event.id)) {
                handle(event, age);
            }
        }
    }

    pub(super) fn set_focused(&mut self, is_focused: bool, mut handle: impl FnMut(Event)) {
        for event in self.seats.set_focused(is_focused) {
            handle(event);
        }
    }

    pub(super) fn rumble(&mut self, rumble: Rumble) {
        let (Some(gilrs), Some(pad)) = (&mut self.gilrs, self.seats.pad_of(rumble.player)) else { return };
        let Some((id, _)) = gilrs.gamepads().find(|&(id, _)| usize::from(id) == pad) else { return };
        #[cfg(target_arch = "wasm32")]
        crate::platform::shake_gamepad(rank(gilrs, id), rumble.strength, rumble.length.as_millis() as u32);
        #[cfg(not(target_arch = "wasm32"))]
        {
            self.effects[rumble.player] = start_effect(gilrs, id, rumble).ok();
        }
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn start_effect(
    gilrs: &mut Gilrs,
    id: GamepadId,
    rumble: Rumble,
) -> Result<gilrs::ff::Effect, gilrs::ff::Error> {
    use gilrs::ff::{BaseEffect, BaseEffectType, EffectBuilder, Repeat, Replay, Ticks};

    // gilrs divides by the length.
    let length = Ticks::from_ms((rumble.length.as_millis() as u32).max(1));
    let magnitude = (rumble.strength * f32::from(u16::MAX)) as u16;
    let mut builder = EffectBuilder::new();
    for kind in [BaseEffectType::Strong { magnitude }, BaseEffectType::Weak { magnitude }] {
        let scheduling = Replay { play_for: length, ..Replay::default() };
        builder.add_effect(BaseEffect { kind, scheduling, ..BaseEffect::default() });
    }
    let effect = builder.gamepads(&[id]).repeat(Repeat::For(length)).finish(gilrs)?;
    effect.play()?;
    Ok(effect)
}

/// A pad's place among those that are connected, which is the same in the browser's own list.
#[cfg(target_arch = "wasm32")]
fn rank(gilrs: &Gilrs, id: GamepadId) -> usize {
    gilrs.gamepads().take_while(|&(other, _)| other != id).count()
}

/// A browser gives a returning pad the lowest free number, and gilrs then keeps the name of the pad that had it.
#[cfg(target_arch = "wasm32")]
fn identify(gilrs: &Gilrs, id: GamepadId) -> Identity {
    Identity { model: crate::platform::gamepad_name(rank(gilrs, id)), unit: id.to_string() }
}

/// Here gilrs gives a returning pad the first free number of its model, so the kernel is asked for the pad's serial
/// number, or else its port.
#[cfg(target_os = "linux")]
fn identify(gilrs: &Gilrs, id: GamepadId) -> Identity {
    use gilrs::LinuxGamepadExt;

    let pad = gilrs.gamepad(id);
    let device = std::path::Path::new("/sys/class/input").join(pad.devpath().file_name().unwrap_or_default());
    let read = |fact| std::fs::read_to_string(device.join("device").join(fact)).ok();
    let unit = ["uniq", "phys"].into_iter().filter_map(read).find(|fact| !fact.trim().is_empty());
    Identity { model: pad.os_name().into(), unit: unit.unwrap_or_default() }
}

#[cfg(not(any(target_arch = "wasm32", target_os = "linux")))]
fn identify(gilrs: &Gilrs, id: GamepadId) -> Identity {
    Identity { model: gilrs.gamepad(id).os_name().into(), unit: id.to_string() }
}
