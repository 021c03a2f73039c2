//! A pause that all share. It only stops each peer's clock, so it is in no log and no replay.

use tickwright::{Error, ErrorKind, Result, Storable};

use super::Match;
use crate::Transport;
use crate::wire::{Connections, PauseRequest, Peer};

impl<G: Storable> Match<G> {
    pub(crate) fn is_paused(&self) -> bool {
        self.news.paused_by.is_some()
    }

    pub(crate) fn set_paused<T: Transport>(
        &mut self,
        connections: &Connections<T>,
        is_paused: bool,
    ) -> Result<()> {
        let refuse = |why| Err(Error::new(ErrorKind::Invalid, why));
        if !self.options.allows_pause() {
            return refuse("the host does not allow a pause");
        }
        let Some(player) = connections.seats.first() else {
            return refuse("a spectator cannot pause the match");
        };
        if connections.is_host {
            self.pause_for(player, is_paused);
        } else {
            self.pause_request = PauseRequest { count: self.pause_request.count.wrapping_add(1), is_paused };
        }
        Ok(())
    }

    /// On the host. Each of a guest's packets repeats its last request.
    pub(super) fn follow_pause_request<A>(&mut self, guest: &mut Peer<A>, request: PauseRequest) {
        if let Some(player) = guest.player().filter(|_| request.count != guest.pause_requests) {
            guest.pause_requests = request.count;
            self.pause_for(player, request.is_paused && self.options.allows_pause());
        }
    }

    fn pause_for(&mut self, player: usize, is_paused: bool) {
        // A match that the host has ended has a few steps left to run.
        let may_pause = self.news.last.is_none();
        self.news.paused_by = self.news.paused_by.or(Some(player as u8)).filter(|_| is_paused && may_pause);
    }
}
