//! The game's past and its other players: saves, replays, rewind and netplay.

mod access;
#[cfg(feature = "debugger")]
mod debugging;
mod disk;
mod inputs;
mod plugin;
mod reports;
mod rules;
mod source;
mod stage;

use std::fmt;
use std::time::Duration;

use bevy::prelude::*;
use tickwright::file::{GameFile, ReportCause};
use tickwright::{Error, Frame, Game, InputSource, Online, Playback, Refusal, Runner, Sim, Span};
use tickwright_net::{Netplay, Options, Session, Status, Transport};

pub use self::access::{TimelineCommands, TimelineWorld};
pub use self::inputs::{Input, Inputs};
pub use self::plugin::TimelinePlugin;
pub use self::reports::BugReport;
use self::reports::Reports;
pub use self::rules::Rules;
#[cfg(feature = "check")]
pub(crate) use self::source::InputSystem;
use crate::{Mode, Seat};

/// What suits most games, in seconds.
const GLIDE: f64 = 0.1;

/// A message: the game went to another moment, by a load, a seek or a rewind. The view should clear its particles.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Jumped;

/// A message: a [command](TimelineCommands), the recording, the replay or the match has failed. It is logged too.
#[derive(Message, Clone, Debug)]
pub struct Failed(pub Error);

/// The game's [`Runner`]. Reach it through [`TimelineCommands`] or [`TimelineWorld`]. Afterwards the ECS shows whichever
/// moment it then stands at.
pub struct Timeline<I: Input> {
    runner: Runner<Rules<I>>,
    /// The next frame runs no step.
    has_rewound: bool,
    newest_in_match: u64,
    /// Finds the status of the last match that was begun here, whose type of transport it knows.
    status: fn(&Runner<Rules<I>>) -> Option<Status>,
    reports: Option<Reports<I>>,
    #[cfg(feature = "debugger")]
    live_edit: Option<tickwright::internals::debugger::LiveEdit<Rules<I>>>,
    /// The run that the debugger shows, while that is open.
    #[cfg(feature = "debugger")]
    model: Option<tickwright::internals::debugger::Model<Rules<I>>>,
}

impl<I: Input> Timeline<I> {
    /// The runner, to save, load, record, keep history and seek.
    pub fn runner(&mut self) -> &mut Runner<Rules<I>> {
        &mut self.runner
    }

    /// [Runs backwards](Runner::rewind) by a span of game time, in place of the next frame's steps. Call it in each
    /// frame while the player holds a key. The offline game must [keep its history](Runner::keep_history).
    pub fn rewind(&mut self, span: impl Span) -> tickwright::Result<()> {
        self.runner.rewind(span)?;
        self.has_rewound = true;
        Ok(())
    }

    /// Shows a replay in place of the offline game. If it is refused, nothing changes.
    pub fn watch(&mut self, replay: GameFile) -> tickwright::Result<&mut Playback<Rules<I>>> {
        self.runner.watch(replay)
    }

    /// The replay on show, to seek in it or verify it.
    pub fn playback(&mut self) -> Option<&mut Playback<Rules<I>>> {
        self.runner.playback_mut()
    }

    /// Offers a match for 2 to 16 players, which starts where the offline game stands. What a rollback moves
    /// [glides](Session::set_glide) to its place in a tenth of a second, if it is `Blended` and `Transform` is saved.
    pub fn host<T: Transport>(
        &mut self,
        players: usize,
        options: Options,
        transport: T,
    ) -> tickwright::Result<&mut Session<Rules<I>, T>>
    where
        Session<Rules<I>, T>: Online<Rules<I>> + 'static,
    {
        let mut session = Session::host(self.sim(players)?, options, transport)?;
        session.set_glide(GLIDE);
        Ok(self.play_online(session))
    }

    /// Joins a match, and gets its state from the host. Corrections glide, as they do for a [`host`](Self::host).
    pub fn join<T: Transport>(&mut self, transport: T, host: T::Address) -> &mut Session<Rules<I>, T>
    where
        Session<Rules<I>, T>: Online<Rules<I>> + 'static,
    {
        let rate = self.runner.fork().timestep().rate().expect("Bevy's steps are fixed");
        let mut session = Session::join([self.rules()], rate, transport, host);
        session.set_glide(GLIDE);
        self.play_online(session)
    }

    /// Plays a session that you have made yourself from the [`rules`](Self::rules) or a [`sim`](Self::sim), as for a
    /// party of several.
    pub fn play_online<T: Transport>(&mut self, session: Session<Rules<I>, T>) -> &mut Session<Rules<I>, T>
    where
        Session<Rules<I>, T>: Online<Rules<I>> + 'static,
    {
        self.newest_in_match = 0;
        self.status = |runner| runner.session::<T>().map(Session::status);
        self.runner.play_online(session)
    }

    /// The online match, if it is on this type of transport.
    pub fn session<T: Transport>(&mut self) -> Option<&mut Session<Rules<I>, T>>
    where
        Session<Rules<I>, T>: Online<Rules<I>> + 'static,
    {
        self.runner.session_mut()
    }

    /// Leaves any replay or match, and goes back to the offline game as it was left.
    pub fn resume(&mut self) {
        self.runner.resume();
    }

    /// The game's rules, for whatever in tickwright takes a [`Game`].
    pub fn rules(&self) -> Rules<I> {
        self.runner.sim().game().clone()
    }

    /// A simulation for so many players that starts where the offline game stands.
    pub fn sim(&self, players: usize) -> tickwright::Result<Sim<Rules<I>>> {
        self.runner.fork().with_players(players)
    }

