//! Writes a save.

use super::header::{FileKind, Header};
use super::{StoredSnapshot, chunk, snapshot_chunk};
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
    let mut chunks = Header::start_file(FileKind::Save, game, unread)?;
    chunks.put(chunk::SNAPSHOT, &snapshot_chunk::write(snapshot)?);
    chunks.put(chunk::END, &[]);
    Ok(chunks.bytes)
}
