//! The one door for device events: it feeds each player's latch, and answers menus frame by frame.

mod events;
mod menus;
mod routing;

use std::time::Duration;

use self::events::Events;
use super::action::bit;
use super::latch::Stamp;
use super::{Action, Bindings, Control, Event, Key, Latch, MAX_LOCAL_PLAYERS, Pad};
use crate::Clock;
use crate::time::nanos;

const MAX_FINGERS: usize = 10;

/// A control, and the number of its gamepad (0 for any other device).
type Switch = (Control, usize);

fn switch(control: Control, player: usize) -> Switch {
    (control, if matches!(control, Control::Gamepad(_)) { player } else { 0 })
}

/// Devices, bindings and a [`Latch`] per player. It is the usual [`InputSource`](crate::InputSource).
///
/// Steps get their input through the latches. Menus ask [`pressed`](Self::pressed) and
/// [`action_pressed`](Self::action_pressed), which work by frames and so go on while the game is paused.
///
/// ```
/// use tickwright::{Bindings, Controls, Event, Key, actions};
///
/// actions! { enum Button { Start } }
/// let mut controls = Controls::new(Bindings::new().bind(Button::Start, Key::Enter));
/// controls.handle(Event::Key(Key::Enter, true));
/// controls.handle(Event::Key(Key::Enter, false));
/// assert!(controls.action_pressed(Button::Start) && !controls.held(Key::Enter));
///
/// controls.end_frame();
/// assert!(!controls.action_pressed(Button::Start));
/// ```
#[derive(Clone, Debug)]
pub struct Controls {
    bindings: Bindings,
    /// As far as the last player who has touched a control, so that a game for one or two pays for no more.
    latches: Vec<Latch>,
    held: Vec<Switch>,
    /// Down, but counted as up until they are pressed anew.
    spent: Vec<Switch>,
    /// How far the triggers and the sticks' directions are pressed, if at all.
    depths: Vec<(Switch, f32)>,
    labels: Vec<(Key, char)>,
    is_typing: bool,
    is_choosing: bool,
    fingers: Vec<(u64, u32)>,
    pointer: [f32; 2],
    click_this_frame: Option<[f32; 2]>,
    pressed_this_frame: Vec<Switch>,
    typed_this_frame: Vec<Control>,
    chosen_this_frame: Option<Control>,
    events_this_frame: Events,
    /// Whether the game has run in this frame, and whether the last ended without that.
    has_game_run: bool,
    was_game_idle: bool,
}

impl Default for Controls {
    fn default() -> Self {
        Self::new(Bindings::new())
    }
}

impl Controls {
    /// Controls with nothing held. A [mistake](Bindings::check) in the bindings is written to standard error.
    pub fn new(bindings: Bindings) -> Self {
        bindings.report_mistake();
        let switches = 2 * Control::all().count();
        Self {
            bindings,
            latches: vec![Latch::new(), Latch::new()],
            held: Vec::with_capacity(switches),
            spent: Vec::with_capacity(switches),
            depths: Vec::with_capacity(8 * MAX_LOCAL_PLAYERS),
            labels: Vec::new(),
            is_typing: false,
            is_choosing: false,
            fingers: Vec::with_capacity(MAX_FINGERS),
            pointer: [0.0; 2],
            click_this_frame: None,
            pressed_this_frame: Vec::with_capacity(switches),
            typed_this_frame: Vec::new(),
            chosen_this_frame: None,
            events_this_frame: Events::new(),
            has_game_run: false,
            was_game_idle: false,
        }
    }

    /// The bindings in use.
    pub fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    /// Replaces the bindings. A held control whose actions change is released until it is pressed anew. All other
    /// controls, and the sticks, stay as they are.
    pub fn set_bindings(&mut self, bindings: Bindings) {
        if bindings.stray_player != self.bindings.stray_player {
            bindings.report_mistake();
        }
        let changed: Vec<Switch> = (self.bindings.all.iter().filter(|bound| !bindings.all.contains(bound)))
            .chain(bindings.all.iter().filter(|bound| !self.bindings.all.contains(bound)))
            .map(|bound| switch(bound.control, bound.player))
            .collect();
        self.release_where(|held| changed.contains(&held));
        for &(button, _) in &self.bindings.analog {
            for latch in &mut self.latches {
                latch.set_partial(button, None);
            }
        }
        self.bindings = bindings;
        self.weigh_analog_actions();
    }

