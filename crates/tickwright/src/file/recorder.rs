//! Appends a replay as it is played. Whatever has been handed to the sink is a replay that opens.

use std::io::Write;

use super::chunk::{self, ChunkWriter};
use super::header::{FileKind, Header};
use super::runs::RunWriter;
use super::wire::put_varint;
use super::{MAX_FILE_BYTES, MAX_INTERVAL_STEPS, MAX_STEPS, snapshot_chunk};
use crate::state::Moment;
use crate::timeline::{COLUMNS, Row};
use crate::{Checksum, Error, ErrorKind, Game, Rate, Result};

/// An interval is closed early once its inputs take this much.
const INTERVAL_BYTES: usize = 1 << 20;

pub(crate) struct Recorder {
    sink: Box<dyn Write + Send + Sync>,
    chunks: ChunkWriter,
    columns: [RunWriter; COLUMNS],
    /// Steps like the last that the columns have yet to be told of.
    repeats: u64,
    payload: Vec<u8>,
    interval_steps: u32,
    /// The sum of the steps' `Rate::seconds`. The steps of an interval share one `Rate::steps`.
    interval_seconds: u32,
    is_interval_full: bool,
    total_steps: u32,
    total_bytes: usize,
}

impl Recorder {
    pub(crate) fn start(
        game: &impl Game,
        start: &Moment,
        sink: Box<dyn Write + Send + Sync>,
    ) -> Result<Self> {
        let mut recorder = Self {
            sink,
            chunks: Header::start_file(FileKind::Replay, game)?,
            columns: Default::default(),
            repeats: 0,
            payload: Vec::new(),
            interval_steps: 0,
            interval_seconds: 0,
            is_interval_full: false,
            total_steps: 0,
            total_bytes: 0,
        };
        recorder.cut_to(start)?;
        Ok(recorder)
    }

    /// Goes on from another moment. No interval may be open.
    pub(crate) fn cut_to(&mut self, moment: &Moment) -> Result<()> {
        self.chunks.put(chunk::SNAPSHOT, &snapshot_chunk::write(moment)?);
        self.hand_on()
    }

    /// Notes a step that is about to run. Within an interval, `row` must be the same one filled again.
    #[inline(always)]
    pub(crate) fn push(&mut self, row: &Row, length: Rate) -> Result<()> {
        if self.total_steps == MAX_STEPS {
            return Err(Error::new(
                ErrorKind::TooLarge,
                "the replay has reached the limit of 100 million steps",
            ));
        }
        if row.is_repeat && self.has_open_interval() {
            self.repeats += 1;
        } else {
            self.push_cells(row)?;
        }
        self.total_steps += 1;
        self.interval_steps += 1;
        self.interval_seconds += length.seconds();
        self.is_interval_full |=
            self.interval_seconds >= length.steps() || self.interval_steps == MAX_INTERVAL_STEPS;
        Ok(())
    }

    fn push_cells(&mut self, row: &Row) -> Result<()> {
        row.cells().try_for_each(|(_, value)| snapshot_chunk::check_input_size(value))?;
        self.push_repeats();
        row.cells().for_each(|(column, value)| self.columns[column].push(value));
        self.is_interval_full = self.columns.iter().any(|column| column.size() >= INTERVAL_BYTES);
        Ok(())
    }

    fn push_repeats(&mut self) {
        let repeats = std::mem::take(&mut self.repeats);
        self.columns.iter_mut().for_each(|column| column.repeat(repeats));
    }

    pub(crate) fn has_open_interval(&self) -> bool {
        self.interval_steps > 0
    }

    #[inline]
    pub(crate) fn is_interval_full(&self) -> bool {
        self.is_interval_full
    }

    /// Writes the open interval with the checksum of the world that it led to, or none if its last step panicked.
    pub(crate) fn close_interval(&mut self, checksum: Option<Checksum>) -> Result<()> {
        self.push_repeats();
        self.payload.clear();
        put_varint(&mut self.payload, self.interval_steps.into());
        self.columns.iter_mut().for_each(|column| column.drain_into(&mut self.payload));
        self.payload.extend(checksum.iter().flat_map(|checksum| checksum.0.to_le_bytes()));
        self.chunks.put(if checksum.is_some() { chunk::INTERVAL } else { chunk::PANICKED }, &self.payload);
        (self.interval_steps, self.interval_seconds, self.is_interval_full) = (0, 0, false);
        self.hand_on()
    }

    /// Marks the file as whole. No interval may be open.
    pub(crate) fn end(mut self) -> Result<()> {
        self.chunks.put(chunk::END, &[]);
        self.hand_on()
    }

    fn hand_on(&mut self) -> Result<()> {
        self.total_bytes += self.chunks.bytes.len();
        if self.total_bytes > MAX_FILE_BYTES {
            let message = format!("the replay has reached the limit of {} MiB", MAX_FILE_BYTES >> 20);
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        self.sink.write_all(&self.chunks.bytes)?;
        self.chunks.bytes.clear();
        Ok(self.sink.flush()?)
    }
}
