//! Writes a bug report from values that are already encoded, so it runs none of the game's code.

use super::column::LENGTHS;
use super::header::Header;
use super::{GameFile, MemoryFile, ReplayWriter, Report, ReportCause, StoredSnapshot, chunk, snapshot_chunk};
use crate::time::StepLength;
use crate::{Checksum, Result, Stored};

pub(crate) struct ReportWriter {
    writer: ReplayWriter,
    file: MemoryFile,
    ends_in_panic: bool,
    /// Of the world after the last step. It closes an interval, unless that is to end in a panic.
    checksum: Option<Checksum>,
}

impl ReportWriter {
    pub(crate) fn start(header: &Header, report: &Report, start: &StoredSnapshot) -> Result<Self> {
        let file = MemoryFile::new();
        let mut writer = ReplayWriter::with_header(header, file.clone().into())?;
        writer.cut_to(start)?;
        writer.write_extra(chunk::REPORT, Stored::unchecked(report)?.as_bytes())?;
        let ends_in_panic = matches!(report.cause, ReportCause::UpdatePanic | ReportCause::OtherPanic);
        Ok(Self { writer, file, ends_in_panic, checksum: None })
    }

    pub(crate) fn add_later_world(&mut self, world: &StoredSnapshot) -> Result<()> {
        self.writer.write_extra(chunk::LATER_WORLD, &snapshot_chunk::write(world)?)
    }

    pub(crate) fn push<'a>(
        &mut self,
        length: StepLength,
        inputs: impl ExactSizeIterator<Item = &'a [u8]>,
        checksum: Option<Checksum>,
    ) -> Result<()> {
        if let Some(former) = std::mem::replace(&mut self.checksum, checksum) {
            self.writer.close_interval_on(former)?;
        }
        self.writer.push_encoded(length, inputs)
    }

    pub(crate) fn finish(mut self) -> Result<Vec<u8>> {
        match self.checksum {
            Some(checksum) if !self.ends_in_panic => self.writer.close_interval_on(checksum)?,
            _ => {}
        }
        if self.writer.has_open_interval() {
            self.writer.end_in_panic()?
        } else {
            self.writer.end(&())?
        }
        Ok(self.file.bytes())
    }
}

impl GameFile {
    /// This report from one of its worlds on, with no later worlds.
    pub(crate) fn report_from(&self, start: &StoredSnapshot, report: &Report) -> Result<Vec<u8>> {
        let mut writer = ReportWriter::start(&self.header, report, start)?;
        let tape = &self.tape;
        for position in tape.limit(start.steps.saturating_sub(tape.start().steps))..tape.len() {
            let columns = &tape.columns[LENGTHS + 1..tape.columns_at(position).end];
            let inputs = columns.iter().map(|column| column.at(position));
            writer.push(tape.length_at(position), inputs, tape.checksum_at(position + 1))?;
        }
        writer.finish()
    }
}
