//! The game's past and its other players: saves, replays, rewind and netplay.

mod access;
mod inputs;
mod online;
mod plugin;
mod rules;
mod source;
mod stage;

use std::any::Any;
use std::fmt;
use std::time::Duration;

use bevy::prelude::*;
use tickwright::file::GameFile;
use tickwright::{Clock, Error, Frame, Game, InputSource, Playback, Runner, Sim, Span};
use tickwright_net::{Options, Session, Status, Transport};

pub use self::access::{TimelineCommands, TimelineWorld};
pub use self::inputs::{Input, Inputs, Seat};
use self::online::Online;
pub use self::plugin::TimelinePlugin;
pub use self::rules::Rules;
#[cfg(feature = "check")]
pub(crate) use self::{source::InputSystem, stage::Stage, stage::Watcher};
use crate::Mode;

/// A message: the game went to another moment, by a load, a seek or a rewind. The view should clear its particles.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Jumped;

/// A message: a [command](TimelineCommands), the recording, the replay or the match has failed. It is logged too.
#[derive(Message, Clone, Debug)]
pub struct Failed(pub Error);

/// What drives the game: its live runner or, while that waits, a replay or an online match. Reach it through
/// [`TimelineCommands`] or [`TimelineWorld`]. Afterwards the ECS shows whichever moment it then stands at.
pub struct Timeline<I: Input> {
    live: Runner<Rules<I>>,
    instead: Option<Instead<I>>,
    /// The next frame runs no step.
    has_rewound: bool,
    has_switched: bool,
    /// The errors that last stood, so that each is reported once.
    reported: Vec<String>,
}

enum Instead<I: Input> {
    Replay(Box<Playback<Rules<I>>>),
    Online(Box<dyn Online<I>>),
}

impl<I: Input> Timeline<I> {
    /// The offline game, to save, load, record, keep its history and seek in that.
    pub fn runner(&mut self) -> &mut Runner<Rules<I>> {
        &mut self.live
    }

    /// Runs the offline game backwards by a span of game time, in place of the next frame's steps. Call it in each frame
    /// while the player holds a key. It needs the runner to [keep its history](Runner::keep_history).
    pub fn rewind(&mut self, span: impl Span) -> tickwright::Result<()> {
        self.live.rewind(span)?;
        self.has_rewound = true;
        Ok(())
    }

    /// Shows a replay in place of the offline game. If it is refused, nothing changes.
    pub fn watch(&mut self, replay: GameFile) -> tickwright::Result<&mut Playback<Rules<I>>> {
        self.switch(Some(Instead::Replay(Box::new(Playback::new(self.rules(), replay)?))));
        Ok(self.playback().expect("it has just begun"))
    }

    /// The replay on show, to seek in it or verify it.
    pub fn playback(&mut self) -> Option<&mut Playback<Rules<I>>> {
        if let Some(Instead::Replay(playback)) = &mut self.instead { Some(playback) } else { None }
    }

