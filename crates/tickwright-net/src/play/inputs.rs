//! Carries inputs of any type and length past an engine that wants them small and can only predict a repeat.
//!
//! An input that is not [the predicted one](tickwright::Game::predict) is a *change*. Only changes are sent,
//! and the engine gets the parity of their count. So its repeat means "as the game predicts", and it rolls
//! back exactly when that was wrong. Every packet holds all the changes that its receiver may lack, so the
//! engine never learns of a change that is not here.

use std::collections::VecDeque;

use tickwright::{Error, ErrorKind, MAX_PLAYERS, Result, Storable, Stored};

use crate::Options;
use crate::wire::{Dropped, Play, items, put_item};

/// The longest input, in bytes of CBOR.
const MAX_INPUT_BYTES: usize = 512;
/// With this much unacknowledged, play waits. The rest of a packet is for its header and the engine.
pub(super) const MAX_BACKLOG_BYTES: usize = 880;

/// How many changes each player has made, up to some step.
pub(super) type Counts = [u32; MAX_PLAYERS];

/// One player's changes that a step may still need, or the same as a list of items for one receiver.
#[derive(Default)]
struct Tail<L> {
    skipped: u32,
    list: L,
}

pub(super) struct Inputs<G: Storable> {
    player: usize,
    changes: [Tail<VecDeque<G::Input>>; MAX_PLAYERS],
    unacknowledged: Vec<(usize, Tail<Vec<u8>>)>,
    /// No peer that keeps the rules is further ahead than this.
    most_changes: usize,
    /// The local player's latest input, as every peer will read it.
    latest: G::Input,
    /// `latest` as an item, while it is a change that has not been queued.
    unqueued: Vec<u8>,
}

impl<G: Storable> Inputs<G> {
    /// The first step has default inputs, and those after it are as predicted until the delay has passed.
    pub(super) fn new(game: &G, player: usize, players: usize, options: Options) -> Self {
        let others = (0..players).filter(|other| *other != player);
        Self {
            player,
            changes: Default::default(),
            unacknowledged: others.map(|other| (other, Tail::default())).collect(),
            most_changes: 2 * options.lead() as usize + 2,
            latest: (1..options.delay()).fold(G::Input::default(), |input, _| game.predict(&input)),
            unqueued: Vec::new(),
        }
    }

    /// Sets the local player's next input, or leaves it to prediction.
    pub(super) fn set_next(&mut self, game: &G, input: Option<G::Input>) -> Result<()> {
        self.latest = game.predict(&self.latest);
        let Some(input) = input.filter(|input| *input != self.latest) else { return Ok(()) };
        let invalid = |why: Error| Error::new(ErrorKind::Invalid, format!("an input cannot be sent: {why}"));
        let stored = Stored::new(&input).map_err(invalid)?;
        let encoded = stored.as_bytes();
        if encoded.len() > MAX_INPUT_BYTES {
            let size = encoded.len();
            let message = format!(
                "an input takes {size} bytes and the limit is {MAX_INPUT_BYTES}: spread it over several steps"
            );
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        // Play what the others will read, which is not always what was written.
        self.latest = stored.read().map_err(invalid)?;
        put_item(&mut self.unqueued, |list| list.extend(encoded));
        Ok(())
    }

    /// Queues the next input for sending, and returns the engine's bit for it. `None` while there is no room.
    pub(super) fn queue_next(&mut self) -> Option<bool> {
        if !self.unqueued.is_empty() {
            let room = MAX_BACKLOG_BYTES - self.unqueued.len();
            if self.unacknowledged.iter().any(|(_, backlog)| backlog.list.len() > room) {
                return None;
            }
            self.unacknowledged.iter_mut().for_each(|(_, backlog)| backlog.list.extend(&self.unqueued));
            self.changes[self.player].list.push_back(self.latest.clone());
            self.unqueued.clear();
        }
        Some(self.count(self.player) % 2 == 1)
    }

    /// How many of a player's changes have been here.
    pub(super) fn count(&self, player: usize) -> u32 {
        self.changes[player].skipped + self.changes[player].list.len() as u32
    }

    /// The change that follows the first `count` of a player's.
    pub(super) fn change_after(&self, player: usize, count: u32) -> Option<&G::Input> {
        let changes = &self.changes[player];
        changes.list.get(count.checked_sub(changes.skipped)? as usize)
    }

    /// Drops the changes that confirmed steps have used.
    pub(super) fn forget(&mut self, counts: Counts) {
        for (changes, count) in self.changes.iter_mut().zip(counts) {
            while changes.skipped < count {
                changes.list.pop_front();
                changes.skipped += 1;
            }
        }
    }

    /// How many changes a peer has acknowledged, and the items that follow them.
    pub(super) fn backlog(&self, peer: usize) -> (u32, &[u8]) {
        let backlog = self.unacknowledged.iter().find(|(other, _)| *other == peer);
        backlog.map_or((0, &[]), |(_, backlog)| (backlog.skipped, &backlog.list))
    }

    pub(super) fn receive(&mut self, play: &Play<'_>) -> Result<(), Dropped> {
        let from = usize::from(play.from);
        let known = self.count(from).checked_sub(play.skipped).ok_or(Dropped::Damaged)?;
        for (encoded, _) in items(play.changes).skip(known as usize) {
            let changes = &mut self.changes[from].list;
            let input = decode::<G>(encoded).filter(|_| changes.len() < self.most_changes);
            changes.push_back(input.ok_or(Dropped::Damaged)?);
        }
        for (_, backlog) in self.unacknowledged.iter_mut().filter(|(other, _)| *other == from) {
            let last = play.received.checked_sub(backlog.skipped + 1);
            if let Some((_, end)) = last.and_then(|last| items(&backlog.list).nth(last as usize)) {
                backlog.list.drain(..end);
                backlog.skipped = play.received;
            }
        }
        Ok(())
    }
}

fn decode<G: Storable>(encoded: &[u8]) -> Option<G::Input> {
    (encoded.len() <= MAX_INPUT_BYTES).then(|| Stored::from_bytes(encoded).ok()?.read().ok())?
}
