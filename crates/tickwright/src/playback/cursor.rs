//! A place along a replay. It moves a game there, and compares it with the recording on the way.

use crate::file::{Change, Cut, GameFile, StoredSnapshot};
use crate::stepper::Stepper;
use crate::timeline::Keyframes;
use crate::{Error, Game, Requests, Result, Snapshot, Storable};

const DEFAULT_BUDGET: usize = 32 << 20;

/// Each method is given the game that it moves, which must be the same one every time.
pub(crate) struct Cursor<G: Game> {
    pub(crate) file: GameFile,
    pub(super) position: u32,
    /// Every step up to this position has been played.
    pub(super) played: u32,
    /// Their places are positions.
    pub(super) keyframes: Keyframes<G>,
    /// The earliest so far, with its position.
    pub(super) divergence: Option<(u32, Error)>,
    /// Whether only the file's inputs count, as when its rules are no longer the game's.
    pub(crate) ignores_checksums: bool,
}

impl<G: Storable> Cursor<G> {
    /// It stands nowhere until it is [started](Self::start).
    pub(crate) fn new(file: GameFile) -> Self {
        let keyframes = Keyframes::new(DEFAULT_BUDGET);
        Self { file, position: 0, played: 0, keyframes, divergence: None, ignores_checksums: false }
    }

    /// Forgets what has been played, and goes to the start.
    pub(crate) fn start(&mut self, game: &mut Stepper<G>) -> Result<()> {
        self.forget(0);
        self.enter(game, self.file.tape.cut_before(0));
        self.check_world(game, 0)
    }

    /// Forgets what has been played, and stands at a position where a stored world comes next.
    pub(super) fn forget(&mut self, position: u32) {
        self.keyframes.clear();
        self.position = position;
        self.played = position;
        self.divergence = None;
    }

    /// Whether the world's type is still the one whose checksums the file holds.
    pub(super) fn compares_checksums(&self, game: &G) -> bool {
        self.file.schema_version() == game.schema_version() && !self.ignores_checksums
    }

    /// Goes to a position. On the way it plays all that has not been played, so that no difference before it is
    /// passed over.
    pub(super) fn seek(&mut self, game: &mut Stepper<G>, target: u32) {
        if target > self.played && self.divergence.is_none() {
            self.go_to(game, self.played);
            self.check_up_to(game, target);
        }
        self.go_to(game, target);
    }

    /// Plays every step up to `target`, whether or not it leads there, and stops at the first difference.
    pub(super) fn check_up_to(&mut self, game: &mut Stepper<G>, target: u32) {
        while self.position < target && self.divergence.as_ref().is_none_or(|(at, _)| self.position < *at) {
            self.cross_cut(game);
            self.step(game, target);
        }
    }

