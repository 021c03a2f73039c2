//! The input of the players at this machine, until it is logged.

use tickwright::{Result, Storable};

use super::{Change, Entries, Log, Seat, encode, item};
use crate::party::Seats;
use crate::wire::SpanWriter;

/// A late input moves the effects of at most this many steps after it, since no more are ever guessed.
const LATENESS_LASTS: u32 = 64;
/// Pending inputs of more than this many bytes take several round trips to send.
const BACKLOG_BYTES: usize = 3000;

pub(super) struct Own<I> {
    pub(super) arrival: u32,
    pub(super) pending: Entries<I>,
    /// The input at the end of those, as every peer will read it.
    latest: I,
    /// The most steps by which a recent input has landed late, and the position at which it did.
    late: (u32, u32),
}

impl<I> Own<I> {
    /// The oldest pending input has been logged at this position.
    pub(super) fn land(&mut self, position: u32) -> Option<Change<I>> {
        let (asked, change) = self.pending.list.pop_front()?;
        let (steps, landed) = self.late;
        if position.saturating_sub(asked) >= steps || landed + LATENESS_LASTS <= position {
            self.late = (position.saturating_sub(asked), position);
        }
        Some(change)
    }
}

impl<G: Storable> Log<G> {
    /// From this position on, these seats' input is given here.
    pub(crate) fn own(&mut self, seats: Seats, arrival: u32) {
        for seat in seats.iter() {
            let own =
                || Own { arrival, pending: Entries::new(arrival), latest: G::Input::default(), late: (0, 0) };
            self.seats[seat].own.get_or_insert_with(own);
        }
    }

    /// Whether a player here has yet to give its input for the step that leads to `position`.
    pub(crate) fn awaits_own(&self, seat: usize, position: u32) -> bool {
        self.seats[seat].own.as_ref().is_some_and(|own| own.pending.through < position)
    }

    pub(crate) fn has_own(&self) -> bool {
        self.seats.iter().any(|seat| seat.own.is_some())
    }

    /// By how many steps their recent inputs have been put off, or will be, because the host did not wait for them.
    pub(crate) fn lateness(&self, confirmed: u32) -> u32 {
        let lateness = |seat: &Seat<_>| {
            let Own { pending, late: (steps, landed), .. } = seat.own.as_ref()?;
            let coming = pending
                .list
                .iter()
                .zip(1..)
                .map(|((asked, _), nth)| (seat.log.through + nth).saturating_sub(*asked));
            coming.chain((landed + LATENESS_LASTS > confirmed).then_some(*steps)).max()
        };
        if self.is_patient { 0 } else { self.seats.iter().filter_map(lateness).max().unwrap_or(0) }
    }

    pub(crate) fn is_backlogged(&self) -> bool {
        let pending = self.seats.iter().flat_map(|seat| &seat.own).flat_map(|own| &own.pending.list);
        let bytes = |(_, change): &(u32, Change<_>)| {
            if let Change::Input(_, stored) = change { stored.as_bytes().len() } else { 0 }
        };
        pending.map(bytes).sum::<usize>() > BACKLOG_BYTES
    }

    /// Leaves their input up to `position` to prediction.
    pub(crate) fn skip_to(&mut self, game: &G, position: u32) {
        for Own { pending, latest, .. } in self.seats.iter_mut().filter_map(|seat| seat.own.as_mut()) {
            while pending.through < position {
                *latest = game.predict(latest);
                pending.through += 1;
            }
        }
    }

    /// Asks for each one's input for the step that leads to `position`, unless that is settled. `input` is given
    /// their number here, and in the match.
    pub(crate) fn give(
        &mut self,
        game: &G,
        position: u32,
        mut input: impl FnMut(usize, usize) -> G::Input,
    ) -> Result<()> {
        let owned =
            self.seats.iter_mut().enumerate().filter_map(|(player, seat)| Some((player, seat.own.as_mut()?)));
        for (nth, (player, own)) in owned.enumerate().filter(|(_, (_, own))| own.pending.through < position) {
            let input = input(nth, player);
            own.latest = game.predict(&own.latest);
            if input != own.latest {
                // Play what the others will read, which is not always what was written.
                let (decoded, stored) = encode(&input)?;
                own.latest = decoded;
                own.pending.push(position, Change::Input(own.latest.clone(), stored));
            }
            own.pending.through = position;
        }
        Ok(())
    }

    pub(crate) fn write_pending(&self, spans: &mut SpanWriter) {
        for (player, Seat { log, own, .. }) in self.seats.iter().enumerate() {
            if let Some(Own { pending, .. }) = own {
                let from =
                    pending.list.front().map_or(log.through.min(pending.through - 1), |(at, _)| at - 1);
                spans.put(
                    player,
                    (from, pending.through),
                    pending.list.iter().map(|entry| item(entry, false)),
                );
            }
        }
    }
}
