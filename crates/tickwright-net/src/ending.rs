//! How a session ends: it says why until its neighbours have answered, so that none waits for a timeout.

use std::time::Duration;

use tickwright::{Error, ErrorKind};

use crate::Transport;
use crate::wire::{Body, Every, Goodbye, HOST, Post, Reason};

/// A neighbour that is silent for this long after a goodbye has gone, or will find it waiting.
const LINGER: Duration = Duration::from_secs(1);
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
        let who = if player == HOST { "the host".into() } else { format!("player {}", player + 1) };
        Self {
            player: Some(player),
            reason,
            error: Some(Error::new(ErrorKind::Disconnected, format!("{who} {what}"))),
        }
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
pub(crate) fn check_neighbours<T: Transport>(post: &Post<T>, timeout: Duration) -> Result<(), Stop> {
    post.neighbours().iter().try_for_each(|peer| match peer.goodbye {
        Some(Goodbye { player, reason, .. }) => Err(Stop::because_of(player.into(), reason)),
        None if post.silence(peer) >= timeout => Err(Stop::because_of(peer.player, Reason::Silent)),
        None => Ok(()),
    })
}

pub(crate) struct Ending {
    pub(crate) error: Option<Error>,
    pub(crate) is_over: bool,
    goodbye: Goodbye,
    began: Duration,
    deadline: Duration,
    retry: Every,
}

impl Ending {
    /// It waits for answers for `patience` at most.
    pub(crate) fn new<T: Transport>(post: &Post<T>, stop: Stop, agreed: u32, patience: Duration) -> Self {
        let player = stop.player.or(post.player).unwrap_or(post.peers.len()) as u8;
        Self {
            error: stop.error,
            is_over: false,
            goodbye: Goodbye { agreed, player, reason: stop.reason },
            began: post.now,
            deadline: post.now + patience,
            retry: Every::default(),
        }
    }

    pub(crate) fn poll<T: Transport>(&mut self, post: &mut Post<T>) {
        let quiet_for = |peer| post.silence(peer).min(post.now - self.began);
        let all_know =
            post.neighbours().iter().all(|peer| peer.goodbye.is_some() || quiet_for(peer) >= LINGER);
        if all_know || post.now >= self.deadline {
            self.finish(post);
        } else if !self.is_over && self.retry.is_due(post.now) {
            post.send_to_neighbours(&Body::Goodbye(self.goodbye));
        }
    }

    pub(crate) fn finish<T: Transport>(&mut self, post: &mut Post<T>) {
        if !std::mem::replace(&mut self.is_over, true) {
            (0..LAST_COPIES).for_each(|_| post.send_to_neighbours(&Body::Goodbye(self.goodbye)));
        }
    }
}
