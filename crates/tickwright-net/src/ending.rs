//! How a session ends: it says why until its neighbours have answered, so that none waits for a timeout.

use std::time::Duration;

use tickwright::{Error, ErrorKind};

use crate::Transport;
use crate::wire::{Connections, Goodbye, NO_PLAYER, Peer, Reason, Retry, THE_HOST};

/// A neighbour that is silent for this long after a goodbye has gone, or will find it waiting.
pub(crate) const LINGER: Duration = Duration::from_secs(1);
/// The last goodbye gets no answer, so it is sent this many times.
const LAST_COPIES: usize = 3;

/// Why a session stops: what its neighbours are told, and what its own player is.
pub(crate) struct Stop {
    player: Option<u8>,
    pub(crate) reason: Reason,
    pub(crate) error: Option<Error>,
}

impl Stop {
    /// The player has chosen to go.
    pub(crate) const LEFT: Self = Self { player: None, reason: Reason::Left, error: None };

    /// The last step is agreed, or the host goes on to another match.
    pub(crate) const FINISHED: Self = Self { player: None, reason: Reason::Finished, error: None };

    /// `player` may also be [`THE_HOST`] or [`NO_PLAYER`].
    pub(crate) fn because_of<T: Transport>(player: u8, reason: Reason, connections: &Connections<T>) -> Self {
        let is_own = connections.seats.contains(player.into()) || (player == THE_HOST && connections.is_host);
        let host = if connections.is_dedicated { "the server" } else { "the host" };
        let what = reason.words();
        let message = match (player, reason) {
            (_, Reason::Silent) if is_own => {
                "the others gave up on this game, which was frozen or cut off for too long".into()
            }
            (THE_HOST, Reason::Finished) => format!("{host} has ended the match"),
            (THE_HOST, Reason::Left) if connections.is_dedicated => "the server has shut down".into(),
            (THE_HOST, _) => format!("{host} {what}"),
            _ if player < NO_PLAYER => format!("player {} {what}", player + 1),
            (_, Reason::WorldTooLarge) => {
                "the match's world has grown too large to send, or cannot be saved".into()
            }
            (_, Reason::Removed) => format!("{host} has removed this guest"),
            (_, Reason::Replaced) => {
                "another guest has taken this seat, with the same secret or while this one was silent".into()
            }
            _ => format!("{host} goes on without this guest, which {what}"),
        };
        Self { player: Some(player), reason, error: Some(Error::new(ErrorKind::Disconnected, message)) }
    }

    /// Adds to what the player is told.
    pub(crate) fn with_remark(self, remark: &str) -> Self {
        let error = self.error.map(|error| Error::new(error.kind(), format!("{error}, {remark}")));
        Self { error, ..self }
    }

    pub(crate) fn desync(player: usize, position: u32, report: String) -> Self {
        let error = Some(Error::new(ErrorKind::Diverged, report));
        Self { player: Some(player as u8), reason: Reason::Desync { position }, error }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self { player: None, reason: Reason::Failed, error: Some(error) }
    }
}

/// Stops a session whose neighbour has said goodbye or been silent too long.
pub(crate) fn check_peers<T: Transport>(connections: &Connections<T>, timeout: Duration) -> Result<(), Stop> {
    for peer in &connections.peers {
        if let Some(Goodbye { player, reason, .. }) = peer.goodbye {
            return Err(Stop::because_of(player, reason, connections));
        }
        if peer.silence(connections.now) >= timeout {
            let guest = peer.player().filter(|_| connections.is_host);
            let player = guest.map_or(THE_HOST, |player| player as u8);
            return Err(Stop::because_of(player, Reason::Silent, connections));
        }
    }
    Ok(())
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
        let own = connections.seats.first().map_or(NO_PLAYER, |player| player as u8);
        let player = stop.player.unwrap_or(if connections.is_host { THE_HOST } else { own });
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
            connections.say_goodbye(self.goodbye);
        }
    }

    /// For a host that goes after its match, so that no guest is offered another.
    pub(crate) fn announce_leaving<T: Transport>(&mut self, connections: &mut Connections<T>) {
        self.goodbye.player = THE_HOST;
        self.goodbye.reason = Reason::Left;
        self.is_over = false;
        self.finish(connections);
    }

    pub(crate) fn finish<T: Transport>(&mut self, connections: &mut Connections<T>) {
        if !std::mem::replace(&mut self.is_over, true) {
            for _ in 0..LAST_COPIES {
                connections.say_goodbye(self.goodbye);
            }
        }
    }
}
