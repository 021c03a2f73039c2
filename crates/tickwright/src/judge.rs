//! Plays a replay that is not trusted. Only its inputs count: every world in it is compared, and none is used.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::file::{Interval, Part, ReplayStream, StoredSnapshot};
use crate::trial::{Trial, message_of};
use crate::{Difference, Error, ErrorKind, Sim, Snapshot, Storable, Stored, Timestep};

/// Why [`Sim::judge`] has refused a replay. Each `step` is numbered as the game counts it.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants explain their fields")]
pub enum Refusal {
    /// It is damaged or cut short, or is not a replay of this game, its rules and its schema.
    File(Error),
    /// It starts from another world, step or set of players. The text says what differs.
    OtherStart(String),
    /// It has another time step.
    OtherTimestep,
    /// After this step, the game was loaded or edited, or its players or time step changed.
    Cut { step: u64 },
    /// After this step, the game was rewound.
    Rewind { step: u64 },
    /// It goes on after this step, in which the game quit.
    AfterEnd { step: u64 },
    /// It has more steps than were allowed.
    TooLong,
    /// By this step, its inputs have led to another world than it says.
    Differs { step: u64 },
    /// The game panicked in this step.
    Panic { step: u64, message: String },
}

impl<G: Storable> Sim<G> {
    /// Plays the inputs of a replay that is not trusted, from where this simulation stands, and returns the world that
    /// they lead to. The simulation stays as it is.
    ///
    /// The replay must start here, and be one unbroken run of at most `most_steps`. A panic is a refusal, unless the
    /// build aborts on one. The time taken grows only with `most_steps` and the size of the file.
    ///
    /// ```
    /// # use tickwright::file::MemoryFile;
    /// # use tickwright::{Game, Refusal, Sim, Step};
    /// # struct Sum;
    /// # impl Game for Sum {
    /// #     type World = u32; type Input = bool; type Effect = ();
    /// #     fn update(&self, sum: &mut u32, step: &mut Step<Self>) { *sum += u32::from(*step.input(0)) }
    /// # }
    /// let (mut player, file) = (Sim::new(Sum, 999_999), MemoryFile::new());
    /// player.record(file.clone())?;
    /// player.step(&[true]);
    /// player.stop_recording()?;
    ///
    /// let server = Sim::new(Sum, 0);
    /// assert!(matches!(server.judge(&file.bytes(), 3600), Err(Refusal::OtherStart(_))));
    /// # Ok::<(), tickwright::Error>(())
    /// ```
    pub fn judge(&self, replay: &[u8], most_steps: u64) -> Result<G::World, Refusal> {
        let (_, start) = StoredSnapshot::shared(self.game(), self.snapshot(), self.timestep())?;
        let mut judge = Judge {
            game: self.game(),
            timestep: self.timestep(),
            trial: Trial::new(start),
            steps_left: most_steps,
            has_quit: false,
            unfollowed_at: None,
        };
        // The game's own `Deserialize` may panic too.
        catch_unwind(AssertUnwindSafe(|| judge.play(replay))).unwrap_or_else(|panic| {
            Err(Refusal::Panic { step: judge.step().saturating_add(1), message: message_of(&*panic) })
        })?;
        Ok(judge.trial.state.world)
    }
}

struct Judge<'a, G: Storable> {
    game: &'a G,
    timestep: Timestep,
    trial: Trial<G>,
    steps_left: u64,
    has_quit: bool,
    /// The last step after which the player's game went on from a copy of its world, as it does when an autosave starts
    /// another recording. That is no cut unless it has changed play, so it is passed over.
    unfollowed_at: Option<u64>,
}

