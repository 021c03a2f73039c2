//! A replay or an online match in place of the live game, which waits underneath as it was left.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Online, Runner};
use crate::file::GameFile;
use crate::timeline::Note;
use crate::{Clock, Frame, Game, InputSource, Playback, Problem, Result, Sim, Storable};

/// A game that never polls must not fill its memory.
const MOST_PROBLEMS: usize = 64;

/// What a [`Runner`] is showing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Its own game.
    Live,
    /// A replay, while its own game waits.
    Replay,
    /// An online match, while its own game waits.
    Online,
}

pub(super) struct Modes<G: Game> {
    /// `None` while the game is live.
    pub(super) other: Option<Other<G>>,
    /// Those of modes that have been left, until they are polled.
    problems: VecDeque<Problem>,
}

pub(super) enum Other<G: Game> {
    Replay(Box<Replay<G>>),
    Online(Match<G>),
}

pub(super) struct Replay<G: Game> {
    pub(super) playback: Playback<G>,
    /// A runner's frame has no serde bounds, so this carries the function that needs them.
    advance: fn(&mut Playback<G>, Duration),
    is_fault_reported: bool,
    is_divergence_reported: bool,
}

pub(super) struct Match<G: Game> {
    pub(super) session: Box<dyn Online<G>>,
    /// Whether the last frame showed the match. Before it begins, the live game's picture stays.
    is_on_show: bool,
    /// Whether that changed in the last frame.
    has_jumped: bool,
    keeps_history: bool,
}

impl<G: Game> Modes<G> {
    pub(super) fn new() -> Self {
        Self { other: None, problems: VecDeque::new() }
    }

    fn report(&mut self, problem: Problem) {
        if self.problems.len() == MOST_PROBLEMS {
            self.problems.pop_front();
        }
        self.problems.push_back(problem);
    }
}

impl<G: Storable> Runner<G> {
    /// Shows a replay from its start, in place of whatever is on show. If it is refused, nothing changes.
    pub fn watch(&mut self, replay: GameFile) -> Result<&mut Playback<G>>
    where
        G: Clone,
    {
        Ok(self.play_back(Playback::new(self.sim.game().clone(), replay)?))
    }

    /// Shows a playback that you have made yourself, as for a replay of older rules.
    pub fn play_back(&mut self, mut playback: Playback<G>) -> &mut Playback<G> {
        playback.announce_jump();
        self.switch(Some(Other::Replay(Box::new(Replay {
            playback,
            advance: |playback, elapsed| _ = playback.frame(elapsed),
            is_fault_reported: false,
            is_divergence_reported: false,
        }))));
        self.playback_mut().expect("it has just begun")
    }

    /// Plays an online match in place of whatever is on show. The runner's recording goes on through the match, and
    /// the match keeps a history if the runner does.
    pub fn play_online<S: Online<G> + 'static>(&mut self, mut session: S) -> &mut S {
        self.switch(None);
        if let Some(Err(error)) = self.sim.pause_recording().map(|output| session.record_into(output)) {
            self.modes.report(Problem::Recording(error));
        }
        #[cfg(feature = "internals")]
        if let Some(feed) = self.sim.journal.as_ref().and_then(|journal| journal.feed.as_ref()) {
            session.keep_reports(&feed.reporter);
        }
        let session = Box::new(session);
        let online = Match { session, is_on_show: false, has_jumped: false, keeps_history: false };
        self.switch(Some(Other::Online(online)));
        if let Some(Err(error)) = self.sim.history_budget().map(|budget| self.keep_match_history(budget)) {
            self.modes.report(Problem::History(error));
        }
        self.online_mut().expect("it has just begun")
    }
}

impl<G: Game> Runner<G> {
    /// What it is showing.
    pub fn mode(&self) -> Mode {
        match &self.modes.other {
            None => Mode::Live,
            Some(Other::Replay(_)) => Mode::Replay,
            Some(Other::Online(_)) => Mode::Online,
        }
    }

    /// Leaves any replay or match, and goes back to the live game as it was left.
    pub fn resume(&mut self) {
        self.switch(None);
    }

    /// The replay on show.
    pub fn playback(&self) -> Option<&Playback<G>> {
        match &self.modes.other {
            Some(Other::Replay(replay)) => Some(&replay.playback),
            _ => None,
        }
    }

    /// The replay on show, to seek in it or verify it.
    pub fn playback_mut(&mut self) -> Option<&mut Playback<G>> {
        match &mut self.modes.other {
            Some(Other::Replay(replay)) => Some(&mut replay.playback),
            _ => None,
        }
    }

