//! What a session tells of itself.

use tickwright::{Clock, Error, Frame, Snapshot, Storable};

use super::{Phase, Session};
use crate::ending::Ending;
use crate::play::Match;
use crate::wire::{Goodbye, HOST};
use crate::{Desync, Options, Party, Stats, Status, Transport};

impl<G: Storable, T: Transport> Session<G, T> {
    /// The latest frame again, for drawing from `&self`. Its effects are the same ones: handle them only once.
    pub fn latest_frame(&self) -> Option<Frame<'_, G>> {
        self.game_on().map(|game| game.latest_frame(&self.clock))
    }

    /// Where the session stands.
    pub fn status(&self) -> Status {
        match (&self.ending, &self.phase) {
            (Some(Ending { is_over: false, .. }), _) => Status::Ending,
            (Some(_), _) | (_, Phase::Abandoned) => Status::Ended,
            (None, Phase::Hosting(hosting)) => hosting.status(&self.connections),
            (None, Phase::Joining(joining)) => joining.status(&self.connections),
            (None, Phase::Playing(game)) => game.status(&self.connections),
        }
    }

    /// Why the session ended, unless it reached its last step, the game quit or this player left.
    pub fn error(&self) -> Option<&Error> {
        self.ending.as_ref()?.error.as_ref()
    }

    /// Whether it is the host's. In a match that players [drop in](Options::with_drop_in) on, that may change.
    pub fn is_host(&self) -> bool {
        self.connections.is_host
    }

    /// The host's first player, counting from 0. That is 0 until a guest has taken the host's place, and a dedicated
    /// server has none.
    pub fn hosts_player(&self) -> Option<usize> {
        self.connections.hosts_player()
    }

    /// On a guest: whether the host has said that it leaves, so that there will be no further match.
    pub fn has_host_left(&self) -> bool {
        !self.is_host() && self.connections.peers[HOST].goodbye.is_some_and(Goodbye::is_leaving_of_host)
    }

    /// Its transport, as for the join code.
    pub fn transport(&self) -> &T {
        &self.connections.transport
    }

    /// While a guest fetches the host's world: how much of it is here, from 0 to 1.
    pub fn download_progress(&self) -> Option<f32> {
        if let Phase::Joining(joining) = &self.phase { joining.download_progress() } else { None }
    }

    /// The report of the desync that ended the match, if one did.
    pub fn desync(&self) -> Option<&Desync> {
        self.game_on()?.desync.as_ref()
    }

    /// The rules, once there is a match.
    pub fn game(&self) -> Option<&G> {
        self.game_on().map(Match::game)
    }

    /// The first local player's number, counting from 0. A guest has one once there is a match, and a spectator never.
    pub fn player(&self) -> Option<usize> {
        self.connections.seats.first()
    }

    /// The numbers of all the players at this machine.
    pub fn local_players(&self) -> impl Iterator<Item = usize> + use<G, T> {
        self.connections.seats.iter()
    }

    /// Who is at this machine.
    pub fn party(&self) -> &Party {
        &self.connections.party
    }

    /// The host's choices, once they are known here.
    pub fn options(&self) -> Option<Options> {
        match &self.phase {
            Phase::Hosting(hosting) => Some(hosting.options),
            Phase::Joining(joining) => joining.options(),
            Phase::Playing(game) => Some(game.options),
            Phase::Abandoned => None,
        }
    }

    /// The number of the step on show, which may rest on guesses; 0 until there is a match.
    pub fn steps(&self) -> u64 {
        self.game_on().map_or(0, Match::steps)
    }

    /// The latest moment that no rollback can change, once there is a match.
    pub fn confirmed(&self) -> Option<&Snapshot<G>> {
        self.game_on().map(Match::confirmed)
    }

    /// Ping, rollbacks, bandwidth and dropped packets.
    pub fn stats(&self) -> Stats {
        let ping = self.connections.partners().filter_map(|peer| peer.link.ping).max();
        Stats {
            ping: ping.unwrap_or_default(),
            delay: self.game_on().map_or(0, Match::delay),
            ..self.connections.meter.stats
        }
    }

    /// The clock, for its figures.
    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    /// On a host: whether it has such a guest, in the match or on the way in.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn has_guest(&self, counts: impl Fn(&Party) -> bool) -> bool {
        self.connections.peers.iter().any(|guest| counts(&guest.party))
    }

    /// The confirmed moment, once a step of the match has led to it.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn confirmed_after_start(&self) -> Option<&Snapshot<G>> {
        let game = self.game_on()?;
        Some(game.confirmed()).filter(|confirmed| confirmed.steps() > game.step_number(0))
    }
}
