//! All that one step is given, as CBOR: its length if that varies, then each player's input.

use std::ops::Range;

use crate::state::encode_into;
use crate::{MAX_PLAYERS, Rate, Result, Storable, Timestep};

/// The column of step lengths, in microseconds. The players' columns follow it.
pub(crate) const LENGTHS: usize = 0;
pub(crate) const COLUMNS: usize = 1 + MAX_PLAYERS;

pub(crate) fn columns_in_use(timestep: Timestep, players: usize) -> Range<usize> {
    usize::from(!timestep.capped)..1 + players
}

#[derive(Debug, Default)]
pub(crate) struct Row {
    cells: [Vec<u8>; COLUMNS],
    in_use: Range<usize>,
}

impl Row {
    pub(super) fn fill<G: Storable>(
        &mut self,
        timestep: Timestep,
        length: Rate,
        inputs: &[G::Input],
    ) -> Result<()> {
        self.in_use = columns_in_use(timestep, inputs.len());
        self.in_use.clone().try_for_each(|column| {
            let cell = &mut self.cells[column];
            cell.clear();
            if column == LENGTHS {
                encode_into(cell, &length.seconds())
            } else {
                encode_into(cell, &inputs[column - 1])
            }
        })
    }

    #[inline]
    pub(crate) fn cells(&self) -> impl Iterator<Item = (usize, &[u8])> {
        self.in_use.clone().map(|column| (column, &self.cells[column][..]))
    }
}
