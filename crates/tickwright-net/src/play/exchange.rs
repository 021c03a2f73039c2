//! A match's packets. They are only noted as they come; all that follows from them happens once a frame.

use std::time::Duration;

use tickwright::Storable;

use super::Match;
use super::desync::Inquiry;
use crate::Transport;
use crate::wire::{Body, Dropped, Fetch, HOST, Letter, News, Play, Post, Report, SpanWriter, Stage, serve};

/// Packets go with each step, and in frames that run none this often.
const SEND_EVERY: Duration = Duration::from_millis(15);

impl<G: Storable> Match<G> {
    pub(crate) fn receive<T: Transport>(
        &mut self,
        post: &mut Post<T>,
        from: &T::Address,
        letter: &Letter<'_>,
    ) -> Result<(), Dropped> {
        let (is_on, is_host) = (!self.is_closed && self.inquiry.is_none(), post.is_host);
        let sender = match (letter.sender, letter.body) {
            // A caller may be early for the rematch, so it is left to call again.
            (_, Body::Fetch(Fetch { position: 0, .. }) | Body::Ready(_)) if !is_on || !is_host => {
                return Ok(());
            }
            (_, Body::Fetch(fetch @ Fetch { position: 0, .. })) if self.options.takes_late_guests() => {
                post.reply(from, &serve(&self.door.first_save, &fetch)?);
                return Ok(());
            }
            (_, Body::Ready(ready)) => return self.knock(post, from, (letter, ready)),
            (Some(sender), _) => sender,
            (None, Body::Fetch(_)) => return Err(post.turn_away(from, letter)),
            (None, _) => return Err(Dropped::Stranger),
        };
        match letter.body {
            Body::Play(play) => self.receive_play(post, sender, &play, is_on)?,
            Body::Sums { first, sums } if !is_host && is_on => {
                let begin = |player| Inquiry::from_sums(&self.timeline, player, (first, sums), post.now);
                self.inquiry = post.seats.first().and_then(begin);
            }
            Body::Fetch(fetch) if fetch.position > 0 => self.receive_fetch(post, sender, &fetch)?,
            Body::Chunk(chunk) if chunk.position > 0 && self.inquiry.is_some() => {
                let inquiry = self.inquiry.as_mut().filter(|inquiry| inquiry.other(post) == Some(sender));
                inquiry.ok_or(Dropped::Stale)?.receive(&chunk, post.now)?;
            }
            Body::Share if is_host && is_on => self.share(post.now),
            Body::Sums { .. } => {}
            // The handshake's repeats, which prove nothing about the match.
            _ => return Ok(()),
        }
        post.peers[sender].heard = Some(post.now);
        Ok(())
    }

    fn receive_play<T: Transport>(
        &mut self,
        post: &mut Post<T>,
        sender: usize,
        play: &Play<'_>,
        is_on: bool,
    ) -> Result<(), Dropped> {
        let (peer, current) = (&mut post.peers[sender], self.timeline.current);
        let is_newest = peer.link.is_newest(play);
        if play.call != peer.call as u8 || !peer.link.receive(play, post.now, current) {
            return Err(Dropped::Stale);
        }
        match (play.report, post.is_host) {
            (Report::Guest { has, sum }, true) => {
                for (seat, has) in has.into_iter().enumerate() {
                    peer.has[seat] = peer.has[seat].max(has.min(self.log.through(seat)));
                }
                peer.sum = peer.sum.max(sum);
                if is_on && peer.arrival().is_some() {
                    self.log.receive_pending(play.spans, peer.seats, current)?;
                }
            }
            (Report::Host(news), false) if news.arrival <= u32::MAX / 2 => {
                if is_newest {
                    self.news = news;
                }
                if news.arrival > 0 {
                    self.log.own(post.seats, news.arrival.max(self.timeline.confirmed));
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
        post: &mut Post<T>,
        sender: usize,
        fetch: &Fetch<'_>,
    ) -> Result<(), Dropped> {
        if let Stage::CatchingUp(position, save) = &post.peers[sender].stage {
            let save = (*position == fetch.position).then(|| save.clone()).ok_or(Dropped::Stale)?;
            post.send(sender, &serve(&save, fetch)?);
            return Ok(());
        }
        let is_kept = (self.timeline.agreed..=self.timeline.confirmed).contains(&fetch.position);
        let inquiry = self.inquiry.as_mut().filter(|_| is_kept).ok_or(Dropped::Stale)?;
        let is_other = inquiry.other(post) == Some(sender);
        post.send(sender, &inquiry.serve(&mut self.timeline, fetch, is_other, post.now)?);
        Ok(())
    }

    pub(crate) fn send<T: Transport>(&mut self, post: &mut Post<T>) {
        let (current, (sent_at, sent_position)) = (self.timeline.current, self.last_sent);
        if current == sent_position && post.now < sent_at + SEND_EVERY {
            return;
        }
        self.last_sent = (post.now, current);
        if !self.is_closed && self.timeline.needs_cut() {
            if post.is_host {
                self.share(post.now);
            } else {
                post.send(HOST, &Body::Share);
            }
        }
        for index in 0..post.peers.len() {
            let (mut spans, peer) = (SpanWriter::new(), &post.peers[index]);
            let report = if !post.is_host {
                self.log.write_pending(&mut spans);
                // A guest reports only what the host can judge at once.
                let sum = self.timeline.checks.iter().rfind(|(position, _)| *position <= self.news.confirmed);
                let has = std::array::from_fn(|seat| self.log.through(seat));
                Report::Guest { has, sum: sum.copied().unwrap_or_default() }
            } else if peer.arrival().is_some() || peer.link.has_heard() {
                // If all do not fit, each seat comes first in its turn.
                let players = self.timeline.sim().players();
                for seat in (0..players).map(|seat| (seat + current as usize) % players) {
                    let own_since = peer.arrival().filter(|_| peer.seats.contains(seat));
                    self.log.write_log(seat, peer.has[seat], own_since, &mut spans);
                }
                let arrival = peer.arrival().filter(|_| self.starts_at.is_some()).unwrap_or(0);
                Report::Host(News { arrival, ..self.news })
            } else {
                continue;
            };
            let peer = &mut post.peers[index];
            let (call, timing) = (peer.call as u8, peer.link.timing(post.now, current));
            post.send(index, &Body::Play(Play { call, timing, report, spans: spans.bytes() }));
        }
    }

    /// Moves the agreement on, or returns a guest and a position at which its world is not the host's.
    pub(super) fn compare<T: Transport>(&mut self, post: &mut Post<T>) -> Option<(usize, u32)> {
        if !post.is_host {
            let parting = post.peers[HOST].goodbye.map_or(0, |goodbye| goodbye.agreed);
            self.timeline.agree(self.news.agreed.max(parting));
            return None;
        }
        let checks = &self.timeline.checks;
        for (index, peer) in post.peers.iter_mut().enumerate() {
            match checks.binary_search_by_key(&peer.sum.0, |(position, _)| *position) {
                Ok(found) if checks[found] == peer.sum => peer.agreed = peer.sum.0,
                Ok(_) => return Some((index, peer.sum.0)),
                Err(_) => {}
            }
        }
        let players = post.peers.iter().filter(|peer| peer.player().is_some());
        self.timeline.agree(players.map(|peer| peer.agreed).min().unwrap_or(u32::MAX));
        None
    }
}
