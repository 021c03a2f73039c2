//! Plays a replay: in real time, by seeking, or as fast as it goes to verify it.

mod clip;
mod cursor;
mod old_joins;
mod rewrite;

use std::fmt;
use std::time::Duration;

pub(crate) use self::cursor::Cursor;
#[cfg(feature = "debugger")]
pub(crate) use self::cursor::follow_cut;
use crate::file::GameFile;
use crate::{
    Checksum, Clock, Difference, Error, ErrorKind, Frame, Game, Presenter, Requests, Result, Sim, Span,
    Storable, Timestep,
};

/// Further ahead than this, a frame at a given time is a jump, and has no effects.
const MOST_STEPS_FOLLOWED: u64 = 256;

/// A replay being played. It has a [`Runner`](crate::Runner)'s shape, with the file as its input, so effects,
/// hit stops and slow motion all happen as they did.
///
/// ```
/// use tickwright::Playback;
/// use tickwright::file::{GameFile, MemoryFile};
/// # use tickwright::{Game, Sim, Step};
/// # struct Sum;
/// # impl Game for Sum {
/// #     type World = u32; type Input = u32; type Effect = ();
/// #     fn update(&self, sum: &mut u32, step: &mut Step<Self>) { *sum += step.input(0) }
/// # }
///
/// let (mut sim, file) = (Sim::new(Sum, 0), MemoryFile::new());
/// sim.record(file.clone())?;
/// for input in 1..=100 {
///     sim.step(&[input]);
/// }
/// sim.stop_recording()?;
///
/// let mut playback = Playback::new(Sum, GameFile::from_bytes(&file.bytes())?)?;
/// playback.verify()?;
/// assert_eq!(*playback.sim().world(), 5050);
/// playback.seek(4);
/// assert_eq!(*playback.sim().world(), 10);
/// # Ok::<(), tickwright::Error>(())
/// ```
pub struct Playback<G: Game> {
    sim: Sim<G>,
    cursor: Cursor<G>,
    clock: Clock,
    presenter: Presenter<G>,
    /// In place of the clock's, after a frame at a given time.
    alpha: Option<f32>,
    /// How far a rewind has gone past the position, which is less than a step.
    rewound: Duration,
}

impl<G: Storable> Playback<G> {
    /// Stands at the start of a replay. It is refused if it is of another game or other rules. Worlds of an older
    /// schema go through [`Game::migrate`].
    pub fn new(game: G, replay: GameFile) -> Result<Self> {
        let clock = Clock::new(Timestep::every(replay.timestep().longest));
        replay.expect_replay_of(&game)?;
        let start = cursor::load(&replay, &game, replay.tape.start())?;
        let mut sim = Sim::from_snapshot(game, start, replay.timestep());
        let mut cursor = Cursor::new(replay);
        cursor.find_old_joins(&mut sim.stepper);
        cursor.start(&mut sim.stepper)?;
        let mut playback = Self {
            clock,
            presenter: Presenter::new(sim.world()),
            sim,
            cursor,
            alpha: None,
            rewound: Duration::ZERO,
        };
        playback.time_next_step();
        Ok(playback)
    }

