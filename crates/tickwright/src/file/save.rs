//! Writes a save.

use super::header::{FileKind, Header};
use super::{StoredSnapshot, chunk, snapshot_chunk};
use crate::{Game, Result, Snapshot, Storable, Timestep};

pub(crate) fn write_save<G: Storable>(
    game: &G,
    snapshot: &Snapshot<G>,
    timestep: Timestep,
) -> Result<Vec<u8>> {
    write_stored_save(game, &StoredSnapshot::of(game, snapshot, timestep)?.0)
}

pub(crate) fn write_stored_save(game: &impl Game, snapshot: &StoredSnapshot) -> Result<Vec<u8>> {
    let mut chunks = Header::start_file(FileKind::Save, game)?;
    chunks.put(chunk::SNAPSHOT, &snapshot_chunk::write(snapshot)?);
    chunks.put(chunk::END, &[]);
    Ok(chunks.bytes)
}