    /// An [`Explorer`](tickwright::Explorer) that starts where the offline game stands. Run it within this call. `input`
    /// chooses one for a player. A step of Bevy's is slow, so both its budgets are 20,000 steps.
    /// From then on the app's schedules run on one thread, so use it in tests.
    #[cfg(feature = "explorer")]
    pub fn explorer(
        &self,
        input: impl Fn(&mut tickwright::Rng, usize, &crate::Moment) -> I + Send + Sync + 'static,
    ) -> tickwright::Explorer<Rules<I>> {
        self.outlive_panics();
        tickwright::Explorer::new(self.runner.fork(), input).budget(20_000).shrink_budget(20_000)
    }

    /// [Judges](Sim::judge) a replay that is not trusted, from where the offline game stands. From then on the app's
    /// schedules run on one thread, so use it in a server's app.
    pub fn judge(&self, replay: &[u8], most_steps: u64) -> Result<crate::Moment, Refusal> {
        self.outlive_panics();
        self.runner.sim().judge(replay, most_steps)
    }

    /// For a test: [plays a folder](tickwright::check_replays) of replays and reports. From then on the app's schedules
    /// run on one thread.
    #[cfg(all(feature = "check", not(target_family = "wasm")))]
    pub fn check_replays(&self, folder: impl AsRef<std::path::Path>) -> tickwright::Result<()> {
        self.outlive_panics();
        tickwright::check_replays(self.rules(), folder)
    }

    /// Keeps a bug report, as F4 does. The plugin must have a [folder](TimelinePlugin::with_reports) for them.
    pub fn report_bug(&mut self) -> tickwright::Result<()> {
        let no_folder =
            || Error::new(tickwright::ErrorKind::Invalid, "call `TimelinePlugin::with_reports` first");
        self.reports.as_mut().ok_or_else(no_folder)?.make(ReportCause::Player, "", &mut self.runner)
    }

    fn outlive_panics(&self) {
        crate::executor::install(&mut self.rules().stage().world);
    }

    /// Returns all that has gone wrong in this frame, and any report that is ready.
    fn poll(&mut self) -> (Vec<Error>, Option<BugReport>) {
        let mut errors = Vec::new();
        while let Some(problem) = self.runner.poll() {
            if let (tickwright::Problem::Match(error), Some(reports)) = (&problem, &mut self.reports)
                && error.kind() == tickwright::ErrorKind::Diverged
            {
                errors.extend(reports.make(ReportCause::Desync, &error.to_string(), &mut self.runner).err());
            }
            errors.push(problem.error().clone());
        }
        let report = self.reports.as_mut().map_or(Ok(None), |reports| reports.update(&self.runner));
        let report = report.unwrap_or_else(|error| {
            errors.push(error);
            None
        });
        (errors, report)
    }

    fn new(rules: Rules<I>, players: usize) -> tickwright::Result<Self> {
        let start = rules.stage().held().clone();
        let runner = Runner::new(Sim::new(rules, start).with_players(players)?);
        Ok(Self {
            runner,
            has_rewound: false,
            newest_in_match: 0,
            status: |_| None,
            reports: None,
            #[cfg(feature = "debugger")]
            live_edit: None,
            #[cfg(feature = "debugger")]
            model: None,
        })
    }

    fn frame_on_show(&self) -> Frame<'_, Rules<I>> {
        #[cfg(feature = "debugger")]
        if let Some(model) = &self.model {
            return model.frame();
        }
        self.runner.latest_frame()
    }

    fn step_on_show(&self) -> u64 {
        #[cfg(feature = "debugger")]
        if let Some(model) = &self.model {
            return model.moment().0.steps();
        }
        self.runner.steps()
    }

    fn shows_live_game(&self) -> bool {
        #[cfg(feature = "debugger")]
        if self.model.is_some() {
            return false;
        }
        self.runner.shows_live_game()
    }

    fn mode(&self) -> Mode {
        match self.runner.mode() {
            tickwright::Mode::Replay => Mode::Replay,
            tickwright::Mode::Online => {
                Mode::Online((self.status)(&self.runner).unwrap_or_else(|| self.rough_status()))
            }
            _ => Mode::Live,
        }
    }

    /// Of a match that was given straight to the runner.
    fn rough_status(&self) -> Status {
        if self.runner.is_finished() {
            Status::Ended
        } else if self.runner.shows_live_game() {
            Status::Connecting
        } else {
            Status::Playing
        }
    }

    /// Runs the steps that fall due. Returns their effects, and whether the game has jumped.
    fn advance(
        &mut self,
        elapsed: Duration,
        source: &mut source::Source<I>,
    ) -> (Vec<<Rules<I> as Game>::Effect>, bool) {
        #[cfg(feature = "debugger")]
        if let Some(outcome) = self.debug(elapsed) {
            source.set_paused(true);
            return outcome;
        }
        let mode = self.runner.mode();
        if std::mem::take(&mut self.has_rewound) && mode != tickwright::Mode::Online {
            source.set_paused(true);
            return (Vec::new(), true);
        }
        // A match may run steps before it shows them.
        source.rules.stage().newest_step = Some(self.newest_in_match.max(self.runner.steps()));
        #[cfg(feature = "debugger")]
        self.frame_or_debug(elapsed, source);
        #[cfg(not(feature = "debugger"))]
        self.runner.frame(elapsed, source);
        let frame = self.runner.latest_frame();
        let newest = source.rules.stage().newest_step.take();
        self.newest_in_match = newest.filter(|_| mode == tickwright::Mode::Online).unwrap_or(0);
        let outcome = (frame.effects().to_vec(), frame.jumped());
        // A pause is left to the latch, which learns of its end a frame sooner.
        if mode == tickwright::Mode::Live {
            source.set_paused(self.runner.has_quit());
        }
        outcome
    }
}

impl<I: Input> fmt::Debug for Timeline<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timeline").field("mode", &self.mode()).finish_non_exhaustive()
    }
}
