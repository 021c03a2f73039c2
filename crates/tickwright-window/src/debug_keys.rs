//! Keys that pause, step and slow the clock. They work only while the overlay shows, so they stay free for the game.

use tickwright::{Clock, Key};

use crate::Host;

/// What the debug keys have done to the clock, which closing the overlay undoes.
#[derive(Debug, Default)]
pub(crate) struct DebugKeys {
    has_paused: bool,
    speed_before: Option<f64>,
}

impl DebugKeys {
    pub(crate) fn apply(&mut self, host: &Host, clock: &mut Clock) {
        if !(host.overlay && host.has_debug_keys()) {
            let Self { has_paused, speed_before } = std::mem::take(self);
            if has_paused {
                clock.set_paused(false);
            }
            if let Some(speed) = speed_before {
                clock.set_speed(speed).ok();
            }
            return;
        }
        if host.controls.pressed(Key::F6) {
            self.has_paused = !clock.is_paused();
            clock.set_paused(self.has_paused);
        }
        if host.controls.pressed(Key::F7) {
            self.has_paused |= !clock.is_paused();
            clock.single_step();
        }
        if host.controls.pressed(Key::F8) {
            let full = *self.speed_before.get_or_insert(clock.speed());
            clock.set_speed(if clock.speed() > full / 12.0 { clock.speed() / 2.0 } else { full }).ok();
        }
    }
}
