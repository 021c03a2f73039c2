//! A snapshot without its types: what saves and replays hold.

use serde::Serialize;

use crate::roster::Roster;
use crate::{Checksum, Difference, Error, Result, Snapshot, Storable, Stored, Timestep};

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

        let steps = snapshot.steps;
        let checksum = Checksum::of(&snapshot.world)?;
        let copy =
            Snapshot { world: world_copy, steps, inputs: input_copies, roster: snapshot.roster.clone() };
        Ok((Self { timestep, steps, checksum, inputs, world, roster: copy.roster.clone() }, copy))
    }

    /// Stores a snapshot without reading it back, which takes a fraction of the time.
    #[cfg(feature = "internals")]
    pub(crate) fn unchecked<G: Storable>(snapshot: &Snapshot<G>, timestep: Timestep) -> Result<Self> {
        Ok(Self {
            timestep,
            steps: snapshot.steps,
            checksum: Checksum::of(&snapshot.world)?,
            inputs: snapshot.inputs.iter().map(Stored::unchecked).collect::<Result<_>>()?,
            world: Stored::unchecked(&snapshot.world)?,
            roster: snapshot.roster.clone(),
        })
    }

    /// Like [`of`](Self::of), for a game that goes on from the copy, beside others who compare checksums with it.
    pub(crate) fn shared<G: Storable>(
        game: &G,
        snapshot: &Snapshot<G>,
        timestep: Timestep,
    ) -> Result<(Self, Snapshot<G>)> {
        let (stored, mut copy) = Self::of(game, snapshot, timestep)?;
        let checksum = Checksum::of(&copy.world)?;
        if checksum != stored.checksum {
            check_loads_agree(&copy.world, &stored.world.read()?)?;
        }
        game.carry_over(&snapshot.world, &mut copy.world);
        Ok((Self { checksum, ..stored }, copy))
    }

    /// With `refuses_loss`, it fails if the game's type would drop a part of the world.
    pub(crate) fn read<G: Storable>(&self, refuses_loss: bool) -> Result<Snapshot<G>> {
        let misfit = |what: &str, error: Error| {
            let advice = "If its type has changed, raise `schema_version`";
            Error::new(error.kind(), format!("the stored {what} does not fit this game: {error}. {advice}"))
        };
        let world = if refuses_loss { self.world.read_whole() } else { self.world.read() };
        let inputs = self.inputs.iter().map(Stored::read).collect::<Result<_>>();
        Ok(Snapshot {
            world: world.map_err(|error| misfit("world", error))?,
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

/// A hash set that serde does not show as one, such as another crate's, has another checksum after each load.
fn check_loads_agree<W: Serialize>(one: &W, other: &W) -> Result<()> {
    if Checksum::of(one)? == Checksum::of(other)? {
        return Ok(());
    }
    let difference = Difference::first(one, other)?;
    let field =
        difference.as_ref().map(Difference::field).filter(|field| !field.is_empty()).unwrap_or("the world");
    Err(Error::invalid(format!(
        "the world cannot be shared: {field} differs from one load to the next, so no checksum would match. Look for \
         a set with no fixed order, and use a `BTreeSet`"
    )))
}

impl<G: Storable> Snapshot<G> {
    /// Replaces it with its [shared](StoredSnapshot::shared) copy, where it is known that it has one.
    pub(crate) fn reload(&mut self, game: &G) -> Result<()> {
        let mut copy = Stored::unchecked(&self.world)?.read()?;
        game.carry_over(&self.world, &mut copy);
        self.world = copy;
        for input in &mut self.inputs {
            *input = Stored::unchecked(input)?.read()?;
        }
        Ok(())
    }
}
