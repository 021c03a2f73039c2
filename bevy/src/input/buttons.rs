//! One `ButtonInput` as the steps see it.

use std::hash::Hash;

use bevy::prelude::*;
use tickwright::{Action, Clock, Latch};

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
}

pub(super) trait Button: Clone + Eq + Hash + Send + Sync + 'static {}
impl<T: Clone + Eq + Hash + Send + Sync + 'static> Button for T {}

pub(super) struct Buttons<T: Button> {
    latch: Latch,
    /// The one that changed last is last.
    tracked: Vec<Tracked<T>>,
    /// One for each [`View`](super::View).
    pub(super) views: [ButtonInput<T>; 2],
}

impl<T: Button> Default for Buttons<T> {
    fn default() -> Self {
        Self { latch: Latch::new(), tracked: Vec::new(), views: default() }
    }
}

impl<T: Button> Buttons<T> {
    /// Only `changes` have the order and number of taps within a frame, but `frame` has the last word: a plugin may
    /// have taken a press out of it, or a test put one in.
    pub(super) fn feed(
        &mut self,
        frame: &ButtonInput<T>,
        changes: impl Iterator<Item = (T, bool)>,
        paused: bool,
    ) {
        self.latch.set_paused(paused);
        let mut untold: Vec<_> = frame.get_just_pressed().collect();
        for (button, down) in changes.filter(|(button, down)| !down || frame.just_pressed(button.clone())) {
            untold.retain(|other| !down || **other != button);
            self.set(&button, down);
        }
        untold.into_iter().chain(frame.get_pressed()).for_each(|button| self.set(button, true));
        for tracked in self.tracked.iter_mut().filter(|it| it.is_down && !frame.pressed(it.button.clone())) {
            tracked.is_down = false;
            self.latch.set_button(tracked.slot, false, None);
        }
    }

    fn set(&mut self, button: &T, is_down: bool) {
        let (slot, is_seen_down) = match self.tracked.iter().position(|tracked| tracked.button == *button) {
            Some(index) if self.tracked[index].is_down == is_down => return,
            Some(index) => {
                let tracked = self.tracked.remove(index);
                (tracked.slot, tracked.is_seen_down)
            }
            None if !is_down => return,
            None if self.tracked.len() < SLOTS => (Slot(self.tracked.len() as u8), false),
            None => match self.tracked.iter().position(|tracked| !tracked.is_down && !tracked.is_seen_down) {
                Some(oldest_idle) => (self.tracked.remove(oldest_idle).slot, false),
                None => return,
            },
        };
        self.latch.set_button(slot, is_down, None);
        self.tracked.push(Tracked { button: button.clone(), slot, is_down, is_seen_down });
    }

    pub(super) fn take(&mut self, clock: &Clock) {
        let (pad, view) = (self.latch.take(clock), &mut self.views[super::View::Latched as usize]);
        view.clear();
        for tracked in
            self.tracked.iter_mut().filter(|tracked| tracked.is_seen_down != pad.held(tracked.slot))
        {
            tracked.is_seen_down ^= true;
            match tracked.is_seen_down {
                true => view.press(tracked.button.clone()),
                false => view.release(tracked.button.clone()),
            }
        }
    }
}
