//! What a session does when its match changes hosts, or goes on without it.

use std::time::Duration;

use tickwright::{Error, ErrorKind, Storable};

use super::{Phase, Session};
use crate::Transport;
use crate::ending::Stop;
use crate::lobby::Rules;
use crate::play::{Election, Outcome};
use crate::wire::{Body, Dropped, HOST, Packet, Retry};

/// A former host that was only frozen or cut off is told for this long that it has been replaced.
const TELL_FOR: Duration = Duration::from_secs(60);

pub(super) struct FormerHost<A> {
    address: A,
    until: Duration,
    retry: Retry,
}

impl<G: Storable, T: Transport> Session<G, T> {
    /// Returns whether the packet was for this module.
    pub(super) fn receive_migration(
        &mut self,
        from: &T::Address,
        packet: &Packet<'_>,
    ) -> Result<bool, Dropped> {
        let connections = &mut self.connections;
        let Phase::Playing(game) = &mut self.phase else { return Ok(false) };
        if let Some(election) = &mut self.election {
            if let Some(outcome) = election.receive(game, connections, from, packet)? {
                self.end_election(outcome);
            }
            return Ok(true);
        }
        match packet.body {
            Body::Rejoin { call, desync } if !connections.is_host && self.ending.is_none() => {
                if call != connections.peers[HOST].call {
                    return Err(Dropped::Stale);
                }
                let step = desync.map(|position| game.step_number(position));
                self.fetch_world_again(from.clone(), step);
            }
            Body::TakenOver { term }
                if connections.is_host && game.options.migrates() && term > game.term() =>
            {
                let is_known = packet.sender.is_some() || connections.has_dismissed(from);
                let contact =
                    connections.transport.contact(from).filter(|_| is_known).ok_or(Dropped::Stranger)?;
                if self.ending.is_some() {
                    connections.successor = Some(contact);
                    return Ok(true);
                }
                let host = connections.transport.dial(&contact).ok_or(Dropped::Stranger)?;
                connections.transport.set_hosting(false);
                self.fetch_world_again(host, None);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Begins or goes on with an election, if the host is gone.
    pub(super) fn review_host(&mut self) -> Result<(), Stop> {
        let connections = &mut self.connections;
        let Phase::Playing(game) = &mut self.phase else { return Ok(()) };
        if self.election.is_none() && game.has_lost_host(connections) {
            self.election = Some(Election::begin(game, connections));
        }
        self.former_host.take_if(|former| connections.now >= former.until);
        if let Some(former) = &mut self.former_host
            && former.retry.is_due(connections.now)
        {
            connections.reply(&former.address, &Body::TakenOver { term: game.term() });
        }
        if let Some(election) = &mut self.election
            && let Some(outcome) = election.poll(game, connections)?
        {
            self.end_election(outcome);
        }
        Ok(())
    }

    fn end_election(&mut self, outcome: Outcome<T::Address>) {
        self.leave_election();
        match outcome {
            Outcome::Guest => {}
            Outcome::Host(address) => {
                let until = self.connections.now + TELL_FOR;
                self.former_host = Some(FormerHost { address, until, retry: Retry::default() });
                self.hosted = self.game_on().map(|game| game.next_lobby());
            }
            Outcome::Missed(host) => self.fetch_world_again(host, None),
        }
    }

    pub(super) fn leave_election(&mut self) {
        if self.election.take().is_some() {
            self.connections.is_electing = false;
            self.connections.transport.set_hosting(self.connections.is_host);
        }
    }

    /// On a host that stops: makes way for a guest, if the match goes on under one.
    pub(super) fn make_way(&mut self) {
        if let Some(contact) =
            self.game_on().filter(|_| self.is_host()).and_then(|game| game.first_successor())
        {
            self.connections.successor = Some(contact);
            self.connections.transport.set_hosting(false);
        }
    }

    /// Joins the same match as a late guest does. Any recording goes on.
    fn fetch_world_again(&mut self, host: T::Address, desync: Option<u64>) {
        let Phase::Playing(mut game) = std::mem::replace(&mut self.phase, Phase::Abandoned) else { return };
        self.connections.warnings.push_back(match desync {
            Some(step) => Error::new(
                ErrorKind::Diverged,
                format!("this game was out of sync at step {step}, and fetches the server's world"),
            ),
            None => Error::new(
                ErrorKind::Disconnected,
                "the match has gone on without this game, which joins it again",
            ),
        });
        let output = game.take_recording(desync.is_none());
        self.next_output = output.filter(|_| self.runners_output.is_none());
        self.problems.extend(game.poll());
        self.former_host = None;
        self.clock.cancel_hit_stop();
        let mut games = std::mem::take(&mut self.spare_games);
        let rate = game.rate;
        games.push(Rules::Used(Box::new(game.into_sim())));
        self.call(games, rate, host);
    }
}
