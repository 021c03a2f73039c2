//! The job that plays the last build's run under this build's rules, and notes where the two first differ.

use super::Model;
use super::ends::derive_cut;
use super::handover::Handover;
use super::run_saver::{Difference, RunSaver};
use crate::file::{GameFile, StoredSnapshot};
use crate::timeline::run::{Head, Run};
use crate::timeline::trail::{Trail, TrailReader};
use crate::{Game, Result, Snapshot, Storable, Stored};

pub(super) struct CatchUp<G: Game> {
    pub(super) handover: Handover,
    file: GameFile,
    /// This build's first world, which takes the place of the last build's.
    first: Snapshot<G>,
    run: Run<G>,
    head: Head<G>,
    trail: Trail,
    old_trail: Option<TrailReader>,
    /// The last step that is known to be as it was.
    same_until: Option<u64>,
    difference: Option<Difference>,
    /// Why the run ends early, if it does without a panic.
    stop: Option<String>,
}

impl<G: Storable> CatchUp<G> {
    pub(super) fn new(game: &G, first: &Snapshot<G>, handover: Handover) -> Result<Self> {
        let file = GameFile::from_bytes(&handover.replay)?;
        let mut first = first.clone();
        // The live game went on from such a copy.
        first.reload(game)?;
        let run = Run::new(first.clone(), file.timestep());
        Ok(Self {
            old_trail: Some(TrailReader::new(handover.trail.clone())),
            head: run.start(),
            handover,
            file,
            first,
            run,
            trail: Trail::default(),
            same_until: None,
            difference: None,
            stop: None,
        })
    }

    /// From 0 to 1.
    pub(super) fn progress(&self) -> f64 {
        self.run.len() as f64 / self.file.end().max(1) as f64
    }

    /// Runs a step, and returns whether there are more.
    pub(super) fn work(&mut self, game: &G) -> bool {
        self.step(game).unwrap_or_else(|error| {
            self.stop =
                Some(format!("The run ends early, at step {}: {error}.", self.head.trial.state.steps));
            false
        })
    }

    fn step(&mut self, game: &G) -> Result<bool> {
        let position = self.run.len();
        if let Some(cut) = self.file.tape.cut_at(position as u32) {
            let stored = self.file.tape.snapshot_of(cut);
            match cut.back_to {
                Some(earlier) if derive_cut(game, &self.file, &mut self.run, cut, earlier)?.is_none() => {
                    return Ok(false);
                }
                Some(_) => {}
                None => {
                    _ = self.run.cut(position, self.load(game, &self.file, stored)?, stored.timestep, None)
                }
            }
            self.head.trial.state.clone_from(&self.run.cut_before(position).1.state);
        }
        if position == self.file.end() {
            return Ok(false);
        }
        self.compare()?;
        let mut inputs = Vec::new();
        self.file.tape.read_inputs(position as u32, &mut inputs)?;
        self.run.push(self.file.tape.length_at(position as u32), &inputs);
        if self.run.step(game, &mut self.head).is_none() {
            return Ok(false);
        }
        self.run.lay(self.head.at, &self.head.trial.state, None);
        Ok(true)
    }

    /// The world that the last build had on show.
    pub(super) fn present(&self, game: &G) -> Result<Snapshot<G>> {
        let save = GameFile::from_bytes(&self.handover.present)?;
        self.load(game, &save, save.tape.start())
    }

    fn load(&self, game: &G, file: &GameFile, stored: &StoredSnapshot) -> Result<Snapshot<G>> {
        let mut state = self.first.clone();
        let is_first =
            stored.checksum.to_u64() == self.handover.notes.first_world && stored.steps == state.steps;
        if !is_first {
            if let Ok(loaded) = file.load(game, stored) {
                return Ok(loaded);
            }
            let filled = stored.world.read_filled(&Stored::unchecked(&state.world)?);
            state.world =
                filled.map_err(|error| error.after("a world of the last build does not fit this one"))?;
            game.validate(&state.world)?;
        }
        state.steps = stored.steps;
        state.inputs = stored.inputs.iter().map(|input| input.read().unwrap_or_default()).collect();
        state.roster = stored.roster.clone();
        Ok(state)
    }

    fn compare(&mut self) -> Result<()> {
        let state = &self.head.trial.state;
        self.old_trail.take_if(|old| old.advance().is_none());
        if self.old_trail.is_some() || !self.trail.is_full() {
            self.trail.push(&state.world)?;
        }
        let Some(old) = &self.old_trail else { return Ok(()) };
        let fields = self.trail.differences(old, &state.world);
        if fields.is_empty() {
            self.same_until = Some(state.steps);
        } else {
            self.difference = Some(Difference::in_fields(self.head.at, state.steps, fields));
            self.old_trail = None;
        }
        Ok(())
    }

    /// The run as far as it has been played, with its news.
    pub(super) fn into_model(mut self) -> (Model<G>, Handover) {
        self.run.trail = Some(self.trail);
        let mut saver = RunSaver::new(&self.run);
        let comparison = match self.difference {
            Some(difference) => {
                saver.differ(difference);
                saver.news.take()
            }
            None => self.same_until.map(Difference::none_up_to),
        };
        let mut model = Model::new(self.run, u64::MAX, saver);
        model.news = self.stop.or(comparison);
        (model, self.handover)
    }
}
