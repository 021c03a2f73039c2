//! The job that writes a run as a replay and a trail, and on the way compares it with the build that stored it.

use crate::file::{GameFile, MemoryFile, ReplayWriter, StoredSnapshot};
use crate::state::field::Field;
use crate::timeline::run::{Cut, Head, Run};
use crate::timeline::trail::{Trail, TrailReader};
use crate::{Game, Result, Storable};

#[derive(Clone, Debug)]
pub struct Written {
    pub replay: Vec<u8>,
    pub trail: Vec<u8>,
}

impl Written {
    /// What a stored trail holds, unless it is damaged or of another replay.
    pub fn checked_trail(replay: &[u8], stored: &[u8]) -> Option<Vec<u8>> {
        let (trail, seal) = stored.split_last_chunk()?;
        (*seal == seal_of(replay, trail)).then(|| trail.to_vec())
    }
}

/// The version is in it, since a trail is only a cache and its format may change.
fn seal_of(replay: &[u8], trail: &[u8]) -> [u8; 8] {
    let parts = [env!("CARGO_PKG_VERSION").as_bytes(), replay, trail];
    parts.into_iter().fold(0, |seed, part| xxhash_rust::xxh64::xxh64(part, seed)).to_le_bytes()
}

#[derive(Clone, Debug)]
pub struct Difference {
    pub position: u64,
    pub field: Option<Field>,
    pub account: String,
}

impl Difference {
    /// From the last build, in these fields.
    pub(super) fn in_fields(position: u64, step: u64, fields: Vec<Field>) -> Self {
        let names = fields.iter().map(Field::to_string).collect::<Vec<_>>().join(", ");
        let account = format!("Step {step} is the first that differs from the last build, in {names}.");
        Self { position, field: fields.into_iter().next(), account }
    }

    pub(super) fn none_up_to(step: u64) -> String {
        format!("Up to step {step}, nothing differs from the last build.")
    }
}

pub(super) struct RunSaver<G: Game> {
    head: Head<G>,
    file: MemoryFile,
    writer: Option<ReplayWriter>,
    /// From this position on, a cut's world no longer follows from the steps before it.
    pub(super) first_edit: u64,
    trail: Trail,
    pub(super) is_hurried: bool,
    old_replay: Option<GameFile>,
    old_trail: Option<TrailReader>,
    is_comparing: bool,
    /// The last step that is known to be as it was.
    same_until: u64,
    pub(super) difference: Option<Difference>,
    pub(super) news: Option<String>,
    pub(super) written: Option<Result<Written>>,
}

impl<G: Storable> RunSaver<G> {
    pub(super) fn new(run: &Run<G>) -> Self {
        Self {
            head: run.start(),
            file: MemoryFile::new(),
            writer: None,
            first_edit: u64::MAX,
            trail: Trail::default(),
            is_hurried: false,
            old_replay: None,
            old_trail: None,
            is_comparing: false,
            same_until: 0,
            difference: None,
            news: None,
            written: None,
        }
    }

    pub(super) fn compare_with(&mut self, replay: Option<GameFile>, trail: Option<Vec<u8>>) {
        self.is_comparing = trail.is_some();
        self.old_replay = replay;
        self.old_trail = trail.map(TrailReader::new);
    }

    /// Runs a step, if one is left.
    pub(super) fn work(&mut self, game: &G, run: &mut Run<G>) -> bool {
        if self.written.is_none() {
            self.written = self.step(game, run).transpose();
        }
        self.written.is_none()
    }

    fn step(&mut self, game: &G, run: &mut Run<G>) -> Result<Option<Written>> {
        let at = self.head.at;
        let mut writer = match (self.writer.take(), run.cuts.get(&at)) {
            (writer, Some(cut)) => self.write_cut(game, writer, cut)?,
            (writer, None) => writer.expect("a run starts with a cut"),
        };
        self.follow_trail()?;
        if at == run.len() {
            return writer.end(&self.head.trial.state.world).map(|()| Some(self.finish()));
        }
        let players = self.head.trial.state.inputs.len();
        writer.push(run.length_at(at), &Vec::from_iter(run.inputs.of(at + 1).take(players).cloned()))?;
        if run.fault.as_ref().is_some_and(|(from, _)| *from == at) || run.step(game, &mut self.head).is_none()
        {
            return writer.end_in_panic().map(|()| Some(self.finish()));
        }
        if writer.is_interval_full() {
            writer.close_interval(&self.head.trial.state.world)?;
        }
        run.lay(self.head.at, &self.head.trial.state, None);
        self.writer = Some(writer);
        self.compare_checksum().map(|()| None)
    }

    fn write_cut(&mut self, game: &G, writer: Option<ReplayWriter>, cut: &Cut<G>) -> Result<ReplayWriter> {
        let state = &mut self.head.trial.state;
        let Some(mut writer) = writer else {
            let stored;
            (stored, *state) = StoredSnapshot::shared(game, &cut.state, cut.timestep)?;
            return ReplayWriter::start(game, &stored, self.file.clone());
        };
        writer.close_interval(&state.world)?;
        match cut.link.filter(|_| self.head.at < self.first_edit) {
            Some(link) => {
                link.write(&mut writer, cut.timestep, &cut.state.roster)?;
                state.clone_from(&cut.state);
            }
            // Whoever plays the replay goes on from the copy, so this does too.
            None => {
                let stored;
                (stored, *state) = StoredSnapshot::shared(game, &cut.state, cut.timestep)?;
                writer.cut_to(&stored)?;
            }
        }
        Ok(writer)
    }

    fn follow_trail(&mut self) -> Result<()> {
        if self.is_hurried || self.trail.is_full() && self.old_trail.is_none() {
            return Ok(());
        }
        let state = &self.head.trial.state;
        self.trail.push(&state.world)?;
        self.old_trail.take_if(|old| old.advance().is_none());
        let Some(fields) = self.old_trail.as_ref().map(|old| self.trail.differences(old, &state.world))
        else {
            return Ok(());
        };
        if fields.is_empty() {
            self.same_until = state.steps;
        } else {
            self.differ(Difference::in_fields(self.head.at, state.steps, fields));
        }
        Ok(())
    }

    /// Where there is no trail.
    fn compare_checksum(&mut self) -> Result<()> {
        let has_trail = self.old_trail.as_ref().is_some_and(TrailReader::has_more);
        let old = self.old_replay.as_ref().filter(|_| !has_trail);
        let Some(recorded) = old.and_then(|old| old.tape.checksum_at(self.head.at as u32)) else {
            return Ok(());
        };
        let state = &self.head.trial.state;
        if recorded.is_of(&state.world)? {
            self.same_until = state.steps;
        } else {
            let first = (self.same_until + 1).min(state.steps);
            let last = state.steps;
            let account = format!("The world differs from the recording in steps {first} to {last}.");
            self.differ(Difference { position: self.head.at, field: None, account });
        }
        Ok(())
    }

    pub(super) fn differ(&mut self, difference: Difference) {
        self.compare_with(None, None);
        self.news = Some(difference.account.clone());
        self.difference = Some(difference);
    }

    fn finish(&mut self) -> Written {
        if self.is_comparing {
            self.news = Some(Difference::none_up_to(self.same_until));
        }
        let replay = self.file.bytes();
        let mut trail = std::mem::take(&mut self.trail.bytes);
        trail.extend(seal_of(&replay, &trail));
        Written { replay, trail }
    }
}
