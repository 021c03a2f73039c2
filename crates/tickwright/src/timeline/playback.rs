//! Plays a replay: in real time, by seeking, or as fast as it goes to verify it.

use std::fmt;
use std::time::Duration;

use super::keyframes::Keyframes;
use super::{LENGTHS, seek};
use crate::file::GameFile;
use crate::state::{Moment, decode};
use crate::{
    Checksum, Clock, Difference, Error, Frame, Game, Presenter, Requests, Result, Sim, Storable, Timestep,
};

const DEFAULT_BUDGET: usize = 32 << 20;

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
    file: GameFile,
    position: u32,
    keyframes: Keyframes,
    clock: Clock,
    presenter: Presenter<G>,
    divergence: Option<(u32, Error)>,
}

impl<G: Storable> Playback<G> {
    /// Stands at the start of a replay. It is refused if it is of another game, rules or schema.
    pub fn new(game: G, replay: GameFile) -> Result<Self> {
        replay.expect_replay_of(&game)?;
        let tape = &replay.tape;
        for cut in tape.cuts() {
            game.validate(&cut.read::<G>()?.world)
                .map_err(|error| error.after("the replay's world is not valid"))?;
        }
        for input in tape.columns[LENGTHS + 1..].iter().flat_map(|column| column.values()) {
            decode::<G::Input>(input)
                .map_err(|error| error.after("a recorded input does not fit this game"))?;
        }
        let sim = Sim::from_snapshot(game, tape.start().read()?).with_timestep(replay.timestep());
        let mut playback = Self {
            position: 0,
            keyframes: Keyframes::new(DEFAULT_BUDGET),
            clock: Clock::new(Timestep::fixed(replay.timestep().longest)),
            presenter: Presenter::new(sim.world()),
            divergence: None,
            sim,
            file: replay,
        };
        playback.check_world()?;
        playback.time_next_step();
        Ok(playback)
    }

    /// Lets `elapsed` pass, plays the steps that fall due, and returns what to draw.
    pub fn frame(&mut self, elapsed: Duration) -> Frame<'_, G> {
        self.presenter.begin_frame();
        self.clock.advance(elapsed);
        while !self.is_finished() && self.clock.next_step().is_some() {
            if let Some(requests) = self.play_step(true) {
                self.presenter.deliver(self.sim.effects());
                requests.apply_to(&mut self.clock);
            }
            self.time_next_step();
        }
        if self.is_finished() {
            self.clock.stall();
        }
        self.latest_frame()
    }

    /// Goes to a position, or to the end if it is past that. No effects are delivered.
    ///
    /// Steps that have been played once leave keyframes, so a later seek runs only a few.
    pub fn seek(&mut self, position: u64) {
        let target = self.file.tape.limit(position);
        match seek::approach(&mut self.sim, &self.file.tape, &self.keyframes, self.position, target) {
            Ok(position) => self.position = position,
            Err(error) => return self.note(error),
        }
        self.play_silently_to(target);
    }

    /// Plays all of the replay from its start. It fails if the world differs from the recording, naming the
    /// first interval in which it does, or if the file is not whole.
    pub fn verify(&mut self) -> Result<()> {
        self.seek(0);
        self.play_silently_to(self.file.tape.len());
        self.divergence().or(self.file.fault()).cloned().map_or(Ok(()), Err)
    }

    /// Plays this and another replay side by side from their starts, and fails at the first step and field in
    /// which their worlds differ. The other may be the same file under other rules.
    pub fn compare<H: Storable>(&mut self, other: &mut Playback<H>) -> Result<()> {
        for position in 0..=self.file.end().min(other.file.end()) {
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
        self.keyframes.set_budget(bytes);
    }

    fn play_silently_to(&mut self, target: u32) {
        while self.position < target {
            self.play_step(false);
        }
        self.presenter.jump(self.sim.world());
        self.clock.cancel_requests();
        self.time_next_step();
    }

    /// Plays the next step. Failing to, which takes a `Deserialize` that changes its mind, counts as divergence.
    fn play_step(&mut self, drawn: bool) -> Option<Requests> {
        let played = self.run_step(drawn);
        self.position += 1;
        played
            .and_then(|requests| self.check_world().map(|()| requests))
            .map_err(|error| self.note(error))
            .ok()
    }

    fn run_step(&mut self, drawn: bool) -> Result<Requests> {
        if let Some(cut) = self.file.tape.cut_at(self.position).filter(|_| self.position > 0) {
            seek::enter(&mut self.sim, cut)?;
            self.presenter.jump_in_frame(self.sim.world());
            self.clock.cancel_requests();
        }
        if drawn {
            self.presenter.set_previous(self.sim.world());
        }
        seek::step(&mut self.sim, &self.file.tape, self.position)
    }

    /// Compares the world with the recording where that has a checksum, and keeps a keyframe where one is due.
    fn check_world(&mut self) -> Result<()> {
        let tape = &self.file.tape;
        if let Some(recorded) = tape.checksum_at(self.position)
            && Checksum::of(self.sim.world())? != recorded
        {
            let last = self.sim.steps();
            let place = match self.position {
                0 => "as soon as it is loaded".into(),
                end => format!("in steps {} to {last}", tape.step_at(tape.interval_start(end) + 1)),
            };
            let why = "the rules or the inputs have changed, or the game is not deterministic";
            self.note(Error::diverged(last, format!("the world differs from the recording {place}: {why}")));
        }
        if self.keyframes.wants(self.position) {
            self.keyframes.insert(self.position, Moment::of(&self.sim.state, self.sim.timestep)?);
        }
        Ok(())
    }

    fn note(&mut self, error: Error) {
        if self.divergence.as_ref().is_none_or(|(earliest, _)| self.position < *earliest) {
            self.divergence = Some((self.position, error));
        }
    }

    /// Makes the clock wait as long for the next step as that step lasted.
    fn time_next_step(&mut self) {
        if !self.is_finished()
            && let Ok(length) = seek::length_at(&self.file.tape, self.position)
        {
            self.clock.set_timestep(Timestep::fixed(length));
        }
    }
}

impl<G: Game> Playback<G> {
    /// The latest frame again, for drawing from `&self`. Its effects are the same ones: handle them only once.
    pub fn latest_frame(&self) -> Frame<'_, G> {
        self.presenter.frame(self.sim.world(), self.clock.alpha())
    }

    /// How many steps of the replay have been played.
    pub fn position(&self) -> u64 {
        self.position.into()
    }

    /// Whether it stands at the replay's end.
    pub fn is_finished(&self) -> bool {
        self.position == self.file.tape.len()
    }

    /// The earliest place, among those played so far, where the world differs from the recording.
    pub fn divergence(&self) -> Option<&Error> {
        self.divergence.as_ref().map(|(_, error)| error)
    }

    /// The replay.
    pub fn file(&self) -> &GameFile {
        &self.file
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
            .field("position", &self.position)
            .field("end", &self.file.end())
            .finish_non_exhaustive()
    }
}