impl<G: Storable> Judge<'_, G> {
    fn step(&self) -> u64 {
        self.trial.state.steps
    }

    fn play(&mut self, replay: &[u8]) -> Result<(), Refusal> {
        let (mut stream, start) = ReplayStream::open(replay, self.game)?;
        if start.timestep != self.timestep {
            return Err(Refusal::OtherTimestep);
        }
        if let Some(difference) = difference(&self.trial.state, &start)? {
            return Err(Refusal::OtherStart(difference));
        }
        let mut compared_at = self.step();
        let mut changed_at = None;
        loop {
            let step = self.step();
            let changes_nothing = match stream.next()? {
                Part::End => return Ok(()),
                Part::Rewind => return Err(Refusal::Rewind { step }),
                Part::Steps(interval) => {
                    self.play_interval(&interval)?;
                    continue;
                }
                Part::Load => false,
                Part::Change(timestep, roster) => {
                    changed_at.replace(step) != Some(step)
                        && timestep == self.timestep
                        && roster == self.trial.state.roster
                }
                // Without a step between them, any number of worlds could be sent to be compared.
                Part::Join(snapshot) => {
                    std::mem::replace(&mut compared_at, step) != step
                        && snapshot.timestep == self.timestep
                        && difference(&self.trial.state, &snapshot)?.is_none()
                }
            };
            if !changes_nothing {
                return Err(Refusal::Cut { step });
            }
            self.unfollowed_at = Some(step);
        }
    }

    fn play_interval(&mut self, interval: &Interval<G::Input>) -> Result<(), Refusal> {
        self.steps_left =
            self.steps_left.checked_sub(interval.lengths.len() as u64).ok_or(Refusal::TooLong)?;
        for (index, &length) in interval.lengths.iter().enumerate() {
            let step = self.step();
            if self.has_quit {
                return Err(Refusal::AfterEnd { step });
            }
            let inputs = interval.players.iter().map(|inputs| &*inputs[index]);
            let requests = self.trial.run(self.game, inputs, length);
            self.has_quit = requests.map_err(|message| Refusal::Panic { step: step + 1, message })?.quit();
        }
        let Some(checksum) = interval.checksum else {
            return Err(Error::new(ErrorKind::CutShort, "the file ends with a panic").into());
        };
        match (checksum.is_of(&self.trial.state.world)?, self.unfollowed_at) {
            (true, _) => Ok(()),
            (false, Some(step)) => Err(Refusal::Cut { step }),
            (false, None) => Err(Refusal::Differs { step: self.step() }),
        }
    }
}

/// The first thing in which a file's snapshot is not ours.
fn difference<G: Storable>(ours: &Snapshot<G>, theirs: &StoredSnapshot) -> crate::Result<Option<String>> {
    if theirs.steps != ours.steps {
        return Ok(Some(format!("it starts at step {}, not {}", theirs.steps, ours.steps)));
    }
    if theirs.inputs.len() != ours.inputs.len() || theirs.roster != ours.roster {
        return Ok(Some("the players differ".into()));
    }
    let world = Stored::unchecked(&ours.world)?;
    // Decoding may take many times the memory of the bytes.
    if theirs.world.as_bytes().len() > 2 * world.as_bytes().len() + 1024 {
        return Ok(Some("its world is far larger".into()));
    }
    let Ok(theirs) = theirs.read::<G>(false) else {
        return Ok(Some("its world does not fit this game".into()));
    };
    if theirs.inputs != ours.inputs {
        return Ok(Some("other buttons are held".into()));
    }
    Ok(Difference::first(&theirs.world, &ours.world)?.map(|difference| difference.to_string()))
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::File(error)
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::File(error) => error,
            other => Self::invalid(other.to_string()),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(error) => error.fmt(f),
            Self::OtherStart(difference) => write!(f, "the replay has another start: {difference}"),
            Self::OtherTimestep => f.write_str("the replay has another time step"),
            Self::Cut { step } => write!(f, "the game was loaded or changed after step {step}"),
            Self::Rewind { step } => write!(f, "the game was rewound after step {step}"),
            Self::AfterEnd { step } => {
                write!(f, "the replay goes on after the game has ended in step {step}")
            }
            Self::TooLong => f.write_str("the replay has more steps than are allowed"),
            Self::Differs { step } => {
                write!(f, "by step {step}, the inputs lead to another world than the replay says")
            }
            Self::Panic { step, message } => write!(f, "the game panics in step {step}: {message}"),
        }
    }
}

impl std::error::Error for Refusal {}
