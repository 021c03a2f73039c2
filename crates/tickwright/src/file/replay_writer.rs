//! Appends a replay as it is played. Whatever has been handed to the sink is a replay that opens.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh64::xxh64;

use super::chunk;
use super::column::{LENGTHS, columns_in_use};
use super::header::{FileKind, Header};
use super::runs::RunWriter;
use super::tape::Change;
use super::wire::put_varint;
use super::{MAX_INTERVAL_STEPS, MAX_STEPS, ReplayOutput, StoredSnapshot, snapshot_chunk};
use crate::roster::Roster;
use crate::state::{encode_number, round_trip, trace};
use crate::time::StepLength;
use crate::{Checksum, Error, ErrorKind, Game, Result, Timestep};

/// An interval is closed early once its inputs take this much.
const INTERVAL_BYTES: usize = 1 << 20;

pub(crate) struct ReplayWriter {
    output: ReplayOutput,
    header: Vec<u8>,
    /// Another recording may be writing to the file, so the next snapshot begins a new one.
    is_paused: bool,
    timestep: Timestep,
    players: usize,
    /// The index of each world that the file has, by its hash.
    worlds: BTreeMap<u64, usize>,
    cells: Vec<Cell>,
    /// As many as the file has needed so far.
    columns: Vec<RunWriter>,
    payload: Vec<u8>,
    interval_steps: u32,
    /// The steps of an interval share one `per_second`.
    interval_parts: u32,
    total_steps: u32,
}

/// A column's latest value. Checking that a value comes back is slow, and most steps repeat the last.
#[derive(Default)]
struct Cell {
    trace: Option<u64>,
    bytes: Vec<u8>,
}

impl Cell {
    fn set<T: Serialize + DeserializeOwned>(&mut self, value: &T) -> Result<()> {
        let trace = Some(trace(value)?);
        if self.trace != trace {
            self.trace = None;
            round_trip(value, &mut self.bytes)?;
            snapshot_chunk::check_input_size(&self.bytes)?;
            self.trace = trace;
        }
        Ok(())
    }
}

impl ReplayWriter {
    pub(crate) fn start(
        game: &impl Game,
        start: &StoredSnapshot,
        output: impl Into<ReplayOutput>,
    ) -> Result<Self> {
        let mut writer = Self::paused(game, output.into())?;
        writer.cut_to(start)?;
        Ok(writer)
    }

    /// One that writes nothing until it is given a snapshot.
    pub(crate) fn paused(game: &impl Game, output: ReplayOutput) -> Result<Self> {
        Self::with_header(&Header::of(FileKind::Replay, game), output)
    }

    pub(super) fn with_header(header: &Header, output: ReplayOutput) -> Result<Self> {
        Ok(Self {
            output,
            header: header.encode()?,
            is_paused: true,
            timestep: Timestep::default(),
            players: 0,
            worlds: BTreeMap::new(),
            cells: Vec::new(),
            columns: Vec::new(),
            payload: Vec::new(),
            interval_steps: 0,
            interval_parts: 0,
            total_steps: 0,
        })
    }

    /// Lets another recording use the file, until this one is given a snapshot. No interval may be open.
    pub(crate) fn pause(&mut self) -> ReplayOutput {
        self.is_paused = true;
        self.output.clone()
    }

    /// Whether the file has failed under another recording.
    pub(crate) fn has_failed_while_paused(&self) -> bool {
        self.is_paused && self.output.has_failed()
    }

    /// Goes on from another snapshot. No interval may be open.
    pub(crate) fn cut_to(&mut self, snapshot: &StoredSnapshot) -> Result<()> {
        let hash = hash_of_world(snapshot);
        if self.is_paused {
            self.total_steps = self.output.begin(&self.header, &snapshot_chunk::write(snapshot)?)?;
            self.is_paused = false;
            self.worlds.clear();
            self.columns.clear();
        } else {
            let payload = snapshot_chunk::write_load(snapshot, self.worlds.get(&hash).copied())?;
            self.output.write(chunk::LOAD, &payload)?;
        }
        let next_index = self.worlds.len();
        self.worlds.entry(hash).or_insert(next_index);
        self.timestep = snapshot.timestep;
        self.players = snapshot.inputs.len();
        let columns = self.columns.len().max(columns_in_use(self.timestep, self.players).end);
        self.cells.resize_with(columns, Cell::default);
        self.columns.resize_with(columns, RunWriter::default);
        Ok(())
    }

