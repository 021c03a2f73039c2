//! How the host writes the logs.

use tickwright::Storable;

use super::own::Own;
use super::{Change, Log, Seat, decode, encode};
use crate::party::Seats;
use crate::wire::{Dropped, Item, Progress, SpanReader};

/// No guest that keeps the rules has input for a step this far past the host's.
const MAX_LEAD: u32 = 256;

impl<G: Storable> Log<G> {
    /// Logs a coming or going at `position`, or at the next free one, and returns which.
    pub(crate) fn push(&mut self, seat: usize, position: u32, change: Change<G::Input>) -> u32 {
        let seat = &mut self.seats[seat];
        seat.heard = seat.log.push(position, change);
        self.has_news = true;
        seat.heard
    }

    /// Logs that a seat's player lets go of everything, at `position` or at the next free one.
    pub(crate) fn release(&mut self, seat: usize, position: u32) {
        // An input that cannot be stored ends the match on the machine that gives it.
        if let Ok((idle, stored)) = encode(&G::Input::default()) {
            self.push(seat, position, Change::Input(idle, stored));
        }
    }

    /// Has every peer go through a save before the host's next input, and returns the position of that.
    pub(crate) fn share(&mut self) -> u32 {
        let hosts_log = self.hosts_log();
        let log = &mut self.seats[hosts_log].log;
        if log.after(log.through).next().is_none() {
            log.list.push_back((log.through + 1, Change::Share));
        }
        log.through + 1
    }

    /// Takes a seat's input up to `position` to be as predicted.
    pub(crate) fn close(&mut self, seat: usize, position: u32) {
        let log = &mut self.seats[seat].log;
        log.through = log.through.max(position);
    }

    /// Logs the input of the host's own players, which is given up to `position`.
    pub(crate) fn log_own(&mut self, position: u32) {
        self.close(self.hosts_log(), position);
        for Seat { log, own, .. } in &mut self.seats {
            if let Some(Own { pending, .. }) = own {
                for (position, change) in pending.list.drain(..) {
                    log.push(position, change);
                }
                log.through = log.through.max(pending.through);
            }
        }
    }

    /// Logs what is new among a guest's pending inputs. Each of its packets begins with the oldest, and says how far it
    /// `has` the logs.
    pub(crate) fn receive_pending(
        &mut self,
        spans: &[u8],
        seats: Seats,
        has: &Progress,
        current: u32,
    ) -> Result<(), Dropped> {
        let mut spans = SpanReader::new(spans);
        while let Some((player, _)) = spans.span()? {
            let Seat { log, heard, inherited, .. } =
                self.seats.get_mut(player).filter(|_| seats.contains(player)).ok_or(Dropped::Damaged)?;
            if has[player] < *inherited {
                // The former host may have logged some of these already.
                spans.skip_entries()?;
                continue;
            }
            loop {
                match spans.entry()? {
                    (position, _) if position.max(log.through) > current + MAX_LEAD => {
                        return Err(Dropped::Damaged);
                    }
                    (position, Item::End) => {
                        *heard = position.max(*heard);
                        log.through = position.max(log.through);
                        break;
                    }
                    (position, Item::Input(_)) if position <= *heard => {}
                    (position, Item::Input(bytes)) => {
                        log.push(position, decode(bytes).ok_or(Dropped::Damaged)?);
                        *heard = position;
                        self.has_news = true;
                    }
                    _ => return Err(Dropped::Damaged),
                }
            }
        }
        Ok(())
    }

    /// Goes on with the logs of a former host.
    pub(crate) fn inherit(&mut self) {
        for seat in &mut self.seats {
            seat.heard = 0;
            seat.inherited = seat.log.through;
        }
    }
}
