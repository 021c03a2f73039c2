//! Writes a save.

use super::chunk::{self, ChunkWriter};
use super::header::{FileKind, Header};
use super::{StoredSnapshot, snapshot_chunk};
use crate::{Result, Snapshot, Storable, Timestep};

pub(crate) fn write_save<G: Storable>(
    game: &G,
    snapshot: &Snapshot<G>,
    timestep: Timestep,
) -> Result<Vec<u8>> {
    write_stored_save(game, &StoredSnapshot::of(game, snapshot, timestep)?.0)
}

pub(crate) fn write_stored_save<G: Storable>(game: &G, snapshot: &StoredSnapshot) -> Result<Vec<u8>> {
    let unread = snapshot.world.read_whole::<G::World>().is_err();
    // Version 2 has all that a save for up to four needs, so a player who goes back to an older build can load it.
    let mut chunks = ChunkWriter::new(if snapshot.inputs.len() <= 4 { 2 } else { chunk::VERSION });
    chunks.put(chunk::HEADER, &Header::encode(FileKind::Save, game, unread)?);
    chunks.put(chunk::SNAPSHOT, &snapshot_chunk::write(snapshot)?);
    chunks.put(chunk::END, &[]);
    Ok(chunks.bytes)
}
