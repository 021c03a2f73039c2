//! What a session tells of itself.

use std::time::Duration;

/// Where a [`Session`](crate::Session) stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// Calling the host, fetching its world, catching up, or about to start.
    Connecting,
    /// In a lobby, whose host has yet to start the match.
    Lobby,
    /// The match starts once more players have joined.
    Gathering {
        /// How many more.
        missing: usize,
    },
    /// Steps are running.
    Playing,
    /// A player has paused the match for all.
    Paused {
        /// Who, counting from 0.
        player: usize,
    },
    /// A peer has been silent for half a second, or is coming back after a crash. Play goes on if it is heard before the
    /// timeout. Before a match: the host is away, or has yet to offer its next one.
    Waiting {
        /// Who is silent, counting from 0.
        player: usize,
    },
    /// The dedicated server has been silent for half a second, or the host has gone and the guests are choosing
    /// another. Play goes on if that ends well.
    Reconnecting,
    /// No further step will run. Keep calling [`frame`](crate::Session::frame), so that the peers learn of it.
    Ending,
    /// All is over. If that was not as planned, there is an [`error`](crate::Session::error).
    Ended,
}

/// Figures for an overlay or a test. Counts run from the start of the session.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The latest round trip to the furthest peer, with the time that packets wait for a frame.
    pub ping: Duration,
    /// The input delay in steps, which may [follow the ping](crate::Options::with_max_delay).
    pub delay: u32,
    /// How many times steps were run again.
    pub rollbacks: u64,
    /// The most steps that one rollback ran again in the last whole second.
    pub rollback_depth: u32,
    /// How many frames could not run a step that was due.
    pub stalls: u64,
    /// The bytes sent in the last whole second, without the transport's own headers.
    pub sent_per_second: u64,
    /// The bytes received in the last whole second, without the transport's own headers.
    pub received_per_second: u64,
    /// Packets dropped because their checksum or their contents were wrong.
    pub damaged: u64,
    /// Packets dropped for being longer than [`MAX_PACKET_BYTES`](crate::MAX_PACKET_BYTES).
    pub oversized: u64,
    /// Packets from a peer's address, dropped as copies, far too late, or of another match.
    pub stale: u64,
    /// Packets dropped because their sender is not in the match.
    pub strangers: u64,
}

/// Keeps the figures, some of which change only once a second.
#[derive(Debug, Default)]
pub(crate) struct Meter {
    pub(crate) stats: Stats,
    pub(crate) sent: u64,
    pub(crate) received: u64,
    deepest: u32,
    span: Duration,
}

impl Meter {
    pub(crate) fn count_rollback(&mut self, depth: u32) {
        self.stats.rollbacks += u64::from(depth > 0);
        self.deepest = self.deepest.max(depth);
    }

    pub(crate) fn advance(&mut self, elapsed: Duration) {
        self.span += elapsed;
        if self.span >= Duration::from_secs(1) {
            let per_second = |bytes: u64| (bytes as f64 / self.span.as_secs_f64()) as u64;
            let stats = Stats {
                rollback_depth: self.deepest,
                sent_per_second: per_second(self.sent),
                received_per_second: per_second(self.received),
                ..self.stats
            };
            *self = Self { stats, ..Self::default() };
        }
    }
}
