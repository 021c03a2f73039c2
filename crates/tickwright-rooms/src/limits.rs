//! The limits that `docs/reference/rooms.md` states.

use std::time::{Duration, Instant};

pub(crate) const ROOMS: usize = 2048;
/// Sixteen players and 16 spectators, and a few who are coming back.
pub(crate) const GUESTS_PER_ROOM: usize = 36;
pub(crate) const CONNECTIONS: usize = 8192;
pub(crate) const CONNECTIONS_PER_ADDRESS: usize = 64;
/// A browser's offer takes about 1 kB, and 100 bytes more for each of its addresses.
pub(crate) const MESSAGE_BYTES: usize = 16 << 10;

/// Each guess at a code takes a call.
pub(crate) const CALLS: Allowance = Allowance::new(64.0, 1.0);
/// Enough for a host whose guests all come at once.
pub(crate) const MESSAGES: Allowance = Allowance::new(600.0, 20.0);
pub(crate) const BYTES: Allowance = Allowance::new(256.0 * 1024.0, 8.0 * 1024.0);

pub(crate) const HANDSHAKE: Duration = Duration::from_secs(5);
/// Long enough to send the link from a chat app, while the phone has frozen the page.
pub(crate) const HOST_AWAY: Duration = Duration::from_secs(180);
/// A host that has not answered by then loses its room to a guest who asks for it.
pub(crate) const HOST_ANSWER: Duration = Duration::from_millis(800);
pub(crate) const KEEP_ALIVE: Duration = Duration::from_secs(10);
pub(crate) const SILENCE: Duration = Duration::from_secs(30);

/// So much at once, and so much more each second.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    burst: f64,
    per_second: f64,
    used: f64,
    used_at: Option<Instant>,
}

impl Allowance {
    const fn new(burst: f64, per_second: f64) -> Self {
        Self { burst, per_second, used: 0.0, used_at: None }
    }

    /// False, and nothing is spent, if there is not so much left.
    pub(crate) fn spend(&mut self, amount: usize, now: Instant) -> bool {
        let used = self.used(now) + amount as f64;
        if used <= self.burst {
            self.used = used;
            self.used_at = Some(now);
        }
        used <= self.burst
    }

    pub(crate) fn is_whole(&self, now: Instant) -> bool {
        self.used(now) == 0.0
    }

    fn used(&self, now: Instant) -> f64 {
        self.used_at.map_or(0.0, |then| (self.used - (now - then).as_secs_f64() * self.per_second).max(0.0))
    }
}
