//! Plays a new report from each of its worlds, and keeps the latest one from which it comes out as recorded. A world that
//! is read from a file may play on differently, but the one that the game last went on from does not.

use std::fmt;

use crate::file::{GameFile, Report, ReportCause, StoredSnapshot};
use crate::trial::Trial;
use crate::{Error, Game, Result, Storable};

/// A report should show what led up to its end.
const LEAST_STEPS: u64 = 300;

/// The check of one report. It runs a step at a time, so that a window can go on.
pub struct ReportCheck<G: Game> {
    file: GameFile,
    report: Report,
    /// The last is being tried.
    starts: Vec<StoredSnapshot>,
    outlives_panics: bool,
    trial: Option<Trial<G>>,
    inputs: Vec<G::Input>,
}

impl<G: Storable> ReportCheck<G> {
    /// It fails unless these very rules have made the report. It runs the step that panicked only if the game
    /// `outlives_panics`.
    pub fn new(game: &G, report: &[u8], outlives_panics: bool) -> Result<Self> {
        let file = GameFile::from_bytes(report)?;
        let report = file.report().cloned().ok_or_else(|| Error::invalid("the file is not a report"))?;
        let first = file.tape.start();
        let with_lead = first.steps..=file.step_at(file.end()).saturating_sub(LEAST_STEPS);
        let later = file.later_worlds.iter().filter(|world| with_lead.contains(&world.steps));
        let mut starts: Vec<_> = [first].into_iter().chain(later).cloned().collect();
        // If the step that panicked cannot be tried, only the oldest world can be trusted to lead to it.
        if report.cause == ReportCause::UpdatePanic && !outlives_panics {
            starts.reverse();
        }
        let check = Self { file, report, starts, outlives_panics, trial: None, inputs: Vec::new() };
        if check.is_for(game) {
            Ok(check)
        } else {
            Err(Error::invalid("another game or version has made the report"))
        }
    }

    /// Whether these are the rules that it must be given.
    pub fn is_for(&self, game: &G) -> bool {
        let theirs =
            (self.file.game(), self.file.rules_version(), self.file.schema_version(), &*self.report.version);
        theirs == (game.name(), game.rules_version(), game.schema_version(), game.version())
    }

    /// Runs a step. At the end it returns the report, which then says whether it reproduces.
    pub fn work(&mut self, game: &G) -> Option<Result<Vec<u8>>> {
        let reproduces = self.step(game).unwrap_or(Some(false))?;
        self.trial = None;
        let tried = self.starts.pop();
        if !reproduces && !self.starts.is_empty() {
            return None;
        }
        self.report.reproduces = Some(reproduces);
        let start = tried.as_ref().filter(|_| reproduces).unwrap_or(self.file.tape.start());
        Some(self.file.report_from(start, &self.report))
    }

    /// Whether play from the start that is being tried comes out as recorded, once that is known.
    fn step(&mut self, game: &G) -> Result<Option<bool>> {
        let tape = &self.file.tape;
        let trial = match (&mut self.trial, self.starts.last()) {
            (Some(trial), _) => trial,
            (none, Some(start)) => none.insert(Trial::new(self.file.load(game, start)?)),
            (None, None) => return Ok(Some(false)),
        };
        let position = tape.limit(trial.state.steps - tape.start().steps);
        let should_panic = self.report.cause == ReportCause::UpdatePanic && position + 1 == tape.len();
        if position == tape.len() || (should_panic && !self.outlives_panics) {
            return Ok(Some(true));
        }
        tape.read_inputs(position, &mut self.inputs)?;
        let has_panicked = trial.run(game, &self.inputs, tape.length_at(position)).is_err();
        if has_panicked || should_panic {
            return Ok(Some(has_panicked && should_panic));
        }
        match tape.checksum_at(position + 1) {
            Some(recorded) if !recorded.is_of(&trial.state.world)? => Ok(Some(false)),
            _ => Ok(None),
        }
    }
}

impl<G: Game> fmt::Debug for ReportCheck<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReportCheck").field("report", &self.report).finish_non_exhaustive()
    }
}
