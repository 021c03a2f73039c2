//! The recent steps of a match. Every one has its inputs, and most have the world that they led to.

use tickwright::{Requests, Snapshot, Storable};

use crate::party::Seats;

/// The step that led to a position, and what it has left for its confirmation.
pub(super) struct Slot<G: Storable> {
    /// `None` for the world that the simulation itself is on, and for guesses that were not worth keeping.
    pub(super) snapshot: Option<Snapshot<G>>,
    pub(super) inputs: Vec<G::Input>,
    pub(super) present: Seats,
    pub(super) cut: Option<Box<Cut<G>>>,
    pub(super) requests: Requests,
    pub(super) irreversible: Vec<G::Effect>,
    /// From a step that quits onwards, the world stands still while the peers catch up.
    pub(super) has_quit: bool,
}

/// Before a step at which anyone comes or goes, every peer goes on from a save, as a late guest and the replay do.
pub(super) struct Cut<G: Storable> {
    pub(super) changes: usize,
    pub(super) saved: Snapshot<G>,
    /// `None` if the world has outgrown a save. That is so on every peer, and all go on from the world as it is.
    pub(super) save: Option<Vec<u8>>,
}

pub(super) struct Past<G: Storable> {
    ring: Vec<Slot<G>>,
    /// Worlds that are no longer needed. To clone into one of them reuses its memory.
    spares: Vec<Snapshot<G>>,
}

impl<G: Storable> Past<G> {
    pub(super) fn new(length: u32) -> Self {
        let slot = |_| Slot {
            snapshot: None,
            inputs: Vec::new(),
            present: Seats::default(),
            cut: None,
            requests: Requests::default(),
            irreversible: Vec::new(),
            has_quit: false,
        };
        Self { ring: (0..length).map(slot).collect(), spares: Vec::new() }
    }

    pub(super) fn len(&self) -> u32 {
        self.ring.len() as u32
    }

    pub(super) fn at(&self, position: u32) -> &Slot<G> {
        &self.ring[(position % self.len()) as usize]
    }

    pub(super) fn at_mut(&mut self, position: u32) -> &mut Slot<G> {
        let index = position % self.len();
        &mut self.ring[index as usize]
    }

    /// Begins a position anew, with the inputs of its `snapshot` but not yet the world.
    pub(super) fn begin(&mut self, position: u32, snapshot: &Snapshot<G>) -> &mut Slot<G> {
        self.release(position);
        let slot = self.at_mut(position);
        snapshot.inputs().clone_into(&mut slot.inputs);
        slot.present = (0..slot.inputs.len()).filter(|player| snapshot.is_present(*player)).collect();
        slot
    }

    pub(super) fn keep(&mut self, position: u32, snapshot: &Snapshot<G>) {
        if self.at(position).snapshot.is_some() {
            return;
        }
        let copy = match self.spares.pop() {
            Some(mut spare) => {
                spare.clone_from(snapshot);
                spare
            }
            None => snapshot.clone(),
        };
        self.at_mut(position).snapshot = Some(copy);
    }

    pub(super) fn release(&mut self, position: u32) {
        let snapshot = self.at_mut(position).snapshot.take();
        self.spares.extend(snapshot);
    }

    /// The latest position up to this one that has its world, and that world.
    pub(super) fn kept_up_to(&self, position: u32) -> (u32, &Snapshot<G>) {
        let kept =
            (0..=position).rev().find_map(|position| Some((position, self.at(position).snapshot.as_ref()?)));
        kept.expect("the confirmed world is kept")
    }

    /// The same, where the simulation is on `now`, at the position `current`.
    pub(super) fn nearest<'a>(
        &'a self,
        position: u32,
        current: u32,
        now: &'a Snapshot<G>,
    ) -> &'a Snapshot<G> {
        match &self.at(position).snapshot {
            None if position == current => now,
            _ => self.kept_up_to(position).1,
        }
    }
}
