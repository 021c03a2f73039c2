//! Finds the step and the field at which two peers' worlds parted.
//!
//! The host sends its checksum of every step since the last agreement. The guest finds the first that is not
//! its own, and the two fetch each other's save of that step. Nothing is run again, since the fault might not
//! happen twice.

use std::fmt;
use std::time::Duration;

use tickwright::file::GameFile;
use tickwright::{Difference, Result, Storable};

use super::rollback::Rollback;
use crate::Transport;
use crate::wire::{Body, Chunk, Connections, Download, Dropped, Fetch, Reason, Retry, serve};

const MOST_REPEATS: u32 = 64;

/// Where a guest's world parted from the host's. It prints as a line for people.
#[derive(Clone, Debug)]
pub struct Desync {
    step: u64,
    host: usize,
    guest: usize,
    difference: Option<Difference>,
    saves: Vec<(usize, Vec<u8>)>,
}

impl Desync {
    /// The first step after which the worlds differed. If the other peer vanished before it could say, the
    /// step at which the difference was noticed.
    pub fn step(&self) -> u64 {
        self.step
    }

    /// The host's player, counting from 0.
    pub fn host(&self) -> usize {
        self.host
    }

    /// The player, counting from 0, whose world differs from the host's.
    pub fn guest(&self) -> usize {
        self.guest
    }

    /// The first field that differs, with the host's value on the left. A peer that is neither of the two, or
    /// that lost the other, has none.
    pub fn difference(&self) -> Option<&Difference> {
        self.difference.as_ref()
    }

    /// Saves of that step, for `tickwright diff`, each with its player: this peer's own and, if it arrived,
    /// the other's.
    pub fn saves(&self) -> impl Iterator<Item = (usize, &[u8])> {
        self.saves.iter().map(|(player, save)| (*player, &save[..]))
    }
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "desync at step {} between the host and player {}", self.step, self.guest + 1)?;
        match &self.difference {
            Some(difference) => write!(f, ": {difference}"),
            None => Ok(()),
        }
    }
}

/// The search for a desync. No step runs once it has begun.
pub(super) struct Inquiry {
    pub(super) guest: usize,
    /// The earliest position at which the worlds are known to differ.
    pub(super) position: u32,
    /// The other's save, once the first such position is known.
    download: Option<Download>,
    /// When it began, or last moved a chunk. A large world takes longer to cross than any timeout.
    pub(super) progressed_at: Duration,
    /// The position of the save that was last asked for, that save, and how many of its chunks have been.
    served: (u32, Vec<u8>, u32),
    /// How many requests in a row have asked for no later chunk.
    repeats: u32,
    /// The host's, from the agreed position on.
    sums: Vec<u8>,
    retry: Retry,
}

impl Inquiry {
    /// Begins with what a single checksum, or another peer, has shown.
    pub(super) fn suspect(guest: usize, position: u32, now: Duration) -> Self {
        Self {
            guest,
            position,
            download: None,
            progressed_at: now,
            served: Default::default(),
            repeats: 0,
            sums: Vec::new(),
            retry: Retry::default(),
        }
    }

    /// Begins on a guest, if one of the host's checksums is not its own.
    pub(super) fn from_sums<G: Storable>(
        rollback: &Rollback<G>,
        guest: usize,
        (first, sums): (u32, &[u8]),
        now: Duration,
    ) -> Option<Self> {
        let known = rollback.agreed..=rollback.confirmed;
        let theirs =
            (first..=rollback.confirmed).zip(sums.as_chunks().0).filter(|(at, _)| known.contains(at));
        let mut differing =
            theirs.filter(|(at, sum)| rollback.sum(*at).ok() != Some(u32::from_le_bytes(**sum)));
        let (position, _) = differing.next()?;
        Some(Self { download: Some(Download::new(position, now)), ..Self::suspect(guest, position, now) })
    }

    /// The peer whose world is compared with this one.
    pub(super) fn other<T: Transport>(&self, connections: &Connections<T>) -> Option<usize> {
        connections.peers.iter().position(|peer| !connections.is_host || peer.seats.contains(self.guest))
    }

