//! What `tickwright-window`'s debugger knows and does, apart from its keys and its picture. No promise covers any of
//! it: that crate asks for this exact version.
//!
//! All that runs many steps is a job that stops when its frame's time is up, and goes on in the next.

#![allow(missing_docs, reason = "it is no API")]

mod bookmark;
mod catch_up;
mod ends;
mod handover;
mod live_edit;
mod run_saver;
mod track;
mod tree;

use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

pub use self::bookmark::Bookmark;
pub use self::ends::{follow, has_stopped, is_in_update};
pub use self::live_edit::{LiveEdit, Turn};
use self::run_saver::RunSaver;
pub use self::run_saver::{Difference, Written};
pub use self::track::Point;
use self::track::Track;
pub use self::tree::{Row, Tree};
use crate::file::write_save;
use crate::state::edit::with_field;
pub use crate::state::field::Field;
use crate::timeline::run::{Cut, Head, Run};
use crate::{Frame, Game, Presenter, Result, Snapshot, Storable};

/// Play that falls further behind than this slows down.
const MOST_OWED: Duration = Duration::from_millis(100);

/// A run that is being looked at.
pub struct Model<G: Game> {
    run: Run<G>,
    /// Where the live game stands, if the run is its own.
    live_at: Option<u64>,
    head: Head<G>,
    goal: u64,
    /// Whether the head is at the goal, with the world of the position before it in the presenter.
    has_arrived: bool,
    presenter: Presenter<G>,
    /// Time that play has yet to use. `None` while paused.
    owed: Option<Duration>,
    /// The positions that play goes round.
    pub looped: Option<RangeInclusive<u64>>,
    pub tree: Tree,
    track: Option<Track<G>>,
    /// Whether a change is being looked for, and if so whether backwards.
    seeks_change: Option<bool>,
    last_change_found: Option<(u64, u64)>,
    saver: RunSaver<G>,
    /// Whether spare time goes into the replay that is [`written`](Self::written).
    pub writes_replay: bool,
    /// In order of position.
    edits: Vec<Edit<G>>,
    /// What a person should be told next.
    pub news: Option<String>,
}

struct Edit<G: Game> {
    at: u64,
    /// The cut that it replaced, and the same as a save.
    former: Option<Cut<G>>,
    former_save: Option<Vec<u8>>,
}

impl<G: Storable> Model<G> {
    fn new(run: Run<G>, goal: u64, saver: RunSaver<G>) -> Self {
        let head = run.start();
        Self {
            presenter: Presenter::new(&head.trial.state.world),
            goal: goal.min(run.end()),
            run,
            live_at: None,
            head,
            has_arrived: false,
            owed: None,
            looped: None,
            tree: Tree::default(),
            track: None,
            seeks_change: None,
            last_change_found: None,
            saver,
            writes_replay: true,
            edits: Vec::new(),
            news: None,
        }
    }

    /// Lets `elapsed` pass, and works while it `has_time`.
    pub fn update(&mut self, game: &G, elapsed: Duration, has_time: &dyn Fn() -> bool) {
        self.presenter.begin_frame();
        self.owed = self.owed.map(|owed| owed.saturating_add(elapsed).min(MOST_OWED.max(self.step_time())));
        self.seek(game, has_time);
        while self.has_arrived && self.play(game) && has_time() {}
        self.tree.refresh(&self.presenter.frame(&self.head.trial.state.world, 1.0));

        let field = self.tree.selected();
        self.track.take_if(|track| track.field != *field);
        if self.seeks_change.is_some() || self.tree.has_part_selected() {
            let track = self.track.get_or_insert_with(|| Track::new(&self.run, field.clone()));
            while track.work(game, &mut self.run) && has_time() {}
            self.answer();
        }
        while self.writes_replay && self.saver.work(game, &mut self.run) && has_time() {}
        self.news = self.saver.news.take().or(self.news.take());
        // A job may have met a panic.
        self.go_to(self.goal);
    }

    /// Works only towards the moment that is to be shown.
    pub fn seek(&mut self, game: &G, has_time: &dyn Fn() -> bool) {
        if self.has_arrived {
            return;
        }
        let before = self.goal.saturating_sub(1);
        let is_next = self.head.at.checked_add(1) == Some(self.goal);
        self.run.approach(&mut self.head, before);
        while self.head.at < before
            && self.run.advance(game, &mut self.head, Some(before)).is_some()
            && has_time()
        {}
        if self.head.at == before {
            if !is_next {
                self.presenter.jump_in_frame(&self.head.trial.state.world);
            }
            self.head.trial.effects.clear();
            self.has_arrived = self.goal == 0 || self.step(game);
            self.run.has_watched_changed(&self.head.trial.state.world);
        }
        if !self.has_arrived {
            self.recover();
        }
        self.tree.is_stale = true;
    }

