//! How the live world follows from the worlds that a replay of the game already has, so that it need not be stored.

use crate::file::{Change, ReplayWriter};
use crate::roster::Roster;
use crate::{Result, Timestep};

/// The way from where a replay stands to the live world.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Link {
    /// The step to go back to first.
    pub(crate) back_to: Option<u64>,
    pub(crate) change: Change,
}

impl Link {
    pub(crate) const NONE: Self = Self { back_to: None, change: Change::None };

    /// Writes the way to a world that has this time step and roster.
    pub(crate) fn write(self, writer: &mut ReplayWriter, timestep: Timestep, roster: &Roster) -> Result<()> {
        if let Some(step) = self.back_to {
            writer.go_back_to(step)?;
        }
        writer.change(self.change, timestep, roster)
    }
}

/// The default is that of a replay which lacks the live world.
#[derive(Default)]
pub(crate) struct Lineage(Option<Known>);

struct Known {
    /// The first step after which the replay and the history have the same world. Where either of them starts, one
    /// may have the world and the other its copy.
    first: u64,
    /// The step at which the replay stands.
    last: u64,
    /// Since the last step or seek.
    change: Change,
    /// Since the last step.
    has_sought: bool,
}

impl Lineage {
    /// For a replay that has just been given the world at this step.
    pub(crate) fn at(step: u64) -> Self {
        Self(Some(Known {
            first: step.saturating_add(1),
            last: step,
            change: Change::None,
            has_sought: false,
        }))
    }

    /// The game has come to a world that no steps lead to.
    pub(crate) fn forget(&mut self) {
        self.0 = None;
    }

    pub(super) fn change(&mut self, change: Change) {
        // A replay copies a world at most once between two steps.
        self.0.take_if(|known| known.change == Change::Copy && change == Change::Copy);
        if let Some(known) = &mut self.0 {
            known.change = known.change.max(change);
        }
    }

    pub(super) fn history_starts_at(&mut self, step: u64) {
        if let Some(known) = &mut self.0 {
            known.first = known.first.max(step.saturating_add(1));
        }
    }

    /// The game has gone to a step in its history.
    pub(super) fn seek(&mut self) {
        if let Some(known) = &mut self.0 {
            known.change = Change::None;
            known.has_sought = true;
        }
    }

    /// `None` if the replay must be given the world at this step.
    #[inline]
    pub(super) fn link_to(&self, step: u64) -> Option<Link> {
        let known = self.0.as_ref()?;
        if known.has_sought && !(known.first..=known.last).contains(&step) {
            return None;
        }
        Some(Link { back_to: (step < known.last).then_some(step), change: known.change })
    }

    /// The replay has followed the link, and been given the step after this one.
    #[inline]
    pub(super) fn step_from(&mut self, step: u64) {
        if let Some(known) = &mut self.0 {
            known.last = step.saturating_add(1);
            known.change = Change::None;
            known.has_sought = false;
        }
    }
}
