//! When the match begins, how fast each peer runs, and how long its input waits.

use std::time::Duration;

use tickwright::{Clock, Result, Storable};

use super::{Match, WAITING_AFTER};
use crate::Transport;
use crate::wire::{Connections, HOST};

/// A peer slows by this share for each step that it is ahead, and hurries likewise. The measure lags by about
/// half a second, so a firmer hand would overshoot.
const NUDGE: f64 = 0.015;
const MOST_NUDGES: f32 = 6.0;
/// A delay that follows the ping leaves this many steps to be guessed, which few players notice.
const GUESSED_STEPS: u32 = 4;
const DELAY_CHANGES_EVERY: Duration = Duration::from_millis(500);
/// A guest that has fallen this many steps behind runs extra steps, up to so many a frame. It shows only the last of them.
const CATCH_UP_FROM: u32 = 4;
const CATCH_UP_STEPS: u32 = 32;
/// A spectator keeps this many known steps in hand at its worst moments, and skips ahead if it has many more.
const TRAIL: f32 = 5.0;
const LONGEST_TRAIL: u32 = 48;
/// How fast a spectator forgets its worst moment, in steps a frame.
const FORGETTING: f32 = 0.01;
/// Beyond its round trip, a guest may lack this many steps of the logs before a host with patience waits for it.
const USUAL_LAG: u32 = 60;

/// How far a spectator is behind what is known. It never predicts, so it must trail by as much as packets are ever late.
#[derive(Default)]
pub(super) struct Trail {
    /// The fewest steps that it has lately had in hand. `None` until it has enough to begin.
    least: Option<f32>,
    is_skipping: bool,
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
            let trips: Option<Duration> = connections.partners().map(|peer| peer.link.ping).sum();
            trips.map(|trips| connections.now + trips / (2 * connections.partners().count().max(1) as u32))
        } else {
            (self.news.arrival > 0 || self.news.confirmed > 0 || self.rollback.current > 0)
                .then_some(connections.now)
        };
    }

    /// A host that does not wait for late input does not slow down for its sender either.
    pub(super) fn speed<T: Transport>(&self, connections: &Connections<T>) -> f64 {
        if let Some(least) = self.trail.least {
            return 1.0 + NUDGE * f64::from(((least - TRAIL) / 2.0).round().clamp(-MOST_NUDGES, MOST_NUDGES));
        }
        let followed =
            connections.partners().filter(|_| !connections.is_host || self.options.patience().is_none());
        let ahead =
            followed.clone().map(|peer| peer.link.ahead).sum::<f32>() / followed.count().max(1) as f32;
        1.0 - NUDGE * f64::from(ahead.round().clamp(-MOST_NUDGES, MOST_NUDGES))
    }

    /// How many steps this peer may run past those that are known.
    pub(super) fn prediction<T: Transport>(&self, connections: &Connections<T>) -> u32 {
        if connections.seats.first().is_some() { self.options.prediction() } else { 0 }
    }

    /// Whether a spectator is still gathering the steps that it trails by.
    pub(crate) fn is_buffering<T: Transport>(&self, connections: &Connections<T>) -> bool {
        !connections.is_host && connections.seats.first().is_none() && self.trail.least.is_none()
    }

    /// A host with patience goes on without late input, but not faster than a link carries the inputs: that guest would
    /// fall ever further behind. A server slows down only for most of its players.
    pub(super) fn is_link_overloaded<T: Transport>(&self, connections: &mut Connections<T>) -> bool {
        if !connections.is_host || self.options.patience().is_none() {
            return false;
        }
        let mut overloaded = 0;
        for guest in connections.peers.iter_mut().filter(|peer| peer.player().is_some()) {
            let lag = self.lag_of(guest);
            let usual = USUAL_LAG + self.steps_in(guest.link.mean_ping);
            if guest.silence(connections.now) >= WAITING_AFTER {
                guest.allowed_lag = u32::MAX;
                continue;
            }
            // One who is catching up after an outage only has to gain.
            guest.allowed_lag = guest.allowed_lag.min(lag + usual).max(usual);
            overloaded += usize::from(lag > guest.allowed_lag || guest.is_backlogged);
        }
        overloaded > if connections.is_dedicated { connections.partners().count() / 2 } else { 0 }
    }

    /// For a guest that the match has not waited for.
    pub(super) fn catch_up<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        clock: &mut Clock,
    ) -> Result<()> {
        let known = self.log.known();
        let current = self.rollback.current;
        let link = &connections.peers[HOST].link;
        if connections.seats.first().is_none() {
            return self.trail_behind(known, clock);
        }
        if !self.takes_input() || current + self.delay() < self.news.arrival && self.news.arrival > 1 {
            // Its first input must be on time, so it goes to where the host is by now, on guesses like the others.
            let present = link.position.saturating_add(self.steps_in(link.mean_ping / 2));
            let goal = present.min(known + self.options.prediction());
            if goal > current + 1 {
                connections.peers[HOST].link.ahead = 0.0;
                return self.run_to(goal, clock);
            }
        } else if self.options.patience().is_some() && known.min(link.position) > current + CATCH_UP_FROM {
            return self.run_to(known.min(link.position), clock);
        }
        Ok(())
    }

    fn trail_behind(&mut self, known: u32, clock: &mut Clock) -> Result<()> {
        let goal = known.saturating_sub(2 * TRAIL as u32);
        let in_hand = known.saturating_sub(self.rollback.current);
        // No further steps may come after the last.
        if in_hand >= 2 * TRAIL as u32 || known >= self.rollback.end {
            self.trail.least.get_or_insert(TRAIL);
        }
        self.trail.least = self.trail.least.map(|least| (least + FORGETTING).min(in_hand as f32));
        self.trail.is_skipping =
            in_hand > LONGEST_TRAIL || (self.trail.is_skipping && goal > self.rollback.current + 1);
        if self.trail.is_skipping {
            self.trail.least = Some(TRAIL);
            self.run_to(goal, clock)?;
        }
        Ok(())
    }

    fn run_to(&mut self, goal: u32, clock: &mut Clock) -> Result<()> {
        let behind = goal.saturating_sub(self.rollback.current);
        for _ in 0..behind.min(CATCH_UP_STEPS) {
            if !self.rollback.is_over() && self.rollback.unconfirmable(self.log.known()) == 0 {
                self.rollback.advance(&self.log, (behind <= CATCH_UP_STEPS).then_some(clock))?;
                self.rollback.confirm(self.log.known(), None)?;
            }
        }
        Ok(())
    }

    /// On the host: moves the delay a step towards the longest way that an input has to go.
    pub(super) fn follow_ping<T: Transport>(&mut self, connections: &Connections<T>) {
        if connections.now < self.next_delay_change {
            return;
        }
        self.next_delay_change = connections.now + DELAY_CHANGES_EVERY;
        let (longest, next) = connections
            .partners()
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
