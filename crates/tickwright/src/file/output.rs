//! A replay file while it is written. Recordings may take turns in it, and the last one to end marks it as whole.

use std::fmt;
use std::io::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::MAX_FILE_BYTES;
use super::chunk::{self, ChunkWriter};
use crate::{Error, ErrorKind, Result};

/// Where a replay is written. Any `Write` converts into one.
///
/// Clones share the file, which is how a [`Runner`](crate::Runner)'s replay goes on through an online match. Only one
/// recording may write to it at a time.
#[derive(Clone)]
pub struct ReplayOutput(Arc<Mutex<OpenFile>>);

struct OpenFile {
    sink: Box<dyn Write + Send + Sync>,
    chunks: ChunkWriter,
    /// `None` until the first recording begins.
    header: Option<Vec<u8>>,
    bytes: usize,
    steps: u32,
    /// Nothing is written after one.
    failure: Option<Error>,
}

impl<W: Write + Send + Sync + 'static> From<W> for ReplayOutput {
    fn from(sink: W) -> Self {
        Self(Arc::new(Mutex::new(OpenFile {
            sink: Box::new(sink),
            chunks: ChunkWriter::new(chunk::VERSION),
            header: None,
            bytes: 0,
            steps: 0,
            failure: None,
        })))
    }
}

impl ReplayOutput {
    /// Begins a recording at a snapshot, and returns how many steps the file already has.
    pub(super) fn begin(&self, header: &[u8], snapshot: &[u8]) -> Result<u32> {
        let mut file = self.lock();
        match &file.header {
            None => {
                file.header = Some(header.to_vec());
                file.chunks.put(chunk::HEADER, header);
                file.write(chunk::SNAPSHOT, snapshot)?;
            }
            Some(first) if first == header => file.write(chunk::JOIN, snapshot)?,
            Some(_) => return Err(Error::invalid("a replay holds one game, and this is another")),
        }
        Ok(file.steps)
    }

    pub(super) fn write(&self, kind: u8, payload: &[u8]) -> Result<()> {
        self.lock().write(kind, payload)
    }

    pub(super) fn write_interval(&self, kind: u8, payload: &[u8], steps: u32) -> Result<()> {
        let mut file = self.lock();
        file.write(kind, payload)?;
        file.steps += steps;
        if kind == chunk::PANICKED {
            file.failure = Some(Error::invalid("update panicked"));
        }
        Ok(())
    }

    /// Marks the file as whole, unless it is empty, or has a clone through which a recording may go on.
    pub fn end(self) -> Result<()> {
        let Some(file) = Arc::into_inner(self.0) else { return Ok(()) };
        let mut file = file.into_inner().unwrap_or_else(PoisonError::into_inner);
        if file.header.is_some() { file.write(chunk::END, &[]) } else { Ok(()) }
    }

    pub(super) fn has_failed(&self) -> bool {
        self.lock().failure.is_some()
    }

    fn lock(&self) -> MutexGuard<'_, OpenFile> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl OpenFile {
    fn write(&mut self, kind: u8, payload: &[u8]) -> Result<()> {
        if self.failure.is_none() {
            self.chunks.put(kind, payload);
            self.failure = self.send_chunks().err();
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    fn send_chunks(&mut self) -> Result<()> {
        self.bytes += self.chunks.bytes.len();
        if self.bytes > MAX_FILE_BYTES {
            let message = format!("the replay has reached the limit of {} MiB", MAX_FILE_BYTES >> 20);
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        self.sink.write_all(&self.chunks.bytes)?;
        self.chunks.bytes.clear();
        Ok(self.sink.flush()?)
    }
}

impl fmt::Debug for ReplayOutput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReplayOutput").finish_non_exhaustive()
    }
}
