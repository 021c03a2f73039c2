//! What the play packets between two peers tell of the way between them.

use std::time::Duration;

use super::packet::{Play, Timing};

/// Each packet moves an average this share of the way, so that it lags by about half a second.
const AVERAGING: f32 = 1.0 / 30.0;

#[derive(Default)]
pub(crate) struct Link {
    sent: u32,
    newest: u32,
    /// Bit n is set if the packet n before the newest has arrived.
    seen: u64,
    /// The newest packet's stamp, and when it came.
    stamp: Option<(u16, Duration)>,
    pub(crate) ping: Option<Duration>,
    pub(crate) mean_ping: Duration,
    /// The other's step, as last heard.
    pub(crate) position: u32,
    /// How far this peer's step was past that when it was heard.
    lead: i8,
    /// How many steps this peer is ahead. Both leads include a trip, which their difference does not.
    pub(crate) ahead: f32,
}

fn stamp(time: Duration) -> u16 {
    time.as_millis() as u16
}

impl Link {
    pub(crate) fn timing(&mut self, now: Duration, position: u32) -> Timing {
        self.sent = self.sent.saturating_add(1);
        let echo = self.stamp.map(|(theirs, at)| theirs.wrapping_add(stamp(now - at)).to_le_bytes());
        Timing { sequence: self.sent, stamp: stamp(now).to_le_bytes(), echo, position, lead: self.lead }
    }

    pub(crate) fn has_heard(&self) -> bool {
        self.stamp.is_some()
    }

    pub(crate) fn is_newest(&self, play: &Play<'_>) -> bool {
        play.timing.sequence > self.newest
    }

    /// Notes a packet. False if it has come before, or is 64 or more behind the newest.
    pub(crate) fn receive(&mut self, &Play { timing, .. }: &Play<'_>, now: Duration, position: u32) -> bool {
        if timing.sequence > self.newest {
            self.stamp = Some((u16::from_le_bytes(timing.stamp), now));
            if let Some(echo) = timing.echo {
                // The two clocks are rounded apart, which could make a short trip less than none.
                let millis = stamp(now).wrapping_sub(u16::from_le_bytes(echo)).cast_signed().max(0);
                let ping = Duration::from_millis(millis.unsigned_abs().into());
                let share = if self.ping.replace(ping).is_some() { AVERAGING } else { 1.0 };
                self.mean_ping = self.mean_ping.mul_f32(1.0 - share) + ping.mul_f32(share);
            }
            self.position = timing.position;
            self.lead = (i64::from(position) - i64::from(timing.position)).clamp(-64, 64) as i8;
            self.ahead += AVERAGING * ((f32::from(self.lead) - f32::from(timing.lead)) / 2.0 - self.ahead);
        }
        self.is_fresh(timing.sequence)
    }

    fn is_fresh(&mut self, number: u32) -> bool {
        if number > self.newest {
            self.seen = self.seen.unbounded_shl(number - self.newest);
            self.newest = number;
        }
        let bit = 1_u64.unbounded_shl(self.newest - number);
        let is_fresh = bit & !self.seen != 0;
        self.seen |= bit;
        is_fresh
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_late_packet_is_read_once_unless_it_is_64_behind() {
        let mut link = super::Link::default();
        let fresh = [1, 3, 2, 2, 3, 100, 37, 36].map(|number| link.is_fresh(number));
        assert_eq!(fresh, [true, true, true, false, false, true, true, false]);
    }
}
