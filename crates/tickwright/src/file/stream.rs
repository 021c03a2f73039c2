//! Reads a replay one chunk at a time, and keeps nothing of the chunks before. It is for files that are not trusted.

use std::iter::repeat_n;
use std::rc::Rc;

use serde::de::DeserializeOwned;

use super::chunk::{self, ChunkReader, damaged};
use super::column::{COLUMNS, LENGTHS, columns_in_use};
use super::header::{FileKind, Header};
use super::runs::RunReader;
use super::wire::Bytes;
use super::{MAX_INTERVAL_STEPS, StoredSnapshot, snapshot_chunk};
use crate::roster::Roster;
use crate::state::decode;
use crate::time::StepLength;
use crate::{Checksum, Error, ErrorKind, Game, Result, Timestep};

/// No recorder puts more into one column of an interval.
const COLUMN_BYTES: usize = 2 << 20;

pub(crate) enum Part<I> {
    Steps(Interval<I>),
    /// Another recording begins, on this snapshot.
    Join(StoredSnapshot),
    Change(Timestep, Roster),
    Load,
    Rewind,
    End,
}

pub(crate) struct Interval<I> {
    pub(crate) lengths: Vec<StepLength>,
    /// Each player's input to each step.
    pub(crate) players: Vec<Vec<Rc<I>>>,
    /// `None` if the last step panicked.
    pub(crate) checksum: Option<Checksum>,
}

pub(crate) struct ReplayStream<'a, I> {
    chunks: ChunkReader<'a>,
    timestep: Timestep,
    players: usize,
    lengths: RunReader<Option<StepLength>>,
    /// Each value is decoded once, however often it is repeated.
    inputs: [RunReader<Option<Rc<I>>>; COLUMNS - 1],
}

impl<'a, I: DeserializeOwned> ReplayStream<'a, I> {
    /// With the snapshot that it starts from. It must be of the game's own rules and schema.
    pub(crate) fn open(bytes: &'a [u8], game: &impl Game) -> Result<(Self, StoredSnapshot)> {
        let mut chunks = ChunkReader::new(bytes)?;
        let header = Header::read(chunks.expect(chunk::HEADER)?).ok_or_else(damaged)?;
        header.expect(FileKind::Replay, game)?;
        header.expect_rules(game)?;
        if header.schema != game.schema_version() {
            let versions =
                format!("schema version {} and this game has {}", header.schema, game.schema_version());
            return Err(Error::new(ErrorKind::WrongVersion, format!("the replay has {versions}")));
        }
        let start = snapshot_chunk::read(chunks.expect(chunk::SNAPSHOT)?).ok_or_else(damaged)?;
        let stream = Self {
            chunks,
            timestep: start.timestep,
            players: start.inputs.len(),
            lengths: RunReader::default(),
            inputs: Default::default(),
        };
        Ok((stream, start))
    }

    /// It goes on with the time step and the players of the start, whatever a part has changed.
    pub(crate) fn next(&mut self) -> Result<Part<I>> {
        let (kind, payload) = self.chunks.next()?;
        let part = match kind {
            chunk::INTERVAL | chunk::PANICKED => {
                self.read_interval(Bytes(payload), kind == chunk::INTERVAL).map(Part::Steps)
            }
            chunk::JOIN => {
                self.lengths = RunReader::default();
                self.inputs = Default::default();
                snapshot_chunk::read(payload).map(Part::Join)
            }
            chunk::CHANGE => snapshot_chunk::read_change(payload, self.players)
                .map(|(_, timestep, roster)| Part::Change(timestep, roster)),
            chunk::SNAPSHOT | chunk::LOAD => Some(Part::Load),
            chunk::BACK => Some(Part::Rewind),
            chunk::END => (payload.is_empty() && self.chunks.is_at_end()).then_some(Part::End),
            _ => None,
        };
        part.ok_or_else(damaged)
    }

    fn read_interval(&mut self, mut bytes: Bytes<'_>, has_checksum: bool) -> Option<Interval<I>> {
        let columns = columns_in_use(self.timestep, self.players);
        if bytes.0.len() > columns.len() * COLUMN_BYTES {
            return None;
        }
        let steps = bytes.varint().filter(|steps| (1..=MAX_INTERVAL_STEPS).contains(steps))? as usize;
        let longest = self.timestep.longest;
        let lengths = if columns.contains(&LENGTHS) {
            read_column(&mut self.lengths, &mut bytes, steps, |value| {
                let micros =
                    decode(value).ok().filter(|micros| (1..=u64::from(longest.parts)).contains(micros))?;
                Some(StepLength::from_micros(micros))
            })?
        } else {
            vec![longest; steps]
        };
        let mut players = Vec::new();
        for runs in &mut self.inputs[..self.players] {
            players.push(read_column(runs, &mut bytes, steps, |value| decode(value).ok().map(Rc::new))?);
        }
        let checksum = if has_checksum { Some(Checksum(u64::from_le_bytes(bytes.array()?))) } else { None };
        bytes.0.is_empty().then_some(Interval { lengths, players, checksum })
    }
}

fn read_column<T: Clone>(
    runs: &mut RunReader<Option<T>>,
    bytes: &mut Bytes<'_>,
    steps: usize,
    read: impl Fn(&[u8]) -> Option<T>,
) -> Option<Vec<T>> {
    let mut values = Vec::with_capacity(steps);
    while values.len() < steps {
        let (count, value, _) = runs.read(bytes, |value| read(value).map(Some))?;
        if count as usize > steps - values.len() {
            return None;
        }
        values.extend(repeat_n(value?, count as usize));
    }
    Some(values)
}