    /// Lets `elapsed` pass, plays the steps that fall due, and returns what to draw.
    pub fn frame(&mut self, elapsed: Duration) -> Frame<'_, G> {
        self.presenter.begin_frame();
        self.alpha = None;
        self.clock.advance(elapsed);
        while !self.is_finished() && self.clock.next_step().is_some() {
            if let Some(requests) = self.step() {
                requests.apply_to(&mut self.clock);
            }
            self.time_next_step();
        }
        if self.is_finished() {
            self.clock.stall();
        }
        self.latest_frame()
    }

    /// The frame that stands `time` of game time from the replay's start, or at its end. It leaves its own clock,
    /// hit stops and slow motion aside.
    ///
    /// For a ghost, give it the live game's blended time, such as `frame.blend(|world| world.lap_seconds)`. It then
    /// keeps in step through every pause, hit stop, slow motion and rewind.
    pub fn frame_at(&mut self, time: impl Span) -> Frame<'_, G> {
        let (time, file) = (time.to_duration(), self.file());
        let goal = (file.position_at(time.saturating_sub(Duration::from_nanos(1))) + 1).min(file.end());
        let [from, to] = [goal.saturating_sub(1), goal].map(|position| file.time_at(position));
        let is_blended = self.alpha.is_some() || self.position() < goal;
        if !is_blended || !(self.position()..=self.position() + MOST_STEPS_FOLLOWED).contains(&goal) {
            self.seek(goal.saturating_sub(1));
        }
        self.presenter.begin_frame();
        while self.position() < goal {
            self.step();
        }
        self.time_next_step();
        self.alpha =
            Some(if time < to { time.saturating_sub(from).div_duration_f32(to - from) } else { 1.0 });
        self.latest_frame()
    }

    fn step(&mut self) -> Option<Requests> {
        // A change of players or time step leaves the world where it is.
        if self.cursor.cross_cut(&mut self.sim.stepper).is_some_and(|cut| cut.back_to != Some(cut.at)) {
            self.presenter.jump_in_frame(self.sim.world());
            self.clock.cancel_requests();
        }
        self.presenter.set_previous(self.sim.world());
        let requests = self.cursor.step(&mut self.sim.stepper, self.cursor.position + 1)?;
        self.presenter.deliver(self.sim.effects());
        Some(requests)
    }

    /// Goes to a position, or to the end if it is past that. No effects are delivered.
    ///
    /// The first seek past a step plays it, so [`divergence`](Self::divergence) tells of any difference before the
    /// position. Steps that have been played once leave keyframes, so a later seek runs only a few.
    pub fn seek(&mut self, position: u64) {
        let position = self.file().tape.limit(position);
        self.cursor.seek(&mut self.sim.stepper, position);
        self.land();
    }

    /// Goes back by a `span` of game time. Spans that are shorter than a step add up.
    pub fn rewind(&mut self, span: impl Span) {
        let time = self.file().time_at(self.position()).saturating_sub(self.rewound);
        let goal = time.saturating_sub(span.to_duration());
        let mut position = self.file().position_at(goal);
        if self.file().time_at(position) < goal {
            position += 1;
        }
        self.seek(position.min(self.position()));
        self.rewound = self.file().time_at(self.position()).saturating_sub(goal);
    }

    /// Plays all of the replay from its start. If the world differs from the recording, it stops at the end of the
    /// first interval in which it does, and fails with that. It also fails if the file is not whole, or if its
    /// checksums [cannot be compared](Self::compares_checksums).
    pub fn verify(&mut self) -> Result<()> {
        let end = self.file().tape.len();
        self.cursor.go_to(&mut self.sim.stepper, 0);
        self.cursor.check_up_to(&mut self.sim.stepper, end);
        self.land();
        let outdated = (!self.compares_checksums()).then(|| {
            let theirs = self.file().schema_version();
            let ours = self.sim().game().schema_version();
            let why =
                format!("it has schema version {theirs} and this game has {ours}. Rewrite it to verify it");
            Error::new(
                ErrorKind::WrongVersion,
                format!("the replay plays, but its checksums cannot be compared: {why}"),
            )
        });
        self.divergence().or(self.file().fault()).cloned().or(outdated).map_or(Ok(()), Err)
    }

    /// Whether play is checked against the recording. It is not for a replay of an older schema, whose checksums
    /// are of the world's former type.
    pub fn compares_checksums(&self) -> bool {
        self.cursor.compares_checksums(self.sim.game())
    }

    /// Plays the replay, and returns it recorded anew under the game's present schema, so that it verifies again.
    /// From then on this plays the new file. One that is cut short or damaged is rewritten as far as it is sound.
    ///
    /// The new checksums vouch for today's play, not for the original: keep the rules as they were. A replay whose
    /// checksums can be compared, and differ, is refused.
    pub fn rewrite(&mut self) -> Result<Vec<u8>> {
        let rewritten = self.cursor.rewrite(&mut self.sim.stepper);
        self.land();
        rewritten
    }

    /// Plays this and another replay side by side from their starts, and fails at the first step and field in
    /// which their worlds differ. The other may be the same file under other rules.
    pub fn compare<H: Storable>(&mut self, other: &mut Playback<H>) -> Result<()> {
        for position in 0..=self.cursor.file.end().min(other.cursor.file.end()) {
            self.seek(position);
            other.seek(position);
            if Checksum::of(self.sim.world())? != Checksum::of(other.sim.world())?
                && let Some(difference) = Difference::first(self.sim.world(), other.sim.world())?
            {
                return Err(Error::diverged(
                    self.sim.steps(),
                    format!("step {}: {difference}", self.sim.steps()),
                ));
            }
        }
        Ok(())
    }

    /// Sets the memory that keyframes may take, 32 MiB by default. Less makes seeks slower.
    pub fn set_memory_budget(&mut self, bytes: usize) {
        self.cursor.keyframes.set_budget(bytes, self.cursor.position.into());
    }

    fn land(&mut self) {
        self.alpha = None;
        self.rewound = Duration::ZERO;
        self.announce_jump();
        self.clock.cancel_requests();
        self.time_next_step();
    }

    /// Makes the clock wait as long for the next step as that step lasted.
    fn time_next_step(&mut self) {
        if !self.is_finished() {
            self.clock.set_timestep(Timestep::every(self.file().tape.length_at(self.cursor.position)));
        }
    }
}

impl<G: Game> Playback<G> {
    /// The latest frame again, for drawing from `&self`. Its effects are the same ones: handle them only once.
    pub fn latest_frame(&self) -> Frame<'_, G> {
        self.presenter.frame(self.sim.world(), self.alpha.unwrap_or(self.clock.alpha()))
    }

    /// Makes the next frame say that it has jumped.
    pub(crate) fn announce_jump(&mut self) {
        self.presenter.jump(self.sim.world());
    }

    /// How many steps of the replay have been played.
    pub fn position(&self) -> u64 {
        self.cursor.position.into()
    }

    /// Whether it stands at the replay's end.
    pub fn is_finished(&self) -> bool {
        self.cursor.position == self.cursor.file.tape.len()
    }

    /// The earliest place where the world differs from the recording, up to the furthest position that it has reached.
    pub fn divergence(&self) -> Option<&Error> {
        self.cursor.divergence.as_ref().map(|(_, error)| error)
    }

    /// The replay.
    pub fn file(&self) -> &GameFile {
        &self.cursor.file
    }

    /// The simulation.
    pub fn sim(&self) -> &Sim<G> {
        &self.sim
    }

    /// The clock, for its figures.
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// The clock, to pause, single-step or change the speed.
    pub fn clock_mut(&mut self) -> &mut Clock {
        &mut self.clock
    }
}

impl<G: Game> fmt::Debug for Playback<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playback")
            .field("position", &self.cursor.position)
            .field("end", &self.cursor.file.end())
            .finish_non_exhaustive()
    }
}
