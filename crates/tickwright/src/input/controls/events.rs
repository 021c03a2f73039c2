//! A frame's events. A fast mouse reports thousands of times in a long frame, and must not crowd out a key.

use crate::input::Event;

const UNMERGED: usize = 256;
const MOST: usize = 65_536;

#[derive(Clone, Debug)]
pub(super) struct Events(Vec<Event>);

impl Events {
    pub(super) fn new() -> Self {
        Self(Vec::with_capacity(2 * UNMERGED))
    }

    pub(super) fn push(&mut self, event: Event) {
        let is_merged = self.0.get_mut(UNMERGED..).is_some_and(|late| merge(late, event));
        if !is_merged && self.0.len() < MOST {
            self.0.push(event);
        }
    }

    #[inline]
    pub(super) fn as_slice(&self) -> &[Event] {
        &self.0
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}

/// Merges a report into an earlier one of the same source, unless a press or a letter lies between them.
fn merge(events: &mut [Event], new: Event) -> bool {
    for earlier in events.iter_mut().rev() {
        *earlier = match (*earlier, new) {
            (Event::Motion([x, y]), Event::Motion([right, down])) => Event::Motion([x + right, y + down]),
            (Event::Pointer(_), Event::Pointer(_)) => new,
            (Event::Stick(pad, stick, _), Event::Stick(other_pad, other, _))
                if (pad, stick) == (other_pad, other) =>
            {
                new
            }
            (Event::Trigger(pad, button, _), Event::Trigger(other_pad, other, _))
                if (pad, button) == (other_pad, other) =>
            {
                new
            }
            (Event::Motion(_) | Event::Pointer(_) | Event::Stick(..) | Event::Trigger(..), _) => continue,
            _ => return false,
        };
        return true;
    }
    false
}
