//! What is known of the machine at the other end of a link.

use std::sync::Arc;
use std::time::Duration;

use super::repeats::Repeats;
use super::{Call, Goodbye, Link, Progress};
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
    /// The first and the latest of the host's times that it has heard.
    pub(crate) first_echo: u64,
    pub(crate) echo: u64,
    pub(crate) visit: Visit,
    pub(crate) stage: Stage,
    /// The save that it starts from.
    pub(crate) save: Option<u32>,
    /// Whether it is coming back to seats that the match has not given up.
    pub(crate) is_returning: bool,
    /// How far the guest has each log.
    pub(crate) has: Progress,
    pub(crate) repeats: Repeats,
    /// The revision of the successors that it has.
    pub(crate) successors: u32,
    /// When a server has lately given it the world again.
    pub(crate) desyncs: Vec<Duration>,
    /// Its latest position and checksum, and the last position at which that was the host's.
    pub(crate) sum: (u32, u32),
    pub(crate) agreed: u32,
    /// How many times it has asked for a pause or for its end.
    pub(crate) pause_requests: u8,
    /// Whether it has more input to send than its link carries.
    pub(crate) is_backlogged: bool,
    /// By how many steps it may lack the logs before the host waits for it.
    pub(crate) allowed_lag: u32,
}

/// A guest's part in a lobby.
#[derive(Clone, Copy, Default)]
pub(crate) struct Visit {
    pub(crate) member: u32,
    /// Of its latest call.
    pub(crate) sequence: u32,
    pub(crate) is_ready: bool,
    pub(crate) loaded: Option<u32>,
    /// How many of its messages have been taken, and when the next may be.
    pub(crate) said: u32,
    pub(crate) may_say_at: Duration,
    /// The first message that it lacks.
    pub(crate) next_message: u32,
}

/// How far a guest has come into the match.
pub(crate) enum Stage {
    AwaitingSave,
    /// From this save.
    CatchingUp(u32, Arc<[u8]>),
    /// Since this position.
    Arrived(u32),
    /// Its world differed at this position, and it has yet to call for another.
    OutOfSync(u32),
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
            first_echo: 0,
            echo: 0,
            visit: Visit::default(),
            stage: Stage::Arrived(1),
            save: None,
            is_returning: false,
            has: Progress::default(),
            repeats: Repeats::default(),
            successors: 0,
            desyncs: Vec::new(),
            sum: (0, 0),
            agreed: 0,
            pause_requests: 0,
            is_backlogged: false,
            allowed_lag: 0,
        }
    }

    pub(crate) fn guest(address: A, call: &Call<'_>, party: Party, now: Duration) -> Self {
        Self {
            first_echo: call.first_echo,
            echo: call.echo,
            stage: Stage::AwaitingSave,
            ..Self::new(address, call.call, party, Some(now))
        }
    }

    /// Gives its seats and its data to the same guest's new call, and returns what it was.
    pub(crate) fn hand_over(&mut self, address: A, call: &Call<'_>, party: Party, now: Duration) -> Self {
        let mut next = Self::guest(address, call, party, now);
        next.seats = self.seats;
        next.visit.member = self.visit.member;
        next.desyncs.clone_from(&self.desyncs);
        if crc32fast::hash(&next.party.data) == self.party.first_data {
            next.party.data.clone_from(&self.party.data);
        }
        std::mem::replace(self, next)
    }

    pub(crate) fn arrival(&self) -> Option<u32> {
        if let Stage::Arrived(position) = self.stage { Some(position) } else { None }
    }

    /// Its first player, if the match takes input from it.
    pub(crate) fn player(&self) -> Option<usize> {
        self.arrival().and(self.seats.first())
    }

    /// The same, also while that player is on the way back.
    pub(crate) fn present_player(&self) -> Option<usize> {
        self.seats.first().filter(|_| self.is_returning || self.arrival().is_some())
    }

    /// A host that has never answered may not have started yet.
    pub(crate) fn silence(&self, now: Duration) -> Duration {
        self.heard.map_or(Duration::ZERO, |heard| now - heard)
    }
}
