//! The guests replace a host that has gone.
//!
//! The candidates on the host's list take turns. All others vote for the one whose turn it is, and give it what they have
//! of the logs. Those are all beginnings of what the host wrote, so the longest of each holds every step that any of them
//! has confirmed. No step runs meanwhile.
//!
//! A candidate takes over only with more than half of the guests who play, so there is never a second. One who has lost its
//! own link hears from nobody, and so never does.

use std::time::Duration;

use tickwright::Storable;

use super::Match;
use super::log::Change;
use super::successors::Candidate;
use crate::Transport;
use crate::ending::Stop;
use crate::party::Seats;
use crate::wire::{
    Body, Connections, Dropped, Goodbye, HOST, Packet, PauseRequest, Peer, Progress, Reason, SpanWriter,
    Stage, THE_HOST, Vote,
};

/// A host that is silent for this long may have crashed.
const HOST_SILENCE: Duration = Duration::from_millis(1500);
const TURN: Duration = Duration::from_millis(1500);
/// A candidate that has votes, but too few, gives way after this long.
const LONGEST_TURN: Duration = Duration::from_millis(4000);
/// From the election's start. A guest who has not voted by then has to fetch the world again.
const WAIT_FOR_ALL: Duration = Duration::from_millis(2800);
/// Whatever the timeout, every candidate gets its turn.
const SHORTEST_ELECTION: Duration = Duration::from_secs(6);
const VOTE_EVERY: Duration = Duration::from_millis(30);
/// A vote counts for less time than its voter stays with a candidate that has fallen silent.
const VOTE_LASTS: Duration = Duration::from_millis(400);
const VOTER_STAYS: Duration = Duration::from_millis(1200);
/// All the players and the spectators that a match can have.
const MOST_VOTERS: usize = 32;

/// How an election has ended for this guest.
pub(crate) enum Outcome<A> {
    /// The host is back, or another guest has taken over.
    Guest,
    /// This guest has taken over from the host at this address.
    Host(A),
    /// The match has gone on without this guest, under the host at this address.
    Missed(A),
}

/// A candidate whose turn has come.
struct Called<A> {
    rank: usize,
    contact: Vec<u8>,
    address: A,
}

/// The candidate that has answered first.
struct Leader<A> {
    address: A,
    seats: Seats,
    heard: Duration,
}

pub(crate) struct Election<A> {
    began: Duration,
    /// It counts on past the last candidate.
    turn: usize,
    turn_began: Duration,
    /// An earlier candidate may only be slow to reach, so all of these get votes until one answers.
    called: Vec<Called<A>>,
    leader: Option<Leader<A>>,
    next_vote: Duration,
    /// While it is this guest's turn: those who have heard it, and follow no other.
    voters: Option<Vec<Peer<A>>>,
}

impl<A: Clone + PartialEq> Election<A> {
    pub(crate) fn begin<G: Storable, T: Transport<Address = A>>(
        game: &Match<G>,
        connections: &mut Connections<T>,
    ) -> Self {
        let now = connections.now;
        let mut election = Self {
            began: now,
            turn: 0,
            turn_began: now,
            called: Vec::new(),
            leader: None,
            next_vote: now,
            voters: None,
        };
        connections.is_electing = true;
        election.begin_turn(game, connections);
        election
    }

    fn begin_turn<G: Storable, T: Transport<Address = A>>(
        &mut self,
        game: &Match<G>,
        connections: &mut Connections<T>,
    ) {
        let rank = self.turn % game.successors.candidates.len();
        let Candidate { player, contact } = &game.successors.candidates[rank];
        let is_own = connections.seats.contains(*player);
        self.turn_began = connections.now;
        self.voters = is_own.then(Vec::new);
        connections.transport.set_hosting(is_own);
        if is_own {
            // Two candidates must not follow each other.
            self.called.retain(|called| called.rank < rank);
        } else if self.called.iter().all(|called| called.contact != *contact)
            && let Some(address) = connections.transport.dial(contact)
        {
            self.called.push(Called { rank, contact: contact.clone(), address });
        }
    }

