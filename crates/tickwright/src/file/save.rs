//! Saving and loading.

use super::header::{FileKind, Header};
use super::{GameFile, chunk, snapshot_chunk};
use crate::state::Moment;
use crate::{Error, ErrorKind, Result, Runner, Sim, Snapshot, Storable};

impl<G: Storable> Sim<G> {
    /// This moment as the bytes of a save.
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
        let mut chunks = Header::start_file(FileKind::Save, &self.game)?;
        chunks.put(chunk::SNAPSHOT, &snapshot_chunk::write(&Moment::of(&self.state, self.timestep)?)?);
        chunks.put(chunk::END, &[]);
        Ok(chunks.bytes)
    }

    /// Goes on from a save, with its players and time step. A world of an older schema goes through
    /// [`Game::migrate`](crate::Game::migrate).
    pub fn load(game: G, save: &GameFile) -> Result<Self> {
        let snapshot = snapshot_of(save, &game)?;
        Ok(Self::from_snapshot(game, snapshot).with_timestep(save.timestep()))
    }
}

impl<G: Storable> Runner<G> {
    /// Goes to the moment of a save, and keeps the time step. On an error nothing changes.
    pub fn load(&mut self, save: &GameFile) -> Result<()> {
        self.restore(&snapshot_of(save, self.sim.game())?);
        Ok(())
    }
}

fn snapshot_of<G: Storable>(save: &GameFile, game: &G) -> Result<Snapshot<G>> {
    save.header.expect(FileKind::Save, game)?;
    let (moment, theirs, ours) = (save.tape.start(), save.schema_version(), game.schema_version());
    if theirs > ours {
        let message =
            format!("the save has schema version {theirs} and this game has {ours}: update the game");
        return Err(Error::new(ErrorKind::WrongVersion, message));
    }
    let snapshot = if theirs == ours {
        moment.read()?
    } else {
        let failed = |error: Error| {
            error.after(format_args!("the save cannot go from schema version {theirs} to {ours}"))
        };
        Snapshot {
            world: game.migrate(theirs, &moment.world).map_err(failed)?,
            steps: moment.steps,
            // The input type may have changed too. Forgetting what was held costs at most one false press.
            inputs: moment.inputs.iter().map(|input| input.read().unwrap_or_default()).collect(),
        }
    };
    game.validate(&snapshot.world).map_err(|error| error.after("the save's world is not valid"))?;
    Ok(snapshot)
}
