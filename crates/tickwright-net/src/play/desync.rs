//! Finds the step and the field at which two peers' worlds parted.
//!
//! The host sends its checksum of every step since the last agreement. The guest finds the first that is not
//! its own, and the two fetch each other's save of that step. Nothing is run again, since the fault might not
//! happen twice.

use std::fmt;
use std::time::Duration;

use tickwright::file::GameFile;
use tickwright::{Difference, Result, Storable};

use super::timeline::Timeline;
use crate::Transport;
use crate::wire::{Body, Chunk, Download, Dropped, Every, HOST, Post, Reason};

/// Where a guest's world parted from the host's. It prints as a line for people.
#[derive(Clone, Debug)]
pub struct Desync {
    step: u64,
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
        self.difference.iter().try_for_each(|difference| write!(f, ": {difference}"))
    }
}

/// The search for a desync. No step runs once it has begun.
pub(super) struct Inquiry {
    pub(super) guest: usize,
    /// The earliest position at which the worlds are known to differ.
    pub(super) position: u32,
    /// The other's save, once the first such position is known.
    download: Option<Download>,
    began: Duration,
    retry: Every,
}

impl Inquiry {
    /// Begins with what a single checksum, or another peer, has shown.
    pub(super) fn suspect(guest: usize, position: u32, now: Duration) -> Self {
        Self { guest, position, download: None, began: now, retry: Every::default() }
    }

    /// Begins on a guest, if one of the host's checksums is not its own.
    pub(super) fn from_sums<G: Storable>(
        timeline: &mut Timeline<G>,
        guest: usize,
        (first, sums): (u32, &[u8]),
        now: Duration,
    ) -> Option<Self> {
        let known = timeline.agreed..=timeline.confirmed;
        let theirs =
            (first..=timeline.confirmed).zip(sums.as_chunks().0).filter(|(at, _)| known.contains(at));
        let mut differing =
            theirs.filter(|(at, sum)| timeline.sum(*at).ok() != Some(u32::from_le_bytes(**sum)));
        let (position, _) = differing.next()?;
        Some(Self { download: Some(Download::new(position)), ..Self::suspect(guest, position, now) })
    }

    /// The host learns the position from the guest's request for a save of it.
    pub(super) fn narrow_to(&mut self, position: u32) {
        if self.download.is_none() {
            (self.position, self.download) = (position, Some(Download::new(position)));
        }
    }

    pub(super) fn receive(&mut self, chunk: &Chunk<'_>) -> Result<(), Dropped> {
        self.download.as_mut().ok_or(Dropped::Stale)?.receive(chunk)
    }

    /// The report, once the other's save is here or will never be.
    pub(super) fn poll<G: Storable, T: Transport>(
        &mut self,
        timeline: &mut Timeline<G>,
        post: &mut Post<T>,
        timeout: Duration,
    ) -> Result<Option<Desync>> {
        let other = if post.is_host() { self.guest } else { HOST };
        if post.is_host() && self.retry.is_due(post.now) {
            let (first, mut sums) = (timeline.agreed, Vec::new());
            for position in first..=self.position {
                sums.extend(timeline.sum(position)?.to_le_bytes());
            }
            post.send_to_neighbours(&Body::Sums { first, sums: &sums });
        }
        let theirs =
            self.download.as_mut().and_then(|download| download.poll(post, other).map(<[u8]>::to_vec));
        // A peer that has its own report stays to answer for as long as it is asked.
        let goodbye = post.peer_mut(other).and_then(|peer| peer.goodbye);
        let has_gone = goodbye.is_some_and(|goodbye| !matches!(goodbye.reason, Reason::Desync { .. }));
        if theirs.is_none() && !has_gone && post.now - self.began < timeout {
            return Ok(None);
        }
        Ok(Some(self.report(timeline, post.player.unwrap_or(HOST), theirs.map(|save| (other, save)))))
    }

    pub(super) fn report<G: Storable>(
        &self,
        timeline: &mut Timeline<G>,
        player: usize,
        theirs: Option<(usize, Vec<u8>)>,
    ) -> Desync {
        let nearest = self.position.clamp(timeline.agreed, timeline.confirmed);
        timeline.cut_at(nearest);
        // A world that has gone wrong may be one that cannot be saved, and the desync is still the news.
        let ours = timeline.save(nearest).ok().map(|save| (player, save));
        let mut saves: Vec<_> = theirs.into_iter().chain(ours).collect();
        saves.sort_by_key(|(player, _)| *player);
        let difference = match &saves[..] {
            [(_, host), (_, guest)] => first_difference(host, guest).ok().flatten(),
            _ => None,
        };
        Desync { step: timeline.step_number(self.position), guest: self.guest, difference, saves }
    }
}

fn first_difference(left: &[u8], right: &[u8]) -> Result<Option<Difference>> {
    Ok(GameFile::from_bytes(left)?.world().differences(GameFile::from_bytes(right)?.world(), 1)?.pop())
}