    pub(crate) fn receive<G: Storable, T: Transport<Address = A>>(
        &mut self,
        game: &mut Match<G>,
        connections: &mut Connections<T>,
        from: &A,
        packet: &Packet<'_>,
    ) -> Result<Option<Outcome<A>>, Dropped> {
        let now = connections.now;
        let own_call = connections.peers[HOST].call;
        let is_chosen = match &self.leader {
            Some(leader) => leader.address == *from,
            None => self.called.iter().any(|called| called.address == *from),
        };
        match (packet.body, &self.leader) {
            (Body::Play(_), _) if packet.sender.is_some() => connections.peers[HOST].heard = Some(now),
            (Body::Play(_), Some(leader)) if is_chosen => {
                game.follow(connections, from.clone(), leader.seats);
                return Ok(Some(Outcome::Guest));
            }
            (Body::Vote(vote), _) if vote.term == game.successors.term => {
                self.count_vote(game, connections, from, &vote)?
            }
            (Body::Logs { spans }, _) if self.voters.iter().flatten().any(|voter| voter.address == *from) => {
                game.log.receive_logs(spans)?;
            }
            (Body::Lead { seats, has }, _) if is_chosen => {
                self.leader = Some(Leader { address: from.clone(), seats, heard: now });
                if self.voters.take().is_some() {
                    connections.transport.set_hosting(false);
                }
                game.pass_on_logs(connections, from, &has);
            }
            (Body::Rejoin { call, .. }, _) if is_chosen && call == own_call => {
                return Ok(Some(Outcome::Missed(from.clone())));
            }
            _ => return Err(Dropped::Stale),
        }
        Ok(None)
    }

    fn count_vote<G: Storable, T: Transport<Address = A>>(
        &mut self,
        game: &Match<G>,
        connections: &mut Connections<T>,
        from: &A,
        vote: &Vote<'_>,
    ) -> Result<(), Dropped> {
        let voters = self.voters.as_mut().ok_or(Dropped::Stale)?;
        let is_taken = |seat| connections.seats.contains(seat) || seat >= game.rollback.sim().players();
        if vote.seats.iter().any(is_taken) {
            return Err(Dropped::Damaged);
        }
        if vote.is_firm {
            let mut voter = Peer::new(from.clone(), vote.call, vote.party()?, Some(connections.now));
            voter.seats = vote.seats;
            voter.stage = Stage::Arrived(vote.arrival);
            voter.has = vote.has;
            voters.retain(|other| {
                other.address != *from && !other.seats.iter().any(|seat| vote.seats.contains(seat))
            });
            if voters.len() < MOST_VOTERS {
                voters.push(voter);
            }
        }
        connections.reply(from, &Body::Lead { seats: connections.seats, has: game.log.progress() });
        Ok(())
    }

    pub(crate) fn poll<G: Storable, T: Transport<Address = A>>(
        &mut self,
        game: &mut Match<G>,
        connections: &mut Connections<T>,
    ) -> Result<Option<Outcome<A>>, Stop> {
        let now = connections.now;
        self.leader.take_if(|leader| now - leader.heard >= VOTER_STAYS);
        let is_following = self.leader.is_some();
        if !is_following && !game.has_lost_host(connections) {
            return Ok(Some(Outcome::Guest));
        }
        if let Some(voters) = &mut self.voters {
            voters.retain(|voter| voter.silence(now) < VOTE_LASTS);
            if game.is_elected(connections, voters, now - self.began >= WAIT_FOR_ALL) {
                return Ok(Some(Outcome::Host(game.take_over(connections, std::mem::take(voters)))));
            }
        }
        if now - self.began >= game.options.timeout().saturating_sub(HOST_SILENCE).max(SHORTEST_ELECTION) {
            return Err(game.failed_election(connections));
        }
        if !is_following && self.is_turn_over(connections) {
            self.turn += 1;
            self.begin_turn(game, connections);
        }
        if now >= self.next_vote {
            self.next_vote = now + VOTE_EVERY;
            self.vote(game, connections);
        }
        Ok(None)
    }

    fn vote<G: Storable, T: Transport<Address = A>>(
        &self,
        game: &Match<G>,
        connections: &mut Connections<T>,
    ) {
        if let Some(leader) = &self.leader {
            return game.vote(connections, &leader.address, true);
        }
        for called in &self.called {
            game.vote(connections, &called.address, false);
        }
    }

    fn is_turn_over<T: Transport>(&self, connections: &Connections<T>) -> bool {
        let spent = connections.now - self.turn_began;
        match &self.voters {
            Some(_) if connections.transport.is_sole_host() => false,
            Some(voters) if !voters.is_empty() => spent >= LONGEST_TURN,
            _ => spent >= TURN,
        }
    }
}

impl<G: Storable> Match<G> {
    /// On a guest: whether the host seems to be gone, and there is someone to take its place.
    pub(crate) fn has_lost_host<T: Transport>(&self, connections: &Connections<T>) -> bool {
        let is_in_match = !connections.is_host && self.starts_at.is_some() && self.news.arrival > 0;
        if !is_in_match
            || !self.options.migrates()
            || self.successors.candidates.is_empty()
            || self.inquiry.is_some()
        {
            return false;
        }
        let host = &connections.peers[HOST];
        match host.goodbye {
            Some(Goodbye { player: THE_HOST, reason: Reason::Left | Reason::Failed, agreed }) => {
                agreed < self.rollback.end
            }
            Some(_) => false,
            None => host.silence(connections.now) >= HOST_SILENCE.min(self.options.timeout()),
        }
    }

