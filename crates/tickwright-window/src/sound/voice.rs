//! A sound that is playing, as the game and the mixer share it.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tickwright::Span;

use super::Samples;

/// Turns a sound that is playing. Clones turn the same one. Dropping it lets the sound play on.
///
/// ```
/// # use tickwright_window::{Host, Sound};
/// # fn drive(host: &mut Host, hum: &Sound, speed: f32) {
/// let engine = host.start(hum).looping();
/// engine.set_pitch(1.0 + speed / 100.0);
/// engine.fade_out(0.5);
/// # }
/// ```
#[derive(Clone)]
pub struct Voice {
    pub(super) samples: Arc<dyn Samples>,
    /// What the player has set for its kind of sound.
    pub(super) bus: Arc<Mutex<f32>>,
    wishes: Arc<Mutex<Wishes>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Wishes {
    pub(super) volume: f32,
    /// The volume that a fade starts from, unless that is the present one.
    pub(super) jump_to: Option<f32>,
    /// What is left of the time to reach `volume` in.
    pub(super) fade_seconds: f32,
    pub(super) pitch: f32,
    pub(super) pan: f32,
    pub(super) loops: bool,
    /// It ends on reaching silence, or has ended.
    pub(super) is_over: bool,
}

pub(super) fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A number within a range, or the range's start for a NaN.
fn within(number: f32, least: f32, most: f32) -> f32 {
    if number > least { number.min(most) } else { least }
}

impl Voice {
    pub(super) fn new(samples: Arc<dyn Samples>, bus: Arc<Mutex<f32>>) -> Self {
        let wishes = Wishes {
            volume: 1.0,
            jump_to: Some(1.0),
            fade_seconds: 0.0,
            pitch: 1.0,
            pan: 0.0,
            loops: false,
            is_over: false,
        };
        Self { samples, bus, wishes: Arc::new(Mutex::new(wishes)) }
    }

    /// Starts again at its end, with no gap, until it is [faded out](Self::fade_out).
    pub fn looping(self) -> Self {
        self.wishes().loops = true;
        self
    }

    /// Sets what its samples are multiplied by, from 0 to 4. The host's volume comes on top.
    pub fn set_volume(&self, volume: f32) {
        self.fade_to(volume, 0.0);
        let mut wishes = self.wishes();
        wishes.jump_to = Some(wishes.volume);
    }

    /// Moves its volume evenly over a span of real time.
    pub fn fade_to(&self, volume: f32, span: impl Span) {
        let mut wishes = self.wishes();
        if !wishes.is_over {
            wishes.volume = within(volume, 0.0, 4.0);
            wishes.fade_seconds = span.to_duration().as_secs_f32();
        }
    }

    /// Fades to silence over a span of real time, then ends. With no time it takes a few milliseconds, so that it does
    /// not click.
    pub fn fade_out(&self, span: impl Span) {
        let mut wishes = self.wishes();
        wishes.volume = 0.0;
        wishes.fade_seconds = span.to_duration().as_secs_f32();
        wishes.is_over = true;
    }

    /// Sets its speed, and so its pitch, from 1/16 to 16. At 2 it is an octave higher.
    pub fn set_pitch(&self, pitch: f32) {
        self.wishes().pitch = within(pitch, 1.0 / 16.0, 16.0);
    }

    /// Moves it from the left (-1) through the middle (0) to the right (1).
    pub fn set_pan(&self, pan: f32) {
        self.wishes().pan = if pan.is_nan() { 0.0 } else { pan.clamp(-1.0, 1.0) };
    }

    pub(super) fn wishes(&self) -> MutexGuard<'_, Wishes> {
        locked(&self.wishes)
    }
}

impl fmt::Debug for Voice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Voice").field(&*self.wishes()).finish()
    }
}
