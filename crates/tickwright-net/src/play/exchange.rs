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
/// The logs that a guest lacks may fill this many packets at once.
const MOST_PACKETS: u32 = 4;

impl<G: Storable> Match<G> {
    pub(crate) fn receive<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        from: &T::Address,
        packet: &Packet<'_>,
    ) -> Result<(), Dropped> {
        let is_on = !self.is_closed && self.inquiry.is_none();
        let is_host = connections.is_host;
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
            // It has missed the election, or has lost only its own way to this host.
            (None, Body::Vote(vote)) if is_host && is_on && vote.term <= self.successors.term => {
                connections.reply(from, &Body::Rejoin { call: vote.call, desync: None });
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
            Body::Successors(list) if !is_host => self.successors.receive(&list)?,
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
        let peer = &mut connections.peers[sender];
        let current = self.present();
        let is_newest = peer.link.is_newest(play);
        if play.call != peer.call as u8 || !peer.link.receive(play, connections.now, current) {
            return Err(Dropped::Stale);
        }
        match (play.report, connections.is_host) {
            (Report::Guest { .. }, true) if matches!(peer.stage, Stage::OutOfSync(_)) => {}
            (Report::Guest { has, sum, wishes }, true) => {
                for log in 0..self.log.count() {
                    peer.has[log] = peer.has[log].max(has[log].min(self.log.through(log)));
                }
                peer.sum = peer.sum.max(sum);
                if is_newest {
                    peer.is_backlogged = wishes.is_backlogged;
                    peer.successors = wishes.successors;
                    self.follow_pause_request(peer, wishes.pause);
                }
                if is_on && peer.arrival().is_some() {
                    self.log.receive_pending(play.spans, peer.seats, &has, current)?;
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
        let (current, (sent_at, sent_position)) = (self.present(), self.last_sent);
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
        if !connections.is_host {
            return self.send_to_host(connections);
        }
        for index in 0..connections.peers.len() {
            let peer = &connections.peers[index];
            if let Stage::OutOfSync(position) = peer.stage {
                connections.send(index, &Body::Rejoin { call: peer.call, desync: Some(position) });
            } else if peer.arrival().is_some() || peer.link.has_heard() {
                self.send_to_guest(connections, index);
                self.send_successors(connections, index);
            }
        }
    }

    fn send_to_host<T: Transport>(&self, connections: &mut Connections<T>) {
        let mut spans = SpanWriter::new();
        self.log.write_pending(&mut spans);
        // A guest reports only what the host can judge at once.
        let sum = self.rollback.checks.iter().rfind(|(position, _)| *position <= self.news.confirmed);
        let wishes = Wishes {
            pause: self.pause_request,
            is_backlogged: self.log.is_backlogged(),
            successors: self.successors.revision,
        };
        let report =
            Report::Guest { has: self.log.progress(), sum: sum.copied().unwrap_or_default(), wishes };
        self.send_play(connections, HOST, report, &spans);
    }

    fn send_to_guest<T: Transport>(&self, connections: &mut Connections<T>, index: usize) {
        let peer = &connections.peers[index];
        let arrival = peer.arrival().filter(|_| self.starts_at.is_some()).unwrap_or(0);
        // A server goes on past a guest's desync, and that guest's replay must not.
        let agreed =
            if connections.is_dedicated { self.news.agreed.min(peer.agreed) } else { self.news.agreed };
        let report = Report::Host(News { arrival, agreed, ..self.news });
        let mut spans = SpanWriter::new();
        let mut packets = 1;
        let mut bytes = 0;
        // If all do not fit, each log comes first in its turn.
        let first = self.present() as usize;
        for log in (first..first + self.log.count()).map(|log| log % self.log.count()) {
            let peer = &connections.peers[index];
            let from = peer.repeats.start(log, peer.has[log]);
            let own_since = peer.arrival().filter(|_| peer.seats.contains(log));
            let before = spans.mark();
            let has_fitted = self.log.write_log(log, from, own_since, &mut spans);
            if let Some(before) = before.filter(|_| !has_fitted && packets < MOST_PACKETS) {
                spans.go_back(before);
                self.send_play(connections, index, report, &spans);
                packets += 1;
                bytes += spans.bytes().len();
                spans = SpanWriter::new();
                self.log.write_log(log, from, own_since, &mut spans);
            }
        }
        self.send_play(connections, index, report, &spans);
        connections.peers[index].repeats.note(self.log.progress(), bytes + spans.bytes().len());
    }

    fn send_play<T: Transport>(
        &self,
        connections: &mut Connections<T>,
        to: usize,
        report: Report,
        spans: &SpanWriter,
    ) {
        let peer = &mut connections.peers[to];
        let call = peer.call as u8;
        let timing = peer.link.timing(connections.now, self.present());
        connections.send(to, &Body::Play(Play { call, timing, report, spans: spans.bytes() }));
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
