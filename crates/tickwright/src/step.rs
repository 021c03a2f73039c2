//! All that update may read besides the world, and all that it may ask for.

use std::fmt;
use std::time::Duration;

use crate::roster::Roster;
use crate::time::Speed;
use crate::{Action, Clock, Game, Pad, Span, StepTime};

/// One step, as [`Game::update`] sees it. Its input was fixed before it began.
///
/// ```
/// use tickwright::{Game, Pad, Sim, Step, actions};
///
/// actions! { enum Button { Punch } }
/// struct Boxing;
/// impl Game for Boxing {
///     type World = ();
///     type Input = Pad;
///     type Effect = &'static str;
///     fn update(&self, _: &mut (), step: &mut Step<Self>) {
///         if step.pressed(0, Button::Punch) {
///             step.emit("thud");
///             step.hit_stop(0.05);
///         }
///     }
/// }
///
/// let (mut sim, punch) = (Sim::new(Boxing, ()), Pad::default().with(Button::Punch));
/// assert!(sim.step(&[punch]).hit_stop().is_some() && sim.effects() == ["thud"]);
/// sim.step(&[punch]); // held, so not pressed again
/// assert!(sim.effects().is_empty());
/// ```
pub struct Step<'a, G: Game> {
    pub(crate) time: StepTime,
    pub(crate) inputs: &'a [G::Input],
    pub(crate) previous_inputs: &'a [G::Input],
    pub(crate) roster: &'a Roster,
    pub(crate) idle: &'a G::Input,
    pub(crate) effects: &'a mut Vec<G::Effect>,
    pub(crate) requests: Requests,
}

impl<'a, G: Game> Step<'a, G> {
    /// Counts from 1.
    pub fn number(&self) -> u64 {
        self.time.number()
    }

    /// The length in seconds, for movement. Never 0.
    pub fn dt(&self) -> f32 {
        self.time.dt()
    }

    /// The exact length, for [timers](crate::Timer).
    pub fn duration(&self) -> Duration {
        self.time.duration()
    }

    /// How many players there are, from 1 to 16.
    pub fn players(&self) -> usize {
        self.inputs.len()
    }

    /// Whether a player is present. All are, unless an online match lets them come and go.
    pub fn is_present(&self, player: usize) -> bool {
        player < self.players() && self.roster.place(player).is_some()
    }

    /// What a player has brought to an online match, such as a name or a character. It comes from another machine,
    /// so it may be anything.
    pub fn data(&self, player: usize) -> &'a [u8] {
        self.roster.place(player).unwrap_or_default()
    }

    /// A player's input, counting from 0. A player who is not there gives the default.
    pub fn input(&self, player: usize) -> &'a G::Input {
        self.inputs.get(player).unwrap_or(self.idle)
    }

    /// A player's input to the step before.
    pub fn previous_input(&self, player: usize) -> &'a G::Input {
        self.previous_inputs.get(player).unwrap_or(self.idle)
    }

    /// Sends the view an effect. It arrives once, with the frame that runs this step.
    pub fn emit(&mut self, effect: G::Effect) {
        self.effects.push(effect);
    }

    /// Freezes play on this step for a span of real time: see [`Clock::hit_stop`].
    pub fn hit_stop(&mut self, span: impl Span) {
        self.requests.hit_stop = self.requests.hit_stop.max(span.to_duration());
    }

    /// Slows play for a span of real time: see [`Clock::slow_motion`]. A speed that it would refuse is ignored.
    pub fn slow_motion(&mut self, speed: f64, span: impl Span) {
        if let Ok(speed) = Speed::new(speed) {
            self.requests.slow_motion = Some((speed, span.to_duration()));
        }
    }

    /// Makes this the last step.
    pub fn quit(&mut self) {
        self.requests.quit = true;
    }
}

impl<G: Game<Input = Pad>> Step<'_, G> {
    /// Whether a player's button is down.
    pub fn held(&self, player: usize, action: impl Action) -> bool {
        self.input(player).held(action)
    }

    /// Whether it went down in this step. Each press is seen by exactly one step.
    pub fn pressed(&self, player: usize, action: impl Action) -> bool {
        self.held(player, action) && !self.previous_input(player).held(action)
    }

    /// Whether it came up in this step.
    pub fn released(&self, player: usize, action: impl Action) -> bool {
        !self.held(player, action) && self.previous_input(player).held(action)
    }
}

impl<G: Game> fmt::Debug for Step<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Step").field("number", &self.number()).field("dt", &self.dt()).finish_non_exhaustive()
    }
}

/// What a step asked of the loop around it. A [`Runner`](crate::Runner) grants these itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Requests {
    hit_stop: Duration,
    slow_motion: Option<(Speed, Duration)>,
    quit: bool,
}

impl Requests {
    /// The span of the hit stop, if one was asked for.
    pub fn hit_stop(&self) -> Option<Duration> {
        (!self.hit_stop.is_zero()).then_some(self.hit_stop)
    }

    /// The speed and span of the slow motion, if any was asked for.
    pub fn slow_motion(&self) -> Option<(f64, Duration)> {
        self.slow_motion.map(|(speed, span)| (speed.as_f64(), span))
    }

    /// Whether the game asked to end.
    pub fn quit(&self) -> bool {
        self.quit
    }

    /// Passes the hit stop and slow motion on to a clock.
    #[inline]
    pub(crate) fn apply_to(&self, clock: &mut Clock) {
        if let Some((speed, span)) = self.slow_motion {
            clock.slow_down(speed, span);
        }
        if let Some(span) = self.hit_stop() {
            clock.hit_stop(span);
        }
    }
}
