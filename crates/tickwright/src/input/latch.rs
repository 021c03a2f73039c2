//! Carries one player's input from frames to steps. Every press reaches exactly one step.

use std::collections::VecDeque;
use std::time::Duration;

use super::action::bit;
use super::pad::SUBUNITS;
use super::{Action, Pad, Stick};
use crate::Clock;
use crate::time::nanos;

/// With this many edges waiting, further taps of a waiting button are dropped.
const QUEUE_LIMIT: usize = 64;
/// Each of the 32 buttons can still add one press and its release.
const QUEUE_CAPACITY: usize = QUEUE_LIMIT + 2 * 32;
/// A tap keeps its place behind this many edges. Behind more, it would be late.
const ORDERED_EDGES: usize = 8;
/// A stamp further ahead than this comes from another clock, and waiting for it would jam the button.
const FURTHEST_STAMP_NANOS: u64 = 1_000_000_000;

/// When an edge happened.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stamp {
    Unknown,
    /// The button was found so, as after a pause. Not even its order is known.
    Found,
    /// Nanoseconds on the line of the clock's real time.
    At(u64),
    /// Nanoseconds after the last frame began.
    AfterLastFrame(u64),
}

impl Stamp {
    pub(super) fn at(time: Option<Duration>) -> Self {
        time.map_or(Self::Unknown, |time| Self::At(nanos(time)))
    }
}

/// A button going down or up. A button's edges alternate, so the direction need not be kept.
#[derive(Clone, Copy, Debug)]
struct Edge {
    button: u32,
    stamp: Stamp,
    click_position: Option<[i32; 2]>,
    age: Age,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Age {
    ThisFrame,
    Waiting,
    /// It has waited through a frame in which the game stood still.
    Stale,
}

/// Queues one player's input as it arrives, and lets at most one change per button through to each step.
///
/// So a tap shorter than a frame is not lost, and a frame of three steps does not see it three times. Of two
/// taps that did not overlap, the first is seen first.
///
/// ```
/// use std::time::Duration;
/// use tickwright::{Clock, Latch, Timestep, actions};
///
/// actions! { enum Button { Fire } }
/// let (mut clock, mut latch) = (Clock::new(Timestep::default()), Latch::new());
/// for down in [true, false, true, false] {
///     latch.set_button(Button::Fire, down, None);
/// }
///
/// clock.advance(Duration::from_millis(70));
/// let mut seen = Vec::new();
/// while clock.next_step().is_some() {
///     seen.push(latch.take(&clock).held(Button::Fire));
/// }
/// assert_eq!(seen, [true, false, true, false]);
/// ```
#[derive(Clone, Debug)]
pub struct Latch {
    edges: VecDeque<Edge>,
    /// The buttons as the last step saw them.
    seen: u32,
    /// The buttons as they will be once the queue is empty.
    queued: u32,
    /// The devices as they are now.
    now: Pad,
    /// Motion that no step has had yet, in subunits.
    motion: [f64; 2],
    stale_motion: [f64; 2],
    dead_zone: f32,
    paused: bool,
    dropped_presses: u64,
}

impl Default for Latch {
    fn default() -> Self {
        Self::new()
    }
}

impl Latch {
    /// A latch with nothing held, and a dead zone of 0.2.
    pub fn new() -> Self {
        Self {
            edges: VecDeque::with_capacity(QUEUE_CAPACITY),
            seen: 0,
            queued: 0,
            now: Pad::default(),
            motion: [0.0; 2],
            stale_motion: [0.0; 2],
            dead_zone: 0.2,
            paused: false,
            dropped_presses: 0,
        }
    }

    /// One with nothing held, and with this one's dead zone and pause.
    pub(super) fn for_another_player(&self) -> Self {
        Self { dead_zone: self.dead_zone, paused: self.paused, ..Self::new() }
    }

    /// Reports a button's level; repeating the same level does nothing.
    ///
    /// With `at`, a time on the line of [`Clock::real_time`], the change reaches the step that covers that
    /// moment. Without, it reaches the next step.
    pub fn set_button(&mut self, action: impl Action, down: bool, at: Option<Duration>) {
        self.set_bit(bit(action), down, Stamp::at(at), false);
    }

    /// Like [`set_button`](Self::set_button), and the step that sees the change sees the pointer as it is now.
    pub fn set_click(&mut self, action: impl Action, down: bool, at: Option<Duration>) {
        self.set_bit(bit(action), down, Stamp::at(at), true);
    }

