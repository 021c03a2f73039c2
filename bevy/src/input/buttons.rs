//! One `ButtonInput` as the steps see it.

use std::hash::Hash;

use bevy::prelude::*;
use tickwright::{Action, Clock, Latch};

use super::Situation;

/// A place in a latch, which has 32 of them. It is lent to whichever buttons are in use.
#[derive(Clone, Copy)]
struct Slot(u8);

impl Action for Slot {
    const ALL: &'static [Self] = &[];

    fn slot(self) -> u8 {
        self.0
    }

    fn name(self) -> &'static str {
        "button"
    }
}

const SLOTS: usize = 32;

struct Tracked<T> {
    button: T,
    slot: Slot,
    is_down: bool,
    is_seen_down: bool,
    /// The presses that are waiting in the latch, and how many of them are cancelled.
    waiting: u32,
    cancelled: u32,
}

pub(super) trait Button: Clone + Eq + Hash + Send + Sync + 'static {}
impl<T: Clone + Eq + Hash + Send + Sync + 'static> Button for T {}

pub(super) struct Buttons<T: Button> {
    latch: Latch,
    /// The one that changed last is last.
    tracked: Vec<Tracked<T>>,
    /// Those that were pressed in the latest frame, each with whether that frame's systems have consumed it.
    fresh: Vec<(T, bool)>,
    is_paused: bool,
    /// One for each [`View`](super::View).
    pub(super) views: [ButtonInput<T>; 2],
}

impl<T: Button> Default for Buttons<T> {
    fn default() -> Self {
        Self {
            latch: Latch::new(),
            tracked: Vec::new(),
            fresh: Vec::new(),
            is_paused: false,
            views: default(),
        }
    }
}

impl<T: Button> Buttons<T> {
    /// Only `changes` have the order and number of taps within a frame, but `frame` has the last word: a plugin may
    /// have taken a press out of it, or a test put one in.
    pub(super) fn feed(
        &mut self,
        frame: &ButtonInput<T>,
        changes: impl Iterator<Item = (T, bool)>,
        situation: Situation,
    ) {
        for (button, is_consumed) in std::mem::take(&mut self.fresh) {
            if is_consumed || situation.has_gate_moved {
                self.cancel(&button, self.is_paused && !situation.is_paused);
            }
        }
        self.fresh.extend(frame.get_just_pressed().map(|button| (button.clone(), false)));
        self.is_paused = situation.is_paused;
        self.latch.set_paused(situation.is_paused);
        let mut untold: Vec<_> = frame.get_just_pressed().collect();
        for (button, down) in changes.filter(|(button, down)| !down || frame.just_pressed(button.clone())) {
            untold.retain(|other| !down || **other != button);
            self.set(&button, down);
        }
        for button in untold.into_iter().chain(frame.get_pressed()) {
            self.set(button, true);
        }
        for tracked in self.tracked.iter_mut().filter(|it| it.is_down && !frame.pressed(it.button.clone())) {
            tracked.is_down = false;
            self.latch.set_button(tracked.slot, false, None);
        }
    }

    pub(super) fn note_consumed(&mut self, frame: &ButtonInput<T>) {
        for (button, is_consumed) in &mut self.fresh {
            *is_consumed = !frame.just_pressed(button.clone());
        }
    }

    /// Takes back a button's latest press, if no step has seen it.
    fn cancel(&mut self, button: &T, ends_pause: bool) {
        let Some(tracked) = self.tracked.iter_mut().find(|tracked| tracked.button == *button) else { return };
        // The latch queues what is held at the end of a pause.
        if ends_pause && tracked.is_down && !tracked.is_seen_down && tracked.waiting == 0 {
            tracked.waiting = 1;
        }
        tracked.cancelled = tracked.waiting.min(tracked.cancelled + 1);
    }

    fn set(&mut self, button: &T, is_down: bool) {
        let new = |slot| Tracked {
            button: button.clone(),
            slot,
            is_down,
            is_seen_down: false,
            waiting: 0,
            cancelled: 0,
        };
        let mut tracked = match self.tracked.iter().position(|tracked| tracked.button == *button) {
            Some(index) if self.tracked[index].is_down == is_down => return,
            Some(index) => Tracked { is_down, ..self.tracked.remove(index) },
            None if !is_down => return,
            None if self.tracked.len() < SLOTS => new(Slot(self.tracked.len() as u8)),
            None => match self.tracked.iter().position(|tracked| !tracked.is_down && !tracked.is_seen_down) {
                Some(oldest_idle) => new(self.tracked.remove(oldest_idle).slot),
                None => return,
            },
        };
        let dropped = self.latch.dropped_presses();
        self.latch.set_button(tracked.slot, is_down, None);
        tracked.waiting += u32::from(is_down && !self.is_paused && self.latch.dropped_presses() == dropped);
        self.tracked.push(tracked);
    }

    /// Where steps tell a press from the levels, a cancelled one `is_hidden` until its release. Otherwise it is held, as
    /// it is after Bevy's `clear_just_pressed`.
    pub(super) fn take(&mut self, clock: &Clock, is_hidden: bool) {
        let pad = self.latch.take(clock);
        let view = &mut self.views[super::View::Latched as usize];
        view.clear();
        for tracked in
            self.tracked.iter_mut().filter(|tracked| tracked.is_seen_down != pad.held(tracked.slot))
        {
            tracked.is_seen_down ^= true;
            if !tracked.is_seen_down {
                view.release(tracked.button.clone());
                continue;
            }
            // One that did not wait was pressed in a pause.
            let is_cancelled = tracked.cancelled > 0;
            let is_from_pause = tracked.waiting == 0;
            tracked.waiting = tracked.waiting.saturating_sub(1);
            tracked.cancelled = tracked.cancelled.saturating_sub(1);
            if !(is_cancelled && (is_hidden || !tracked.is_down)) {
                view.press(tracked.button.clone());
            }
            if is_cancelled || is_from_pause {
                view.clear_just_pressed(tracked.button.clone());
            }
        }
    }
}
