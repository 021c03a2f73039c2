//! When the match begins, how fast each peer runs, and how long its input waits.

use std::time::Duration;

use tickwright::Storable;

use super::Match;
use crate::Transport;
use crate::wire::{Connections, Peer};

/// A peer slows by this share for each step that it is ahead, and hurries likewise. The measure lags by about
/// half a second, so a firmer hand would overshoot.
const NUDGE: f64 = 0.015;
const MOST_NUDGES: f32 = 6.0;
/// A delay that follows the ping leaves this many steps to be guessed, which few players notice.
const GUESSED_STEPS: u32 = 4;
const DELAY_CHANGES_EVERY: Duration = Duration::from_millis(500);

fn players<T: Transport>(connections: &Connections<T>) -> impl Iterator<Item = &Peer<T::Address>> + Clone {
    connections.peers.iter().filter(|peer| peer.player().is_some())
}

impl<G: Storable> Match<G> {
    pub(super) fn steps_in(&self, span: Duration) -> u32 {
        span.div_duration_f32(self.rate.time_of(1)).ceil() as u32
    }

    /// Once all players answer, the host tells them to begin, and does so itself as they hear of it.
    pub(super) fn begin_when_ready<T: Transport>(&mut self, connections: &Connections<T>) {
        if self.starts_at.is_some() {
            return;
        }
        self.starts_at = if connections.is_host {
            let trips: Option<Duration> = players(connections).map(|peer| peer.link.ping).sum();
            trips.map(|trips| connections.now + trips / (2 * players(connections).count().max(1) as u32))
        } else {
            (self.news.arrival > 0 || self.rollback.current > 0).then_some(connections.now)
        };
    }

    /// A host that does not wait for late input does not slow down for its sender either.
    pub(super) fn speed<T: Transport>(&self, connections: &Connections<T>) -> f64 {
        let followed =
            players(connections).filter(|_| !connections.is_host || self.options.patience().is_none());
        let ahead =
            followed.clone().map(|peer| peer.link.ahead).sum::<f32>() / followed.count().max(1) as f32;
        1.0 - NUDGE * f64::from(ahead.round().clamp(-MOST_NUDGES, MOST_NUDGES))
    }

    /// On the host: moves the delay a step towards the longest way that an input has to go.
    pub(super) fn follow_ping<T: Transport>(&mut self, connections: &Connections<T>) {
        if connections.now < self.next_delay_change {
            return;
        }
        self.next_delay_change = connections.now + DELAY_CHANGES_EVERY;
        let (longest, next) = players(connections)
            .map(|peer| peer.link.mean_ping)
            .fold((Duration::ZERO, Duration::ZERO), |(longest, next), ping| {
                (longest.max(ping), next.max(longest.min(ping)))
            });
        // An input that needs the host's word goes there and back.
        let way = if self.options.patience().is_some() { longest } else { (longest + next) / 2 };
        let wanted = (self.steps_in(way) + 1).saturating_sub(self.options.prediction().min(GUESSED_STEPS));
        // It falls only with a step to spare, so that it does not waver.
        let delay = self.delay() + u32::from(wanted > self.delay()) - u32::from(wanted + 1 < self.delay());
        self.news.delay = delay as u8;
    }

    pub(crate) fn delay(&self) -> u32 {
        u32::from(self.news.delay).clamp(self.options.delay(), self.options.max_delay())
    }
}
