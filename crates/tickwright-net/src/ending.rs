//! How a session ends: it says why until its neighbours have answered, so that none waits for a timeout.

use std::time::Duration;

use tickwright::{Error, ErrorKind, MAX_PLAYERS};

use crate::Transport;
use crate::wire::{Body, Connections, Goodbye, HOST, Peer, Reason, Retry};

/// A neighbour that is silent for this long after a goodbye has gone, or will find it waiting.
pub(crate) const LINGER: Duration = Duration::from_secs(1);
/// The last goodbye gets no answer, so it is sent this many times.
const LAST_COPIES: usize = 3;

/// Why a session stops: what its neighbours are told, and what its own player is.
pub(crate) struct Stop {
    player: Option<usize>,
    pub(crate) reason: Reason,
    pub(crate) error: Option<Error>,
}

impl Stop {
    /// The last step is agreed, or the player has chosen to go.
    pub(crate) const AS_PLANNED: Self = Self { player: None, reason: Reason::Left, error: None };

    pub(crate) fn because_of(player: usize, reason: Reason) -> Self {
        let what = match reason {
            Reason::Left => "left the match",
            Reason::Silent => "stopped answering",
            Reason::Failed => "met an error and left the match",
            Reason::Desync { .. } => "fell out of sync",
        };
        let message = match (player, reason) {
            (HOST, _) => format!("the host {what}"),
            (..MAX_PLAYERS, _) => format!("player {} {what}", player + 1),
            (_, Reason::Failed) => "the match's world has grown too large to send".into(),
            _ => format!("the host goes on without this guest, which {what}"),
        };
        Self { player: Some(player), reason, error: Some(Error::new(ErrorKind::Disconnected, message)) }
    }

    pub(crate) fn desync(player: usize, position: u32, report: String) -> Self {
        let error = Some(Error::new(ErrorKind::Diverged, report));
        Self { player: Some(player), reason: Reason::Desync { position }, error }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self { player: None, reason: Reason::Failed, error: Some(error) }
    }
}

/// Stops a session whose neighbour has said goodbye or been silent too long.
pub(crate) fn check_peers<T: Transport>(connections: &Connections<T>, timeout: Duration) -> Result<(), Stop> {
    connections.peers.iter().try_for_each(|peer| match peer.goodbye {
        Some(Goodbye { player, reason, .. }) => Err(Stop::because_of(player.into(), reason)),
        None if peer.silence(connections.now) >= timeout => {
            Err(Stop::because_of(peer.player().unwrap_or(HOST), Reason::Silent))
        }
        None => Ok(()),
    })
}

pub(crate) struct Ending {
    pub(crate) error: Option<Error>,
    is_error_reported: bool,
    pub(crate) is_over: bool,
    goodbye: Goodbye,
    began: Duration,
    patience: Duration,
    retry: Retry,
}

impl Ending {
    /// It waits for answers for `patience` at most.
    pub(crate) fn new<T: Transport>(
        connections: &Connections<T>,
        stop: Stop,
        agreed: u32,
        patience: Duration,
    ) -> Self {
        let player = stop.player.or(connections.seats.first()).unwrap_or(MAX_PLAYERS) as u8;
        Self {
            error: stop.error,
            is_error_reported: false,
            is_over: false,
            goodbye: Goodbye { agreed, player, reason: stop.reason },
            began: connections.now,
            patience,
            retry: Retry::default(),
        }
    }

    /// Its error, but only once.
    pub(crate) fn new_error(&mut self) -> Option<Error> {
        let error = self.error.as_ref().filter(|_| !self.is_error_reported)?.clone();
        self.is_error_reported = true;
        Some(error)
    }

    /// Its patience runs from when it was `last_needed`.
    pub(crate) fn poll<T: Transport>(
        &mut self,
        connections: &mut Connections<T>,
        last_needed: Option<Duration>,
    ) {
        let is_quiet =
            |peer: &Peer<_>| peer.silence(connections.now).min(connections.now - self.began) >= LINGER;
        let all_know = connections.peers.iter().all(|peer| peer.goodbye.is_some() || is_quiet(peer));
        if all_know || connections.now >= self.began.max(last_needed.unwrap_or_default()) + self.patience {
            self.finish(connections);
        } else if !self.is_over && self.retry.is_due(connections.now) {
            connections.send_to_all(&Body::Goodbye(self.goodbye));
        }
    }

    pub(crate) fn finish<T: Transport>(&mut self, connections: &mut Connections<T>) {
        if !std::mem::replace(&mut self.is_over, true) {
            for _ in 0..LAST_COPIES {
                connections.send_to_all(&Body::Goodbye(self.goodbye));
            }
        }
    }
}
