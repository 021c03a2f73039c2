//! The host lets guests in and out of a match that is under way.
//!
//! A late guest waits for the next save that all peers go on from, fetches it, and runs the log since. Once it has
//! caught up, its players arrive.

use std::sync::Arc;
use std::time::Duration;

use tickwright::{MAX_PLAYERS, Storable};

use super::Match;
use super::log::{Change, MAX_LAG};
use crate::Transport;
use crate::lobby::{has_room_to_watch, send_seat};
use crate::party::Seats;
use crate::wire::{
    Body, Connections, Dropped, Goodbye, HOST, Packet, Peer, Ready, Reason, Stage, check_size,
};

/// Each save costs every peer some time.
const SHARE_EVERY: Duration = Duration::from_secs(1);
/// Stands in a goodbye for a guest with no player in the match.
const NO_PLAYER: u8 = MAX_PLAYERS as u8;

#[derive(Default)]
pub(super) struct Admission {
    /// What the match began from. A caller loads it to learn whether it can play.
    pub(super) first_save: Vec<u8>,
    /// The secret of each seat's last guest, and whether that guest dropped, so that the seat is kept.
    claims: [Option<(String, bool)>; MAX_PLAYERS],
    next_share: Duration,
}

impl Admission {
    pub(super) fn new(first_save: Vec<u8>) -> Self {
        Self { first_save, ..Self::default() }
    }
}

impl<G: Storable> Match<G> {
    /// Logs who is there for the first step.
    pub(super) fn open_seats<T: Transport>(&mut self, connections: &Connections<T>) {
        for seat in 0..self.rollback.sim().players() {
            let guest =
                connections.peers.iter().find(|peer| peer.seats.contains(seat)).map(|peer| &peer.party);
            let data = guest
                .or(connections.seats.contains(seat).then_some(&connections.party))
                .map(|party| &party.data[..]);
            let before = self.rollback.sim().snapshot();
            match data {
                _ if data == before.is_present(seat).then(|| before.data(seat)) => self.log.close(seat, 1),
                Some(data) => drop(self.log.push(seat, 1, Change::Arrive(data.into()))),
                None => drop(self.log.push(seat, 1, Change::Leave)),
            }
        }
        self.log.own(connections.seats, 1);
    }

