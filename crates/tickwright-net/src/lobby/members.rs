//! Who is in a lobby.

use crate::party::{MAX_DATA_BYTES, Seats};
use crate::wire::{Dropped, MemberEntry};

/// The host's number among the members.
pub(crate) const HOST_ID: u32 = 0;

/// One machine in a lobby, with its [party](crate::Party).
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub(crate) id: u32,
    pub(crate) seats: Seats,
    pub(crate) data: Vec<u8>,
    pub(crate) is_ready: bool,
}

impl Member {
    /// A number that is this member's for as long as it stays. The host's is 0.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// The numbers that its players would have if the match began now. A spectator has none.
    pub fn players(&self) -> impl Iterator<Item = usize> + use<> {
        self.seats.iter()
    }

    /// Its [data](crate::Session::set_data), such as a name and a character.
    pub fn data(&self) -> &[u8] {
        &self.data
    }

    /// Whether it has said that it is [ready](crate::Session::set_ready).
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    pub(super) fn entry(&self, revision: u32, index: usize, count: usize) -> MemberEntry<'_> {
        let Self { id, seats, is_ready, ref data } = *self;
        MemberEntry { revision, index: index as u8, count: count as u8, id, seats, is_ready, data }
    }
}

/// A guest's copy of the list. It comes in a packet for each member, and changes only once all of them are here.
#[derive(Default)]
pub(super) struct MemberList {
    pub(super) revision: u32,
    pub(super) members: Vec<Member>,
    next_revision: u32,
    next: Vec<Option<Member>>,
}

impl MemberList {
    pub(super) fn receive(&mut self, entry: &MemberEntry<'_>) -> Result<(), Dropped> {
        let MemberEntry { revision, index, count, id, seats, is_ready, data } = *entry;
        if revision <= self.revision || revision < self.next_revision {
            return Ok(());
        }
        if revision > self.next_revision {
            self.next_revision = revision;
            self.next = vec![None; count.into()];
        }
        let place = self.next.get_mut(usize::from(index)).filter(|_| data.len() <= MAX_DATA_BYTES);
        *place.ok_or(Dropped::Damaged)? = Some(Member { id, seats, is_ready, data: data.into() });
        if self.next.iter().all(Option::is_some) {
            self.revision = revision;
            self.members = self.next.drain(..).flatten().collect();
        }
        Ok(())
    }
}
