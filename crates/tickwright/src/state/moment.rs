//! A snapshot without its types: what saves, replays and keyframes hold.

use super::{Checksum, Storable, Stored};
use crate::{Error, Result, Snapshot, Timestep};

#[derive(Clone, Debug)]
pub(crate) struct Moment {
    pub(crate) timestep: Timestep,
    pub(crate) steps: u64,
    /// Of the world.
    pub(crate) checksum: Checksum,
    pub(crate) inputs: Vec<Stored>,
    pub(crate) world: Stored,
}

impl Moment {
    pub(crate) fn of<G: Storable>(snapshot: &Snapshot<G>, timestep: Timestep) -> Result<Self> {
        Ok(Self {
            timestep,
            steps: snapshot.steps,
            checksum: Checksum::of(&snapshot.world)?,
            inputs: snapshot.inputs.iter().map(Stored::of).collect::<Result<_>>()?,
            world: Stored::of(&snapshot.world)?,
        })
    }

    pub(crate) fn read<G: Storable>(&self) -> Result<Snapshot<G>> {
        let misfit = |what: &str, error: Error| {
            let advice = "If its type has changed, raise `schema_version`";
            Error::new(error.kind(), format!("the stored {what} does not fit this game: {error}. {advice}"))
        };
        let inputs = self.inputs.iter().map(Stored::read).collect::<Result<_>>();
        Ok(Snapshot {
            world: self.world.read().map_err(|error| misfit("world", error))?,
            steps: self.steps,
            inputs: inputs.map_err(|error| misfit("input", error))?,
        })
    }

    /// The memory that it takes, in bytes.
    pub(crate) fn size(&self) -> usize {
        let inputs: usize = self.inputs.iter().map(|input| size_of::<Stored>() + input.0.len()).sum();
        size_of::<Self>() + inputs + self.world.0.len()
    }
}