    pub(super) fn handle_join<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        from: &T::Address,
        (packet, ready): (&Packet<'_>, Ready<'_>),
    ) -> Result<(), Dropped> {
        if let Some(known) = packet.sender.filter(|known| connections.peers[*known].call == ready.call) {
            send_seat(connections, known, 0, self.options);
            return Ok(());
        }
        let party = ready.party()?;
        let former = connections
            .peers
            .iter()
            .position(|peer| peer.is_replaced_by(&party) && self.goes_on_without(peer));
        if packet.sender.is_some() && packet.sender != former {
            return Err(connections.refuse(from, packet));
        }
        if let Some(former) = former {
            self.disconnect(connections, former, Reason::Silent);
        }

        let seats = self.seats_for(connections, &party.secret, party.players);
        let Some(seats) = seats.filter(|_| party.players > 0 || has_room_to_watch(connections, self.options))
        else {
            return Err(connections.refuse(from, packet));
        };
        let peer = Peer::new(from.clone(), ready.call, party, Some(connections.now));
        connections.peers.push(Peer {
            seats,
            stage: Stage::AwaitingSave,
            has: [self.rollback.confirmed; MAX_PLAYERS],
            ..peer
        });
        Ok(())
    }

    /// The seats that this secret had before, and then others that are free.
    fn seats_for<T: Transport>(
        &self,
        connections: &Connections<T>,
        secret: &str,
        players: usize,
    ) -> Option<Seats> {
        let is_own =
            |seat: usize| self.admission.claims[seat].as_ref().is_some_and(|(owner, _)| owner == secret);
        let is_free = |&seat: &usize| {
            let is_kept =
                self.admission.claims[seat].as_ref().is_some_and(|(_, is_kept)| *is_kept) && !is_own(seat);
            let is_taken = connections.seats.contains(seat)
                || connections.peers.iter().any(|peer| peer.seats.contains(seat));
            self.options.drop_in().is_some() && !is_kept && !is_taken
        };
        let mut free: Vec<usize> = (0..self.rollback.sim().players()).filter(is_free).collect();
        free.sort_by_key(|seat| !is_own(*seat));
        Some(free.get(..players)?.iter().copied().collect())
    }

    fn goes_on_without<A>(&self, guest: &Peer<A>) -> bool {
        self.options.drop_in().is_some() || guest.player().is_none()
    }

    /// Lets go of the guests that have gone or fallen too far behind, unless the match cannot go on without them.
    pub(super) fn disconnect_lost_guests<T: Transport>(&mut self, connections: &mut Connections<T>) {
        for index in (0..connections.peers.len()).rev() {
            let peer = &connections.peers[index];
            let has = peer.has[..self.rollback.sim().players()].iter().min().copied().unwrap_or(0);
            let is_lost = peer.silence(connections.now) >= self.options.timeout()
                || has + MAX_LAG < self.rollback.confirmed;
            match peer.goodbye.map(|goodbye| goodbye.reason).or(is_lost.then_some(Reason::Silent)) {
                Some(reason) if self.goes_on_without(peer) => self.disconnect(connections, index, reason),
                Some(reason) => {
                    let player = peer.player().unwrap_or(HOST) as u8;
                    connections.peers[index].goodbye.get_or_insert(Goodbye { agreed: 0, player, reason });
                }
                None => {}
            }
        }
    }

    pub(super) fn disconnect<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        index: usize,
        reason: Reason,
    ) {
        connections.send(index, &Body::Goodbye(Goodbye { agreed: 0, player: NO_PLAYER, reason }));
        let peer = connections.peers.remove(index);
        for seat in peer.seats.iter() {
            // One who never played keeps only a seat that was kept for them.
            if peer.arrival().is_some() {
                self.admission.claims[seat] =
                    Some((peer.party.secret.clone(), !matches!(reason, Reason::Left)));
                self.log.push(seat, 0, Change::Leave);
            }
        }
    }

    /// Has every peer go on from a save soon, unless they have just done so.
    pub(super) fn share(&mut self, now: Duration) {
        if now >= self.admission.next_share {
            self.admission.next_share = now + SHARE_EVERY;
            self.log.share();
        }
    }

    /// Brings each late guest a stage further, if it is ready for that.
    pub(super) fn admit_late_guests<T: Transport>(&mut self, connections: &mut Connections<T>) {
        // Position 0 names the first save, which is another.
        let shared = self.rollback.shared.take().filter(|(position, _)| *position > 0);
        let shared = shared.map(|(position, save)| (position, Arc::<[u8]>::from(save)));
        for index in (0..connections.peers.len()).rev() {
            let peer = &mut connections.peers[index];
            let trips = self.steps_in(peer.link.mean_ping).min(self.options.lead()) + 4;
            match (&peer.stage, &shared) {
                (Stage::AwaitingSave, Some((_, save))) if check_size(save).is_err() => {
                    self.disconnect(connections, index, Reason::Failed)
                }
                (Stage::AwaitingSave, Some((position, save))) => {
                    peer.stage = Stage::CatchingUp(*position, save.clone());
                    peer.has = [*position; MAX_PLAYERS];
                    send_seat(connections, index, 0, self.options);
                }
                (Stage::AwaitingSave, None) => self.share(connections.now),
                (Stage::CatchingUp(..), _)
                    if peer.link.ping.is_some()
                        && peer.link.position.saturating_add(self.options.lead() + trips)
                            >= self.rollback.confirmed =>
                {
                    // The news has to reach the guest, and its first input the host, before that step is due.
                    let taken = peer.seats.iter().map(|seat| self.log.through(seat)).max().unwrap_or(0);
                    let arrival = taken.max(self.log.through(HOST)) + trips;
                    for seat in peer.seats.iter() {
                        self.log.push(seat, arrival, Change::Arrive(peer.party.data[..].into()));
                    }
                    peer.stage = Stage::Arrived(arrival);
                    peer.link.ahead = 0.0;
                }
                _ => {}
            }
        }
    }

    /// Logs the host's own input, and waits no longer for empty seats, or for input that is too late for the step
    /// that leads to `position`.
    pub(super) fn close_logs<T: Transport>(&mut self, connections: &Connections<T>, position: u32) {
        self.log.log_own();
        let too_late = self.options.patience().map_or(0, |patience| position.saturating_sub(patience));
        for seat in 0..self.rollback.sim().players() {
            let is_played =
                connections.peers.iter().any(|peer| peer.arrival().is_some() && peer.seats.contains(seat));
            self.log.close(seat, if is_played { too_late } else { self.log.through(HOST) });
        }
    }
}
