//! Moves a save in chunks. The receiver asks for what it lacks, so the sender keeps no state for it.

use tickwright::{Error, ErrorKind, Result};

use super::{Body, Chunk, Connections, Dropped, Fetch, Retry};
use crate::Transport;

/// The largest save that a match can start from, in bytes.
const MAX_SAVE_BYTES: usize = 8 << 20;

const CHUNK_BYTES: usize = 1024;
/// Room for a chunk and its `total`.
const PADDING: [u8; CHUNK_BYTES + 4] = [0; CHUNK_BYTES + 4];
/// How many chunks are asked for at a time. Their packets fit the buffer of an ordinary socket.
const BATCH: usize = 32;

pub(crate) fn check_size(save: &[u8]) -> Result<()> {
    if save.len() > MAX_SAVE_BYTES {
        let (size, limit) = (save.len(), MAX_SAVE_BYTES >> 20);
        let message = format!("the world takes {size} bytes as a save, and a match can send {limit} MiB");
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok(())
}

/// The answer to a request for part of `save`.
pub(crate) fn serve<'a>(save: &'a [u8], fetch: &Fetch<'_>) -> Result<Body<'a>, Dropped> {
    let Fetch { position, index, padding } = *fetch;
    let bytes = save.chunks(CHUNK_BYTES).nth(index as usize).filter(|_| padding == PADDING);
    Ok(Body::Chunk(Chunk {
        position,
        index,
        total: save.len() as u32,
        bytes: bytes.ok_or(Dropped::Damaged)?,
    }))
}

/// A peer's save, as far as it has arrived.
pub(crate) struct Download {
    pub(crate) position: u32,
    bytes: Vec<u8>,
    /// For each chunk. Until the first tells the length, there is taken to be one.
    missing: Vec<bool>,
    awaited: usize,
    retry: Retry,
}

impl Download {
    pub(crate) fn new(position: u32) -> Self {
        Self { position, bytes: Vec::new(), missing: vec![true], awaited: 0, retry: Retry::default() }
    }

    /// Returns whether the chunk was new.
    pub(crate) fn receive(&mut self, chunk: &Chunk<'_>) -> Result<bool, Dropped> {
        let (index, total) = (chunk.index as usize, chunk.total as usize);
        if chunk.position != self.position {
            return Err(Dropped::Stale);
        }
        if self.bytes.is_empty() && (1..=MAX_SAVE_BYTES).contains(&total) {
            self.bytes = vec![0; total];
            self.missing = vec![true; total.div_ceil(CHUNK_BYTES)];
        }
        let is_same_save = total == self.bytes.len();
        let place = self.bytes.chunks_mut(CHUNK_BYTES).nth(index);
        let place = place.filter(|place| is_same_save && place.len() == chunk.bytes.len());
        place.ok_or(Dropped::Damaged)?.copy_from_slice(chunk.bytes);
        let is_new = std::mem::take(&mut self.missing[index]);
        self.awaited = self.awaited.saturating_sub(is_new.into());
        Ok(is_new)
    }

    /// The whole save, once it is here. Until then, asks `peer` for more of it.
    pub(crate) fn poll<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        peer: usize,
    ) -> Option<&[u8]> {
        if self.retry.is_due(connections.now) || self.awaited == 0 {
            self.awaited = 0;
            for (index, _) in (0..).zip(&self.missing).filter(|(_, missing)| **missing).take(BATCH) {
                connections
                    .send(peer, &Body::Fetch(Fetch { position: self.position, index, padding: &PADDING }));
                self.awaited += 1;
            }
        }
        (self.awaited == 0).then_some(&self.bytes)
    }
}