    /// Runs the step that is to be shown.
    fn step(&mut self, game: &G) -> bool {
        self.presenter.set_previous(&self.head.trial.state.world);
        let has_run = self.run.advance(game, &mut self.head, Some(self.goal)).is_some();
        self.presenter.deliver(&self.head.trial.effects);
        has_run
    }

    /// Leaves a whole world to draw, though the last step may have panicked.
    fn recover(&mut self) {
        self.goal = self.goal.min(self.run.end());
        self.run.approach(&mut self.head, self.goal);
        self.presenter.jump_in_frame(&self.head.trial.state.world);
    }

    fn step_time(&self) -> Duration {
        self.run.length_at(self.goal).duration_of(self.goal + 1)
    }

    /// Plays a step if one is due.
    fn play(&mut self, game: &G) -> bool {
        let Some(owed) = self.owed.and_then(|owed| owed.checked_sub(self.step_time())) else { return false };
        self.owed = Some(owed);
        match self.looped.clone() {
            Some(looped) if self.goal >= self.run.end().min(*looped.end()) => self.go_to(*looped.start()),
            _ if self.goal >= self.run.end() => self.owed = None,
            _ => {
                self.goal += 1;
                self.tree.is_stale = true;
                self.has_arrived = self.step(game);
                if !self.has_arrived {
                    self.recover();
                } else if self.run.has_watched_changed(&self.head.trial.state.world) {
                    self.stop_for_watched();
                }
            }
        }
        true
    }

    fn stop_for_watched(&mut self) {
        let step = self.step_at(self.goal);
        self.news = self.watched().map(|field| format!("Stopped: {field} has changed in step {step}."));
        self.owed = None;
    }

    fn answer(&mut self) {
        let (Some(is_backwards), Some(track)) = (self.seeks_change, &self.track) else { return };
        // Asked again, it goes on to the change before.
        let is_again = self.last_change_found == Some((track.field.id(), self.goal));
        let found = match is_backwards {
            true => track.last_change(self.goal.saturating_sub(is_again.into())),
            false => track.next_change(self.goal, self.run.end()),
        };
        let (Some(found), field) = (found, &track.field) else { return };
        self.news = Some(match (found.map(|at| self.step_at(at)), is_backwards) {
            (Some(step), true) => format!("{field} last changed in step {step}."),
            (Some(step), false) => format!("{field} next changes in step {step}."),
            (None, true) => format!("{field} has not changed before this."),
            (None, false) => format!("{field} does not change after this."),
        });
        self.seeks_change = None;
        self.last_change_found = found.map(|at| (field.id(), at));
        self.go_to(found.unwrap_or(self.goal));
    }

    /// Sets the selected field, here or at the start of a loop that is playing. Later edits are undone.
    pub fn edit(&mut self, game: &G, text: &str) -> Result<()> {
        let looping = self.looped.as_ref().filter(|_| self.is_playing());
        let at = looping.map_or(self.goal, |looped| *looped.start()).min(self.run.end());
        let mut head = self.run.start();
        self.run
            .reach(game, &mut head, at)
            .ok_or_else(|| crate::Error::invalid("a step before this one panics"))?;
        let mut state = head.trial.state;
        state.world = with_field(&state.world, self.tree.selected().id(), text)?;
        game.validate(&state.world).map_err(|error| error.after("`validate` refuses it"))?;
        while self.edits.last().is_some_and(|later| later.at > at) {
            self.undo();
        }
        let former = self.run.cut(at, state, self.run.cut_before(at).1.timestep, None);
        let former_save = former.as_ref().and_then(|cut| write_save(game, &cut.state, cut.timestep).ok());
        self.edits.push(Edit { at, former, former_save });
        self.start_over();
        self.go_to(at);
        Ok(())
    }

    /// Takes back the last edit, if there is one.
    pub fn undo(&mut self) -> bool {
        let Some(Edit { at, former, .. }) = self.edits.pop() else { return false };
        self.run.replace_cut(at, former);
        self.start_over();
        true
    }

    /// Forgets all that was worked out from the run.
    fn start_over(&mut self) {
        self.head = self.run.start();
        self.has_arrived = false;
        self.track = None;
        self.saver = RunSaver::new(&self.run);
        self.saver.first_edit = self.first_edit();
    }