    pub(super) fn set_bit(&mut self, button: u32, down: bool, stamp: Stamp, click: bool) {
        self.now.buttons = if down { self.now.buttons | button } else { self.now.buttons & !button };
        if !self.paused {
            self.enqueue(Edge {
                button,
                stamp,
                click_position: click.then_some(self.now.pointer),
                age: Age::ThisFrame,
            });
        }
    }

    /// Reports how far a button is pressed, or `None` if that is all the way or not at all.
    pub(super) fn set_partial(&mut self, button: u32, amount: Option<f32>) {
        self.now.set_partial(button, amount);
    }

    /// Takes back this frame's changes of a button, which is now at `level`.
    pub(super) fn retract(&mut self, button: u32, level: bool) {
        let before = self.edges.len();
        self.edges.retain(|edge| edge.button != button || edge.age != Age::ThisFrame);
        self.queued ^= if (before - self.edges.len()) % 2 == 1 { button } else { 0 };
        self.set_bit(button, level, Stamp::Unknown, false);
    }

    /// Reports a stick's position, each axis from -1 to 1. The dead zone is cut out and the rest rescaled.
    pub fn set_stick(&mut self, stick: Stick, position: [f32; 2]) {
        let length = libm::hypotf(position[0], position[1]);
        let reach = (length.min(1.0) - self.dead_zone) / (1.0 - self.dead_zone);
        let scale = if reach > 0.0 { reach / length } else { 0.0 };
        self.now = self.now.with_stick(stick, position.map(|axis| axis * scale));
    }

    /// Sets how far, from 0 to 0.95, a stick must lean before it counts.
    pub fn set_dead_zone(&mut self, dead_zone: f32) {
        self.dead_zone = if dead_zone > 0.0 { dead_zone.min(0.95) } else { 0.0 };
    }

    /// Reports the pointer's position.
    pub fn set_pointer(&mut self, position: [f32; 2]) {
        self.now = self.now.with_pointer(position);
    }

    /// Reports mouse motion. It is shared evenly among the steps of the frame, and none is lost to rounding.
    pub fn add_motion(&mut self, motion: [f32; 2]) {
        if !self.paused && motion.iter().all(|axis| axis.is_finite()) {
            for (sum, axis) in self.motion.iter_mut().zip(motion) {
                *sum += f64::from(axis) * f64::from(SUBUNITS);
            }
        }
    }

    /// Lets go of every button and stick, as when the window loses focus.
    pub fn release_all(&mut self) {
        self.now = Pad { pointer: self.now.pointer, ..Pad::default() };
        if !self.paused {
            self.enqueue_levels();
        }
    }

    /// While paused, taps and motion are ignored. Buttons still held at the end count from then on.
    #[inline]
    pub fn set_paused(&mut self, paused: bool) {
        if self.paused && !paused {
            self.enqueue_levels();
        }
        self.paused = paused;
    }

    /// The input for the step that was just pulled from `clock`. Call it once a step.
    #[inline]
    pub fn take(&mut self, clock: &Clock) -> Pad {
        if self.paused {
            self.enqueue_levels();
        }
        let click_position = if self.edges.is_empty() { None } else { self.admit_edges(Some(clock)) };
        Pad {
            buttons: self.seen,
            pointer: click_position.unwrap_or(self.now.pointer),
            motion: if self.motion == [0.0; 2] { [0; 2] } else { self.take_motion(clock.steps_due()) },
            ..self.now
        }
    }

    /// The input that the next step would get if it were due now. Nothing is used up.
    pub fn peek(&self) -> Pad {
        let (buttons, click_position) = if self.edges.is_empty() {
            (self.seen, None)
        } else {
            let mut copy = self.clone();
            let click_position = copy.admit_edges(None);
            (copy.seen, click_position)
        };
        let motion = self.motion.map(|sum| libm::round(sum) as i32);
        Pad { buttons, pointer: click_position.unwrap_or(self.now.pointer), motion, ..self.now }
    }

    /// How many presses were dropped because 32 were already waiting for a step.
    pub fn dropped_presses(&self) -> u64 {
        self.dropped_presses
    }

    #[inline]
    pub(super) fn end_frame(&mut self, was_game_idle: bool) {
        for edge in &mut self.edges {
            edge.age = if was_game_idle || edge.age == Age::Stale { Age::Stale } else { Age::Waiting };
        }
        if was_game_idle {
            self.stale_motion = self.motion;
        }
    }