    /// Goes on from the present world, changed if need be. No interval may be open.
    pub(crate) fn change(&mut self, change: Change, timestep: Timestep, roster: &Roster) -> Result<()> {
        if change == Change::None && timestep == self.timestep {
            return Ok(());
        }
        let payload = snapshot_chunk::write_change(change == Change::Copy, timestep, roster, self.players)?;
        self.timestep = timestep;
        self.output.write(chunk::CHANGE, &payload)
    }

    /// Goes on from a step that led here, since the last snapshot. No interval may be open, and a
    /// [`change`](Self::change) must follow, since the time step may have been another one there.
    pub(crate) fn go_back_to(&mut self, step: u64) -> Result<()> {
        self.payload.clear();
        put_varint(&mut self.payload, step);
        self.output.write(chunk::BACK, &self.payload)
    }

    /// Notes a step. On an error, the steps before it stand.
    pub(crate) fn push<I: Serialize + DeserializeOwned>(
        &mut self,
        length: StepLength,
        inputs: &[I],
    ) -> Result<()> {
        for (cell, input) in self.cells[LENGTHS + 1..].iter_mut().zip(inputs) {
            cell.set(input).map_err(|error| error.after("an input cannot be stored"))?;
        }
        self.push_cells(length, inputs.len())
    }

    #[cfg(feature = "internals")]
    pub(super) fn push_encoded<'a>(
        &mut self,
        length: StepLength,
        inputs: impl ExactSizeIterator<Item = &'a [u8]>,
    ) -> Result<()> {
        let players = inputs.len().min(self.players);
        for (cell, input) in self.cells[LENGTHS + 1..].iter_mut().zip(inputs) {
            snapshot_chunk::check_input_size(input)?;
            input.clone_into(&mut cell.bytes);
            cell.trace = None;
        }
        self.push_cells(length, players)
    }

    #[cfg(feature = "internals")]
    pub(super) fn write_extra(&mut self, kind: u8, payload: &[u8]) -> Result<()> {
        self.output.write(kind, payload)
    }

    #[inline]
    fn push_cells(&mut self, length: StepLength, players: usize) -> Result<()> {
        if self.total_steps == MAX_STEPS {
            return Err(Error::new(
                ErrorKind::TooLarge,
                "the replay has reached the limit of 100 million steps",
            ));
        }
        if self.interval_steps == MAX_INTERVAL_STEPS {
            return Err(Error::new(ErrorKind::TooLarge, "too many steps have had no checksum"));
        }
        if self.timestep.capped {
            encode_number(length.parts, &mut self.cells[LENGTHS].bytes);
        }
        for column in columns_in_use(self.timestep, players) {
            self.columns[column].push(&self.cells[column].bytes);
        }
        self.total_steps += 1;
        self.interval_steps += 1;
        self.interval_parts += length.parts;
        Ok(())
    }

    pub(crate) fn has_open_interval(&self) -> bool {
        self.interval_steps > 0
    }

    pub(crate) fn is_interval_full(&self) -> bool {
        self.interval_parts >= self.timestep.longest.per_second
            || self.interval_steps == MAX_INTERVAL_STEPS
            || self.columns.iter().any(|column| column.size() >= INTERVAL_BYTES)
    }

    /// Writes any open interval, with the checksum of the world that it led to.
    pub(crate) fn close_interval(&mut self, world: &impl Serialize) -> Result<()> {
        if !self.has_open_interval() {
            return Ok(());
        }
        self.close_interval_on(Checksum::of(world)?)
    }

    pub(super) fn close_interval_on(&mut self, checksum: Checksum) -> Result<()> {
        self.write_interval(chunk::INTERVAL, &checksum.0.to_le_bytes())
    }

    /// Writes the open interval, whose last step panicked. Nothing may follow it.
    pub(crate) fn end_in_panic(mut self) -> Result<()> {
        self.write_interval(chunk::PANICKED, &[])
    }

    /// Marks the file as whole, unless another recording goes on in it. `world` is what its last step led to.
    pub(crate) fn end(mut self, world: &impl Serialize) -> Result<()> {
        self.close_interval(world)?;
        self.output.end()
    }

    fn write_interval(&mut self, kind: u8, checksum: &[u8]) -> Result<()> {
        self.payload.clear();
        put_varint(&mut self.payload, self.interval_steps.into());
        for column in &mut self.columns {
            column.drain_into(&mut self.payload);
        }
        self.payload.extend(checksum);
        self.interval_parts = 0;
        self.output.write_interval(kind, &self.payload, std::mem::take(&mut self.interval_steps))
    }
}

fn hash_of_world(snapshot: &StoredSnapshot) -> u64 {
    xxh64(snapshot.world.as_bytes(), 0)
}
