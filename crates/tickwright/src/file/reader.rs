//! Reads a file's chunks into a tape. It needs none of the game's code, and stops at the first fault.

use std::time::Duration;

use super::chunk::{self, ChunkReader, damaged};
use super::header::{FileKind, Header};
use super::runs::RunReader;
use super::tape::{COLUMNS, Interval, LENGTHS, Tape};
use super::wire::Bytes;
use super::{MAX_INTERVAL_STEPS, MAX_STEPS, snapshot_chunk};
use crate::state::{decode, is_well_formed};
use crate::{Checksum, Error, ErrorKind, Result};

/// With the fault that ended a replay early, if one did.
pub(super) fn read(bytes: &[u8]) -> Result<(Header, Tape, Option<Error>)> {
    let mut chunks = ChunkReader::new(bytes)?;
    let mut expect = |wanted| {
        chunks.next().and_then(|(kind, payload)| (kind == wanted).then_some(payload).ok_or_else(damaged))
    };
    let header = Header::read(expect(chunk::HEADER)?).ok_or_else(damaged)?;
    let start = snapshot_chunk::read(expect(chunk::SNAPSHOT)?).ok_or_else(damaged)?;

    let mut body = Body { tape: Tape::new(start), runs: Default::default() };
    let fault = match (body.read(&mut chunks, header.kind), header.kind) {
        (Ok(()), _) => None,
        (Err(fault), FileKind::Save) => return Err(fault),
        (Err(fault), FileKind::Replay) => {
            let step = body.tape.step_at(body.tape.len());
            let message = format!("{fault} after step {step}; the steps up to there play normally");
            Some(Error::new(fault.kind(), message).at_step(step))
        }
    };
    Ok((header, body.tape, fault))
}

struct Body {
    tape: Tape,
    runs: [RunReader; COLUMNS],
}

impl Body {
    fn read(&mut self, chunks: &mut ChunkReader<'_>, file: FileKind) -> Result<()> {
        loop {
            match (chunks.next()?, file) {
                ((chunk::END, []), _) if chunks.is_at_end() => return Ok(()),
                ((chunk::SNAPSHOT, payload), FileKind::Replay) => {
                    self.tape.cut_to(snapshot_chunk::read(payload).ok_or_else(damaged)?);
                }
                ((chunk::BACK, payload), FileKind::Replay) => {
                    let mut bytes = Bytes(payload);
                    let step = bytes.varint().filter(|_| bytes.0.is_empty());
                    step.and_then(|step| self.tape.go_back_to(step)).ok_or_else(damaged)?;
                }
                ((kind @ (chunk::INTERVAL | chunk::PANICKED), payload), FileKind::Replay) => {
                    let whole = self.tape.len();
                    if self.read_interval(Bytes(payload), kind == chunk::INTERVAL).is_none() {
                        self.tape.truncate(whole);
                        return Err(damaged());
                    }
                    if kind == chunk::PANICKED {
                        return Err(Error::new(
                            ErrorKind::CutShort,
                            "the game panicked in its last step: the file ends",
                        ));
                    }
                }
                _ => return Err(damaged()),
            }
        }
    }

    fn read_interval(&mut self, mut bytes: Bytes<'_>, has_checksum: bool) -> Option<()> {
        let start = self.tape.len();
        let steps =
            bytes.varint().filter(|steps| (1..=MAX_INTERVAL_STEPS.min(MAX_STEPS - start)).contains(steps))?;
        let end = start + steps;
        let cut = self.tape.cut_before(end);
        let timestep = self.tape.snapshot_of(cut).timestep;
        let mut variable_time = Duration::ZERO;

        for index in self.tape.columns_at(start) {
            let column = &mut self.tape.columns[index];
            let mut position = start;
            while position < end {
                let keep = |value: &[u8]| is_well_formed(value).then(|| column.keep(value));
                let (run, value) =
                    self.runs[index].read(&mut bytes, keep).filter(|(run, _)| *run <= end - position)?;
                column.start_run(position, value);
                if index == LENGTHS {
                    let length = Duration::from_micros(decode(column.value(value)).ok()?);
                    variable_time +=
                        Some(length).filter(|_| !length.is_zero() && Some(length) <= timestep.cap())? * run;
                }
                position += run;
            }
        }
        let checksum = if has_checksum { Some(Checksum(u64::from_le_bytes(bytes.array()?))) } else { None };
        let fixed_time = |position: u32| {
            timestep.rate().map_or(Duration::ZERO, |rate| rate.time_of((position - cut.at).into()))
        };
        let time = self.tape.duration() + variable_time + fixed_time(end) - fixed_time(start);
        bytes.0.is_empty().then(|| self.tape.close_interval(Interval { end, time, checksum }))
    }
}
