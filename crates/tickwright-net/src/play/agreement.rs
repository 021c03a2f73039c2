//! Compares the peers' confirmed worlds. Guests report a checksum in every packet, and the host judges.

use tickwright::{MAX_PLAYERS, Result, Storable};

use super::timeline::Timeline;
use crate::Options;
use crate::wire::{Check, HOST};

/// Only every so many worlds are hashed. The others are kept, and hashed if a desync is to be traced.
const CHECK_EVERY: u32 = 8;

/// How many moments a timeline keeps. An agreement takes three trips, each of which may be as long as the
/// lead. With fewer than two leads, peers who wait for room might never reach another.
pub(super) fn moments_needed(options: Options) -> u32 {
    3 * options.lead() + 2 * CHECK_EVERY + 4
}

#[derive(Default)]
pub(super) struct Agreement {
    /// On the host: each guest's latest position and checksum.
    reports: [(u32, u32); MAX_PLAYERS],
    /// On a guest: how far the host has confirmed, and how far all agree.
    host_confirmed: u32,
    host_agreed: u32,
}

impl Agreement {
    pub(super) fn receive(&mut self, from: usize, check: Check) {
        match check {
            Check::Sum { position, sum } => self.reports[from] = self.reports[from].max((position, sum)),
            Check::Progress { confirmed, agreed } if from == HOST => {
                self.host_confirmed = self.host_confirmed.max(confirmed);
                self.host_agreed = self.host_agreed.max(agreed);
            }
            _ => {}
        }
    }

    pub(super) fn check<G: Storable>(
        &self,
        timeline: &mut Timeline<G>,
        from: usize,
        to: usize,
    ) -> Result<Check> {
        // A guest reports only what the host can judge at once.
        let position = timeline.confirmed.min(self.host_confirmed) / CHECK_EVERY * CHECK_EVERY;
        Ok(match (from, to) {
            (HOST, _) => Check::Progress { confirmed: timeline.confirmed, agreed: timeline.agreed },
            (_, HOST) if position > timeline.agreed => Check::Sum { position, sum: timeline.sum(position)? },
            _ => Check::None,
        })
    }

    /// Moves the timeline's agreement on, or returns a guest and a position at which its world is not the host's.
    pub(super) fn judge<G: Storable>(
        &self,
        timeline: &mut Timeline<G>,
        player: usize,
    ) -> Result<Option<(usize, u32)>> {
        let mut agreed = if player == HOST { u32::MAX } else { self.host_agreed };
        for guest in (1..timeline.sim().players()).filter(|_| player == HOST) {
            let (position, sum) = self.reports[guest];
            let is_known = (timeline.agreed + 1..=timeline.confirmed).contains(&position);
            if is_known && timeline.sum(position)? != sum {
                return Ok(Some((guest, position)));
            }
            agreed = agreed.min(if is_known { position } else { timeline.agreed });
        }
        if agreed > timeline.agreed {
            timeline.agree(agreed);
        }
        Ok(None)
    }
}
