//! Tells a host who is calling: a guest that it has, a new one, or one who has crashed and started again.
//!
//! A crash loses a random secret. So a caller also counts as a guest who has fallen silent, if it brings the same
//! players and data, and neither has chosen a secret. The join code has already shown that it is a friend.

use std::time::Duration;

use tickwright::MAX_PLAYERS;

use super::GameId;
use crate::party::Seats;
use crate::wire::{Body, Call, Connections, Dropped, Offer, Packet, Peer, Refusal};
use crate::{Options, Party, Transport};

/// A caller who has heard nothing from the host for this long is given no seat, since it would never learn of it.
const STALE_ECHO: Duration = Duration::from_secs(3);
/// A guest's last packets may come this long after it has crashed.
const LAST_PACKETS: Duration = Duration::from_millis(200);
/// A guest who is silent for this long may have crashed.
const CRASH_SILENCE: Duration = Duration::from_secs(1);
/// How long a dropped player's seat is refused to others.
const KEPT_FOR: Duration = Duration::from_secs(60);

pub(crate) enum Caller {
    /// The guest at this place among the peers.
    Known(usize),
    /// It takes the place of this one.
    Returning(usize, Party),
    New(Party),
    Removed,
    /// It must call again.
    Undecided,
}

/// `game` is `None` between two matches.
pub(crate) fn answer_hello<T: Transport>(
    connections: &mut Connections<T>,
    to: &T::Address,
    call: u32,
    game: Option<&GameId>,
) {
    let offer = Offer { call, time: connections.time(), game: game.map(GameId::info) };
    connections.reply(to, &Body::Offer(offer));
}

pub(crate) fn identify<T: Transport>(
    connections: &mut Connections<T>,
    packet: &Packet<'_>,
    call: &Call<'_>,
    options: Options,
) -> Result<Caller, Dropped> {
    let (now, party) = (connections.now, call.party()?);
    let echo = Duration::from_millis(call.echo);
    if !packet.is_of_this_match || echo > now || call.first_echo > call.echo {
        return Ok(Caller::Undecided);
    }
    if let Some(index) = connections.peers.iter().position(|peer| peer.call == call.call) {
        let peer = &mut connections.peers[index];
        if packet.sender != Some(index) {
            return Err(Dropped::Stranger);
        }
        // A guest that no longer hears the host counts as silent.
        if call.echo > peer.echo {
            peer.echo = call.echo;
            peer.heard = Some(now);
        }
        return Ok(Caller::Known(index));
    }
    if connections.removed.contains(&party.secret) {
        return Ok(Caller::Removed);
    }
    if now - echo > STALE_ECHO {
        return Ok(Caller::Undecided);
    }

    let same = connections.peers.iter().position(|peer| peer.party.secret == party.secret);
    match (same.or(packet.sender), same) {
        // A late call of the same guest's earlier attempt.
        (Some(index), _) if call.first_echo < connections.peers[index].first_echo => Err(Dropped::Stale),
        // One address cannot stand for two guests.
        (Some(index), Some(_)) if packet.sender.is_some_and(|sender| sender != index) => {
            Ok(Caller::Undecided)
        }
        (Some(index), Some(_)) => Ok(Caller::Returning(index, party)),
        (Some(index), None) if connections.peers[index].party.resembles(&party) => {
            Ok(Caller::Returning(index, party))
        }
        (Some(_), None) => Ok(Caller::Undecided),
        (None, _) if party.players == 0 && spectators_refusal(connections, options).is_none() => {
            Ok(Caller::New(party))
        }
        (None, _) => Ok(by_resemblance(connections, call, party)),
    }
}

fn by_resemblance<T: Transport>(connections: &Connections<T>, call: &Call<'_>, party: Party) -> Caller {
    let peers = connections.peers.iter().enumerate();
    let quietest = peers
        .filter(|(_, peer)| peer.party.resembles(&party) && !peer.is_heard_beside(call))
        .min_by_key(|(_, peer)| peer.heard);
    match quietest {
        Some((index, peer)) if peer.silence(connections.now) >= CRASH_SILENCE => {
            Caller::Returning(index, party)
        }
        Some(_) => Caller::Undecided,
        None => Caller::New(party),
    }
}

impl<A> Peer<A> {
    /// Whether it has been heard since this caller began to call, so that the two are not one.
    pub(crate) fn is_heard_beside(&self, call: &Call<'_>) -> bool {
        self.heard > Some(Duration::from_millis(call.first_echo) + LAST_PACKETS)
    }
}

/// Why one more spectator cannot be let in.
pub(crate) fn spectators_refusal<T: Transport>(
    connections: &Connections<T>,
    options: Options,
) -> Option<Refusal> {
    let watching = connections.peers.iter().filter(|peer| peer.party.players == 0).count();
    match options.spectators() {
        0 => Some(Refusal::NoSpectators),
        most => (watching >= most).then_some(Refusal::TooManySpectators),
    }
}

/// Who last had each seat. It outlasts a match, so that the next gives everyone the same seat again.
#[derive(Clone, Default)]
pub(crate) struct Claims([Option<Claim>; MAX_PLAYERS]);

#[derive(Clone)]
struct Claim {
    owner: Party,
    kept_until: Duration,
    /// It was made under a former host, so only its owner's data is known.
    is_inherited: bool,
}

impl Claims {
    pub(crate) fn note(&mut self, seats: Seats, owner: &Party) {
        for seat in seats.iter() {
            self.0[seat] =
                Some(Claim { owner: owner.clone(), kept_until: Duration::ZERO, is_inherited: false });
        }
    }

    /// Notes a player who was lost with a former host.
    pub(crate) fn inherit(&mut self, seat: usize, data: &[u8]) {
        let owner = Party { data: data.into(), ..Party::default() };
        self.0[seat] = Some(Claim { owner, kept_until: Duration::ZERO, is_inherited: true });
    }

    /// Refuses these seats to all but their owner for a while.
    pub(crate) fn keep(&mut self, seats: Seats, now: Duration) {
        for seat in seats.iter() {
            if let Some(claim) = &mut self.0[seat] {
                claim.kept_until = now + KEPT_FOR;
            }
        }
    }

    pub(crate) fn release_all(&mut self) {
        for claim in self.0.iter_mut().flatten() {
            claim.kept_until = Duration::ZERO;
        }
    }

    /// The first seat that this secret had.
    pub(crate) fn seat_of(&self, party: &Party) -> Option<usize> {
        self.0.iter().position(|claim| claim.as_ref().is_some_and(|claim| claim.owner.secret == party.secret))
    }

    /// Chooses among the `free` seats: the party's own, then those that nobody has had, then those that are no longer
    /// kept. `None` if there are too few.
    pub(crate) fn choose(
        &self,
        party: &Party,
        free: impl Iterator<Item = usize>,
        now: Duration,
    ) -> Option<Seats> {
        let rank = |seat: usize| match &self.0[seat] {
            Some(claim) if claim.owner.secret == party.secret => Some(0),
            Some(claim) if claim.is_inherited => Some(if claim.owner.data == party.data { 1 } else { 3 }),
            Some(claim) if claim.owner.resembles(party) => Some(1),
            None => Some(2),
            Some(claim) => (now >= claim.kept_until).then_some(3),
        };
        let mut ranked: Vec<_> = free.filter_map(|seat| Some((rank(seat)?, seat))).collect();
        ranked.sort_unstable();
        Some(ranked.get(..party.players)?.iter().map(|(_, seat)| *seat).collect())
    }
}
