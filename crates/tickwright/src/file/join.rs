//! Two replays as one. Each CRC covers all before it, so the second one's chunks are written anew.

#![cfg_attr(not(feature = "internals"), allow(unreachable_pub))]

use super::chunk::{self, ChunkReader, ChunkWriter, END, JOIN, PANICKED, Place, SNAPSHOT, damaged};
use super::header::{FileKind, Header};
use crate::{Error, Result};

/// One replay that plays `first`, then cuts to `second`, as for a game that was saved and continued another day.
/// It is whole if `second` is. They must be of the same game, rules and schema.
pub fn join_replays(first: &[u8], second: &[u8]) -> Result<Vec<u8>> {
    let mut join = Join::new(first, second, usize::MAX)?;
    join.catch_up(second)?;
    Ok(join.joined.bytes)
}

/// [`join_replays`] for a `second` that is still being recorded. It reads each chunk once.
#[derive(Debug)]
pub struct Join {
    joined: ChunkWriter,
    in_second: Place,
}

impl Join {
    /// Takes in `first`, and the start of `second`. If `first` was itself joined, its oldest recordings are left out
    /// until it takes no more than `most_bytes`. Its last recording always stays.
    pub fn new(first: &[u8], second: &[u8], most_bytes: usize) -> Result<Self> {
        let mut earlier = ChunkReader::new(first)?;
        let mut later = ChunkReader::new(second)?;
        let header @ (kind, payload) = earlier.next()?;
        Header::read(payload).ok_or_else(damaged)?.expect_kind(FileKind::Replay)?;
        if later.next()? != header {
            return Err(Error::invalid("the replays are not of the same game, rules and schema"));
        }
        let (SNAPSHOT, second_start) = later.next()? else { return Err(damaged()) };
        let begin = || {
            let mut joined = ChunkWriter::new(chunk::VERSION);
            joined.put(kind, payload);
            joined
        };
        let mut joined = begin();
        let mut kept_from = 0;
        while !earlier.is_at_end() {
            let offset = earlier.place_in(first).offset;
            match earlier.next()? {
                (JOIN, start) if first.len() - kept_from > most_bytes => {
                    joined = begin();
                    joined.put(SNAPSHOT, start);
                    kept_from = offset;
                }
                (kind, payload) if chunk::is_play(kind) => joined.put(kind, payload),
                (END, _) => {}
                _ => return Err(cannot_continue()),
            }
        }
        joined.put(JOIN, second_start);
        Ok(Self { joined, in_second: later.place_in(second) })
    }

    /// Takes in what `second` has gained, and returns the joined replay so far.
    pub fn catch_up(&mut self, second: &[u8]) -> Result<&[u8]> {
        let mut later = ChunkReader::resume(second, &self.in_second)?;
        while !later.is_at_end() {
            let (kind, payload) = later.next()?;
            if !chunk::is_play(kind) && !matches!(kind, PANICKED | END) {
                return Err(damaged());
            }
            self.joined.put(kind, payload);
            self.in_second = later.place_in(second);
        }
        Ok(&self.joined.bytes)
    }
}

fn cannot_continue() -> Error {
    Error::invalid("only a replay that ends with no panic can be continued")
}
