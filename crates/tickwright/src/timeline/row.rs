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
    scratch: Vec<u8>,
    /// Whether it is just what it was before the latest fill, as it is in most steps.
    pub(crate) is_repeat: bool,
}

impl Row {
    pub(super) fn fill<G: Storable>(
        &mut self,
        timestep: Timestep,
        length: Rate,
        inputs: &[G::Input],
    ) -> Result<()> {
        let in_use = columns_in_use(timestep, inputs.len());
        (self.is_repeat, self.in_use) = (in_use == self.in_use, in_use);
        if timestep.capped && self.encoded_length != Some(length) {
            self.cells[LENGTHS].clear();
            encode_into(&mut self.cells[LENGTHS], &length.seconds())?;
            (self.encoded_length, self.is_repeat) = (Some(length), false);
        }
        // An input is encoded even if it equals the last: 0.0 equals -0.0, yet may lead to another world.
        for (cell, input) in self.cells[LENGTHS + 1..].iter_mut().zip(inputs) {
            self.scratch.clear();
            encode_into(&mut self.scratch, input)?;
            // Values are a few bytes, for which this is quicker than the call that `!=` makes.
            if cell.len() != self.scratch.len() || cell.iter().zip(&self.scratch).any(|(old, new)| old != new)
            {
                cell.clone_from(&self.scratch);
                self.is_repeat = false;
            }
        }
        Ok(())
    }

    pub(crate) fn cells(&self) -> impl Iterator<Item = (usize, &[u8])> {
        self.in_use.clone().map(|column| (column, &self.cells[column][..]))
    }
}
