//! What each step of a history was given, kept as clones wherever it changes.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::keyframes::tree_entry;
use crate::state::{Gauge, trace};
use crate::time::StepLength;

pub(crate) struct Inputs<I> {
    lengths: Runs<StepLength>,
    players: Vec<Runs<I>>,
    /// Of each player's last input. `==` is not enough: 0.0 equals -0.0, yet may lead to another world.
    traces: Vec<Option<u64>>,
    gauge: Gauge,
}

impl<I> Inputs<I> {
    pub(super) fn new() -> Self {
        Self { lengths: Runs::new(), players: Vec::new(), traces: Vec::new(), gauge: Gauge::default() }
    }

    pub(crate) fn length_of(&self, step: u64) -> Option<StepLength> {
        self.lengths.at(step).copied()
    }

    pub(crate) fn of(&self, step: u64) -> impl Iterator<Item = &I> {
        self.players.iter().map_while(move |runs| runs.at(step))
    }

    /// Each new input of a player, with its first step.
    #[cfg(feature = "debugger")]
    pub(crate) fn changes(&self, player: usize) -> impl Iterator<Item = (u64, &I)> + Clone {
        let values = self.players.get(player).into_iter().flat_map(|runs| &runs.values);
        values.map(|(step, (input, _))| (*step, input))
    }

    /// The memory that they take, in bytes.
    pub(super) fn size(&self) -> usize {
        self.lengths.size + self.players.iter().map(|runs| runs.size).sum::<usize>()
    }

    pub(super) fn forget_after(&mut self, step: u64) {
        self.lengths.forget_after(step);
        for runs in &mut self.players {
            runs.forget_after(step);
        }
        self.traces.fill(None);
    }

    pub(super) fn forget_before(&mut self, step: u64) {
        self.lengths.forget_before(step);
        for runs in &mut self.players {
            runs.forget_before(step);
        }
    }
}

impl<I: Clone + PartialEq + Serialize + DeserializeOwned> Inputs<I> {
    /// Adds a step, which must come after all the others.
    pub(crate) fn push(&mut self, step: u64, length: StepLength, inputs: &[I]) {
        if self.lengths.last() != Some(&length) {
            self.lengths.push(step, length, 0);
        }
        if self.players.len() < inputs.len() {
            self.players.resize_with(inputs.len(), Runs::new);
            self.traces.resize(inputs.len(), None);
        }
        for ((runs, last_trace), input) in self.players.iter_mut().zip(&mut self.traces).zip(inputs) {
            let trace = trace(input).ok();
            if trace.is_none() || trace != *last_trace || runs.last() != Some(input) {
                runs.push(step, input.clone(), self.gauge.heap_of(input).unwrap_or(0));
                *last_trace = trace;
            }
        }
    }
}

/// Values, each with its size, by the first step that had them.
struct Runs<T> {
    values: BTreeMap<u64, (T, u32)>,
    size: usize,
}

impl<T> Runs<T> {
    fn new() -> Self {
        Self { values: BTreeMap::new(), size: 0 }
    }

    fn at(&self, step: u64) -> Option<&T> {
        self.values.range(..=step).next_back().map(|(_, (value, _))| value)
    }

    fn last(&self) -> Option<&T> {
        self.values.last_key_value().map(|(_, (value, _))| value)
    }

    fn push(&mut self, step: u64, value: T, heap: usize) {
        let size = heap.saturating_add(tree_entry::<(u64, T, u32)>()).try_into().unwrap_or(u32::MAX);
        self.size += size as usize;
        // A step that panicked is given its inputs twice.
        self.size -= self.values.insert(step, (value, size)).map_or(0, |(_, size)| size as usize);
    }

    fn forget_after(&mut self, step: u64) {
        while let Some(last) = self.values.last_entry().filter(|last| *last.key() > step) {
            self.size -= last.remove().1 as usize;
        }
    }

    fn forget_before(&mut self, step: u64) {
        while self.values.keys().nth(1).is_some_and(|second| *second <= step) {
            self.size -= self.values.pop_first().map_or(0, |(_, (_, size))| size as usize);
        }
    }
}
