//! `Touches` as the steps see them.

use std::collections::VecDeque;

use bevy::input::touch::{TouchPhase, touch_screen_input_system};
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::{Situation, View};

/// Past this many waiting events, as in a long hit stop, a new touch is ignored.
const MOST_WAITING: usize = 256;

#[derive(Default)]
pub(super) struct Fingers {
    waiting: VecDeque<TouchInput>,
    /// The touches that have begun, and that the steps are to see.
    followed: HashSet<u64>,
    /// Those that began in the latest frame, each with whether that frame's systems have consumed it.
    fresh: Vec<(u64, bool)>,
    /// What Bevy's own system reads when it updates the steps' view.
    messages: Messages<TouchInput>,
    /// One for each [`View`].
    pub(super) views: [Touches; 2],
}

impl Fingers {
    pub(super) fn feed<'a>(
        &mut self,
        frame: &Touches,
        events: impl Iterator<Item = &'a TouchInput>,
        situation: Situation,
    ) {
        for (id, is_consumed) in std::mem::take(&mut self.fresh) {
            if is_consumed || situation.has_gate_moved {
                self.cancel(id);
            }
        }
        for event in events {
            let is_followed = match event.phase {
                TouchPhase::Started => {
                    let is_wanted = !situation.is_paused && frame.just_pressed(event.id);
                    let is_followed = is_wanted && self.waiting.len() < MOST_WAITING;
                    self.followed.extend(is_followed.then_some(event.id));
                    self.fresh.extend(is_followed.then_some((event.id, false)));
                    is_followed
                }
                TouchPhase::Moved => {
                    // Only the latest place counts.
                    let last = self.waiting.iter().rposition(|other| other.id == event.id);
                    let last = last.filter(|&last| self.waiting[last].phase == TouchPhase::Moved);
                    if let Some(last) = last {
                        _ = self.waiting.remove(last);
                    }
                    self.followed.contains(&event.id)
                }
                TouchPhase::Ended | TouchPhase::Canceled => self.followed.remove(&event.id),
            };
            self.waiting.extend(is_followed.then_some(*event));
        }
    }

    pub(super) fn note_consumed(&mut self, frame: &Touches) {
        for (id, is_consumed) in &mut self.fresh {
            *is_consumed = !frame.just_pressed(*id);
        }
    }

    /// Takes back a touch that no step has seen.
    fn cancel(&mut self, id: u64) {
        let is_start = |event: &TouchInput| event.id == id && event.phase == TouchPhase::Started;
        if let Some(start) = self.waiting.iter().rposition(is_start) {
            let later = self.waiting.split_off(start);
            self.waiting.extend(later.into_iter().filter(|event| event.id != id));
            self.followed.remove(&id);
        }
    }

    /// A step sees a finger go down or come up, but not both, so that even the shortest tap is held for one.
    pub(super) fn take(&mut self, world: &mut World) {
        if self.waiting.is_empty() {
            return self.views[View::Latched as usize].clear();
        }
        let mut changed = HashSet::new();
        let mut is_due = |event: &TouchInput| event.phase == TouchPhase::Moved || changed.insert(event.id);
        let due = self.waiting.iter().take_while(|event| is_due(event)).count();
        self.messages.clear();
        self.messages.write_batch(self.waiting.drain(..due));
        self.swap_all(world);
        _ = world.run_system_cached(touch_screen_input_system);
        self.swap_all(world);
    }

    fn swap_all(&mut self, world: &mut World) {
        super::swap(world.get_resource_mut(), &mut self.messages);
        super::swap(world.get_resource_mut(), &mut self.views[View::Latched as usize]);
    }
}