    /// The match that is being played, if it is of this type.
    pub fn online<S: Online<G> + 'static>(&self) -> Option<&S> {
        let Some(Other::Online(online)) = &self.modes.other else { return None };
        online.session.as_any().downcast_ref()
    }

    /// The same, to leave it or offer a rematch.
    pub fn online_mut<S: Online<G> + 'static>(&mut self) -> Option<&mut S> {
        self.match_mut()?.as_any_mut().downcast_mut()
    }

    /// A new simulation that starts where the live game stands, with no recording and no history. A match is hosted
    /// from one.
    pub fn fork(&self) -> Sim<G>
    where
        G: Clone,
    {
        Sim::from_snapshot(self.sim.game().clone(), self.sim.snapshot().clone(), self.clock.timestep())
    }

    /// The rules on show. In a replay or a match they may be others than the live game's.
    pub fn game(&self) -> &G {
        match self.modes.other.as_ref().and_then(Other::on_show) {
            Some((game, ..)) => game,
            None => self.sim.game(),
        }
    }

    /// The number of the step on show.
    pub fn steps(&self) -> u64 {
        match self.modes.other.as_ref().and_then(Other::on_show) {
            Some((_, steps, _)) => steps,
            None => self.sim.steps(),
        }
    }

    /// Whether the live game is on show. It is also while a match has yet to begin.
    pub fn shows_live_game(&self) -> bool {
        self.modes.other.as_ref().and_then(Other::on_show).is_none()
    }

    /// Whether what is on show is over: the live game has quit, the replay is at its end, or the match has ended.
    pub fn is_finished(&self) -> bool {
        match &self.modes.other {
            None => self.quit,
            Some(Other::Replay(replay)) => replay.playback.is_finished(),
            Some(Other::Online(online)) => online.session.has_ended(),
        }
    }

    /// The next warning or failure, of any mode. Each is given once, so ask after each frame until there is none.
    pub fn poll(&mut self) -> Option<Problem> {
        self.modes
            .problems
            .pop_front()
            .or_else(|| self.sim.poll())
            .or_else(|| self.modes.other.as_mut()?.poll())
    }

    pub(crate) fn keep_match_history(&mut self, budget: usize) -> Result<()> {
        let Some(Other::Online(online)) = &mut self.modes.other else { return Ok(()) };
        online.keeps_history = true;
        online.session.keep_history(budget)
    }

    #[cfg(feature = "debugger")]
    pub(crate) fn lacks_match_history(&self) -> bool {
        matches!(&self.modes.other, Some(Other::Online(online)) if !online.keeps_history)
    }

    /// Makes the next frame say that it jumped, for a view that has been shown other moments meanwhile.
    #[cfg(feature = "debugger")]
    pub(crate) fn announce_jump(&mut self) {
        match &mut self.modes.other {
            None => self.presenter.jump(self.sim.world()),
            Some(Other::Replay(replay)) => replay.playback.announce_jump(),
            Some(Other::Online(online)) => online.is_on_show = false,
        }
    }

    pub(crate) fn match_mut(&mut self) -> Option<&mut dyn Online<G>> {
        match &mut self.modes.other {
            Some(Other::Online(online)) => Some(&mut *online.session),
            _ => None,
        }
    }

    /// A frame of the replay or the match.
    #[inline(never)]
    pub(super) fn advance_other(&mut self, elapsed: Duration, input: &mut dyn InputSource<G>) {
        self.presenter.begin_frame();
        match &mut self.modes.other {
            None => {}
            Some(Other::Replay(replay)) => {
                // What is pressed now must not reach the live game later.
                input.set_paused(true);
                (replay.advance)(&mut replay.playback, elapsed);
            }
            Some(Other::Online(online)) => {
                online.session.set_run_ahead(self.run_ahead.is_some());
                online.session.advance(elapsed, input);
                let is_on_show = online.session.on_show().is_some();
                online.has_jumped = is_on_show != online.is_on_show;
                online.is_on_show = is_on_show;
            }
        }
    }

    /// What to draw while the live game waits.
    #[inline(never)]
    pub(super) fn other_frame<'a>(&'a self, other: &'a Other<G>) -> Frame<'a, G> {
        let frame = other.on_show().map_or_else(|| self.live_frame(), |(.., frame)| frame);
        match other {
            Other::Online(Match { has_jumped: true, .. }) => frame.after_jump(),
            _ => frame,
        }
    }

    fn switch(&mut self, next: Option<Other<G>>) {
        let Some(mut left) = std::mem::replace(&mut self.modes.other, next) else {
            return self.sim.note(Note::Flush);
        };
        if let Other::Online(online) = &mut left {
            online.session.leave();
        }
        while let Some(problem) = left.poll() {
            self.modes.report(problem);
        }
        self.presenter.jump(self.sim.world());
    }
}

impl<G: Game> Other<G> {
    pub(super) fn clock(&self) -> &Clock {
        match self {
            Self::Replay(replay) => replay.playback.clock(),
            Self::Online(online) => online.session.clock(),
        }
    }

    pub(super) fn clock_mut(&mut self) -> &mut Clock {
        match self {
            Self::Replay(replay) => replay.playback.clock_mut(),
            Self::Online(online) => online.session.clock_mut(),
        }
    }

    fn on_show(&self) -> Option<(&G, u64, Frame<'_, G>)> {
        match self {
            Self::Replay(replay) => {
                let sim = replay.playback.sim();
                Some((sim.game(), sim.steps(), replay.playback.latest_frame()))
            }
            Self::Online(online) => online.session.on_show(),
        }
    }

    fn poll(&mut self) -> Option<Problem> {
        let replay = match self {
            Self::Replay(replay) => replay,
            Self::Online(online) => return online.session.poll(),
        };
        let errors = [
            (replay.playback.file().fault(), &mut replay.is_fault_reported),
            (replay.playback.divergence(), &mut replay.is_divergence_reported),
        ];
        for (error, is_reported) in errors {
            if let (Some(error), false) = (error, *is_reported) {
                *is_reported = true;
                return Some(Problem::Replay(error.clone()));
            }
        }
        None
    }
}
