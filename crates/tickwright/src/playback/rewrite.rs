//! Records a replay again as it is played, under the game's present schema.

use super::cursor::Cursor;
use crate::file::{Cut, GameFile, MemoryFile, ReplayWriter, StoredSnapshot};
use crate::stepper::Stepper;
use crate::{Result, Storable};

impl<G: Storable> Cursor<G> {
    /// Returns the new file, and stands at its end. On an error it keeps the former file.
    pub(crate) fn rewrite(&mut self, game: &mut Stepper<G>) -> Result<Vec<u8>> {
        let bytes = self.record_again(game)?;
        let former = std::mem::replace(&mut self.file, GameFile::from_bytes(&bytes)?);
        self.ignores_checksums = false;
        self.start(game)?;
        self.check_up_to(game, self.file.tape.len());
        let Some((_, error)) = self.divergence.take() else { return Ok(bytes) };
        self.file = former;
        self.start(game)?;
        Err(error.after("the rewritten replay would not verify"))
    }

    fn record_again(&mut self, game: &mut Stepper<G>) -> Result<Vec<u8>> {
        self.go_to(game, 0);
        let sink = MemoryFile::new();
        let start = self.file.tape.cut_before(0);
        let end = self.file.tape.len();
        let stored = self.stored_anew(&game.game, start)?;
        let mut writer = ReplayWriter::start(&game.game, &stored, sink.clone())?;
        writer.change(start.change, game.timestep, &game.state.roster)?;
        // New checksums must not hide that the old ones failed.
        while self.position < end && self.divergence.is_none() {
            if let Some(cut) = self.cross_cut(game) {
                self.write_cut(&mut writer, game, cut)?;
            }
            let length = self.file.tape.length_at(self.position);
            self.step(game, end);
            writer.push(length, game.state.inputs())?;
            if writer.is_interval_full() || self.file.tape.cut_at(self.position).is_some() {
                writer.close_interval(&game.state.world)?;
            }
        }
        if let Some((_, error)) = &self.divergence {
            return Err(error.clone());
        }
        writer.end(&game.state.world)?;
        Ok(sink.bytes())
    }

    /// The game stands just after the cut.
    fn write_cut(&self, writer: &mut ReplayWriter, game: &Stepper<G>, cut: Cut) -> Result<()> {
        match cut.back_to {
            None => writer.cut_to(&self.stored_anew(&game.game, cut)?)?,
            Some(earlier) if earlier == cut.at => {}
            Some(_) => writer.go_back_to(cut.steps)?,
        }
        writer.change(cut.change, game.timestep, &game.state.roster)
    }

    /// The stored world that a cut starts from, in today's schema.
    fn stored_anew(&self, game: &G, cut: Cut) -> Result<StoredSnapshot> {
        let old = self.file.tape.snapshot_of(cut);
        StoredSnapshot::shared(game, &self.file.load(game, old)?, old.timestep).map(|(stored, _)| stored)
    }
}