    fn first_edit(&self) -> u64 {
        self.edits.first().map_or(u64::MAX, |edit| edit.at)
    }

    /// Starts to stop play whenever the selected field changes, here and in the live game. If it did, it ends that.
    pub fn toggle_watch(&mut self) {
        let field = self.tree.selected().clone();
        let hash = field.read(&self.head.trial.state.world).hash;
        self.run.watched = (self.watched() != Some(&field)).then_some((field, hash));
    }

    /// The run as a replay, and what the next build needs to compare itself with it. `None` until it is written.
    pub fn written(&self) -> Option<&Result<Written>> {
        self.saver.written.as_ref()
    }

    /// Writes it now, with a trail only as far as it had got.
    pub fn finish_writing(&mut self, game: &G) {
        self.saver.is_hurried = true;
        while self.saver.work(game, &mut self.run) {}
    }
}

impl<G: Game> Model<G> {
    pub fn go_to(&mut self, position: u64) {
        let goal = position.min(self.run.end());
        if goal != self.goal {
            self.goal = goal;
            self.has_arrived = false;
            self.seeks_change = None;
        }
    }

    /// Goes to the selected field's last change or next one, once that is known.
    pub fn find_change(&mut self, is_backwards: bool) {
        self.seeks_change = Some(is_backwards);
        self.owed = None;
    }

    pub fn loop_from_here(&mut self) {
        let last = self.looped.as_ref().map(|looped| *looped.end()).filter(|last| *last > self.goal);
        self.looped = Some(self.goal..=last.unwrap_or(self.end()));
    }

    pub fn loop_to_here(&mut self) {
        let first = self.looped.as_ref().map(|looped| *looped.start()).filter(|first| *first < self.goal);
        self.looped = Some(first.unwrap_or(0)..=self.goal);
    }

    pub fn set_playing(&mut self, is_playing: bool) {
        self.owed = is_playing.then_some(Duration::ZERO);
    }

    pub fn is_playing(&self) -> bool {
        self.owed.is_some()
    }

    /// Whether what was asked for is on show.
    pub fn is_ready(&self) -> bool {
        self.has_arrived && self.seeks_change.is_none()
    }

    /// Where it stands, or is going.
    pub fn position(&self) -> u64 {
        self.goal
    }

    pub fn end(&self) -> u64 {
        self.run.end()
    }

    pub fn step_at(&self, position: u64) -> u64 {
        let (at, cut) = self.run.cut_before(position);
        cut.state.steps.saturating_add(position - at)
    }

    /// The message of the step after the end, if that panics.
    pub fn fault(&self) -> Option<&str> {
        self.run.fault.as_ref().map(|(_, message)| &**message)
    }

    /// Whether a panic keeps some recorded steps from being played.
    pub fn is_cut_short(&self) -> bool {
        self.edits.is_empty() && self.run.end() + 1 < self.run.len()
    }

    /// Where the run first differs from the build that stored it.
    pub fn difference(&self) -> Option<&Difference> {
        self.saver.difference.as_ref()
    }

    pub fn frame(&self) -> Frame<'_, G> {
        self.presenter.frame(&self.head.trial.state.world, 1.0)
    }

    /// The moment on show, and what its step emitted.
    pub fn moment(&self) -> (&Snapshot<G>, &[G::Effect]) {
        (&self.head.trial.state, &self.head.trial.effects)
    }

    pub fn watched(&self) -> Option<&Field> {
        self.run.watched.as_ref().map(|(field, _)| field)
    }

    /// The selected field at each position, as far as it is known.
    pub fn points(&self) -> &[Point] {
        self.track.as_ref().map_or(&[], |track| &track.points)
    }

    /// The positions of loads, rewinds and edits.
    pub fn cuts(&self) -> impl Iterator<Item = u64> {
        self.run.cuts.keys().copied().filter(|at| *at > 0)
    }

    /// Each new input of a player, with the first position that it leads to.
    pub fn inputs(&self, player: usize) -> impl Iterator<Item = (u64, &G::Input)> + Clone {
        self.run.inputs.changes(player)
    }

    /// An effect of each kind, and for each position a bit for each kind that it emitted.
    pub fn effects(&self) -> (&[G::Effect], &[u32]) {
        (&self.run.kinds, &self.run.effects)
    }
}

impl<G: Game> fmt::Debug for Model<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").field("position", &self.goal).finish_non_exhaustive()
    }
}

/// Any value on one short line.
pub fn brief(value: &impl serde::Serialize) -> String {
    crate::state::fields::brief(value)
}
