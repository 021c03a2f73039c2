//! The host lets guests in and out of a match that is under way.
//!
//! A late guest waits for the next save that all peers go on from, fetches it, and runs the log since. Once it has
//! caught up, its players arrive. One who comes back after a crash does the same. Without drop-in its players have never
//! left: their input is released, the match runs on to that save, and waits there. Nor have those of a guest to whom a
//! server gives the world again after a desync.

use std::sync::Arc;
use std::time::Duration;

use tickwright::{Error, ErrorKind, Storable};

use super::Match;
use super::log::{Change, MAX_LAG};
use crate::lobby::{Caller, Claims, answer_hello, identify, spectators_refusal};
use crate::party::Seats;
use crate::wire::{
    Call, Connections, Dropped, Goodbye, HostStage, NO_PLAYER, Packet, Peer, Progress, Reason, Refusal,
    Stage, check_size,
};
use crate::{Party, Transport};

/// Each save costs every peer some time.
const SHARE_EVERY: Duration = Duration::from_secs(1);
/// The host keeps the logs for this many steps for a guest that has yet to catch up: an hour at 60 Hz.
const MAX_LAG_ON_ARRIVAL: u32 = 216_000;
/// A game that falls out of sync more often than this, within so long, plays by other rules than the server.
const MOST_DESYNCS: usize = 3;
const DESYNCS_WITHIN: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct Admission {
    pub(super) claims: Claims,
    next_share: Duration,
    /// The position of the last step that has been logged to go on from a save.
    shared_at: u32,
}

impl<G: Storable> Match<G> {
    /// Logs who is there for the first step.
    pub(super) fn open_seats<T: Transport>(&mut self, connections: &Connections<T>) {
        let arrived = || connections.peers.iter().filter(|peer| peer.arrival().is_some());
        for seat in 0..self.rollback.sim().players() {
            let guest = arrived().find(|peer| peer.seats.contains(seat)).map(|peer| &peer.party);
            let data = guest
                .or(connections.seats.contains(seat).then_some(&connections.party))
                .map(|party| &party.data[..]);
            let before = self.rollback.sim().snapshot();
            if data == before.is_present(seat).then(|| before.data(seat)) {
                self.log.close(seat, 1);
            } else {
                self.log.push(seat, 1, data.map_or(Change::Leave, |data| Change::Arrive(data.into())));
            }
        }
        for peer in arrived() {
            self.admission.claims.note(peer.seats, &peer.party);
        }
        self.log.own(connections.seats, 1);
        self.log.log_own(1);
    }

