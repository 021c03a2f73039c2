//! How a run comes to the debugger, from a live game, a replay or a match, and how it goes back.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::Model;
use super::run_saver::RunSaver;
use crate::file::{self, GameFile, Report, ReportCause};
use crate::playback::{Cursor, follow_cut};
use crate::timeline::Journal;
use crate::timeline::lineage::{Lineage, Link};
use crate::timeline::run::{MOST_STEPS, Run};
use crate::trial::message_of;
use crate::{Error, ErrorKind, Game, Mode, Online, Result, Runner, Storable};

/// For the past of a match whose runner keeps no history of its own.
const MATCH_HISTORY_BYTES: usize = 16 << 20;

/// Keeps the live game's run from now on, and returns whether it did not before. In a match, it keeps that one's past.
#[inline]
pub fn follow<G: Storable>(runner: &mut Runner<G>) -> bool {
    if runner.mode() == Mode::Online {
        if runner.lacks_match_history() {
            // Opening the debugger then says that there is no past.
            runner.keep_match_history(MATCH_HISTORY_BYTES).ok();
        }
        return false;
    }
    let is_new = run_of(runner).is_none();
    if is_new {
        *run_of(runner) = Some(Run::new(runner.sim.snapshot().clone(), runner.sim.timestep()));
    }
    is_new
}

/// Whether the watched field has changed.
#[inline]
pub fn has_stopped<G: Game>(runner: &Runner<G>) -> bool {
    runner.sim.journal.as_ref().and_then(|journal| journal.run.as_ref()?.alarm).is_some()
}

/// After a panic: whether it was that of a step in the run.
pub fn is_in_update<G: Game>(runner: &Runner<G>) -> bool {
    runner.sim.journal.as_ref().is_some_and(|journal| journal.in_step && journal.run.is_some())
}

pub(super) fn run_of<G: Storable>(runner: &mut Runner<G>) -> &mut Option<Run<G>> {
    &mut runner.sim.journal.get_or_insert_with(|| Journal::new().into()).run
}

impl<G: Storable> Model<G> {
    /// Opens whatever the runner shows: its live game, its replay, or the confirmed past of its match. The model must
    /// be given the rules [on show](Runner::game).
    pub fn of_runner(runner: &mut Runner<G>) -> Result<Self> {
        if let Some(playback) = runner.playback() {
            let mut model = Self::of_file(runner.game(), playback.file().clone(), None)?;
            model.go_to(playback.position());
            return Ok(model);
        }
        match runner.match_mut() {
            Some(session) => {
                Self::of_match(session).map_err(|cause| cause.after("there is no past to debug"))
            }
            None => Ok(Self::of_live(runner, None)),
        }
    }

    fn of_match(session: &mut dyn Online<G>) -> Result<Self> {
        let (sim, confirmed) = session.past().ok_or_else(|| Error::invalid("the match has not begun"))?;
        if confirmed < *sim.history().start() {
            return Err(Error::invalid("no step has been confirmed since a player came or went"));
        }
        let (start, steps) = sim.steps_until(confirmed, Duration::MAX)?;
        let mut run = Run::new(start, sim.timestep());
        for step in steps {
            if let Some(copy) = step.from {
                run.cut(run.len(), copy, sim.timestep(), None);
            }
            run.push(step.length, &step.inputs);
        }
        let saver = RunSaver::new(&run);
        Ok(Self::new(run, u64::MAX, saver))
    }

    /// Takes the live game's run until [`cancel`](Self::cancel) or [`play_on`](Self::play_on). After a `panic` in update,
    /// it puts the game back on the step before.
    pub fn of_live(runner: &mut Runner<G>, panic: Option<&(dyn Any + Send)>) -> Self {
        follow(runner);
        let mut run = run_of(runner).take().expect("it is followed");
        if let Some(panic) = panic {
            run.fault = Some((run.len() - 1, message_of(panic)));
            let mut head = run.start();
            // A step that panics only now ends the run earlier.
            while run.reach(runner.sim.game(), &mut head, run.end()).is_none() {}
            runner.restore(&head.trial.state);
            run.lineage.forget();
        } else {
            run.catch_up(&runner.sim.stepper);
        }
        let alarm = run.alarm.take();
        let end = run.end();
        let saver = RunSaver::new(&run);
        let mut model = Self { live_at: Some(end), ..Self::new(run, alarm.unwrap_or(end), saver) };
        if let Some(field) = model.watched().cloned() {
            model.tree.reveal(field);
        }
        if alarm.is_some() {
            model.stop_for_watched();
        }
        model
    }

    /// Opens a replay at its end, even one of other rules. With the `trail` that was written beside it, a difference is traced
    /// to its step and field. It is played by the live game's rules, so the runner goes back to that game.
    pub fn of_replay(runner: &mut Runner<G>, file: GameFile, trail: Option<Vec<u8>>) -> Result<Self> {
        file.expect_any_replay_of(runner.sim.game())?;
        if runner.mode() == Mode::Online {
            return Err(Error::invalid("cannot debug a replay in an online match"));
        }
        check_length(&file)?;
        let mut cursor = Cursor::new(file);
        let mut scratch = runner.sim.snapshot().clone();
        runner.sim.stepper.lend(&mut scratch, |game| {
            // The run will meet such a panic again, and show it.
            catch_unwind(AssertUnwindSafe(|| cursor.find_old_joins(game))).ok();
        });
        let model = Self::of_file(runner.sim.game(), cursor.file, trail)?;
        runner.resume();
        Ok(model)
    }

