//! Records a replay again as it is played, under the game's present schema.

use super::cursor::Cursor;
use crate::file::{GameFile, MemoryFile, ReplayWriter, StoredSnapshot};
use crate::{Result, Storable};

impl<G: Storable> Cursor<G> {
    /// Returns the new file, and stands at its end. On an error it keeps the former file.
    pub(super) fn rewrite(&mut self) -> Result<Vec<u8>> {
        let bytes = self.record_again()?;
        let former = self.replace_file(GameFile::from_bytes(&bytes)?);
        self.play_to(self.file.tape.len());
        let Some((_, error)) = self.divergence.take() else { return Ok(bytes) };
        self.replace_file(former);
        Err(error.after("the rewritten replay would not verify"))
    }

    fn record_again(&mut self) -> Result<Vec<u8>> {
        self.go_to(0);
        let (sink, end) = (MemoryFile::new(), self.file.tape.len());
        let mut writer = ReplayWriter::start(self.sim.game(), &self.stored_cut(0)?, Box::new(sink.clone()))?;
        while self.position < end {
            match self.cross_cut() {
                Some(cut) if self.file.tape.is_rewind(cut) => writer.go_back_to(cut.steps)?,
                Some(cut) => writer.cut_to(&self.stored_cut(cut.at)?)?,
                None => {}
            }
            let length = self.file.tape.length_at(self.position);
            self.step(end);
            writer.push(length, self.sim.snapshot().inputs())?;
            if writer.is_interval_full() || self.file.tape.cut_at(self.position).is_some() {
                writer.close_interval(self.sim.world())?;
            }
        }
        writer.end(self.sim.world())?;
        // New checksums must not hide that the old ones failed.
        self.divergence.as_ref().map_or_else(|| Ok(sink.bytes()), |(_, error)| Err(error.clone()))
    }

    /// The whole world that the steps from `position` on start from, in today's schema.
    fn stored_cut(&self, position: u32) -> Result<StoredSnapshot> {
        let (game, old) =
            (self.sim.game(), self.file.tape.snapshot_of(self.file.tape.cut_before(position + 1)));
        StoredSnapshot::of_adopted(game, &self.file.load(game, old)?, old.timestep).map(|(stored, _)| stored)
    }

    fn replace_file(&mut self, file: GameFile) -> GameFile {
        let former = std::mem::replace(&mut self.file, file);
        self.keyframes.clear();
        // From nowhere, so that the start is loaded.
        self.position = u32::MAX;
        self.go_to(0);
        former
    }
}
