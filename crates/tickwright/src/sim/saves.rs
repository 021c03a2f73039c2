//! Saving and loading.

use super::Sim;
use crate::file::{GameFile, write_save, write_stored_save};
use crate::timeline::Journal;
use crate::{Result, Storable};

impl<G: Storable> Sim<G> {
    /// This moment as the bytes of a save. They are read back first: a world that would not load, or would load
    /// changed, is refused with the field and the cause.
    ///
    /// ```
    /// use tickwright::file::GameFile;
    /// # use tickwright::{Game, Sim, Step};
    /// # struct Count;
    /// # impl Game for Count {
    /// #     type World = u32; type Input = (); type Effect = ();
    /// #     fn update(&self, count: &mut u32, _: &mut Step<Self>) { *count += 1 }
    /// # }
    /// let mut sim = Sim::new(Count, 41);
    /// sim.step(&[]);
    /// let bytes = sim.save()?;
    ///
    /// let loaded = Sim::load(Count, &GameFile::from_bytes(&bytes)?)?;
    /// assert_eq!((*loaded.world(), loaded.steps()), (42, 1));
    /// # Ok::<(), tickwright::Error>(())
    /// ```
    pub fn save(&self) -> Result<Vec<u8>> {
        write_save(self.game(), self.snapshot(), self.timestep())
    }

    /// [Saves](Self::save) to a path. If that fails, a former save there stays whole.
    #[cfg(all(feature = "fs", not(target_family = "wasm")))]
    pub fn save_to(&self, path: impl AsRef<std::path::Path>) -> Result<()> {
        crate::file::write_atomically(path, &self.save()?)
    }

    /// A [save](Self::save) for others who will play on beside this game, as a host's guests do. The game goes on
    /// from the world that they load, so `#[serde(skip)]` fields are reset unless it [carries them
    /// over](crate::Game::carry_over). Its history stays.
    pub fn share(&mut self) -> Result<Vec<u8>> {
        match &mut self.journal {
            Some(journal) => journal.share(&mut self.stepper, write_stored_save),
            None => Journal::new().share(&mut self.stepper, write_stored_save),
        }
    }

    /// Goes on from a save, with its players and time step. A world of an older schema goes through
    /// [`Game::migrate`](crate::Game::migrate). Under the same schema, a save is refused if it has a field that the
    /// world's type would drop.
    pub fn load(game: G, save: &GameFile) -> Result<Self> {
        let snapshot = save.saved_snapshot(&game)?;
        Ok(Self::from_snapshot(game, snapshot, save.timestep()))
    }

    /// Goes to the moment of a save, and keeps its own time step. If the save is refused, nothing changes.
    pub fn restore_save(&mut self, save: &GameFile) -> Result<()> {
        save.saved_snapshot(self.game()).map(|snapshot| self.restore(&snapshot))
    }
}
