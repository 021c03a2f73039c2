//! A snapshot without its types: what saves and replays hold.

use crate::roster::Roster;
use crate::{Checksum, Error, Result, Snapshot, Storable, Stored, Timestep};

#[derive(Clone, Debug)]
pub(crate) struct StoredSnapshot {
    pub(crate) timestep: Timestep,
    pub(crate) steps: u64,
    /// Of the world.
    pub(crate) checksum: Checksum,
    pub(crate) inputs: Vec<Stored>,
    pub(crate) world: Stored,
    pub(crate) roster: Roster,
}

impl StoredSnapshot {
    /// Stores a snapshot if it would load equal, and returns it as it would load.
    pub(crate) fn of<G: Storable>(
        game: &G,
        snapshot: &Snapshot<G>,
        timestep: Timestep,
    ) -> Result<(Self, Snapshot<G>)> {
        let refused = |error: Error| error.after("the world cannot be stored");
        let (world, world_copy) = Stored::with_copy(&snapshot.world).map_err(refused)?;
        game.validate(&world_copy)
            .map_err(|error| refused(error.after("`validate` would refuse to load it")))?;
        let inputs = snapshot.inputs.iter().map(Stored::with_copy).collect::<Result<_>>();
        let (inputs, input_copies) = inputs.map_err(|error| error.after("an input cannot be stored"))?;

        let (steps, checksum) = (snapshot.steps, Checksum::of(&snapshot.world)?);
        let copy =
            Snapshot { world: world_copy, steps, inputs: input_copies, roster: snapshot.roster.clone() };
        Ok((Self { timestep, steps, checksum, inputs, world, roster: copy.roster.clone() }, copy))
    }

    /// Like [`of`](Self::of), for a game that goes on from the copy.
    pub(crate) fn of_adopted<G: Storable>(
        game: &G,
        snapshot: &Snapshot<G>,
        timestep: Timestep,
    ) -> Result<(Self, Snapshot<G>)> {
        let (stored, copy) = Self::of(game, snapshot, timestep)?;
        Ok((Self { checksum: Checksum::of(&copy.world)?, ..stored }, copy))
    }

    pub(super) fn read<G: Storable>(&self) -> Result<Snapshot<G>> {
        let misfit = |what: &str, error: Error| {
            let advice = "If its type has changed, raise `schema_version`";
            Error::new(error.kind(), format!("the stored {what} does not fit this game: {error}. {advice}"))
        };
        let inputs = self.inputs.iter().map(Stored::read).collect::<Result<_>>();
        Ok(Snapshot {
            world: self.world.read().map_err(|error| misfit("world", error))?,
            steps: self.steps,
            inputs: inputs.map_err(|error| misfit("input", error))?,
            roster: self.roster.clone(),
        })
    }

    pub(super) fn migrate<G: Storable>(&self, game: &G, schema_version: u32) -> Result<Snapshot<G>> {
        Ok(Snapshot {
            world: game.migrate(schema_version, &self.world)?,
            steps: self.steps,
            // The input type may have changed too. Forgetting what was held costs at most one false press.
            inputs: self.inputs.iter().map(|input| input.read().unwrap_or_default()).collect(),
            roster: self.roster.clone(),
        })
    }
}
