//! Reads a file's chunks into a tape. It needs none of the game's code, and stops at the first fault.

use std::time::Duration;

use super::chunk::{self, ChunkReader, damaged};
use super::column::{COLUMNS, Column, LENGTHS};
use super::header::{FileKind, Header};
use super::old_joins::{Reading, Run, Stretch, TableChoice};
use super::runs::RunReader;
use super::tape::Tape;
use super::wire::Bytes;
use super::{GameFile, MAX_INTERVAL_STEPS, MAX_STEPS, Report, StoredSnapshot, snapshot_chunk};
use crate::state::{decode, is_well_formed};
use crate::{Checksum, Error, ErrorKind, Result, Stored};

pub(super) fn read(bytes: &[u8]) -> Result<GameFile> {
    let mut chunks = ChunkReader::new(bytes)?;
    let header = Header::read(chunks.expect(chunk::HEADER)?).ok_or_else(damaged)?;
    let start = snapshot_chunk::read(chunks.expect(chunk::SNAPSHOT)?).ok_or_else(damaged)?;

    let mut body = Body::new(start);
    let fault = match (body.read(&mut chunks, header.kind), header.kind) {
        (Ok(()), _) => None,
        (Err(fault), FileKind::Save) => return Err(fault),
        (Err(fault), FileKind::Replay) => {
            let step = body.tape.step_at(body.tape.len());
            let message = format!("{fault} after step {step}; the steps up to there play normally");
            Some(Error::new(fault.kind(), message).at_step(step))
        }
    };
    let extras =
        |wanted| chunks.extras.iter().filter(move |(kind, _)| *kind == wanted).map(|(_, payload)| *payload);
    let report = extras(chunk::REPORT).find_map(Report::read);
    let later_worlds = extras(chunk::LATER_WORLD).filter_map(snapshot_chunk::read).collect();
    Ok(GameFile { header, tape: body.finish(), fault, report, later_worlds })
}

struct Body {
    tape: Tape,
    // These belong to one recording, and start anew at a join.
    runs: [RunReader; COLUMNS],
    worlds: Vec<Stored>,
    /// How the tables stand, until a snapshot that may be an unmarked join.
    certain: Option<Reading>,
    is_in_stretch: bool,
}

impl Body {
    fn new(start: StoredSnapshot) -> Self {
        Self {
            worlds: vec![start.world.clone()],
            tape: Tape::new(start),
            runs: Default::default(),
            certain: Some(Reading::default()),
            is_in_stretch: false,
        }
    }

    fn read(&mut self, chunks: &mut ChunkReader<'_>, file: FileKind) -> Result<()> {
        loop {
            let (kind, payload) = chunks.next()?;
            if kind == chunk::END && payload.is_empty() && chunks.is_at_end() {
                return Ok(());
            }
            if file == FileKind::Save {
                return Err(damaged());
            }
            self.read_chunk(kind, payload).ok_or_else(damaged)?;
            if kind == chunk::PANICKED {
                return Err(Error::new(
                    ErrorKind::CutShort,
                    "the game panicked in its last step: the file ends",
                ));
            }
        }
    }

    fn read_chunk(&mut self, kind: u8, payload: &[u8]) -> Option<()> {
        match kind {
            chunk::SNAPSHOT => {
                self.cut_to(snapshot_chunk::read(payload)?, true);
                self.begin_stretch();
            }
            chunk::JOIN => {
                let start = snapshot_chunk::read(payload)?;
                self.runs = Default::default();
                self.worlds.clear();
                self.certain = Some(self.empty_tables());
                self.cut_to(start, true);
            }
            chunk::LOAD => {
                let (snapshot, is_new_world) = snapshot_chunk::read_load(payload, &self.worlds)?;
                self.cut_to(snapshot, is_new_world);
            }
            chunk::CHANGE => {
                let players = self.tape.setup_at(self.tape.len()).inputs.len();
                let (copies, timestep, roster) = snapshot_chunk::read_change(payload, players)?;
                self.tape.change(copies, timestep, roster)?;
            }
            chunk::BACK => {
                let mut bytes = Bytes(payload);
                self.tape.go_back_to(bytes.varint().filter(|_| bytes.0.is_empty())?)?;
            }
            chunk::INTERVAL | chunk::PANICKED => {
                let whole = self.tape.len();
                let Some(runs) = self.read_interval(Bytes(payload), kind == chunk::INTERVAL) else {
                    self.tape.truncate(whole);
                    return None;
                };
                self.extend_stretch(runs);
            }
            _ => return None,
        }
        Some(())
    }

    fn cut_to(&mut self, snapshot: StoredSnapshot, is_new_world: bool) {
        if is_new_world {
            self.worlds.push(snapshot.world.clone());
        }
        self.tape.cut_to(snapshot, is_new_world);
        self.is_in_stretch = false;
    }

    /// Returns its runs if it is in a stretch.
    fn read_interval(&mut self, mut bytes: Bytes<'_>, has_checksum: bool) -> Option<Vec<Run>> {
        let start = self.tape.len();
        let steps: u32 =
            bytes.varint().filter(|steps| (1..=MAX_INTERVAL_STEPS.min(MAX_STEPS - start)).contains(steps))?;
        let end = start + steps;
        let cap = self.tape.setup_at(start).timestep.cap();
        let mut runs = Vec::new();

        for index in self.tape.columns_at(start) {
            let column = &mut self.tape.columns[index];
            let mut position = start;
            while position < end {
                let values = column.value_count();
                let keep = |value: &[u8]| is_well_formed(value).then(|| column.keep(value));
                let (steps, value, slot) = self.runs[index].read(&mut bytes, keep)?;
                let is_certain = slot.is_none() || !self.is_in_stretch;
                if steps > end - position
                    || (index == LENGTHS && is_certain && !is_length(column.value(value), cap))
                {
                    return None;
                }
                let run = Run { column: index as u8, slot, index: column.start_run(position, value), values };
                if self.is_in_stretch {
                    runs.push(run);
                }
                position += steps;
            }
        }
        let checksum = if has_checksum { Some(Checksum(u64::from_le_bytes(bytes.array()?))) } else { None };
        if !bytes.0.is_empty() {
            return None;
        }
        self.tape.close_interval(end, checksum);
        Some(runs)
    }

    fn empty_tables(&self) -> Reading {
        self.tape.columns.each_ref().map(Column::value_count)
    }

    fn begin_stretch(&mut self) {
        let stretch = Stretch {
            positions: self.tape.len()..self.tape.len(),
            certain_before: self.certain.take(),
            joined: self.empty_tables(),
            runs: Vec::new(),
        };
        self.tape.stretches.push(stretch);
        self.is_in_stretch = true;
    }

    fn extend_stretch(&mut self, runs: Vec<Run>) {
        let end = self.tape.len();
        if let Some(stretch) = self.tape.stretches.last_mut().filter(|_| self.is_in_stretch) {
            stretch.positions.end = end;
            stretch.runs.extend(runs);
        }
    }

    /// Gives each stretch its likeliest reading.
    fn finish(self) -> Tape {
        let mut tape = self.tape;
        let mut choice = TableChoice::default();
        for index in 0..tape.stretch_count() {
            tape.enter_stretch(index, &mut choice);
            tape.read_stretch_as(index, &choice.readings[0]);
        }
        tape.measure_time();
        tape
    }
}

/// Whether a value is the length of a variable step under this cap.
fn is_length(value: &[u8], cap: Option<Duration>) -> bool {
    decode(value).is_ok_and(|micros| micros > 0 && Some(Duration::from_micros(micros)) <= cap)
}