    /// Drops the taps and the motion from while the game stood still. A button that was left down stays so.
    pub(super) fn drop_stale(&mut self) {
        let stale = self.edges.iter().take_while(|edge| edge.age == Age::Stale).count();
        let mut changed = self.edges.range(..stale).fold(0, |changed, edge| changed ^ edge.button);
        for index in (0..stale).rev() {
            let edge = &mut self.edges[index];
            if changed & edge.button == 0 {
                self.edges.remove(index);
            } else {
                changed ^= edge.button;
                edge.age = Age::Waiting;
            }
        }
        let stale_motion = std::mem::take(&mut self.stale_motion);
        self.motion = [0, 1].map(|axis| self.motion[axis] - stale_motion[axis]);
    }

    fn enqueue(&mut self, edge: Edge) {
        if (self.now.buttons ^ self.queued) & edge.button == 0 {
            return;
        }
        self.queued ^= edge.button;
        let overflows = self.queued & edge.button != 0 && self.edges.len() >= QUEUE_LIMIT;
        if overflows && let Some(release) = self.edges.iter().rposition(|other| other.button == edge.button) {
            // Dropping the release with the press leaves the button's level right.
            self.edges.remove(release);
            self.dropped_presses += 1;
        } else {
            self.edges.push_back(edge);
        }
    }

    fn enqueue_levels(&mut self) {
        for slot in 0..u32::BITS {
            self.enqueue(Edge {
                button: 1 << slot,
                stamp: Stamp::Found,
                click_position: None,
                age: Age::Waiting,
            });
        }
    }

    /// Lets through each button's oldest edge if its time has come, and returns the position of any click. With no clock,
    /// the time of all has come.
    fn admit_edges(&mut self, clock: Option<&Clock>) -> Option<[i32; 2]> {
        let mut visited = 0;
        let mut position = None;
        let mut index = 0;
        let before = self.seen;
        let mut is_behind_a_tap = false;
        while let Some(&edge) = self.edges.get(index) {
            let elsewhere =
                position.is_some() && edge.click_position.is_some() && edge.click_position != position;
            let is_out_of_turn =
                visited & edge.button != 0 || (is_behind_a_tap && self.keeps_its_place(index, visited));
            if is_out_of_turn || elsewhere || clock.is_some_and(|clock| self.is_early(edge, clock)) {
                // A wheel taps too fast to be waited for.
                is_behind_a_tap |= (self.seen ^ before) & edge.button != 0 && edge.click_position.is_none();
                index += 1;
            } else {
                self.edges.remove(index);
                self.seen ^= edge.button;
                position = position.or(edge.click_position);
            }
            visited |= edge.button;
        }
        position
    }

    /// Whether an edge waits for a tap of one of the buttons `ahead`. A hold does not wait for one button's backlog.
    fn keeps_its_place(&self, index: usize, ahead: u32) -> bool {
        let Edge { button, stamp, .. } = self.edges[index];
        let is_tap = || self.edges.range(index + 1..).any(|later| later.button == button);
        index <= ORDERED_EDGES
            && !matches!(stamp, Stamp::Found)
            && (index == 1 || !ahead.is_power_of_two() || is_tap())
    }

    /// Whether an edge belongs to a later step than the one just pulled.
    fn is_early(&self, edge: Edge, clock: &Clock) -> bool {
        let now = nanos(clock.real_time());
        match edge.stamp {
            Stamp::At(at) => clock.step_due_at() < at && at < now.saturating_add(FURTHEST_STAMP_NANOS),
            Stamp::AfterLastFrame(offset) if edge.age == Age::ThisFrame => {
                let at = now.saturating_sub(nanos(clock.elapsed())).saturating_add(offset);
                clock.step_due_at() < at && self.steps_needed() <= clock.steps_due()
            }
            _ => false,
        }
    }

    /// The most steps that it can take to let every edge through.
    fn steps_needed(&self) -> u32 {
        let mut steps = 1;
        let mut changed = 0;
        let mut has_click = false;
        for edge in &self.edges {
            if changed & edge.button != 0 || (has_click && edge.click_position.is_some()) {
                steps += 1;
                changed = 0;
                has_click = false;
            }
            changed |= edge.button;
            has_click = has_click || edge.click_position.is_some();
        }
        steps
    }

    fn take_motion(&mut self, later_steps: u32) -> [i32; 2] {
        self.stale_motion = [0.0; 2];
        self.motion.each_mut().map(|sum| {
            let share = libm::round(*sum / (f64::from(later_steps) + 1.0));
            *sum -= share;
            share as i32
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worst_flood_just_fits_the_queue() {
        let mut latch = Latch::new();
        for slot in 0..32 {
            for down in [true, false].repeat(100) {
                latch.set_bit(1 << slot, down, Stamp::Unknown, false);
            }
        }
        // The first button's own press and release are among those up to the limit.
        assert_eq!(latch.edges.len() + 2, QUEUE_CAPACITY);
    }
}