    fn of_file(game: &G, file: GameFile, trail: Option<Vec<u8>>) -> Result<Self> {
        check_length(&file)?;
        let mut run = read(game, &file)?;
        let news = file.report().map(introduce).or(file.fault().map(Error::to_string));
        // Where a panic cannot be caught, as in a browser, it must not be played.
        if cfg!(panic = "abort") && file.checksum().is_none() {
            let message = file.report().map_or("it did when it was recorded", |report| &report.message);
            run.fault = Some((run.len() - 1, message.into()));
        }
        let mut saver = RunSaver::new(&run);
        saver.compare_with((file.schema_version() == game.schema_version()).then_some(file), trail);
        Ok(Self { news, ..Self::new(run, u64::MAX, saver) })
    }

    /// Leaves the game as it was.
    pub fn cancel(mut self, runner: &mut Runner<G>) {
        runner.announce_jump();
        let Some(live_at) = self.live_at else { return };
        while self.undo() {}
        self.give_back(runner, live_at);
    }

    /// Makes the live game go on from the moment on show. Its own recording holds that as a cut. A replay or a match
    /// is left as it was.
    pub fn play_on(mut self, runner: &mut Runner<G>) {
        if runner.mode() != Mode::Live || (self.edits.is_empty() && self.live_at == Some(self.goal)) {
            return self.cancel(runner);
        }
        loop {
            self.goal = self.goal.min(self.run.end());
            if self.run.reach(runner.sim.game(), &mut self.head, self.goal).is_some() {
                break;
            }
        }
        runner.restore(&self.head.trial.state);
        let at = self.goal;
        // Unless a cut lies here, the run's own steps lead to this world, and its replay need not store it.
        let (cut_at, cut) = self.run.cut_before(at);
        let is_derived = cut_at < at && cut.timestep == runner.sim.timestep();
        self.run.lineage = if is_derived { Lineage::at(runner.sim.steps()) } else { Lineage::default() };
        self.give_back(runner, at);
    }

    fn give_back(mut self, runner: &mut Runner<G>, at: u64) {
        self.run.truncate(at);
        self.run.has_watched_changed(runner.sim.world());
        *run_of(runner) = Some(self.run);
    }
}

fn introduce(report: &Report) -> String {
    let what = match report.cause {
        ReportCause::UpdatePanic => "a panic",
        ReportCause::OtherPanic => "a panic outside update",
        ReportCause::Desync => "a desync",
        ReportCause::Player => "a bug",
    };
    let doubt = if report.reproduces == Some(false) { ", which did not play the same there" } else { "" };
    let mut text = format!("A report of {what} on {}{doubt}.", report.platform);
    // That of an update is shown as the run's fault.
    if report.cause != ReportCause::UpdatePanic {
        text += " ";
        text += &report.message;
    }
    text
}

/// Follows a cut that starts from the world at an `earlier` position. `None` if a step on the way there panics.
pub(super) fn derive_cut<G: Storable>(
    game: &G,
    file: &GameFile,
    run: &mut Run<G>,
    cut: file::Cut,
    earlier: u32,
) -> Result<Option<()>> {
    let mut head = run.start();
    if run.reach(game, &mut head, u64::from(earlier) - 1).and_then(|()| run.step(game, &mut head)).is_none() {
        return Ok(None);
    }
    follow_cut(file, game, cut, &mut head.trial.state)?;
    let link = Link { back_to: (earlier < cut.at).then_some(cut.steps), change: cut.change };
    run.cut(cut.at.into(), head.trial.state, file.tape.snapshot_of(cut).timestep, Some(link));
    Ok(Some(()))
}

fn read<G: Storable>(game: &G, file: &GameFile) -> Result<Run<G>> {
    let tape = &file.tape;
    let mut inputs = Vec::new();
    let mut run = Run::new(file.load(game, tape.start())?, tape.start().timestep);
    for position in 0..=tape.len() {
        if let Some(cut) = tape.cut_at(position) {
            match cut.back_to {
                Some(earlier) if derive_cut(game, file, &mut run, cut, earlier)?.is_none() => break,
                Some(_) => {}
                None => {
                    let mut state = run.start().trial.state;
                    follow_cut(file, game, cut, &mut state)?;
                    run.cut(position.into(), state, tape.snapshot_of(cut).timestep, None);
                }
            }
        }
        if run.is_full() {
            return Err(too_large());
        }
        if position < tape.len() {
            tape.read_inputs(position, &mut inputs)
                .map_err(|error| error.after("an input does not fit this game"))?;
            run.push(tape.length_at(position), &inputs);
        }
    }
    Ok(run)
}

fn check_length(file: &GameFile) -> Result<()> {
    if file.end() < MOST_STEPS { Ok(()) } else { Err(too_large()) }
}

fn too_large() -> Error {
    let limits = format!("{MOST_STEPS} steps, and 128 MiB of inputs and loaded worlds");
    Error::new(ErrorKind::TooLarge, format!("the replay is past the debugger's limits: {limits}"))
}
