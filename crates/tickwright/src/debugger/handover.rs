//! What one build of a game leaves for the next, under live editing.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Bookmark;
use crate::file::{MemoryFile, ReplayWriter, StoredSnapshot};
use crate::timeline::run::Run;
use crate::{Result, Storable, Stored};

#[derive(Clone)]
pub(super) struct Handover {
    /// The whole run. Its checksums are of no world, since it is written without playing a step.
    pub(super) replay: Vec<u8>,
    pub(super) trail: Vec<u8>,
    /// A save of the world on show. It is empty if that cannot be saved.
    pub(super) present: Vec<u8>,
    pub(super) notes: Notes,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Notes {
    /// The checksum of that build's first world.
    pub(super) first_world: u64,
    /// If the debugger was open.
    pub(super) bookmark: Option<Bookmark>,
}

impl Handover {
    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder)?;
        fs::write(folder.join("replay"), &self.replay)?;
        fs::write(folder.join("trail"), &self.trail)?;
        fs::write(folder.join("present"), &self.present)?;
        Ok(fs::write(folder.join("notes"), Stored::new(&self.notes)?.as_bytes())?)
    }

    pub(super) fn read(folder: &Path) -> Result<Self> {
        Ok(Self {
            replay: fs::read(folder.join("replay"))?,
            trail: fs::read(folder.join("trail"))?,
            present: fs::read(folder.join("present"))?,
            notes: Stored::from_bytes(&fs::read(folder.join("notes"))?)?.read()?,
        })
    }
}

/// From `first_edit` on, a cut's world no longer follows from the steps before it.
pub(super) fn inputs_of<G: Storable>(game: &G, run: &Run<G>, first_edit: u64) -> Result<Vec<u8>> {
    let file = MemoryFile::new();
    let mut writer = ReplayWriter::paused(game, file.clone().into())?;
    let mut inputs = Vec::new();
    for position in 0..=run.len() {
        if let Some(cut) = run.cuts.get(&position) {
            writer.close_interval(&())?;
            match cut.link.filter(|_| (1..first_edit).contains(&position)) {
                Some(link) => link.write(&mut writer, cut.timestep, &cut.state.roster)?,
                None => writer.cut_to(&StoredSnapshot::unchecked(&cut.state, cut.timestep)?)?,
            }
            inputs.clone_from(&cut.state.inputs);
        }
        if position == run.len() {
            break;
        }
        for (input, given) in inputs.iter_mut().zip(run.inputs.of(position + 1)) {
            input.clone_from(given);
        }
        writer.push(run.length_at(position), &inputs)?;
        if writer.is_interval_full() {
            writer.close_interval(&())?;
        }
    }
    writer.end(&())?;
    Ok(file.bytes())
}
