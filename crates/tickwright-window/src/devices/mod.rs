//! Turns what keyboards, mice, touch screens and gamepads report into the core's events.

/// Matches the variants that both sides name alike, then `theirs=ours` for the rest.
macro_rules! translate {
    ($value:ident: $from:ident => $to:ident, $($same:ident)*; $($theirs:ident=$ours:ident)*) => {
        match $value {
            $($from::$same => Some($to::$same),)*
            $($from::$theirs => Some($to::$ours),)*
            _ => None,
        }
    };
}

mod fingers;
#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
mod gamepads;
mod keys;
#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
mod seats;
mod shortcuts;

use std::time::Duration;

use tickwright::{Event, MouseButton};
use winit::event::{Ime, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::ModifiersState;

use crate::{Host, host::Rumble, layout::Layout};
use fingers::Fingers;
pub(crate) use keys::type_pasted;
pub(crate) use shortcuts::Shortcut;

/// How far a touchpad scrolls for one notch of a wheel, in points.
const POINTS_PER_NOTCH: f32 = 40.0;

#[derive(Default)]
pub(crate) struct Devices {
    pub(crate) fingers: Fingers,
    /// Scrolling that does not yet add up to a notch.
    notches: f32,
    modifiers: ModifiersState,
    #[cfg(any(feature = "gamepad", not(target_os = "linux")))]
    gamepads: gamepads::Gamepads,
}

impl Devices {
    /// Reads the devices that have to be asked.
    pub(crate) fn poll(&mut self, _now: Duration, _host: &mut Host) {
        #[cfg(any(feature = "gamepad", not(target_os = "linux")))]
        self.gamepads.poll(|event, age| {
            _host.event_at = Some(age.map_or(_host.frame_began, |age| _now.saturating_sub(age)));
            _host.handle(event);
        });
    }

    pub(crate) fn rumble(&mut self, _rumbles: &[Rumble]) {
        #[cfg(any(feature = "gamepad", not(target_os = "linux")))]
        for &rumble in _rumbles {
            self.gamepads.rumble(rumble);
        }
    }

    /// The shortcut that an event completes. A browser handles its own.
    pub(crate) fn shortcut(&self, event: &WindowEvent, host: &Host) -> Option<Shortcut> {
        let WindowEvent::KeyboardInput { event, is_synthetic: false, .. } = event else { return None };
        if cfg!(target_arch = "wasm32") || !event.state.is_pressed() {
            return None;
        }
        match Shortcut::of(&event.logical_key, self.modifiers, cfg!(target_os = "macos"))? {
            Shortcut::Paste => host.controls.is_typing().then_some(Shortcut::Paste),
            shortcut => (!event.repeat).then_some(shortcut),
        }
    }

    fn set_focused(&mut self, is_focused: bool, host: &mut Host) {
        #[cfg(any(feature = "gamepad", not(target_os = "linux")))]
        self.gamepads.set_focused(is_focused, |event| host.handle(event));
        if !is_focused {
            self.release_all(host);
        }
    }

    pub(crate) fn release_all(&mut self, host: &mut Host) {
        self.fingers.clear();
        host.handle(Event::FocusLost);
    }

    pub(crate) fn handle(&mut self, event: &WindowEvent, layout: &Layout, host: &mut Host) {
        match *event {
            // A key that was down before the window had focus is not a press.
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => {
                keys::handle(event, self.modifiers, host)
            }
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::Ime(Ime::Commit(ref text)) => keys::type_text(text, host),
            WindowEvent::MouseInput { state, button, .. } => {
                if let Some(button) = keys::mouse_button(button) {
                    host.handle(Event::Mouse(button, state.is_pressed()));
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                host.handle(Event::Pointer(layout.to_logical(position.into(), host.size)));
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(_, lines), .. } => {
                self.scroll(lines, host)
            }
            WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(pixels), .. } => {
                self.scroll(pixels.y as f32 / layout.density / POINTS_PER_NOTCH, host);
            }
            WindowEvent::Touch(touch) => match touch.phase {
                TouchPhase::Started => self.fingers.land(touch.id, touch.location.into(), layout, host),
                TouchPhase::Moved => self.fingers.slide(touch.id, touch.location.into(), layout, host),
                TouchPhase::Ended | TouchPhase::Cancelled => self.fingers.lift(touch.id, host),
            },
            WindowEvent::Focused(is_focused) => self.set_focused(is_focused, host),
            _ => {}
        }
    }

    fn scroll(&mut self, notches: f32, host: &mut Host) {
        self.notches += notches;
        let button = if self.notches > 0.0 { MouseButton::WheelUp } else { MouseButton::WheelDown };
        for _ in 0..self.notches.abs() as u8 {
            host.handle(Event::Mouse(button, true));
            host.handle(Event::Mouse(button, false));
        }
        self.notches = self.notches.fract();
    }
}
