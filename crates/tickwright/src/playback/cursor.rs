//! A simulation somewhere along a replay: moves it, and compares it with the recording on the way.

use crate::file::{Cut, GameFile, StoredSnapshot};
use crate::timeline::Keyframes;
use crate::{Checksum, Error, Game, Requests, Result, Sim, Snapshot, Storable};

const DEFAULT_BUDGET: usize = 32 << 20;

pub(super) struct Cursor<G: Game> {
    pub(super) sim: Sim<G>,
    pub(super) file: GameFile,
    pub(super) position: u32,
    /// Their places are positions.
    pub(super) keyframes: Keyframes<G>,
    /// The earliest so far, with its position.
    pub(super) divergence: Option<(u32, Error)>,
}

impl<G: Storable> Cursor<G> {
    pub(super) fn new(game: G, file: GameFile) -> Result<Self> {
        file.expect_replay_of(&game)?;
        let start = load(&file, &game, file.tape.start())?;
        let sim = Sim::from_snapshot(game, start, file.timestep());
        let mut cursor =
            Self { sim, file, position: 0, keyframes: Keyframes::new(DEFAULT_BUDGET), divergence: None };
        cursor.check_world(0).map(|()| cursor)
    }

    /// Whether the world's type is still the one whose checksums the file holds.
    pub(super) fn compares_checksums(&self) -> bool {
        self.file.schema_version() == self.sim.game().schema_version()
    }

    /// Goes to a position by the fewest steps.
    pub(super) fn go_to(&mut self, target: u32) {
        // Past a rewind, the way leads on from an earlier position. These are its stretches, the last one first.
        let (mut stretches, mut end) = (Vec::new(), target);
        loop {
            let cut = self.file.tape.cut_before(end);
            let since_cut = cut.at + u32::from(cut.at > 0)..=end;
            let keyframe =
                self.keyframes.at_or_before(end.into()).map(|(at, snapshot)| (at as u32, snapshot));
            let keyframe = keyframe.filter(|(at, _)| since_cut.contains(at));
            if since_cut.contains(&self.position) && keyframe.is_none_or(|(at, _)| at <= self.position) {
                break stretches.push(self.position..end);
            }
            if let Some((at, snapshot)) = keyframe {
                self.sim.stepper.state.clone_from(snapshot);
                self.sim.stepper.timestep = self.file.tape.snapshot_of(cut).timestep;
                break stretches.push(at..end);
            }
            stretches.push(cut.at..end);
            match cut.back_to {
                Some(earlier) => end = earlier,
                None => break self.enter(cut),
            }
        }
        for stretch in stretches.into_iter().rev() {
            self.position = stretch.start;
            stretch.clone().for_each(|_| _ = self.step(stretch.end));
        }
    }

    /// Plays every step up to `target`, whether or not it leads there.
    pub(super) fn play_to(&mut self, target: u32) {
        while self.position < target {
            self.cross_cut();
            self.step(target);
        }
    }

    /// Follows the load or rewind that comes before the next step, if there is one. That step must follow.
    pub(super) fn cross_cut(&mut self) -> Option<Cut> {
        let cut = self.file.tape.cut_at(self.position).filter(|cut| cut.at > 0)?;
        self.enter(cut);
        self.position = cut.at;
        Some(cut)
    }

    /// Plays the next step, on the way to `goal`. Failing to, which takes a `Deserialize` that changes its mind,
    /// counts as divergence.
    pub(super) fn step(&mut self, goal: u32) -> Option<Requests> {
        let (tape, stepper) = (&self.file.tape, &mut self.sim.stepper);
        let inputs = tape.read_inputs(self.position, &mut stepper.inputs);
        let played = inputs.map(|()| stepper.run(tape.length_at(self.position)));
        self.position += 1;
        played
            .and_then(|requests| self.check_world(goal).map(|()| requests))
            .map_err(|error| self.note(error))
            .ok()
    }

    fn enter(&mut self, cut: Cut) {
        if let Some(earlier) = cut.back_to {
            return self.go_to(earlier);
        }
        let stored = self.file.tape.snapshot_of(cut);
        match load(&self.file, self.sim.game(), stored) {
            Ok(state) => (self.sim.stepper.state, self.sim.stepper.timestep) = (state, stored.timestep),
            Err(error) => self.note(error),
        }
    }

    /// Compares the world with the recording where that has a checksum, and keeps a keyframe where one is due.
    fn check_world(&mut self, goal: u32) -> Result<()> {
        if let Some(recorded) = self.file.tape.checksum_at(self.position)
            && self.compares_checksums()
            && Checksum::of(self.sim.world())? != recorded
        {
            self.note(self.difference());
        }
        let (place, now) = (self.position.into(), self.sim.snapshot());
        if self.keyframes.wants(place, now.steps, goal.into()) {
            let size = self.keyframes.size_of(now)?;
            self.keyframes.offer(place, now, size, goal.into());
        }
        Ok(())
    }

    fn difference(&self) -> Error {
        let (tape, last) = (&self.file.tape, self.sim.steps());
        let (place, why) = match self.position {
            0 => (
                "as soon as it is loaded".into(),
                "if a field was added or moved, raise `schema_version` and write `migrate`. Otherwise look for a \
                 `HashSet`, whose order counts",
            ),
            end => (
                format!("in steps {} to {last}", tape.step_at(tape.interval_start(end) + 1)),
                match tape.snapshot_of(tape.cut_before(end)).steps {
                    0 => "the rules or the inputs have changed, or the game is not deterministic",
                    _ => {
                        "the rules or the inputs have changed, the game is not deterministic, or it plays on \
                         differently after a load (see `adopt_shared_worlds`)"
                    }
                },
            ),
        };
        Error::diverged(last, format!("the world differs from the recording {place}: {why}"))
    }

    fn note(&mut self, error: Error) {
        if self.divergence.as_ref().is_none_or(|(earliest, _)| self.position < *earliest) {
            self.divergence = Some((self.position, error));
        }
    }
}

/// A migrated world goes through today's schema once, so that it plays as it will when the replay is rewritten.
fn load<G: Storable>(file: &GameFile, game: &G, stored: &StoredSnapshot) -> Result<Snapshot<G>> {
    let snapshot = file.load(game, stored)?;
    if file.schema_version() == game.schema_version() {
        return Ok(snapshot);
    }
    StoredSnapshot::of(game, &snapshot, stored.timestep).map(|(_, copy)| copy)
}