    fn failed_election<T: Transport>(&self, connections: &Connections<T>) -> Stop {
        let reason = connections.peers[HOST].goodbye.map_or(Reason::Silent, |goodbye| goodbye.reason);
        let is_alone = self.successors.voters.iter().all(|player| connections.seats.contains(player));
        Stop::because_of(THE_HOST, reason, connections).with_remark(match is_alone {
            true => "or this machine has lost its connection",
            false => "and too few of the other players could be reached to go on without it",
        })
    }

    fn vote<T: Transport>(&self, connections: &mut Connections<T>, candidate: &T::Address, is_firm: bool) {
        let party = connections.party.clone();
        let vote = Vote {
            term: self.successors.term,
            call: connections.peers[HOST].call,
            is_firm,
            seats: connections.seats,
            arrival: self.news.arrival,
            has: self.log.progress(),
            secret: &party.secret,
            is_secret_chosen: party.is_secret_chosen,
            data: &party.data,
            first_data: party.first_data,
        };
        connections.reply(candidate, &Body::Vote(vote));
    }

    fn pass_on_logs<T: Transport>(
        &self,
        connections: &mut Connections<T>,
        candidate: &T::Address,
        has: &Progress,
    ) {
        let mut spans = SpanWriter::new();
        if self.log.reaches_back_to(has) {
            for log in 0..self.log.count() {
                self.log.write_log(log, has[log], None, &mut spans);
            }
        }
        if !spans.bytes().is_empty() {
            connections.reply(candidate, &Body::Logs { spans: spans.bytes() });
        }
    }

    /// Whether the players who came at `arrival` have these seats still, as far as the logs go.
    fn holds(&self, seats: Seats, arrival: u32) -> bool {
        seats
            .iter()
            .all(|seat| self.log.through(seat) >= arrival && self.log.last_presence(seat, arrival).is_none())
    }

    fn can_play_on<A>(&self, voter: &Peer<A>) -> bool {
        let is_seated = voter.arrival().is_some_and(|arrival| self.holds(voter.seats, arrival));
        is_seated && self.log.includes(&voter.has) && self.log.reaches_back_to(&voter.has)
    }

    fn is_elected<T: Transport>(
        &self,
        connections: &Connections<T>,
        voters: &[Peer<T::Address>],
        is_late: bool,
    ) -> bool {
        let list = &self.successors;
        let ready = voters.iter().filter(|voter| self.can_play_on(voter));
        let players =
            1 + ready.clone().filter_map(Peer::player).filter(|player| list.voters.contains(*player)).count();
        // Silence alone does not say whose link has failed.
        let is_host_gone =
            players > 1 || connections.peers[HOST].goodbye.is_some() || connections.transport.is_sole_host();
        let has_all = 1 + ready.count() >= list.guests;
        is_host_gone
            && 2 * players > list.voters.count()
            && (has_all || is_late)
            && self.holds(connections.seats, self.news.arrival)
    }

    /// Logs the going of the former host and of all who have not voted, and returns the former host's address.
    fn take_over<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        mut voters: Vec<Peer<T::Address>>,
    ) -> T::Address {
        voters.retain(|voter| self.can_play_on(voter));
        let former = std::mem::replace(&mut connections.peers, voters).swap_remove(HOST);
        connections.is_host = true;
        self.successors.begin_term(connections.seats);
        self.log.inherit();
        for guest in &connections.peers {
            self.admission.claims.note(guest.seats, &guest.party);
        }
        let confirmed = self.rollback.snapshot(self.rollback.confirmed);
        for seat in 0..self.rollback.sim().players() {
            let is_here = connections.seats.contains(seat)
                || connections.peers.iter().any(|guest| guest.seats.contains(seat));
            let is_present =
                self.log.last_presence(seat, self.rollback.confirmed).unwrap_or(confirmed.is_present(seat));
            if is_present && !is_here {
                self.admission.claims.inherit(seat, confirmed.data(seat));
                self.log.push(seat, 0, Change::Leave);
            }
        }
        self.news.silent = None;
        former.address
    }

    fn follow<T: Transport>(&mut self, connections: &mut Connections<T>, address: T::Address, seats: Seats) {
        let former = &connections.peers[HOST];
        let mut host = Peer::new(address, former.call, former.party.clone(), Some(connections.now));
        host.seats = seats;
        connections.peers[HOST] = host;
        self.successors.begin_term(seats);
        self.pause_request = PauseRequest::default();
        self.news.silent = None;
    }
}
