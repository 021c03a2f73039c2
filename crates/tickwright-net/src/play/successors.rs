//! Who would take the host's place. The host keeps the list, and every guest has a copy.

use std::time::Duration;

use tickwright::Storable;

use super::Match;
use crate::Transport;
use crate::party::Seats;
use crate::wire::{
    Body, CandidateEntry, Connections, Dropped, MAX_CONTACT_BYTES, MOST_CANDIDATES, Peer, SuccessorList,
};

/// A guest who is silent for this long is not counted on.
const AWAY: Duration = Duration::from_secs(2);
/// A candidate's address may change.
const REFRESH_EVERY: Duration = Duration::from_secs(1);

#[derive(Clone, PartialEq)]
pub(super) struct Candidate {
    pub(super) player: usize,
    pub(super) contact: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Successors {
    /// How many hosts the match has had before this one.
    pub(super) term: u32,
    pub(super) revision: u32,
    /// The first player at each guest's machine.
    pub(super) voters: Seats,
    /// How many guests there are, with the spectators.
    pub(super) guests: usize,
    pub(super) lobby_seats: usize,
    /// In the order of their turns.
    pub(super) candidates: Vec<Candidate>,
    next_refresh: Duration,
}

impl Successors {
    pub(super) fn new(lobby_seats: usize) -> Self {
        Self { lobby_seats, ..Self::default() }
    }

    pub(super) fn receive(&mut self, list: &SuccessorList<'_>) -> Result<(), Dropped> {
        let entries = list.candidates.iter().flatten();
        if entries.clone().any(|entry| entry.contact.len() > MAX_CONTACT_BYTES) {
            return Err(Dropped::Damaged);
        }
        if (list.term, list.revision) > (self.term, self.revision) {
            self.term = list.term;
            self.revision = list.revision;
            self.voters = list.voters;
            self.guests = list.guests.into();
            self.lobby_seats = list.lobby_seats.into();
            let candidate = |entry: &CandidateEntry<'_>| Candidate {
                player: entry.player.into(),
                contact: entry.contact.into(),
            };
            self.candidates = entries.map(candidate).collect();
        }
        Ok(())
    }

    /// The guest with these seats has become the host. What is left of the list serves until its own has come.
    pub(super) fn begin_term(&mut self, host: Seats) {
        self.term = self.term.saturating_add(1);
        self.revision = 0;
        self.voters = self.voters.iter().filter(|player| !host.contains(*player)).collect();
        self.guests = self.guests.saturating_sub(1);
        self.candidates.retain(|candidate| !host.contains(candidate.player));
    }
}

impl<G: Storable> Match<G> {
    /// On the host. A candidate stays one for as long as it is there, so that guests learn few addresses. A free place
    /// goes to the guest with the best link.
    pub(super) fn choose_successors<T: Transport>(&mut self, connections: &Connections<T>) {
        if !self.options.migrates() || self.starts_at.is_none() {
            return;
        }
        let is_there = |peer: &&Peer<_>| peer.arrival().is_some() && peer.silence(connections.now) < AWAY;
        let there = connections.peers.iter().filter(is_there);
        let (voters, guests): (Seats, _) =
            (there.clone().filter_map(Peer::player).collect(), there.clone().count());
        let list = &mut self.successors;
        let has_changed = (voters, guests) != (list.voters, list.guests) || list.revision == 0;
        if !has_changed && connections.now < list.next_refresh {
            return;
        }
        list.next_refresh = connections.now + REFRESH_EVERY;

        let mut ranked: Vec<_> = there.collect();
        ranked.sort_by_key(|peer| {
            let place = list.candidates.iter().position(|candidate| Some(candidate.player) == peer.player());
            (place.unwrap_or(usize::MAX), peer.link.mean_ping)
        });
        let candidate = |peer: &&Peer<_>| {
            let player = peer.player()?;
            let contact = connections.transport.contact(&peer.address)?;
            (contact.len() <= MAX_CONTACT_BYTES).then_some(Candidate { player, contact })
        };
        let candidates: Vec<_> = ranked.iter().filter_map(candidate).take(MOST_CANDIDATES).collect();
        if has_changed || candidates != list.candidates {
            list.revision += 1;
            list.voters = voters;
            list.guests = guests;
            list.candidates = candidates;
        }
    }

    pub(super) fn send_successors<T: Transport>(&self, connections: &mut Connections<T>, guest: usize) {
        let (list, peer) = (&self.successors, &connections.peers[guest]);
        if peer.arrival().is_none() || peer.successors == list.revision {
            return;
        }
        let entry = |place: usize| {
            let Candidate { player, contact } = list.candidates.get(place)?;
            Some(CandidateEntry { player: *player as u8, contact })
        };
        let list = SuccessorList {
            term: list.term,
            revision: list.revision,
            voters: list.voters,
            guests: list.guests as u8,
            lobby_seats: list.lobby_seats as u8,
            candidates: std::array::from_fn(entry),
        };
        connections.send(guest, &Body::Successors(list));
    }

    /// On the host: how to reach the guest who is the first to take its place.
    pub(crate) fn first_successor(&self) -> Option<Vec<u8>> {
        self.successors.candidates.first().map(|candidate| candidate.contact.clone())
    }

    /// How many hosts the match has had before this one.
    pub(crate) fn term(&self) -> u32 {
        self.successors.term
    }
}
