//! A save or replay that has been read, and what can be told of it without the game's code.

use std::cmp::Ordering;
use std::time::Duration;

use super::column::LENGTHS;
use super::header::{FileKind, Header};
use super::tape::Tape;
use super::{Report, StoredSnapshot, reader};
use crate::state::decode;
use crate::{Checksum, Error, ErrorKind, Result, Snapshot, Storable, Stored, Timestep};

/// A save or a replay of any game. Give it to [`Sim::load`](crate::Sim::load),
/// [`Runner::load`](crate::Runner::load) or [`Playback::new`](crate::Playback::new).
///
/// A place in a replay is a *position*: the number of steps played so far. That is not always the step's
/// number, since a recording may begin in mid-game and go on across a load or a rewind.
///
/// ```
/// use tickwright::ErrorKind;
/// use tickwright::file::{FileKind, GameFile};
/// # use tickwright::{Game, Sim, Step};
/// # struct Count;
/// # impl Game for Count {
/// #     type World = u32; type Input = (); type Effect = ();
/// #     fn update(&self, count: &mut u32, _: &mut Step<Self>) { *count += 1 }
/// # }
/// # let bytes = Sim::new(Count, 41).save()?;
///
/// let file = GameFile::from_bytes(&bytes)?;
/// assert_eq!((file.kind(), file.world().read::<u32>()?), (FileKind::Save, 41));
/// assert_eq!(GameFile::from_bytes(&bytes[..20]).unwrap_err().kind(), ErrorKind::CutShort);
/// # Ok::<(), tickwright::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GameFile {
    pub(super) header: Header,
    pub(crate) tape: Tape,
    pub(super) fault: Option<Error>,
    pub(super) report: Option<Report>,
    /// Of a report that has not been checked: worlds on the way, from which it might start as well.
    #[cfg_attr(not(feature = "internals"), expect(dead_code))]
    pub(crate) later_worlds: Vec<StoredSnapshot>,
}

impl GameFile {
    /// Reads a file. A replay that is cut or damaged after its start still opens, with a [`fault`](Self::fault).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        reader::read(bytes)
    }

    /// Whether it is a save or a replay.
    pub fn kind(&self) -> FileKind {
        self.header.kind
    }

    /// The [name](crate::Game::name) of the game that wrote it.
    pub fn game(&self) -> &str {
        &self.header.game
    }

    /// The [rules version](crate::Game::rules_version) of the game that wrote it.
    pub fn rules_version(&self) -> u32 {
        self.header.rules
    }

    /// The [schema version](crate::Game::schema_version) of its world.
    pub fn schema_version(&self) -> u32 {
        self.header.schema
    }

    /// The time step at its start.
    pub fn timestep(&self) -> Timestep {
        self.tape.start().timestep
    }

    /// The number of players at its start.
    pub fn players(&self) -> usize {
        self.tape.start().inputs.len()
    }

    /// The world of a save, or the first world of a replay.
    pub fn world(&self) -> &Stored {
        &self.tape.start().world
    }

    /// The checksum of its last world; `None` if the step that should have made it panicked.
    pub fn checksum(&self) -> Option<Checksum> {
        self.tape.checksum_at(self.tape.len())
    }

    /// The position of its end: how many steps it can play. 0 for a save.
    pub fn end(&self) -> u64 {
        self.tape.len().into()
    }

    /// The number of the step that leads to a position.
    pub fn step_at(&self, position: u64) -> u64 {
        self.tape.step_at(self.tape.limit(position))
    }

    /// The game time from its start to a position.
    pub fn time_at(&self, position: u64) -> Duration {
        self.tape.time_at(self.tape.limit(position))
    }

    /// The last position that is no more than `time` from its start.
    pub fn position_at(&self, time: Duration) -> u64 {
        self.tape.position_at(time).into()
    }

    /// What is wrong with a replay's end, if it is cut short or damaged. All that comes before is sound.
    pub fn fault(&self) -> Option<&Error> {
        self.fault.as_ref()
    }

    /// What happened, if it is a bug report.
    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }

    /// The moment that a save holds, as `game` would load it. It fails where [`Sim::load`](crate::Sim::load) does,
    /// so it tells whether a save can be used, and what is in it, without leaving the running game.
    pub fn saved_snapshot<G: Storable>(&self, game: &G) -> Result<Snapshot<G>> {
        self.header.expect(FileKind::Save, game)?;
        self.load(game, self.tape.start())
    }

    /// Fails unless it is a replay whose every world and input the game can read.
    pub(crate) fn expect_replay_of<G: Storable>(&self, game: &G) -> Result<()> {
        self.expect_any_replay_of(game)?;
        self.header.expect_rules(game)?;
        self.expect_readable(game)
    }

    pub(crate) fn expect_readable<G: Storable>(&self, game: &G) -> Result<()> {
        self.tape.stored_worlds().try_for_each(|snapshot| self.load(game, snapshot).map(drop))?;
        let mut inputs = self.tape.columns[LENGTHS + 1..].iter().flat_map(|column| column.values());
        inputs
            .try_for_each(|input| decode::<G::Input>(input).map(drop))
            .map_err(|error| error.after("a recorded input does not fit this game"))
    }

    /// Under whichever rules.
    pub(crate) fn expect_any_replay_of<G: Storable>(&self, game: &G) -> Result<()> {
        self.header.expect(FileKind::Replay, game)
    }

    /// One of its snapshots, migrated if need be, and validated.
    pub(crate) fn load<G: Storable>(&self, game: &G, stored: &StoredSnapshot) -> Result<Snapshot<G>> {
        let kind = self.kind();
        let theirs = self.header.schema;
        let ours = game.schema_version();
        let snapshot = match theirs.cmp(&ours) {
            // A replay loses nothing by being played, and its checksums tell of a change.
            Ordering::Equal => stored.read(kind == FileKind::Save && !self.header.unread)?,
            Ordering::Less => stored.migrate(game, theirs).map_err(|error| {
                error.after(format_args!("the {kind} cannot go from schema version {theirs} to {ours}"))
            })?,
            Ordering::Greater => {
                let message = format!(
                    "the {kind} has schema version {theirs} and this game has {ours}: update the game"
                );
                return Err(Error::new(ErrorKind::WrongVersion, message));
            }
        };
        game.validate(&snapshot.world)
            .map_err(|error| error.after(format_args!("the {kind}'s world is not valid")))?;
        Ok(snapshot)
    }
}