    /// Plays all of the file from its start, and fails at the first difference.
    #[cfg(all(feature = "fs", not(target_family = "wasm")))]
    pub(crate) fn play_all(&mut self, game: &mut Stepper<G>) -> Result<()> {
        self.find_old_joins(game);
        self.start(game)?;
        self.check_up_to(game, self.file.tape.len());
        self.divergence.take().map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Goes to just after the last cut that has a step after it, and returns that position.
    #[cfg(feature = "explorer")]
    pub(crate) fn go_to_last_cut(&mut self, game: &mut Stepper<G>) -> Result<u32> {
        self.find_old_joins(game);
        self.start(game)?;
        let at = self.file.tape.cut_before(self.file.tape.len()).at;
        self.go_to(game, at);
        self.cross_cut(game);
        Ok(at)
    }

    /// Goes to a position by the fewest steps.
    pub(super) fn go_to(&mut self, game: &mut Stepper<G>, target: u32) {
        // Past a rewind or a change, the way leads on from an earlier position. These are the cuts on it, the last
        // one first, each with the position at which the way leaves the steps that follow it.
        let mut cuts = Vec::new();
        let mut end = target;
        loop {
            let cut = self.file.tape.cut_before(end);
            let since_cut = cut.at + u32::from(cut.at > 0)..=end;
            let keyframe =
                self.keyframes.at_or_before(end.into()).map(|(at, snapshot)| (at as u32, snapshot));
            let keyframe = keyframe.filter(|(at, _)| since_cut.contains(at));
            if since_cut.contains(&self.position) && keyframe.is_none_or(|(at, _)| at <= self.position) {
                break;
            }
            if let Some((at, snapshot)) = keyframe {
                game.state.clone_from(snapshot);
                game.timestep = self.file.tape.snapshot_of(cut).timestep;
                self.position = at;
                break;
            }
            cuts.push((cut, end));
            let Some(earlier) = cut.back_to else {
                // Nowhere, so that no step runs before the cut.
                end = self.position;
                break;
            };
            end = earlier;
        }
        self.step_to(game, end);
        for (cut, end) in cuts.into_iter().rev() {
            self.enter(game, cut);
            self.step_to(game, end);
        }
    }

    fn step_to(&mut self, game: &mut Stepper<G>, end: u32) {
        while self.position < end {
            self.step(game, end);
        }
    }

    /// Follows the cut that comes before the next step, if there is one. That step must follow.
    pub(super) fn cross_cut(&mut self, game: &mut Stepper<G>) -> Option<Cut> {
        let cut = self.file.tape.cut_at(self.position).filter(|cut| cut.at > 0)?;
        if let Some(earlier) = cut.back_to {
            self.go_to(game, earlier);
        }
        self.enter(game, cut);
        Some(cut)
    }

    /// Plays the next step, on the way to `goal`. Failing to, which takes a `Deserialize` that changes its mind,
    /// counts as divergence.
    pub(super) fn step(&mut self, game: &mut Stepper<G>, goal: u32) -> Option<Requests> {
        let tape = &self.file.tape;
        let inputs = tape.read_inputs(self.position, &mut game.inputs);
        let played = inputs.map(|()| game.run(tape.length_at(self.position)));
        self.played += u32::from(self.position == self.played);
        self.position += 1;
        played
            .and_then(|requests| self.check_world(game, goal).map(|()| requests))
            .map_err(|error| self.note(error))
            .ok()
    }

    /// Unless the cut is to a stored world, the game must stand at the position that it starts from.
    fn enter(&mut self, game: &mut Stepper<G>, cut: Cut) {
        self.position = cut.at;
        game.timestep = self.file.tape.snapshot_of(cut).timestep;
        if let Err(error) = follow_cut(&self.file, &game.game, cut, &mut game.state) {
            self.note(error);
        }
    }

    /// Compares the world with the recording where that has a checksum, and keeps a keyframe where one is due.
    fn check_world(&mut self, game: &Stepper<G>, goal: u32) -> Result<()> {
        let (place, now) = (self.position.into(), &game.state);
        if let Some(recorded) = self.file.tape.checksum_at(self.position)
            && self.compares_checksums(&game.game)
            && !recorded.is_of(&now.world)?
        {
            self.note(self.difference(now.steps));
        }
        if self.keyframes.wants(place, now.steps, goal.into()) {
            let size = self.keyframes.size_of(now)?;
            self.keyframes.offer(place, now, size, goal.into());
        }
        Ok(())
    }

    fn difference(&self, last: u64) -> Error {
        let tape = &self.file.tape;
        let (place, why) = match self.position {
            0 => (
                "as soon as it is loaded".into(),
                "if a field was added or moved, raise `schema_version` and write `migrate`",
            ),
            end => (
                format!("in steps {} to {last}", tape.step_at(tape.interval_start(end) + 1)),
                "the rules or the inputs have changed, or the game is not deterministic",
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

/// Makes `state` what a cut leads to. Unless that is a stored world, `state` must be what the cut starts from.
pub(crate) fn follow_cut<G: Storable>(
    file: &GameFile,
    game: &G,
    cut: Cut,
    state: &mut Snapshot<G>,
) -> Result<()> {
    let stored = file.tape.snapshot_of(cut);
    if cut.back_to.is_none() {
        *state = load(file, game, stored)?;
    }
    state.roster = stored.roster.clone();
    if cut.change == Change::Copy { state.reload(game) } else { Ok(()) }
}

/// A migrated world goes through today's schema once, so that it plays as it will when the replay is rewritten.
pub(super) fn load<G: Storable>(file: &GameFile, game: &G, stored: &StoredSnapshot) -> Result<Snapshot<G>> {
    let snapshot = file.load(game, stored)?;
    if file.schema_version() == game.schema_version() {
        return Ok(snapshot);
    }
    StoredSnapshot::of(game, &snapshot, stored.timestep).map(|(_, copy)| copy)
}
