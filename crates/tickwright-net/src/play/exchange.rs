//! A match's packets. They are only noted as they come; all that follows from them happens once a frame.

use std::time::Duration;

use tickwright::Storable;

use super::Match;
use super::desync::Inquiry;
use crate::Transport;
use crate::lobby::{LAST_POSITION, answer_hello};
use crate::wire::{
    Body, Connections, Dropped, Fetch, HOST, News, Packet, Play, Report, SpanWriter, Stage, Wishes, serve,
};

/// Packets go with each step, and in frames that run none this often.
const SEND_EVERY: Duration = Duration::from_millis(15);

impl<G: Storable> Match<G> {
    pub(crate) fn receive<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        from: &T::Address,
        packet: &Packet<'_>,
    ) -> Result<(), Dropped> {
        let (is_on, is_host) = (!self.is_closed && self.inquiry.is_none(), connections.is_host);
        let sender = match (packet.sender, packet.body) {
            (_, Body::Hello { call, .. }) if is_host => {
                answer_hello(connections, from, call, Some(&self.game).filter(|_| is_on));
                return Ok(());
            }
            (_, Body::Call(call)) if is_host && is_on => {
                return self.receive_call(connections, from, packet, &call);
            }
            // A caller may be early for the rematch, so it is left to call again.
            (_, Body::Call(call)) if is_host => {
                answer_hello(connections, from, call.call, None);
                return Ok(());
            }
            (Some(sender), _) => sender,
            (None, Body::Play(_)) => return Err(connections.remind_dismissed(from)),
            (None, _) => return Err(Dropped::Stranger),
        };
        match packet.body {
            Body::Play(play) => self.receive_play(connections, sender, &play, is_on)?,
            Body::Sums { first, sums } if !is_host && is_on => {
                let begin =
                    |player| Inquiry::from_sums(&self.rollback, player, (first, sums), connections.now);
                self.inquiry = connections.seats.first().and_then(begin);
            }
            Body::Fetch(fetch) => self.receive_fetch(connections, sender, &fetch)?,
            Body::Chunk(chunk) if self.inquiry.is_some() => {
                let inquiry =
                    self.inquiry.as_mut().filter(|inquiry| inquiry.other(connections) == Some(sender));
                inquiry.ok_or(Dropped::Stale)?.receive(&chunk, connections.now)?;
            }
            Body::Share if is_host && is_on => self.share(connections.now),
            Body::Sums { .. } => {}
            // The handshake's repeats, which prove nothing about the match.
            _ => return Ok(()),
        }
        connections.peers[sender].heard = Some(connections.now);
        Ok(())
    }

    fn receive_play<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        sender: usize,
        play: &Play<'_>,
        is_on: bool,
    ) -> Result<(), Dropped> {
        let (peer, current) = (&mut connections.peers[sender], self.rollback.current);
        let is_newest = peer.link.is_newest(play);
        if play.call != peer.call as u8 || !peer.link.receive(play, connections.now, current) {
            return Err(Dropped::Stale);
        }
        match (play.report, connections.is_host) {
            (Report::Guest { has, sum, wishes }, true) => {
                for (seat, has) in has.into_iter().enumerate() {
                    peer.has[seat] = peer.has[seat].max(has.min(self.log.through(seat)));
                }
                peer.sum = peer.sum.max(sum);
                if is_newest {
                    peer.is_backlogged = wishes.is_backlogged;
                    self.follow_pause_request(peer, wishes.pause);
                }
                if is_on && peer.arrival().is_some() {
                    self.log.receive_pending(play.spans, peer.seats, current)?;
                }
            }
            (Report::Host(news), false) if news.arrival <= LAST_POSITION => {
                if is_newest {
                    self.news = news;
                }
                if let Some(last) = news.last.filter(|last| is_on && *last < self.rollback.end) {
                    self.rollback.end_at(last.max(self.rollback.confirmed));
                }
                if news.arrival > 0 {
                    self.log.own(connections.seats, news.arrival.max(self.rollback.confirmed));
                }
                if is_on {
                    self.log.receive_logs(play.spans)?;
                }
            }
            _ => return Err(Dropped::Damaged),
        }
        Ok(())
    }

    fn receive_fetch<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        sender: usize,
        fetch: &Fetch<'_>,
    ) -> Result<(), Dropped> {
        if let Stage::CatchingUp(id, save) = &connections.peers[sender].stage {
            let save = (*id == fetch.save).then(|| save.clone()).ok_or(Dropped::Stale)?;
            serve(connections, sender, &save, fetch);
            return Ok(());
        }
        let is_kept = (self.rollback.agreed..=self.rollback.confirmed).contains(&fetch.save);
        let inquiry = self.inquiry.as_mut().filter(|_| is_kept).ok_or(Dropped::Stale)?;
        inquiry.serve(&mut self.rollback, connections, sender, fetch)
    }

    pub(crate) fn send<T: Transport>(&mut self, connections: &mut Connections<T>) {
        let (current, (sent_at, sent_position)) = (self.rollback.current, self.last_sent);
        if current == sent_position && connections.now < sent_at + SEND_EVERY {
            return;
        }
        self.last_sent = (connections.now, current);
        if !self.is_closed && self.rollback.needs_cut() {
            if connections.is_host {
                self.share(connections.now);
            } else {
                connections.send(HOST, &Body::Share);
            }
        }
        for index in 0..connections.peers.len() {
            let (mut spans, peer) = (SpanWriter::new(), &connections.peers[index]);
            let report = if !connections.is_host {
                self.log.write_pending(&mut spans);
                // A guest reports only what the host can judge at once.
                let sum = self.rollback.checks.iter().rfind(|(position, _)| *position <= self.news.confirmed);
                let has = std::array::from_fn(|seat| self.log.through(seat));
                let wishes = Wishes { pause: self.pause_request, is_backlogged: self.log.is_backlogged() };
                Report::Guest { has, sum: sum.copied().unwrap_or_default(), wishes }
            } else if peer.arrival().is_some() || peer.link.has_heard() {
                // If all do not fit, each seat comes first in its turn.
                let players = self.rollback.sim().players();
                for seat in (0..players).map(|seat| (seat + current as usize) % players) {
                    let own_since = peer.arrival().filter(|_| peer.seats.contains(seat));
                    self.log.write_log(seat, peer.has[seat], own_since, &mut spans);
                }
                let arrival = peer.arrival().filter(|_| self.starts_at.is_some()).unwrap_or(0);
                Report::Host(News { arrival, ..self.news })
            } else {
                continue;
            };
            let peer = &mut connections.peers[index];
            let (call, timing) = (peer.call as u8, peer.link.timing(connections.now, current));
            connections.send(index, &Body::Play(Play { call, timing, report, spans: spans.bytes() }));
        }
    }

    /// Moves the agreement on, or returns a guest and a position at which its world is not the host's.
    pub(super) fn compare<T: Transport>(&mut self, connections: &mut Connections<T>) -> Option<(usize, u32)> {
        if !connections.is_host {
            let parting = connections.peers[HOST].goodbye.map_or(0, |goodbye| goodbye.agreed);
            self.rollback.agree(self.news.agreed.max(parting));
            return None;
        }
        let checks = &self.rollback.checks;
        for (index, peer) in connections.peers.iter_mut().enumerate() {
            match checks.binary_search_by_key(&peer.sum.0, |(position, _)| *position) {
                Ok(found) if checks[found] == peer.sum => peer.agreed = peer.sum.0,
                Ok(_) => return Some((index, peer.sum.0)),
                Err(_) => {}
            }
        }
        let players = connections.peers.iter().filter(|peer| peer.player().is_some());
        self.rollback.agree(players.map(|peer| peer.agreed).min().unwrap_or(u32::MAX));
        None
    }
}
