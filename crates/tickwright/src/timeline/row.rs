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
    encoded_length: Option<Rate>,
}

impl Row {
    pub(super) fn fill<G: Storable>(
        &mut self,
        timestep: Timestep,
        length: Rate,
        inputs: &[G::Input],
    ) -> Result<()> {
        self.in_use = columns_in_use(timestep, inputs.len());
        if timestep.capped && self.encoded_length != Some(length) {
            self.cells[LENGTHS].clear();
            encode_into(&mut self.cells[LENGTHS], &length.seconds())?;
            self.encoded_length = Some(length);
        }
        // An input is encoded even if it equals the last: 0.0 equals -0.0, yet may lead to another world.
        self.cells[LENGTHS + 1..].iter_mut().zip(inputs).try_for_each(|(cell, input)| {
            cell.clear();
            encode_into(cell, input)
        })
    }

    #[inline]
    pub(crate) fn cells(&self) -> impl Iterator<Item = (usize, &[u8])> {
        self.in_use.clone().map(|column| (column, &self.cells[column][..]))
    }
}