    /// Sets how far, from 0 to 0.95, every stick must lean before it counts.
    pub fn set_dead_zone(&mut self, dead_zone: f32) {
        for latch in &mut self.latches {
            latch.set_dead_zone(dead_zone);
        }
    }

    /// Takes in an event, for the next step.
    pub fn handle(&mut self, event: Event) {
        self.route(event, Stamp::Unknown);
    }

    /// Takes in an event, for the step that covers `at` on the line of [`Clock::real_time`].
    pub fn handle_at(&mut self, event: Event, at: Duration) {
        self.route(event, Stamp::at(Some(at)));
    }

    /// Takes in an event that happened this long after the last frame began, for the step of the next frame that
    /// covers that moment. Unlike [`handle_at`](Self::handle_at), it never keeps a press for a later frame than
    /// [`handle`](Self::handle) would.
    pub fn handle_after(&mut self, event: Event, since_last_frame: Duration) {
        self.route(event, Stamp::AfterLastFrame(nanos(since_last_frame)));
    }

    /// Forgets this frame's presses and events. What is waiting for a step stays, unless a [`Runner`](crate::Runner)
    /// has had no frame since the last call. Then the game stood still, and its taps and motion are dropped as in a
    /// pause.
    pub fn end_frame(&mut self) {
        let was_idle = !std::mem::take(&mut self.has_game_run);
        self.was_game_idle |= was_idle;
        if was_idle || !self.events().is_empty() {
            self.click_this_frame = None;
            self.chosen_this_frame = None;
            self.pressed_this_frame.clear();
            self.typed_this_frame.clear();
            self.events_this_frame.clear();
            for latch in &mut self.latches {
                latch.end_frame(was_idle);
            }
        }
    }

    /// Called at the start of each of a runner's frames.
    #[inline]
    pub(crate) fn begin_game_frame(&mut self, paused: bool) {
        self.has_game_run = true;
        if std::mem::take(&mut self.was_game_idle) {
            for latch in &mut self.latches {
                latch.drop_stale();
            }
        }
        self.set_paused(paused);
    }

    /// A player's input for the step that was just pulled from `clock`. Call it once a step and player.
    pub fn take(&mut self, player: usize, clock: &Clock) -> Pad {
        self.latches.get_mut(player).map_or_else(Pad::default, |latch| latch.take(clock))
    }

    /// The input that a player's next step would get if it were due now. Nothing is used up.
    pub fn peek(&self, player: usize) -> Pad {
        self.latches.get(player).map_or_else(Pad::default, Latch::peek)
    }

    /// While paused, taps reach menus but no step. A [`Runner`](crate::Runner) sets this from its clock.
    pub fn set_paused(&mut self, paused: bool) {
        for latch in &mut self.latches {
            latch.set_paused(paused);
        }
    }

    /// Whether a control is down now, on any gamepad.
    pub fn held(&self, control: impl Into<Control>) -> bool {
        let control = control.into();
        self.held.iter().any(|&(held, _)| held == control)
    }

    /// Whether a control went down in this frame, even if it is up again.
    pub fn pressed(&self, control: impl Into<Control>) -> bool {
        let control = control.into();
        self.pressed_this_frame.iter().any(|&(pressed, _)| pressed == control)
            || self.typed_this_frame.contains(&control)
    }

    /// Whether any player holds an action now.
    pub fn action_held(&self, action: impl Action) -> bool {
        (0..MAX_LOCAL_PLAYERS).any(|player| self.any_bound(&self.held, player, bit(action)))
    }

    /// Whether any player pressed an action in this frame.
    pub fn action_pressed(&self, action: impl Action) -> bool {
        (0..MAX_LOCAL_PLAYERS).any(|player| self.any_bound(&self.pressed_this_frame, player, bit(action)))
    }

    /// Where the pointer is now.
    pub fn pointer(&self) -> [f32; 2] {
        self.pointer
    }

    /// Where the pointer was when the left mouse button went down in this frame, however far it has moved since.
    pub fn click(&self) -> Option<[f32; 2]> {
        self.click_this_frame
    }

    /// This frame's events in order, up to 65,536 of them. After the first 256, reports of the pointer, the mouse's
    /// motion, a stick or a trigger that follow one another are merged.
    pub fn events(&self) -> &[Event] {
        self.events_this_frame.as_slice()
    }

    /// How many presses the latches have dropped because too many were waiting.
    pub fn dropped_presses(&self) -> u64 {
        self.latches.iter().map(Latch::dropped_presses).sum()
    }
}
