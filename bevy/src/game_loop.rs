//! What a game's systems read of the loop, and ask of it.

use std::time::Duration;

use bevy::prelude::*;
use tickwright::{Clock, Span};
use tickwright_net::Status;

use crate::Effect;

/// The loop, for systems in any schedule. Its rate is `Time<Fixed>`'s, and its pause, speed and longest frame are
/// `Time<Virtual>`'s.
#[derive(Resource, Debug, Default)]
pub struct GameLoop {
    pub(crate) step: u64,
    pub(crate) mode: Mode,
    pub(crate) has_quit: bool,
    pub(crate) asked: Asked,
    /// The timeline has it, and not a frame's own systems.
    pub(crate) has_the_world: bool,
    /// One of those has made a saved state's transition since the timeline last had the world.
    pub(crate) has_frame_changed_state: bool,
    /// A replay, a match or the debugger is on show.
    pub(crate) undoes_outside_changes: bool,
    pub(crate) is_restoring: bool,
    /// The step that is running has been shown before, or will not be shown.
    pub(crate) is_repeating: bool,
    pub(crate) is_single_step_due: bool,
    pub(crate) smoothing: Option<bool>,
    pub(crate) stopwatch: Option<fn() -> Duration>,
}

/// Where the steps come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// The players at this machine.
    #[default]
    Live,
    /// A replay.
    Replay,
    /// An online match.
    Online(Status),
}

/// What one step has asked for, or all systems since the last frame's steps.
#[derive(Debug, Default)]
pub(crate) struct Asked {
    pub(crate) hit_stop: Duration,
    pub(crate) slow_motion: Option<(f64, Duration)>,
    pub(crate) quit: bool,
    pub(crate) effects: Vec<Effect>,
}

impl Asked {
    pub(crate) fn pace(&self, clock: &mut Clock) {
        if let Some((speed, span)) = self.slow_motion {
            // As in a step of any other game, a speed out of range is ignored.
            _ = clock.slow_motion(speed, span);
        }
        clock.hit_stop(self.hit_stop);
    }
}

impl GameLoop {
    /// The number of the step that is running, or else of the last one. It counts from 1.
    pub fn step(&self) -> u64 {
        self.step
    }

    /// Where the steps come from.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Freezes the steps for a span of real time, once the picture has reached this one. `Update` goes on.
    pub fn hit_stop(&mut self, span: impl Span) {
        self.asked.hit_stop = self.asked.hit_stop.max(span.to_duration());
    }

    /// Multiplies the speed of the steps for a span of real time. Their length stays the same.
    pub fn slow_motion(&mut self, speed: f64, span: impl Span) {
        self.asked.slow_motion = Some((speed, span.to_duration()));
    }

    /// Pauses `Time<Virtual>`, and lets exactly one more step run. Online it does nothing.
    pub fn single_step(&mut self) {
        self.is_single_step_due = true;
    }

    /// In a step, makes it the last one. That ends an online match for all at the same step.
    pub fn quit(&mut self) {
        self.asked.quit = true;
    }

    /// Whether no further step will run: one has quit, or the replay or the match has ended.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Writes a message for the view, such as a sound or sparks, after this frame's steps. It arrives once, even if a
    /// rollback runs its step again, and not at all for the steps that a seek passes.
    pub fn emit(&mut self, message: impl Message + Clone + PartialEq) {
        self.asked.effects.push(Effect::new(message, false));
    }

    /// Like [`emit`](Self::emit), for what cannot be taken back, as storing a score cannot. Online it waits until no
    /// rollback can undo its step.
    pub fn emit_irreversible(&mut self, message: impl Message + Clone + PartialEq) {
        self.asked.effects.push(Effect::new(message, true));
    }

    /// Whether timer noise is taken out of the frame times. By default it is, unless a `TimeUpdateStrategy` sets them.
    pub fn set_smoothing(&mut self, on: bool) {
        self.smoothing = Some(on);
    }

    /// What times the steps, for the overload guard and the frame log. By default that is the system's clock, or
    /// nothing if a `TimeUpdateStrategy` sets the frame times.
    pub fn set_stopwatch(&mut self, now: fn() -> Duration) {
        self.stopwatch = Some(now);
    }
}

/// A run condition: the game is played offline.
pub fn is_live(game_loop: Res<GameLoop>) -> bool {
    game_loop.mode == Mode::Live
}

/// A run condition for a system or an observer that plays a sound, or the like: what is going on has not been shown
/// before. It is false in a restore, and in the steps that a rollback, a rewind or a seek runs. So it must never guard
/// a change of the game's state.
pub fn is_first_time(game_loop: Res<GameLoop>) -> bool {
    !game_loop.is_restoring && !game_loop.is_repeating
}

/// A run condition: a replay is on show.
pub fn is_replaying(game_loop: Res<GameLoop>) -> bool {
    game_loop.mode == Mode::Replay
}

/// A run condition: there is an online match, from its lobby to its end.
pub fn is_online(game_loop: Res<GameLoop>) -> bool {
    matches!(game_loop.mode, Mode::Online(_))
}