    pub(super) fn receive_call<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        from: &T::Address,
        packet: &Packet<'_>,
        call: &Call<'_>,
    ) -> Result<(), Dropped> {
        let guest = match identify(connections, packet, call, self.options)? {
            Caller::Known(guest) => Ok(guest),
            Caller::Removed => Err(Refusal::Removed),
            Caller::Returning(former, party) => self.take_back(connections, former, from, call, party),
            Caller::New(party) => self.take_in(connections, from, call, party),
            Caller::Undecided => {
                answer_hello(connections, from, call.call, Some(&self.game));
                return Ok(());
            }
        };
        let guest = guest.map_err(|refusal| connections.refuse(from, call.call, refusal))?;
        self.send_seat(connections, guest);
        Ok(())
    }

    fn send_seat<T: Transport>(&self, connections: &mut Connections<T>, guest: usize) {
        let stage = HostStage::Playing { paused_by: self.news.paused_by };
        connections.send_seat(guest, self.options, connections.peers[guest].save, stage);
    }

    fn take_in<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        from: &T::Address,
        call: &Call<'_>,
        party: Party,
    ) -> Result<usize, Refusal> {
        let is_taken = |seat| {
            connections.seats.contains(seat) || connections.peers.iter().any(|peer| peer.seats.contains(seat))
        };
        let free = (0..self.rollback.sim().players()).filter(|&seat| !is_taken(seat));
        let seats = match party.players {
            0 => spectators_refusal(connections, self.options).map_or(Ok(Seats::default()), Err)?,
            _ if self.options.drop_in().is_none() => return Err(Refusal::Begun),
            _ => self.admission.claims.choose(&party, free, connections.now).ok_or(Refusal::Full)?,
        };
        let mut peer = Peer::guest(from.clone(), call, party, connections.now);
        peer.seats = seats;
        peer.has = Progress::at(self.rollback.confirmed);
        connections.peers.push(peer);
        Ok(connections.peers.len() - 1)
    }

    fn take_back<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        index: usize,
        from: &T::Address,
        call: &Call<'_>,
        party: Party,
    ) -> Result<usize, Refusal> {
        let peer = &connections.peers[index];
        let was_asked_back = matches!(peer.stage, Stage::OutOfSync(_)) && peer.is_returning;
        let goes_on = self.goes_on_without(peer) && !was_asked_back;
        if peer.party.players != party.players {
            if !self.goes_on_without(peer) {
                return Err(Refusal::Begun);
            }
            let gone = connections.peers.remove(index);
            self.vacate(&gone, Reason::Left, connections.now);
            return self.take_in(connections, from, call, party);
        }
        let former = connections.peers[index].hand_over(from.clone(), call, party, connections.now);
        if former.address != *from {
            connections.tell_dismissed(former.address.clone(), Reason::Replaced);
        }
        if goes_on {
            self.vacate(&former, Reason::Silent, connections.now);
        } else if former.arrival().is_some() {
            for seat in former.seats.iter() {
                self.log.release(seat, 0);
            }
        }
        let peer = &mut connections.peers[index];
        peer.is_returning = !goes_on;
        peer.has = Progress::at(self.rollback.confirmed);
        Ok(index)
    }

    /// On a server, whose world is the true one: has a guest whose own differs fetch it again.
    pub(super) fn resend_world<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        index: usize,
        position: u32,
    ) {
        let (now, peer) = (connections.now, &mut connections.peers[index]);
        peer.desyncs.retain(|then| now - *then < DESYNCS_WITHIN);
        peer.desyncs.push(now);
        let is_hopeless = peer.desyncs.len() > MOST_DESYNCS;
        let guest =
            peer.seats.first().map_or("a spectator".into(), |player| format!("player {}", player + 1));
        let outcome = if is_hopeless { "is sent away" } else { "is given the world again" };
        let message =
            format!("{guest} was out of sync at step {}, and {outcome}", self.rollback.step_number(position));
        connections.warnings.push_back(Error::new(ErrorKind::Diverged, message));
        if is_hopeless {
            return self.give_up(connections, index, Reason::Desync { position });
        }
        if peer.arrival().is_some() {
            peer.is_returning = true;
            for seat in peer.seats.iter() {
                self.log.release(seat, 0);
            }
        }
        peer.stage = Stage::OutOfSync(position);
        peer.sum = (0, 0);
    }

    pub(super) fn goes_on_without<A>(&self, guest: &Peer<A>) -> bool {
        self.options.drop_in().is_some() || guest.present_player().is_none()
    }

    /// Lets go of the guests that have gone or fallen too far behind.
    pub(super) fn disconnect_lost_guests<T: Transport>(&mut self, connections: &mut Connections<T>) {
        for index in (0..connections.peers.len()).rev() {
            let peer = &connections.peers[index];
            let allowed_lag = if peer.arrival().is_some() { MAX_LAG } else { MAX_LAG_ON_ARRIVAL };
            if let Some(goodbye) = peer.goodbye {
                self.give_up(connections, index, goodbye.reason);
            } else if peer.silence(connections.now) >= self.options.timeout() {
                self.give_up(connections, index, Reason::Silent);
            } else if self.lag_of(peer) > allowed_lag {
                self.give_up(connections, index, Reason::TooSlow);
            }
        }
    }

    /// By how many steps a guest lacks the confirmed logs.
    pub(super) fn lag_of<A>(&self, guest: &Peer<A>) -> u32 {
        let has = (0..self.log.count()).map(|log| guest.has[log]).min().unwrap_or(0);
        self.rollback.confirmed.saturating_sub(has)
    }

    /// If the match cannot go on without the guest, this counts as its goodbye, which ends the match.
    pub(crate) fn give_up<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        index: usize,
        reason: Reason,
    ) {
        let peer = &mut connections.peers[index];
        if self.goes_on_without(peer) {
            let gone = connections.dismiss(index, reason);
            return self.vacate(&gone, reason, connections.now);
        }
        let player = peer.present_player().map_or(NO_PLAYER, |player| player as u8);
        let own = Goodbye { agreed: 0, player, reason };
        // One that had yet to play did not know its number.
        peer.goodbye = Some(peer.goodbye.filter(|said| said.player != NO_PLAYER).unwrap_or(own));
    }

    /// One who never played leaves only a seat that was kept for them.
    fn vacate<A>(&mut self, gone: &Peer<A>, reason: Reason, now: Duration) {
        if gone.present_player().is_none() {
            return;
        }
        for seat in gone.seats.iter() {
            self.log.push(seat, 0, Change::Leave);
        }
        if !matches!(reason, Reason::Left | Reason::Removed) {
            self.admission.claims.keep(gone.seats, now);
        }
    }

    /// Has every peer go on from a save soon, unless they have just done so.
    pub(super) fn share(&mut self, now: Duration) {
        if now >= self.admission.next_share {
            self.admission.next_share = now + SHARE_EVERY;
            self.admission.shared_at = self.log.share();
        }
    }

    /// Brings each late guest a stage further, if it is ready for that.
    pub(super) fn admit_late_guests<T: Transport>(&mut self, connections: &mut Connections<T>) {
        // A guest that started after the last step could not end on it.
        let shared =
            self.rollback.shared.take().filter(|(position, _)| (1..self.rollback.end).contains(position));
        let shared = shared.map(|(position, save)| {
            (position, save.filter(|save| check_size(save).is_ok()).map(Arc::<[u8]>::from))
        });
        for index in (0..connections.peers.len()).rev() {
            let peer = &mut connections.peers[index];
            match (&peer.stage, &shared) {
                (Stage::AwaitingSave, Some((_, None))) => {
                    self.give_up(connections, index, Reason::WorldTooLarge)
                }
                (Stage::AwaitingSave, Some((position, Some(save)))) => {
                    peer.stage = Stage::CatchingUp(*position, save.clone());
                    peer.save = Some(*position);
                    peer.has = Progress::at(*position);
                    self.send_seat(connections, index);
                }
                (Stage::AwaitingSave, None) => self.share(connections.now),
                (Stage::CatchingUp(..), _) => self.let_arrive(peer),
                (Stage::Arrived(_) | Stage::OutOfSync(_), _) => {}
            }
        }
    }

    /// If the guest has caught up.
    fn let_arrive<A>(&mut self, peer: &mut Peer<A>) {
        let trips = self.steps_in(peer.link.mean_ping).min(self.options.lead()) + 4;
        let reach = peer.link.position.saturating_add(self.options.lead() + trips);
        if peer.link.ping.is_none() || reach < self.rollback.confirmed {
            return;
        }
        let taken = peer.seats.iter().map(|seat| self.log.through(seat)).max().unwrap_or(0);
        // Unless the match waits, the news has to reach the guest, and its first input the host, before that step is due.
        let arrival = if self.waits_for(peer) { taken + 1 } else { taken.max(self.log.frontier()) + trips };
        for seat in peer.seats.iter() {
            if peer.is_returning {
                self.log.release(seat, arrival);
            } else {
                self.log.push(seat, arrival, Change::Arrive(peer.party.data[..].into()));
            }
        }
        self.admission.claims.note(peer.seats, &peer.party);
        peer.is_returning = false;
        peer.stage = Stage::Arrived(arrival);
        peer.link.ahead = 0.0;
    }

    /// Whether the match stands still until this guest is back. It does not if it will be over before there is a save.
    pub(super) fn waits_for<A>(&self, guest: &Peer<A>) -> bool {
        let is_too_late =
            matches!(guest.stage, Stage::AwaitingSave) && self.admission.shared_at > self.rollback.end;
        guest.is_returning && self.options.patience().is_none() && !is_too_late
    }

    /// Logs the host's own input, and waits no longer for empty seats, or for input that is too late for the step
    /// that leads to `position`.
    pub(super) fn close_logs<T: Transport>(&mut self, connections: &Connections<T>, position: u32) {
        self.log.log_own(position + self.delay());
        let too_late = self.options.patience().map_or(0, |patience| position.saturating_sub(patience));
        for seat in 0..self.rollback.sim().players() {
            let through = match connections.peers.iter().find(|peer| peer.seats.contains(seat)) {
                Some(guest) if guest.arrival().is_some() => too_late,
                Some(guest) if self.waits_for(guest) => self.admission.shared_at,
                _ => self.log.frontier(),
            };
            self.log.close(seat, through);
        }
    }
}