    /// Offers a match for 2 to 4 players, which starts where the offline game stands.
    pub fn host<T: Transport + 'static>(
        &mut self,
        players: usize,
        options: Options,
        transport: T,
    ) -> tickwright::Result<&mut Session<Rules<I>, T>> {
        let session = Session::host(self.sim(players)?, options, transport)?;
        Ok(self.play_online(session))
    }

    /// Joins a match, and gets its state from the host.
    pub fn join<T: Transport + 'static>(
        &mut self,
        transport: T,
        host: T::Address,
    ) -> &mut Session<Rules<I>, T> {
        let rate = self.live.clock().timestep().rate().expect("Bevy's steps are fixed");
        self.play_online(Session::join([self.rules()], rate, transport, host))
    }

    /// Plays a session that you have made yourself from the [`rules`](Self::rules) or a [`sim`](Self::sim), as for a
    /// party of several.
    pub fn play_online<T: Transport + 'static>(
        &mut self,
        session: Session<Rules<I>, T>,
    ) -> &mut Session<Rules<I>, T> {
        self.switch(Some(Instead::Online(Box::new(session))));
        self.session().expect("it has just begun")
    }

    /// The online match, if it is on this type of transport.
    pub fn session<T: Transport + 'static>(&mut self) -> Option<&mut Session<Rules<I>, T>> {
        let Some(Instead::Online(session)) = &mut self.instead else { return None };
        (&mut **session as &mut dyn Any).downcast_mut()
    }

    /// Leaves any replay or match, and goes back to the offline game as it was left.
    pub fn resume(&mut self) {
        self.switch(None);
    }

    /// The game's rules, for whatever in tickwright takes a [`Game`].
    pub fn rules(&self) -> Rules<I> {
        self.live.sim().game().clone()
    }

    /// A simulation for so many players that starts where the offline game stands.
    pub fn sim(&self, players: usize) -> tickwright::Result<Sim<Rules<I>>> {
        let mut sim = Sim::new(self.rules(), self.live.sim().world().clone());
        sim.restore(self.live.sim().snapshot());
        sim.with_timestep(self.live.clock().timestep()).with_players(players)
    }

    fn new(rules: Rules<I>, players: usize) -> tickwright::Result<Self> {
        let start = rules.stage().held().clone();
        let live = Runner::new(Sim::new(rules, start).with_players(players)?);
        Ok(Self { live, instead: None, has_rewound: false, has_switched: false, reported: Vec::new() })
    }

    fn switch(&mut self, instead: Option<Instead<I>>) {
        self.has_switched |= self.instead.is_some() || instead.is_some();
        self.instead = instead;
    }

    fn mode(&self) -> Mode {
        match &self.instead {
            None => Mode::Live,
            Some(Instead::Replay(_)) => Mode::Replay,
            Some(Instead::Online(session)) => Mode::Online(session.status()),
        }
    }

    fn clock_mut(&mut self) -> &mut Clock {
        match &mut self.instead {
            None => self.live.clock_mut(),
            Some(Instead::Replay(playback)) => playback.clock_mut(),
            Some(Instead::Online(session)) => session.clock_mut(),
        }
    }

    /// The frame and the step number of the replay or the match, once that has begun.
    fn other_frame(&self) -> Option<(Frame<'_, Rules<I>>, u64)> {
        match self.instead.as_ref()? {
            Instead::Replay(playback) => Some((playback.latest_frame(), playback.sim().steps())),
            Instead::Online(session) => session.latest(),
        }
    }

    fn frame(&self) -> (Frame<'_, Rules<I>>, u64) {
        self.other_frame().unwrap_or_else(|| (self.live.latest_frame(), self.live.sim().steps()))
    }

    fn has_quit(&self) -> bool {
        match &self.instead {
            None => self.live.has_quit(),
            Some(Instead::Replay(playback)) => playback.is_finished(),
            Some(Instead::Online(session)) => session.status() == Status::Ended,
        }
    }

    /// Runs the steps that fall due. Returns their effects, and whether the game has jumped.
    fn advance(
        &mut self,
        elapsed: Duration,
        source: &mut source::Source<I>,
    ) -> (Vec<<Rules<I> as Game>::Effect>, bool) {
        let has_rewound = std::mem::take(&mut self.has_rewound) && self.instead.is_none();
        let frame = match &mut self.instead {
            None if has_rewound => None,
            None => Some(self.live.frame(elapsed, source)),
            Some(Instead::Replay(playback)) => Some(playback.frame(elapsed)),
            Some(Instead::Online(session)) => session.frame(elapsed, source),
        };
        let jumped =
            std::mem::take(&mut self.has_switched) || has_rewound || frame.is_some_and(|it| it.jumped());
        let effects = frame.map(|frame| frame.effects().to_vec()).unwrap_or_default();
        // A session says so itself. A pause is left to the latch, which learns of its end a frame sooner.
        if !matches!(self.mode(), Mode::Online(_)) {
            source.set_paused(has_rewound || self.instead.is_some() || self.has_quit());
        }
        (effects, jumped)
    }

    fn new_errors(&mut self) -> Vec<Error> {
        let others = match &self.instead {
            None => [None, None],
            Some(Instead::Replay(playback)) => [playback.divergence(), playback.file().fault()],
            Some(Instead::Online(session)) => [session.error(), None],
        };
        let own = [self.live.sim().recording_error(), self.live.sim().history_error()];
        let standing = own.into_iter().chain(others).flatten();
        let former = std::mem::replace(&mut self.reported, standing.clone().map(Error::to_string).collect());
        let mut new: Vec<_> =
            standing.filter(|error| !former.contains(&error.to_string())).cloned().collect();
        if let Some(Instead::Online(session)) = &mut self.instead {
            new.extend(session.take_warning());
        }
        new
    }
}

impl<I: Input> fmt::Debug for Timeline<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timeline").field("mode", &self.mode()).finish_non_exhaustive()
    }
}