    /// Answers a request for a save. The host learns the position from the other's.
    pub(super) fn serve<G: Storable, T: Transport>(
        &mut self,
        rollback: &mut Rollback<G>,
        connections: &mut Connections<T>,
        peer: usize,
        fetch: &Fetch<'_>,
    ) -> Result<(), Dropped> {
        if self.other(connections) == Some(peer) && self.download.is_none() {
            self.position = fetch.save;
            self.download = Some(Download::new(fetch.save, connections.now));
        }
        let (position, save, chunks) = &mut self.served;
        if *position != fetch.save {
            *save = rollback.save(fetch.save).map_err(|_| Dropped::Stale)?;
            *position = fetch.save;
        }
        if let Some(highest) = serve(connections, peer, save, fetch) {
            // The last chunks may have to be asked for again.
            if u32::from(highest) >= *chunks || self.repeats < MOST_REPEATS {
                self.progressed_at = connections.now;
            }
            self.repeats = if u32::from(highest) >= *chunks { 0 } else { self.repeats + 1 };
            *chunks = (*chunks).max(u32::from(highest) + 1);
        }
        Ok(())
    }

    pub(super) fn receive(&mut self, chunk: &Chunk<'_>, now: Duration) -> Result<(), Dropped> {
        let download = self.download.as_mut().ok_or(Dropped::Stale)?;
        download.receive(chunk, now)?;
        self.progressed_at = self.progressed_at.max(download.progressed_at);
        Ok(())
    }

    /// The report, once the other's save is here or will never be.
    pub(super) fn poll<G: Storable, T: Transport>(
        &mut self,
        rollback: &mut Rollback<G>,
        connections: &mut Connections<T>,
        timeout: Duration,
    ) -> Result<Option<Desync>> {
        // The worlds of a guest that was far behind are no longer kept.
        let Some(other) = self.other(connections).filter(|_| self.position >= rollback.agreed) else {
            return Ok(Some(self.report(rollback, connections, None)));
        };
        if connections.is_host && self.retry.is_due(connections.now) {
            if self.sums.is_empty() {
                for position in rollback.agreed..=self.position {
                    self.sums.extend(rollback.sum(position)?.to_le_bytes());
                }
            }
            connections.send_to_all(&Body::Sums { first: rollback.agreed, sums: &self.sums });
        }
        let theirs =
            self.download.as_mut().and_then(|download| download.poll(connections, other).map(<[u8]>::to_vec));
        // A peer that has its own report stays to answer for as long as it is asked.
        let has_gone = connections.peers[other]
            .goodbye
            .is_some_and(|goodbye| !matches!(goodbye.reason, Reason::Desync { .. }));
        if theirs.is_none() && !has_gone && connections.now - self.progressed_at < timeout {
            return Ok(None);
        }
        Ok(Some(self.report(rollback, connections, theirs)))
    }

    pub(super) fn report<G: Storable, T: Transport>(
        &self,
        rollback: &mut Rollback<G>,
        connections: &Connections<T>,
        theirs: Option<Vec<u8>>,
    ) -> Desync {
        let host = connections.hosts_player().unwrap_or(0);
        let theirs = theirs.map(|save| (if connections.is_host { self.guest } else { host }, save));
        let nearest = self.position.clamp(rollback.agreed, rollback.confirmed);
        rollback.end_at(nearest);
        // A world that has gone wrong may be one that cannot be saved, and the desync is still the news.
        let ours = connections.seats.first().zip(rollback.save(nearest).ok());
        let mut saves: Vec<_> = theirs.into_iter().chain(ours).collect();
        saves.sort_by_key(|(player, _)| *player != host);
        let difference = match &saves[..] {
            [(_, host), (_, guest)] => first_difference(host, guest).ok().flatten(),
            _ => None,
        };
        Desync { step: rollback.step_number(self.position), host, guest: self.guest, difference, saves }
    }
}

fn first_difference(left: &[u8], right: &[u8]) -> Result<Option<Difference>> {
    Ok(GameFile::from_bytes(left)?.world().differences(GameFile::from_bytes(right)?.world(), 1)?.pop())
}
