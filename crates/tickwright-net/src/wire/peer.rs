//! What is known of the machine at the other end of a link.

use std::sync::Arc;
use std::time::Duration;

use tickwright::MAX_PLAYERS;

use super::{Goodbye, Link};
use crate::Party;
use crate::party::Seats;

pub(crate) struct Peer<A> {
    pub(crate) address: A,
    /// The guest's number for this call, which tells it from the same guest's earlier ones.
    pub(crate) call: u32,
    pub(crate) party: Party,
    pub(crate) seats: Seats,
    pub(crate) heard: Option<Duration>,
    pub(crate) goodbye: Option<Goodbye>,
    pub(crate) link: Link,
    // Only the host uses the rest.
    pub(crate) stage: Stage,
    /// How far the guest has each seat's log.
    pub(crate) has: [u32; MAX_PLAYERS],
    /// Its latest position and checksum, and the last position at which that was the host's.
    pub(crate) sum: (u32, u32),
    pub(crate) agreed: u32,
}

/// How far a guest has come into the match.
pub(crate) enum Stage {
    AwaitingSave,
    /// From this position and its save.
    CatchingUp(u32, Arc<[u8]>),
    /// Since this position.
    Arrived(u32),
}

impl<A> Peer<A> {
    pub(crate) fn new(address: A, call: u32, party: Party, heard: Option<Duration>) -> Self {
        Self {
            address,
            call,
            party,
            seats: Seats::default(),
            heard,
            goodbye: None,
            link: Link::default(),
            stage: Stage::Arrived(1),
            has: [0; MAX_PLAYERS],
            sum: (0, 0),
            agreed: 0,
        }
    }

    /// A guest who has crashed calls again, from any address, before its silence has been noticed.
    pub(crate) fn is_replaced_by(&self, caller: &Party) -> bool {
        self.party.secret == caller.secret
    }

    pub(crate) fn arrival(&self) -> Option<u32> {
        if let Stage::Arrived(position) = self.stage { Some(position) } else { None }
    }

    /// Its first player, if the match takes input from it.
    pub(crate) fn player(&self) -> Option<usize> {
        self.arrival().and(self.seats.first())
    }

    /// A host that has never answered may not have started yet.
    pub(crate) fn silence(&self, now: Duration) -> Duration {
        self.heard.map_or(Duration::ZERO, |heard| now - heard)
    }
}
