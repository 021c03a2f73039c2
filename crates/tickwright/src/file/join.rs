//! Two replays as one. Each CRC covers all before it, so the second one's chunks are written anew.

use super::chunk::{BACK, ChunkReader, ChunkWriter, END, INTERVAL, PANICKED, Place, SNAPSHOT};
use crate::{Error, Result};

/// One replay that plays `first`, then cuts to `second`, as for a game that was saved and continued another day.
/// It is whole if `second` is. They must be of the same game, rules and schema.
pub fn join_replays(first: &[u8], second: &[u8]) -> Result<Vec<u8>> {
    let mut join = Join::new(first, second)?;
    join.catch_up(second)?;
    Ok(join.joined.bytes)
}

/// [`join_replays`] for a `second` that is still being recorded. It reads each chunk once. It is for
/// `tickwright-window`, and no promise covers it.
#[doc(hidden)]
#[derive(Debug)]
pub struct Join {
    joined: ChunkWriter,
    in_second: Place,
}

impl Join {
    /// Takes in `first`, and the header of `second`.
    pub fn new(first: &[u8], second: &[u8]) -> Result<Self> {
        let (mut earlier, mut later) = (ChunkReader::new(first)?, ChunkReader::new(second)?);
        let header @ (kind, payload) = earlier.next()?;
        if later.next()? != header {
            return Err(Error::invalid("the replays are not of the same game, rules and schema"));
        }
        let mut joined = ChunkWriter::new();
        joined.put(kind, payload);
        while !earlier.is_at_end() {
            match earlier.next()? {
                (kind @ (SNAPSHOT | INTERVAL | BACK), payload) => joined.put(kind, payload),
                (END, _) => {}
                _ => return Err(cannot_continue()),
            }
        }
        Ok(Self { joined, in_second: later.place_in(second) })
    }

    /// Takes in what `second` has gained, and returns the joined replay so far.
    pub fn catch_up(&mut self, second: &[u8]) -> Result<&[u8]> {
        let mut later = ChunkReader::resume(second, &self.in_second)?;
        while !later.is_at_end() {
            let (kind @ (SNAPSHOT | INTERVAL | BACK | PANICKED | END), payload) = later.next()? else {
                return Err(cannot_continue());
            };
            self.joined.put(kind, payload);
            self.in_second = later.place_in(second);
        }
        Ok(&self.joined.bytes)
    }
}

fn cannot_continue() -> Error {
    Error::invalid("only a replay that ends with no panic can be continued")
}
