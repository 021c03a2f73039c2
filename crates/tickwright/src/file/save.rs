//! Writes a save.

use super::chunk::{self, ChunkWriter};
use super::header::{FileKind, Header};
use super::{StoredSnapshot, snapshot_chunk};
use crate::roster::Roster;
use crate::state::Unchecked;
use crate::{Result, Snapshot, Storable, Stored, Timestep};

pub(crate) fn write_save<G: Storable>(
    game: &G,
    snapshot: &Snapshot<G>,
    timestep: Timestep,
) -> Result<Vec<u8>> {
    write_stored_save(game, &StoredSnapshot::of(game, snapshot, timestep)?.0)
}

pub(crate) fn write_stored_save<G: Storable>(game: &G, snapshot: &StoredSnapshot) -> Result<Vec<u8>> {
    let unread = snapshot.world.read_whole::<G::World>().is_err();
    assemble(&Header { unread, ..Header::of(FileKind::Save, game) }, snapshot)
}

fn assemble(header: &Header, snapshot: &StoredSnapshot) -> Result<Vec<u8>> {
    // Version 2 has all that a save for up to four needs, so a player who goes back to an older build can load it.
    let mut chunks = ChunkWriter::new(if snapshot.inputs.len() <= 4 { 2 } else { chunk::VERSION });
    chunks.put(chunk::HEADER, &header.encode()?);
    chunks.put(chunk::SNAPSHOT, &snapshot_chunk::write(snapshot)?);
    chunks.put(chunk::END, &[]);
    Ok(chunks.bytes)
}

/// A save that has yet to be read back. That is most of a save's work, and it can be done on another thread.
/// See [`Runner::begin_save`](crate::Runner::begin_save).
#[derive(Debug)]
#[doc(hidden)]
pub struct UncheckedSave {
    header: Header,
    timestep: Timestep,
    steps: u64,
    inputs: Vec<Stored>,
    world: Unchecked,
    roster: Roster,
}

impl UncheckedSave {
    pub(crate) fn of<G: Storable>(game: &G, snapshot: &Snapshot<G>, timestep: Timestep) -> Result<Self> {
        game.validate(&snapshot.world)?;
        Ok(Self {
            header: Header::of(FileKind::Save, game),
            timestep,
            steps: snapshot.steps,
            inputs: snapshot.inputs.iter().map(Stored::new).collect::<Result<_>>()?,
            world: Unchecked::of(&snapshot.world)?,
            roster: snapshot.roster.clone(),
        })
    }

    /// The bytes of the save, if the world comes back from them exactly. With `None`, save in the usual way, which
    /// accepts a harmless difference and names any other.
    pub fn check(self) -> Option<Vec<u8>> {
        let Self { header, timestep, steps, inputs, world, roster } = self;
        let (world, checksum, unread) = world.check()?;
        assemble(
            &Header { unread, ..header },
            &StoredSnapshot { timestep, steps, checksum, inputs, world, roster },
        )
        .ok()
    }
}
